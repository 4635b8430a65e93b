//===- Parameters.h - Constant parameters for a written Resize ------------===//

#ifndef RESIZE_LIB_ONNX_FOLD_PARAMETERS_H
#define RESIZE_LIB_ONNX_FOLD_PARAMETERS_H

#include "lib/ONNX/Protos.h"

#include "resize/Dialect/Geometry.h"

namespace mlir::resize {

/// New values for a Resize's parameters. For each, null keeps the node's own
/// input and an empty tensor makes it absent.
struct ConstantParameters {
  DenseElementsAttr roi, scales, sizes;
  /// If not empty, replaces the `axes` attribute.
  SmallVector<int64_t> axes;
  /// The entries of `sizes` that are 0 here, and must be read from the input's
  /// shape.
  SmallVector<int64_t> passedSizes = {};

  bool isComplete() const {
    return roi && scales && sizes && passedSizes.empty();
  }
};

/// The op's own parameters, as far as they are constant.
ConstantParameters getConstantParameters(Emitter &e, ResizeOp op);

/// Finds constants, valid at `opset`, that mean what the op's parameters do and
/// that give the same sizes to a runtime which multiplies in float32 or
/// float64.
ConstantParameters findConstantParameters(Emitter &e, ResizeOp op,
                                          ArrayRef<AxisGeometry> axes,
                                          int64_t opset);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_FOLD_PARAMETERS_H
