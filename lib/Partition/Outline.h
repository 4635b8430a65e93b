//===- Outline.h - From a chain of nodes to a function --------------------===//

#ifndef RESIZE_LIB_PARTITION_OUTLINE_H
#define RESIZE_LIB_PARTITION_OUTLINE_H

#include "Chain.h"

namespace mlir::resize {

/// Makes regions functions of the module, and calls of those.
class Outliner {
public:
  Outliner(func::FuncOp caller, FoldAnalysis &facts, const Host &host)
      : caller(caller), symbols(caller->getParentOp()), facts(facts),
        host(host) {}

  /// Copies the chain, with its shape code and small constants.
  func::FuncOp add(const Chain &chain);
  /// Replaces the chains with calls. Until then the caller is as it was.
  void finish();

private:
  struct Call {
    Operation *last;
    func::FuncOp callee;
    SmallVector<Value, 0> inputs;
  };

  bool isCopied(Operation *op) const;
  void describeInputs(func::FuncOp callee, ArrayRef<Value> inputs);

  func::FuncOp caller;
  SymbolTable symbols;
  FoldAnalysis &facts;
  const Host &host;
  std::vector<Call> calls;
  DenseSet<Operation *> copied;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_OUTLINE_H
