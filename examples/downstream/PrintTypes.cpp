//===- PrintTypes.cpp - Folds shapes, and prints each Resize's type -------===//

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "resize/Dialect/ResizeOps.h"
#include "resize/Passes.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  resize::registerDialects(registry);
  MLIRContext context(registry);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", &context);

  PassManager manager(&context);
  manager.addPass(resize::createFoldShapesPass());
  if (!module || failed(manager.run(*module)))
    return EXIT_FAILURE;
  module->walk([](resize::ResizeOp op) {
    llvm::outs() << op.getResult().getType() << "\n";
  });
  return EXIT_SUCCESS;
}
