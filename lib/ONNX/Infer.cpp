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
  auto [left, right] = equation.split("->");
  left.split(terms, ',');
  SmallVector<int64_t> ellipses;
  for (auto [term, type] : llvm::zip(terms, einsum.getOperandTypes()))
    if (auto ranked = dyn_cast<RankedTensorType>(type);
        ranked && term.contains('.'))
      ellipses.push_back(ranked.getRank() -
                         llvm::count_if(term, llvm::isAlpha));
  return terms.size() == einsum.getNumOperands() && llvm::all_equal(ellipses) &&
         llvm::all_of(right, [&](char c) {
           return !llvm::isAlpha(c) || left.contains(c);
         });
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
    require(equation && fitsInputs(equation, op),
            "the equation needs a term for each input, ellipses of one length, "
            "and no new letter in its output");
}

const onnx::OpSchema *resize::findSchema(StringRef domain, StringRef type,
                                         int64_t opset) {
  return onnx::OpSchemaRegistry::Schema(
      type.str(), std::clamp<int64_t>(opset, 0, INT_MAX),
      isStandardDomain(domain) ? "" : domain.str());
}

int64_t resize::getLatestOpset() {
  return onnx::OpSchemaRegistry::DomainToVersionRange::Instance()
      .Map()
      .at("")
      .second;
}

static const onnx::OpSchema *findOwnSchema(NodeOp op) {
  const onnx::OpSchema *schema =
      findSchema(op.getDomain().value_or(""), op.getOpType(), op.getOpset());
  return schema && schema->has_type_and_shape_inference_function() ? schema
                                                                   : nullptr;
}

bool resize::canInfer(NodeOp op) {
  return findOwnSchema(op) || findContribRule(op);
}

/// With `isAlias`, the attributes and outputs that `schema` lacks are left out.
static TypeProtos runLibonnx(NodeOp op, const onnx::OpSchema &schema,
                             TypeProtos inputs, ValueRange operands,
                             bool isAlias, DictionaryAttr changes = {}) {
  onnx::NodeProto node;
  node.set_op_type(schema.Name());
  node.set_domain(schema.domain());
  std::unordered_map<std::string, onnx::TypeProto *> types;
  std::unordered_map<std::string, const onnx::TensorProto *> data;
  std::vector<onnx::TensorProto> constants(inputs.size());
  for (auto [i, operand] : llvm::enumerate(operands)) {
    std::string &name = *node.add_input();
    if (isa<NoneType>(operand.getType()))
      continue;
    name = "input " + std::to_string(i);
    types[name] = &inputs[i];
    if (DenseElementsAttr value = getConstantValue(operand))
      data[name] = &(constants[i] = exportTensor(value));
  }
  for (int i = 0; i < int(op.getNumResults()); ++i)
    if (!isAlias || i < schema.max_output())
      node.add_output("output " + std::to_string(i));
  NamedAttrList attrs(op.getAttrsAttr());
  for (NamedAttribute change : NamedAttrList(changes))
    attrs.set(change.getName(), change.getValue());
  for (NamedAttribute attr : attrs)
    if (!isAlias || schema.attributes().contains(attr.getName().str()))
      *node.add_attribute() = exportAttribute(attr);

  schema.Verify(node);
  checkWhatLibonnxTrusts(op);
  onnx::shape_inference::InferenceContextImpl context(
      node, types, data, {}, onnx::ShapeInferenceOptions());
  schema.GetTypeAndShapeInferenceFunction()(context);
  return std::move(context.allOutputTypes_);
}

TypeProtos resize::inferAs(NodeOp op, StringRef type,
                           ArrayRef<onnx::TypeProto> inputs,
                           ArrayRef<unsigned> picks) {
  // The last opset in which reductions have their axes as an attribute.
  constexpr int64_t opset = 17;
  TypeProtos picked;
  SmallVector<Value> operands;
  for (unsigned pick : picks) {
    if (pick >= inputs.size())
      throw ModelError("input " + Twine(pick) + " is missing");
    picked.push_back(inputs[pick]);
    operands.push_back(op.getOperand(pick));
  }
  TypeProtos outputs = runLibonnx(op, *findSchema("", type, opset), picked,
                                  operands, /*isAlias=*/true);
  correctExtents(op, type, picked, outputs);
  return outputs;
}

static bool contradicts(const onnx::TypeProto &a, const onnx::TypeProto &b) {
  auto fits = [](const auto &x, const auto &y) {
    return !x.has_dim_value() || !y.has_dim_value() ||
           x.dim_value() == y.dim_value();
  };
  return a.tensor_type().has_shape() && b.tensor_type().has_shape() &&
         !llvm::equal(a.tensor_type().shape().dim(),
                      b.tensor_type().shape().dim(), fits);
}

Inference resize::inferTypes(NodeOp op, ArrayRef<onnx::TypeProto> inputs) {
  for (auto [operand, type] : llvm::zip_equal(op.getInputs(), inputs))
    if (!isa<NoneType>(operand.getType()) &&
        type.value_case() == onnx::TypeProto::VALUE_NOT_SET)
      return {};
  if (op->getNumRegions() > 0)
    return {};
  const onnx::OpSchema *schema = findOwnSchema(op);
  if (!schema) {
    const ContribRule *rule = findContribRule(op);
    return {rule ? (*rule)(op, inputs) : TypeProtos()};
  }
  TypeProtos given =
      runLibonnx(op, *schema, inputs, op.getInputs(), /*isAlias=*/false);
  TypeProtos corrected = given;
  if (!op.getDomain())
    correctExtents(op, op.getOpType(), inputs, corrected);
  auto agrees = [&](const TypeProtos &types) {
    return llvm::equal(types, corrected, std::not_fn(contradicts));
  };
  if (agrees(given))
    return {std::move(corrected)};
  for (DictionaryAttr changes : proposeRestatements(op, inputs, corrected[0]))
    if (agrees(runLibonnx(op, *schema, inputs, op.getInputs(),
                          /*isAlias=*/false, changes)))
      return {std::move(corrected), /*contradictsLibonnx=*/true, changes};
  return {std::move(corrected), /*contradictsLibonnx=*/true};
}
