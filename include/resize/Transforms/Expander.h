//===- Expander.h - From one node to resample and linalg ------------------===//

#ifndef RESIZE_TRANSFORMS_EXPANDER_H
#define RESIZE_TRANSFORMS_EXPANDER_H

#include "resize/Operators/Operators.h"

namespace mlir::resize {

/// Builds what computes a `resize.resize` or a `resize.onnx`, at the emitter's
/// insertion point.
class Expander {
public:
  explicit Expander(Emitter &e) : e(e) {}
  virtual ~Expander() = default;

  /// The values that replace the results of `op`, of the same types.
  FailureOr<SmallVector<Value>> expand(Operation *op);

  /// Why that failed.
  struct Refusal {
    LocationAttr loc;
    std::string message;
    /// Whether the op is wrong, and not just in a form that has no lowering.
    bool isInvalid = false;
  };
  const Refusal &getRefusal() const { return refusal; }
  /// Whether generated code can hold a value of this type.
  LogicalResult checkType(Value value);

  /// The values whose extents are known better than their ops say.
  DenseMap<Value, Tensor> tensors;

protected:
  /// Computes one output of `node`, or a step on the way there.
  virtual Tensor lower(NodeOp node, const Definition &output,
                       ArrayRef<Tensor> operands);

  Emitter &e;

private:
  LogicalResult refuse(Location loc, const Twine &message,
                       bool isInvalid = false);
  LogicalResult getOperands(ArrayRef<Value> values,
                            SmallVector<Tensor> &operands);
  LogicalResult expandNode(NodeOp op, SmallVector<Tensor> &results);
  LogicalResult expandResize(ResizeOp op, SmallVector<Tensor> &results);

  Refusal refusal;
};

} // namespace mlir::resize

#endif // RESIZE_TRANSFORMS_EXPANDER_H
