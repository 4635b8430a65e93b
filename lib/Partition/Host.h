//===- Host.h - What ONNX Runtime does with a graph -----------------------===//
//
// Its optimizer keeps tensors in other layouts from one convolution to the
// next, but a custom operator gets and gives plain ones. Where the versions
// differ, this assumes that it does, so a doubt leaves a Resize where it is.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_PARTITION_HOST_H
#define RESIZE_LIB_PARTITION_HOST_H

#include "resize/Dialect/ResizeOps.h"
#include "resize/ONNX/FoldAnalysis.h"

namespace mlir::resize {

class Host {
public:
  enum Layout : uint8_t {
    Plain = 0,
    /// Float images, with their channels in blocks of a vector.
    Blocked = 1,
    /// Quantized images, with their channels last.
    Interleaved = 2
  };

  Host(Block &graph, FoldAnalysis &facts);

  /// The layouts that the nodes before `value` may leave it in.
  unsigned getHeld(Value value) const { return held.lookup(value); }
  /// Those that the nodes after it may read it in.
  unsigned getWanted(Value value) const { return wanted.lookup(value); }
  /// Whether it computes `value` once, as it loads the model.
  bool isConstant(Value value) const { return constants.contains(value); }
  /// Whether, for some input, its float32 may give `op` another size than ours.
  bool maySizeOtherwise(ResizeOp op) const;

private:
  bool hasBlockedKernel(ResizeOp op);
  bool scalesChannels(Operation *op);
  /// The layouts in which `op` runs if its operands have them.
  unsigned getPassed(Operation *op);

  FoldAnalysis &facts;
  DenseMap<Value, unsigned> held, wanted;
  DenseSet<Value> constants;
};

/// Whether `op` is one of these operators, of ONNX or of ONNX Runtime. It may
/// be null.
bool isAnyOf(Operation *op, ArrayRef<StringRef> types);

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_HOST_H
