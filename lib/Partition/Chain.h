//===- Chain.h - The nodes that run with a Resize -------------------------===//
//
// A region is a chain: each node's result has no reader but the next, besides
// shape code that serves the chain alone. Only the last result leaves it. So
// the region can stand where its last node stood, and makes no cycle.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_PARTITION_CHAIN_H
#define RESIZE_LIB_PARTITION_CHAIN_H

#include "Axes.h"
#include "Host.h"

namespace mlir::resize {

using Chain = SmallVector<Operation *>;

/// Whether a custom operator can take or give `value`.
bool canPass(Value value);

class ChainFinder {
public:
  ChainFinder(FoldAnalysis &facts, const Host &host)
      : facts(facts), host(host) {}

  /// The nodes around `op` that are quicker in its kernel than in ONNX
  /// Runtime's, and that no earlier chain has.
  Chain find(ResizeOp op) const;
  void claim(const Chain &chain) { claimed.insert_range(chain); }

  /// The chain with its shape code and small constants, which other nodes may
  /// need too. They are in the graph's order.
  SmallVector<Operation *> getRegion(const Chain &chain) const;

private:
  bool isFree(Operation *op) const;
  bool canCopy(Operation *op) const;
  bool servesOnly(Value value, ArrayRef<Operation *> chain) const;
  bool canBeAnEnd(Operation *op, bool isEndOfGraph) const;
  bool readsInStep(Operation *op, Value data) const;
  Value findData(Operation *op) const;
  Operation *findReader(Value value) const;
  bool canFollow(Operation *op, Value data, const Axes &axes) const;
  Chain growBackwards(ResizeOp op) const;
  std::optional<Chain> growForwards(Chain chain) const;

  FoldAnalysis &facts;
  const Host &host;
  DenseSet<Operation *> claimed;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_CHAIN_H
