//===- Executable.h - A compiled model, called on NumPy arrays ------------===//

#ifndef RESIZE_PYTHON_NATIVE_EXECUTABLE_H
#define RESIZE_PYTHON_NATIVE_EXECUTABLE_H

#include "Arguments.h"
#include "Kernels.h"

namespace mlir::resize {

class Executable {
public:
  Executable(Signature signature, Kernels kernels,
             std::vector<std::string> constants);
  ~Executable();

  /// Checks the arguments, and runs on host memory. This is the hot path.
  nb::list run(nb::handle feeds, nb::handle out) const;
  /// Does that for each pair of them, one to a thread.
  void runEach(const nb::list &feeds, const nb::list &outs) const;

  /// Raises unless `feeds` has the name of each input and no other, and `out`
  /// is None or has an item for each output.
  void checkCall(nb::handle feeds, nb::handle out) const;

  /// Calls `run` or `shapes` of the C interface on addresses, adding `message`.
  void invoke(bool isRun, ArrayRef<uintptr_t> addresses) const;

  const Signature signature;
  const std::vector<Slot> inputs, outputs;

private:
  struct Call;

  void prepare(Call &call, nb::handle feeds, nb::handle out) const;
  void addInputs(Call &call, nb::handle feeds) const;
  void checkNames(nb::handle feeds) const;

  mutable std::optional<Kernels> kernels;
  /// The initializers that the model also lists as inputs.
  std::vector<std::string> constants;
  std::vector<nb::object> names;
};

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_EXECUTABLE_H
