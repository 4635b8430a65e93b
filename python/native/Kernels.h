//===- Kernels.h - The code of a model, for each layout -------------------===//

#ifndef RESIZE_PYTHON_NATIVE_KERNELS_H
#define RESIZE_PYTHON_NATIVE_KERNELS_H

#include "resize/Driver/Compiler.h"
#include "resize/Driver/JIT.h"
#include "resize/Driver/Layouts.h"

namespace mlir::resize {

/// A model's code for one layout of its inputs.
struct Kernel {
  Signature signature;
  std::unique_ptr<LoadedModel> model;
};

/// Compiles a model for each layout that it is asked for. The GIL guards it.
class Kernels {
public:
  /// One for each input, or none if all are dense.
  using Layouts = SmallVector<InputLayout, 0>;

  Kernels(std::string ir, CompileOptions options)
      : ir(std::make_shared<std::string>(std::move(ir))),
        options(std::move(options)) {}

  const CompileOptions &getOptions() const { return options; }
  /// Without compiling. Only for the CPU.
  Signature readSignature() const;
  std::shared_ptr<const Kernel> get(const Layouts &layouts);

private:
  std::shared_ptr<const std::string> ir;
  CompileOptions options;
  /// The one that was used last comes first.
  std::vector<std::pair<Layouts, std::shared_ptr<const Kernel>>> kept;
};

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_KERNELS_H
