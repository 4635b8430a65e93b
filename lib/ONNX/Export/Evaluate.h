//===- Evaluate.h - Computing a Resize of a constant ----------------------===//

#ifndef RESIZE_LIB_ONNX_EXPORT_EVALUATE_H
#define RESIZE_LIB_ONNX_EXPORT_EVALUATE_H

#include "lib/ONNX/Fold/Folder.h"

namespace mlir::resize {

/// Computes the Resizes whose data are weights, or follow from weights alone.
class Evaluator {
public:
  /// Nothing if the data isn't constant, the job is past a limit, or a runtime
  /// would pick other samples.
  std::optional<onnx::TensorProto> run(ResizeOp op,
                                       ArrayRef<AxisGeometry> axes);

  /// The ops whose results have been computed.
  SmallVector<Operation *> evaluated;

private:
  bool isConstant(Value value, int depth);
  bool spend(Type type);
  DenseElementsAttr compute(Emitter &e, Value value);
  DenseElementsAttr computeNode(Emitter &e, NodeOp op, unsigned result);

  DenseMap<Value, bool> areConstant;
  DenseMap<Value, DenseElementsAttr> values;
  int64_t elementsLeft = constantBudget;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_EXPORT_EVALUATE_H
