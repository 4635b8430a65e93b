//===- ToLinalg.cpp - Converts Resizes in a pass of one's own -------------===//

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/DialectConversion.h"
#include "resize/Conversion/ResizeToLinalg.h"
#include "resize/Dialect/ResizeOps.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  registry.insert<func::FuncDialect>();
  resize::insertResizeToLinalgDialects(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", &context);

  RewritePatternSet patterns(&context);
  resize::populateResizeToLinalgPatterns(patterns);
  // Only the Resizes are ours to convert.
  ConversionTarget target(context);
  target.addIllegalOp<resize::ResizeOp>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  if (!module ||
      failed(applyPartialConversion(*module, target, std::move(patterns))))
    return EXIT_FAILURE;
  llvm::outs() << *module << "\n";
  return EXIT_SUCCESS;
}
