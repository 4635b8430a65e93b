//===- FoldAnalysis.h - What folding would find ---------------------------===//
//
// Folding turns shape code into arithmetic that is no longer a model's nodes.
// This folds a copy instead, so each value stays a tensor of the model.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_ONNX_FOLDANALYSIS_H
#define RESIZE_ONNX_FOLDANALYSIS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

class FoldAnalysis {
public:
  /// Looks at the nodes of the function's own block, and gives their results
  /// the types that it finds. Those hold in any runtime that reads the model at
  /// `opset`; 0 is the latest.
  static std::optional<FoldAnalysis> run(func::FuncOp function, int64_t opset);

  /// An extent that isn't known is negative, and the same number for all that
  /// are known to equal it. Empty if the rank is unknown.
  using Extents = SmallVector<int64_t, 4>;
  Extents getExtents(Value value);

  /// Whether folding evaluates the node.
  bool isShapeCode(Operation *op) const { return shapeCode.contains(op); }
  /// Whether a `resize.onnx` can be compiled, to what any runtime computes.
  bool isCompilable(Operation *op) const { return compilable.contains(op); }

private:
  struct Listener;

  DenseMap<Value, Extents> extents;
  int64_t lastSymbol = 0;
  DenseSet<Operation *> shapeCode, compilable;
};

} // namespace mlir::resize

#endif // RESIZE_ONNX_FOLDANALYSIS_H
