//===- Infer.cpp - libonnx's inference, one node at a time ----------------===//

#include "Infer.h"

#include "onnx/shape_inference/implementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::resize;

/// The elements of operand `i`, or -1 if it is absent or not static.
static int64_t countElements(NodeOp op, unsigned i) {
  auto type = i < op.getNumOperands()
                  ? dyn_cast<RankedTensorType>(op.getOperand(i).getType())
                  : nullptr;
  return type && type.hasStaticShape() ? type.getNumElements() : -1;
}

static bool fitsInputs(StringRef equation, NodeOp einsum) {
  SmallVector<StringRef> terms;
  equation.split("->").first.split(terms, ',');
  SmallVector<int64_t> ellipses;
  for (auto [term, type] : llvm::zip(terms, einsum.getOperandTypes()))
    if (auto ranked = dyn_cast<RankedTensorType>(type);
        ranked && term.contains('.'))
      ellipses.push_back(ranked.getRank() -
                         llvm::count_if(term, llvm::isAlpha));
  return terms.size() == einsum.getNumOperands() && llvm::all_equal(ellipses);
}

/// Refuses the invalid nodes on which libonnx's inference crashes or hangs.
static void checkWhatLibonnxTrusts(NodeOp op) {
  auto require = [](bool holds, const Twine &message) {
    if (!holds)
      throw ModelError(message);
  };
  int64_t axis = op.lookupInt("axis", 0);
  require(axis >= -rankLimit && axis <= rankLimit, "axis is out of range");
  int64_t batchDims = op.lookupInt("batch_dims", 0);
  require(batchDims >= 0 && batchDims <= rankLimit,
          "batch_dims is out of range");
  auto isRank3 = [](Type type) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    return ranked && ranked.getRank() == 3;
  };
  if (op.is("Attention") &&
      llvm::any_of(op.getInputs().take_front(3).getTypes(), isRank3))
    for (StringRef name : {"q_num_heads", "kv_num_heads"})
      require(op.lookupInt(name, 1) > 0, name + " must be positive");
  require(op.lookupInt("blocksize", 1) <= INT32_MAX, "blocksize is too large");

  for (StringRef name : {"AffineGrid", "CenterCropPad", "Col2Im", "Expand",
                         "Reshape", "ConstantOfShape"})
    if (op.is(name))
      for (unsigned i = name != "ConstantOfShape"; i < op.getNumOperands(); ++i)
        require(countElements(op, i) <= rankLimit,
                "the shape is longer than the limit on ranks");
  if (op.is("OneHot"))
    require(countElements(op, 1) != 0, "depth is empty");
  if (op.is("SplitToSequence") && countElements(op, 1) == 1) {
    auto split = dyn_cast_if_present<DenseIntElementsAttr>(
        getConstantValue(op.getOperand(1)));
    require(!split || split.getType().getRank() > 0 ||
                split.getSplatValue<APInt>().isStrictlyPositive(),
            "split must be positive");
  }
  if (auto equation = op.lookup<StringAttr>("equation"); op.is("Einsum"))
    require(
        equation && fitsInputs(equation, op),
        "the equation needs a term for each input, and ellipses of one length");
}

std::vector<onnx::TypeProto>
resize::inferTypes(NodeOp op, SmallVector<onnx::TypeProto> inputs) {
  // libonnx defines these two by their function bodies alone.
  if ((op.is("GroupNormalization") || op.is("MeanVarianceNormalization")) &&
      !inputs.empty() && inputs[0].has_tensor_type())
    return {inputs[0]};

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
  checkWhatLibonnxTrusts(op);
  onnx::shape_inference::InferenceContextImpl context(
      node, types, data, {}, onnx::ShapeInferenceOptions());
  schema->GetTypeAndShapeInferenceFunction()(context);
  return std::move(context.allOutputTypes_);
}
