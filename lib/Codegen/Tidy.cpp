//===- Tidy.cpp - Keeping generated IR short ------------------------------===//

#include "resize/Codegen/Tidy.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/FoldUtils.h"

using namespace mlir;
using namespace mlir::resize;

void resize::tidyUp(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  for (auto function : module.getOps<func::FuncOp>()) {
    OperationFolder constants(module.getContext());
    function.walk(
        [&](arith::ConstantOp op) { constants.insertKnownConstant(op); });
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, function);
    eraseDeadOps(function);
  }
}
