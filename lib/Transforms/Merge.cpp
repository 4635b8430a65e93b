//===- Merge.cpp - Common subexpressions among generics -------------------===//

#include "resize/Transforms/Rewrites.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;
using namespace mlir::resize;

void resize::mergeEqualOps(func::FuncOp function) {
  // CSE hashes an op without its regions, so it would compare each generic with
  // every other of its type. While it runs, each carries a hash of its body.
  constexpr StringLiteral hashAttrName = "resize.hash";
  IRRewriter rewriter(function.getContext());
  DenseMap<Value, llvm::hash_code> hashes;
  for (BlockArgument argument : function.getArguments())
    hashes[argument] = llvm::hash_value(argument.getArgNumber());
  auto hashValue = [&](Value value) {
    return hashes.lookup_or(value, llvm::hash_code(0));
  };
  function.walk([&](Operation *op) {
    llvm::hash_code hash = OperationEquivalence::computeHash(
        op, hashValue, OperationEquivalence::ignoreHashValue,
        OperationEquivalence::IgnoreLocations);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value yielded : block.back().getOperands())
          hash = llvm::hash_combine(hash, hashValue(yielded));
    for (OpResult result : op->getResults())
      hashes[result] = llvm::hash_combine(hash, result.getResultNumber());
    if (isa<linalg::GenericOp>(op))
      op->setAttr(hashAttrName, rewriter.getI64IntegerAttr(size_t(hash)));
  });
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  function.walk([&](linalg::GenericOp op) { op->removeAttr(hashAttrName); });
}
