//===- Outline.h - From a region of nodes to a function -------------------===//

#ifndef RESIZE_LIB_PARTITION_OUTLINE_H
#define RESIZE_LIB_PARTITION_OUTLINE_H

#include "resize/ONNX/FoldAnalysis.h"

namespace mlir::resize {

/// Makes regions functions of the module, and calls of those.
class Outliner {
public:
  Outliner(func::FuncOp caller, FoldAnalysis &facts)
      : caller(caller), symbols(caller->getParentOp()), facts(facts) {}

  /// Copies `ops` into a function that returns the result of the last.
  func::FuncOp add(ArrayRef<Operation *> ops);
  /// Replaces each last op with a call, and erases the others if they are then
  /// unused. Until now the caller is as it was.
  void finish();

private:
  struct Call {
    Operation *last;
    func::FuncOp callee;
    SmallVector<Value, 0> inputs;
  };

  void describeInputs(func::FuncOp callee, ArrayRef<Value> inputs);

  func::FuncOp caller;
  SymbolTable symbols;
  FoldAnalysis &facts;
  std::vector<Call> calls;
  DenseSet<Operation *> copied;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_OUTLINE_H
