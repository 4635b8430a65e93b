//===- resize-opt.cpp - Runs passes on MLIR -------------------------------===//

#include "resize/Passes.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

/// LLVM's own help would bury these under hundreds of options.
static constexpr StringLiteral help =
    R"(OVERVIEW: Runs passes on MLIR in the resize dialect.

  onnx-to-mlir model.onnx | resize-opt --resize-fold-shapes --convert-resize-to-linalg
  resize-opt model.mlir --resize-cpu-pipeline="cpu=x86-64-v3 threads=4"

USAGE: resize-opt [options] <.mlir file, or ->

OPTIONS:
  --resize-fold-shapes        Fold shape code, and infer shapes
  --convert-resize-to-linalg  Lower to upstream dialects
  --resize-cpu-pipeline       Compile to the LLVM dialect; takes cpu and threads
  --resize-gpu-pipeline       Compile to GPU kernels in NVVM; takes gpu-arch
  -o <file>                   Where to write (default: -)
  --help-hidden               List the pipelines' own passes, and MLIR's options
  --version                   Print the version
)";

int main(int argc, char **argv) {
  for (StringRef argument : ArrayRef(argv, argc)) {
    if (argument == "--help" || argument == "-help" || argument == "-h") {
      llvm::outs() << help;
      return EXIT_SUCCESS;
    }
  }
  llvm::cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "resize-mlir " RESIZE_VERSION "\n"; });
  DialectRegistry registry;
  resize::registerDialects(registry);
  resize::registerPasses();
  registerTransformsPasses();
  return asMainReturnCode(MlirOptMain(argc, argv, "resize-opt", registry));
}
