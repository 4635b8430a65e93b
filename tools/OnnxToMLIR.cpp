//===- OnnxToMLIR.cpp - Imports a model -----------------------------------===//

#include "Commands.h"
#include "Tool.h"

#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::resize;
namespace cl = llvm::cl;

static constexpr StringLiteral overview =
    R"(Imports an ONNX model into the resize dialect, with node names as locations.

  onnx-to-mlir model.onnx --input-shape x=1x3x480x640 | resize-opt --resize-fold-shapes
)";

int resize::onnxToMLIRMain(int argc, char **argv) {
  cl::opt<std::string> output("o", cl::init("-"), cl::value_desc("file"),
                              cl::desc("Where to write (default: -)"),
                              cl::cat(getToolCategory()));
  registerAsmPrinterCLOptions();
  return runTool(argc, argv, overview, [&](Session &session, Model &model) {
    OwningOpRef<ModuleOp> module = model.import();
    if (!module)
      return failure();
    auto print = [&](raw_ostream &os) {
      module->print(os, OpPrintingFlags().enableDebugInfo());
      return llvm::Error::success();
    };
    return check(session, writeFile(output, print, model.getFiles()));
  });
}
