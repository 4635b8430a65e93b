//===- ResizeOpt.cpp - Runs passes on MLIR --------------------------------===//

#include "Commands.h"

#include "resize/Passes.h"
#include "resize/Support/OutputFiles.h"
#include "resize/Support/Text.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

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
  --resize-vectorize          Vectorize what resize-compile --emit=linalg prints
  --resize-gpu-pipeline       Compile to GPU kernels in NVVM; takes gpu-arch
  -o <file>                   Where to write (default: -)
  --help-hidden               List the pipelines' own passes, and MLIR's options
  --version                   Print the version
)";

/// MLIR's own driver empties the output first, and removes it after a failure.
static llvm::Error run(StringRef input, StringRef output,
                       DialectRegistry &registry) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  auto file = config.shouldShowDialects() || config.shouldListPasses()
                  ? llvm::MemoryBuffer::getMemBuffer("")
                  : llvm::MemoryBuffer::getFileOrSTDIN(input);
  if (!file)
    return llvm::createStringError("can't read " + resize::quote(input) + ": " +
                                   file.getError().message());
  return resize::writeFile(output, [&](raw_ostream &os) -> llvm::Error {
    if (failed(MlirOptMain(os, std::move(*file), registry, config)))
      return llvm::createStringError("stopped after those errors");
    return llvm::Error::success();
  });
}

int resize::resizeOptMain(int argc, char **argv) {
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
  auto [input, output] =
      registerAndParseCLIOptions(argc, argv, "resize-opt", registry);
  llvm::InitLLVM init(argc, argv);
  // A file that grows past its limit is then a failed write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  if (llvm::Error error = run(input, output, registry)) {
    llvm::WithColor::error(llvm::errs(), input)
        << toString(std::move(error)) << "\n";
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
