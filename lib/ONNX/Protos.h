//===- Protos.h - Types, tensors and attributes, both ways ----------------===//

#ifndef RESIZE_LIB_ONNX_PROTOS_H
#define RESIZE_LIB_ONNX_PROTOS_H

#include "Graphs.h"

#include "resize/Dialect/ResizeOps.h"

namespace mlir::resize {

/// A tensor of unknown rank and element type.
Type getUnknownType(MLIRContext *context);

Type importType(MLIRContext *context, const onnx::TypeProto &type);
onnx::TypeProto exportType(Type type);

/// A large tensor's data isn't copied: the attribute shares `owner`.
ElementsAttr importTensor(MLIRContext *context, const onnx::TensorProto &tensor,
                          const std::shared_ptr<onnx::ModelProto> &owner);
/// The same tensor made dense, or null if it is too large to fold.
ElementsAttr importSparseTensor(MLIRContext *context,
                                const onnx::SparseTensorProto &sparse);
/// Only a small tensor of real numbers comes with its data.
onnx::TensorProto exportTensor(ElementsAttr attr);

/// For any attribute but a graph.
Attribute importAttribute(MLIRContext *context,
                          const onnx::AttributeProto &attr,
                          const std::shared_ptr<onnx::ModelProto> &owner);
onnx::AttributeProto exportAttribute(NamedAttribute attr);

/// The real numbers that `value` holds, if it is a constant of them.
DenseElementsAttr getConstantValue(Value value);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_PROTOS_H
