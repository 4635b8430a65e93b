//===- Infer.cpp - libonnx's inference, one node at a time ----------------===//

#include "Infer.h"

#include "onnx/shape_inference/implementation.h"

using namespace mlir;
using namespace mlir::resize;

std::vector<onnx::TypeProto>
resize::inferTypes(NodeOp op, SmallVector<onnx::TypeProto> inputs) {
  onnx::NodeProto node;
  node.set_op_type(op.getOpType().str());
  node.set_domain(op.getDomain().value_or("").str());
  const onnx::OpSchema *schema = onnx::OpSchemaRegistry::Schema(
      node.op_type(), std::min<uint64_t>(op.getOpset(), INT_MAX),
      node.domain());
  if (!schema || !schema->has_type_and_shape_inference_function() ||
      op->getNumRegions() > 0)
    return {};

  std::unordered_map<std::string, onnx::TypeProto *> types;
  std::unordered_map<std::string, const onnx::TensorProto *> data;
  std::vector<onnx::TensorProto> constants(inputs.size());
  for (auto [i, operand] : llvm::enumerate(op.getInputs())) {
    std::string &name = *node.add_input();
    if (isa<NoneType>(operand.getType()))
      continue;
    if (inputs[i].value_case() == onnx::TypeProto::VALUE_NOT_SET)
      return {};
    name = "input " + std::to_string(i);
    types[name] = &inputs[i];
    if (DenseElementsAttr value = getConstantValue(operand))
      data[name] = &(constants[i] = exportTensor(value));
  }
  for (unsigned i = 0; i < op.getNumResults(); ++i)
    node.add_output("output " + std::to_string(i));
  if (op.getAttrsAttr())
    for (NamedAttribute attr : op.getAttrsAttr())
      *node.add_attribute() = exportAttribute(attr);

  schema->Verify(node);
  onnx::shape_inference::InferenceContextImpl context(
      node, types, data, {}, onnx::ShapeInferenceOptions());
  schema->GetTypeAndShapeInferenceFunction()(context);
  return std::move(context.allOutputTypes_);
}
