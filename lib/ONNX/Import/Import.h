//===- Import.h - From a ModelProto to the resize dialect -----------------===//

#ifndef RESIZE_LIB_ONNX_IMPORT_IMPORT_H
#define RESIZE_LIB_ONNX_IMPORT_IMPORT_H

#include "lib/ONNX/ModelState.h"
#include "lib/ONNX/Protos.h"

namespace mlir::resize {

struct Imported {
  /// Null after an error.
  OwningOpRef<ModuleOp> module;
  /// The node behind each `resize.resize` and `resize.onnx`.
  DenseMap<Operation *, onnx::NodeProto *> nodes;
};

/// See `Model::importToEdit` for `isToEdit`.
Imported importModel(MLIRContext *context,
                     const std::shared_ptr<ModelState> &state,
                     bool isToEdit = false);

/// The attributes that scale the last two axes in Upsample before opset 7.
constexpr StringLiteral planeScaleNames[] = {"height_scale", "width_scale"};

/// Builds the op for a Resize or Upsample of any opset. An omitted input is
/// null. The result is unranked.
ResizeOp importResize(ImplicitLocOpBuilder &b, const onnx::NodeProto &node,
                      int64_t opset, ArrayRef<Value> inputs,
                      bool fractionalCorners);

/// Removes the parameters that are known to be empty, and so absent.
void dropEmptyParameters(ResizeOp op);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_IMPORT_IMPORT_H
