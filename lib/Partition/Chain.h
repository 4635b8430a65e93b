//===- Chain.h - The nodes that run with a Resize -------------------------===//
//
// A region is a chain: each node's result has no reader but the next, besides
// shape code that serves the chain alone. Only the last result leaves it. So
// the region can stand where its last node stood, and makes no cycle.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_PARTITION_CHAIN_H
#define RESIZE_LIB_PARTITION_CHAIN_H

#include "Host.h"

namespace mlir::resize {

using Chain = SmallVector<Operation *>;

/// The most nodes of shape code that go with a chain. The rest stay outside.
constexpr size_t shapeCodeLimit = 256;

/// Whether a custom operator can take or give `value`.
bool canPass(Value value);

class ChainFinder {
public:
  ChainFinder(FoldAnalysis &facts, const Host &host)
      : facts(facts), host(host) {}

  /// The nodes around `op` that are quicker in its kernel than in ONNX
  /// Runtime's, and that no earlier chain has.
  Chain find(ResizeOp op);
  void claim(const Chain &chain) { claimed.insert_range(chain); }

private:
  /// An axis of the tensor that the chain has come to.
  struct Axis {
    /// Its place in the chain's input.
    int64_t position;
    bool isResized = false;
  };
  using Axes = SmallVector<Axis, 4>;

  bool isFree(Operation *op) const;
  bool readsInStep(Operation *op, Value data);
  Value findData(Operation *op);
  bool servesOnly(Value value, const Chain &chain) const;
  Chain growBackwards(ResizeOp op);
  bool canFollow(Operation *op, Value data, Axes &axes);
  bool isInMemoryOrder(Value value, const Axes &axes);
  std::optional<Chain> growForwards(Chain chain);

  FoldAnalysis &facts;
  const Host &host;
  DenseSet<Operation *> claimed;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_CHAIN_H
