//===- Executable.h - A compiled model, called on NumPy arrays ------------===//

#ifndef RESIZE_PYTHON_NATIVE_EXECUTABLE_H
#define RESIZE_PYTHON_NATIVE_EXECUTABLE_H

#include "resize/Driver/Compiler.h"
#include "resize/Driver/JIT.h"

#include <nanobind/nanobind.h>

namespace mlir::resize {

namespace nb = nanobind;

/// Becomes `resize_mlir.Error`.
struct PythonError : std::runtime_error {
  explicit PythonError(const Twine &message)
      : std::runtime_error(toUTF8(message.str())) {}
};

class Executable {
public:
  Executable(Signature signature, std::unique_ptr<LoadedModel> model,
             std::vector<std::string> constants);

  /// Checks the arguments, and runs on host memory. This is the hot path.
  nb::list run(nb::handle feeds, nb::handle out) const;

  /// Raises unless `feeds` has the name of each input, and no other.
  void checkNames(nb::handle feeds) const;

  /// Calls `run` or `shapes` of the C interface on addresses, adding `message`.
  void invoke(bool isRun, ArrayRef<uintptr_t> addresses) const;

  const Signature signature;

private:
  void call(LoadedModel::Function function,
            SmallVectorImpl<void *> &arguments) const;

  std::unique_ptr<LoadedModel> model;
  /// The initializers that the model also lists as inputs.
  std::vector<std::string> constants;
  std::vector<nb::object> names, inputTypes, outputTypes;
};

/// Call once, before making an Executable.
void importNumPy();

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_EXECUTABLE_H
