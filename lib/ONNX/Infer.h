//===- Infer.h - libonnx's inference, one node at a time ------------------===//

#ifndef RESIZE_LIB_ONNX_INFER_H
#define RESIZE_LIB_ONNX_INFER_H

#include "Protos.h"

namespace mlir::resize {

/// The types of the node's outputs, given those of its inputs and the operands
/// that are constant. The list is empty if libonnx doesn't know the operator or
/// an input's type is unknown. Throws if libonnx finds fault with the node.
std::vector<onnx::TypeProto> inferTypes(NodeOp op,
                                        SmallVector<onnx::TypeProto> inputs);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_INFER_H
