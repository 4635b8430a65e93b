//===- Protos.h - Types, tensors and attributes, both ways ----------------===//

#ifndef RESIZE_LIB_ONNX_PROTOS_H
#define RESIZE_LIB_ONNX_PROTOS_H

#include "Graphs.h"

#include "resize/Dialect/ResizeOps.h"
#include "resize/Staging/Expr.h"

namespace mlir::resize {

/// A tensor of unknown rank and element type.
Type getUnknownType(MLIRContext *context);

/// What remains of a type without its rank and extents.
Type dropShape(Type type);

Type importType(MLIRContext *context, const onnx::TypeProto &type);
onnx::TypeProto exportType(Type type);

/// The bytes that the tensor's shape and type call for, in raw form.
int64_t getDataSize(const onnx::TensorProto &tensor);
/// The typed field that holds the data, as raw bytes.
std::string packFields(const onnx::TensorProto &tensor);

/// A large tensor's data isn't copied: the attribute shares `owner`.
ElementsAttr importTensor(MLIRContext *context, const onnx::TensorProto &tensor,
                          const std::shared_ptr<void> &owner);
/// Dense if it is small enough to fold, and null unless it holds numbers.
ElementsAttr importSparseTensor(MLIRContext *context,
                                const onnx::SparseTensorProto &sparse);
/// Only a small tensor of real numbers comes with its data.
onnx::TensorProto exportTensor(ElementsAttr attr);

onnx::TensorProto makeList(ArrayRef<int64_t> numbers);
/// Appends a constant in the raw form of a tensor's data.
void appendRaw(std::string &bytes, Expr element);

/// For any attribute but a graph.
Attribute importAttribute(MLIRContext *context,
                          const onnx::AttributeProto &attr,
                          const std::shared_ptr<void> &owner);
onnx::AttributeProto exportAttribute(NamedAttribute attr);

/// The real numbers that `value` holds, if it is a constant of them.
DenseElementsAttr getConstantValue(Value value);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_PROTOS_H
