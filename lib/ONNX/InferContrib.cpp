//===- InferContrib.cpp - The operators that ONNX Runtime adds ------------===//
//
// Its quantizers and optimizers write them into models. Most are a standard
// operator under another name, with more inputs.
//
//===----------------------------------------------------------------------===//

#include "Infer.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::TensorProto;
using onnx::TypeProto;

using Inputs = ArrayRef<TypeProto>;
using Dim = onnx::TensorShapeProto::Dimension;
using Dims = std::vector<Dim>;

/// Empty if the input is absent or unranked.
static Dims getDims(Inputs inputs, size_t number) {
  if (number >= inputs.size())
    return {};
  const auto &dims = inputs[number].tensor_type().shape().dim();
  return {dims.begin(), dims.end()};
}

/// The element type of an input, or `otherwise` if it is absent.
static int getElement(Inputs inputs, size_t number,
                      int otherwise = TensorProto::UNDEFINED) {
  return number < inputs.size() && inputs[number].has_tensor_type()
             ? inputs[number].tensor_type().elem_type()
             : otherwise;
}

/// Without `dims`, it is unranked.
static TypeProto makeType(int element, ArrayRef<Dim> dims) {
  TypeProto type;
  type.mutable_tensor_type()->set_elem_type(element);
  for (const Dim &dim : dims)
    *type.mutable_tensor_type()->mutable_shape()->add_dim() = dim;
  return type;
}

/// Unknown unless `extent` is positive.
static Dim makeDim(int64_t extent) {
  Dim dim;
  if (extent > 0)
    dim.set_dim_value(extent);
  return dim;
}

static TypeProto withDim(TypeProto type, int axis, const Dim &dim) {
  if (onnx::TensorShapeProto *shape = findShape(type)) {
    axis += axis < 0 ? shape->dim_size() : 0;
    if (axis >= 0 && axis < shape->dim_size())
      *shape->mutable_dim(axis) = dim;
  }
  return type;
}

/// Moves one axis to another place. Both may count from the back.
static void moveAxis(TypeProto &type, int from, int to) {
  onnx::TensorShapeProto *shape = findShape(type);
  if (!shape || shape->dim_size() < 2)
    return;
  int rank = shape->dim_size();
  from = (from + rank) % rank;
  to = (to + rank) % rank;
  for (int step = from < to ? 1 : -1; from != to; from += step)
    shape->mutable_dim()->SwapElements(from, from + step);
}

static TypeProto getFirst(Inputs inputs) {
  if (inputs.empty() || !inputs[0].has_tensor_type())
    throw ModelError("the first input must be a tensor");
  return inputs[0];
}

/// The rule of a standard operator on some of the inputs.
static ContribRule like(StringRef type, SmallVector<unsigned> picks) {
  return [=](NodeOp op, Inputs inputs) {
    return inferAs(op, type, inputs, picks);
  };
}

/// The same with the element type of input `number`, or float if it is absent.
static ContribRule typedBy(size_t number, ContribRule rule) {
  return [=, rule = std::move(rule)](NodeOp op, Inputs inputs) {
    TypeProtos outputs = rule(op, inputs);
    for (TypeProto &output : outputs)
      output.mutable_tensor_type()->set_elem_type(
          getElement(inputs, number, TensorProto::FLOAT));
    return outputs;
  };
}

/// The same with the channels last in the first `count` inputs, unless
/// `channels_last` or its default says otherwise.
static ContribRule channelsLast(bool byDefault, size_t count,
                                ContribRule rule) {
  return [=, rule = std::move(rule)](NodeOp op, Inputs inputs) {
    if (op.lookupInt("channels_last", byDefault) == 0)
      return rule(op, inputs);
    TypeProtos moved = inputs;
    for (TypeProto &input : MutableArrayRef(moved).take_front(count))
      moveAxis(input, -1, 1);
    TypeProtos outputs = rule(op, moved);
    for (TypeProto &output : outputs)
      moveAxis(output, 1, -1);
    return outputs;
  };
}

/// The first input, with the length that `get` gives on `axis`.
static ContribRule replacing(int axis,
                             std::function<int64_t(NodeOp, Inputs)> get) {
  return [=, get = std::move(get)](NodeOp op, Inputs inputs) {
    return TypeProtos{
        withDim(getFirst(inputs), axis, makeDim(get(op, inputs)))};
  };
}

/// The last extent of an input, or 0 if that isn't known.
static int64_t getWidth(Inputs inputs, size_t number) {
  Dims dims = getDims(inputs, number);
  return dims.empty() ? 0 : dims.back().dim_value();
}

static TypeProtos inferFusedMatMul(NodeOp op, Inputs inputs) {
  TypeProtos moved = inputs;
  for (auto [input, side] : llvm::zip(moved, StringRef("AB"))) {
    if (op.lookupInt(std::string("transBatch") + side, 0) != 0)
      moveAxis(input, 0, -2);
    if (op.lookupInt(std::string("trans") + side, 0) != 0)
      moveAxis(input, -1, -2);
  }
  return inferAs(op, "MatMul", moved, {0, 1});
}

static TypeProtos inferQLinearConcat(NodeOp op, Inputs inputs) {
  SmallVector<unsigned> picks;
  for (unsigned i = 2; i < inputs.size(); i += 3)
    picks.push_back(i);
  return inferAs(op, "Concat", inputs, picks);
}

/// The fourth output is the sum that was normalized.
static TypeProtos inferSkipNormalization(NodeOp, Inputs inputs) {
  return {getFirst(inputs), {}, {}, inputs[0]};
}

static TypeProtos inferEmbedding(Inputs inputs, int element) {
  Dims dims = getDims(inputs, 0);
  if (dims.size() != 2)
    return {makeType(element, {})};
  dims.push_back(makeDim(getWidth(inputs, 2)));
  return {makeType(element, dims), makeType(TensorProto::INT32, dims[0]),
          makeType(element, dims)};
}

/// The width of the values, which the weights hold after queries and keys.
static int64_t getAttentionWidth(NodeOp op, Inputs inputs) {
  auto sizes = op.lookup<DenseI64ArrayAttr>("qkv_hidden_sizes");
  return sizes && sizes.size() == 3 ? sizes[2] : getWidth(inputs, 1) / 3;
}

static TypeProtos inferMultiHeadAttention(NodeOp, Inputs inputs) {
  Dims query = getDims(inputs, 0);
  Dims value = getDims(inputs, 2);
  auto join = [](const Dim &heads, const Dim &width) {
    // The product fits, as does the size of any tensor.
    return makeDim(heads.dim_value() * width.dim_value());
  };
  Dims dims;
  if (query.size() == 5)
    dims = {query[0], query[1], join(query[2], query[4])};
  else if (query.size() == 3)
    dims = {query[0], query[1],
            value.size() == 3   ? value[2]
            : value.size() == 4 ? join(value[1], value[3])
            : getElement(inputs, 2) == TensorProto::UNDEFINED ? query[2]
                                                              : Dim()};
  return {makeType(getElement(inputs, 0), dims)};
}

/// Without keys, the first input holds queries, keys and values.
static int64_t getGroupQueryWidth(NodeOp op, Inputs inputs) {
  int64_t heads = op.lookupInt("num_heads", 0);
  int64_t shared = op.lookupInt("kv_num_heads", 0);
  if (getElement(inputs, 1) != TensorProto::UNDEFINED)
    return getWidth(inputs, 0);
  if (heads < 1 || shared < 1 || std::max(heads, shared) > INT32_MAX)
    return 0;
  return getWidth(inputs, 0) / (heads + 2 * shared) * heads;
}

static TypeProtos inferBlockGather(NodeOp op, Inputs inputs) {
  Dims dims = getDims(inputs, 0);
  int64_t axis = op.lookupInt("gather_axis", 0);
  axis += axis < 0 ? dims.size() : 0;
  int element = getElement(inputs, 2);
  if (axis < 0 || axis >= int64_t(dims.size()) || inputs.size() < 2 ||
      !inputs[1].tensor_type().has_shape())
    return {makeType(element, {})};
  // Bytes hold several numbers each.
  if (getElement(inputs, 0) == TensorProto::UINT8)
    dims.back() =
        makeDim(dims.back().dim_value() *
                (8 / std::clamp<int64_t>(op.lookupInt("bits", 4), 1, 8)));
  Dims picks = getDims(inputs, 1);
  dims.insert(dims.erase(dims.begin() + axis), picks.begin(), picks.end());
  return {makeType(element, dims)};
}

static TypeProtos inferBlockedUpsample(NodeOp op, Inputs inputs) {
  Dims dims = getDims(inputs, 0);
  auto scales = op.lookup<DenseI64ArrayAttr>("scales");
  if (!scales || scales.size() != int64_t(dims.size()))
    return {};
  for (auto [dim, scale] : llvm::zip_equal(dims, scales.asArrayRef()))
    if (int64_t scaled = 0; scale != 1)
      dim = makeDim(llvm::MulOverflow(dim.dim_value(), scale, scaled) ? 0
                                                                      : scaled);
  return {makeType(getElement(inputs, 0), dims)};
}

using ContribRules = llvm::StringMap<ContribRule>;

static ContribRules getRules() {
  ContribRules rules;
  auto add = [&](ArrayRef<StringRef> types, const ContribRule &rule) {
    for (StringRef type : types)
      rules[("com.microsoft." + type).str()] = rule;
  };
  ContribRule same = [](NodeOp, Inputs inputs) {
    return TypeProtos{getFirst(inputs)};
  };

  // What the graph optimizers write.
  add({"Gelu", "FastGelu", "BiasGelu", "QuickGelu", "BiasAdd", "BiasSoftmax",
       "BiasDropout", "GroupNorm", "SkipGroupNorm", "RotaryEmbedding", "Trilu",
       "Inverse", "QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax"},
      same);
  // These lie in the standard domain, though libonnx has no rule for them, or
  // none at the opsets where ONNX Runtime uses them.
  for (StringRef type :
       {"GroupNormalization", "MeanVarianceNormalization", "ThresholdedRelu",
        "Affine", "ImageScaler", "Scale", "ScaledTanh", "ParametricSoftplus",
        "MemcpyFromHost", "MemcpyToHost"})
    rules[type] = same;
  for (StringRef type : {"LayerNormalization", "SimplifiedLayerNormalization"})
    rules[type] = typedBy(1, same);
  add({"SkipLayerNormalization", "SkipSimplifiedLayerNormalization"},
      inferSkipNormalization);
  add({"EmbedLayerNormalization"}, [](NodeOp, Inputs inputs) {
    return inferEmbedding(inputs, getElement(inputs, 2));
  });
  add({"Attention"}, replacing(-1, getAttentionWidth));
  add({"MultiHeadAttention"}, inferMultiHeadAttention);
  add({"GroupQueryAttention"}, replacing(-1, getGroupQueryWidth));
  add({"BiasSplitGelu"}, replacing(-1, [](NodeOp, Inputs inputs) {
        return getWidth(inputs, 0) / 2;
      }));
  add({"FusedConv", "nchwc.Conv"}, like("Conv", {0, 1}));
  add({"NhwcConv"}, channelsLast(true, 2, like("Conv", {0, 1})));
  add({"NhwcFusedConv"}, channelsLast(true, 1, like("Conv", {0, 1})));
  add({"NhwcMaxPool"}, channelsLast(true, 1, like("MaxPool", {0})));
  add({"FusedGemm"}, like("Gemm", {0, 1}));
  add({"FusedMatMul", "FusedMatMulActivation", "TransposeMatMul",
       "GemmFastGelu"},
      inferFusedMatMul);
  add({"GridSample"}, like("GridSample", {0, 1}));
  add({"GatherND"}, like("GatherND", {0, 1}));

  // In the blocked layout, the channels are padded to suit the processor.
  for (StringRef type :
       {"MaxPool", "AveragePool", "GlobalMaxPool", "GlobalAveragePool"})
    add({("nchwc." + type).str()}, like(type, {0}));
  add({"nchwc.Upsample"}, inferBlockedUpsample);
  add({"nchwc.ReorderInput"}, [](NodeOp op, Inputs inputs) {
    TypeProto type = getFirst(inputs);
    if (op.lookupInt("channels_last", 0) != 0)
      moveAxis(type, -1, 1);
    return TypeProtos{withDim(type, 1, Dim())};
  });
  add({"nchwc.ReorderOutput"},
      channelsLast(false, 0, replacing(1, [](NodeOp op, Inputs) {
                     return op.lookupInt("channels", 0);
                   })));

  // What the quantizers write.
  add({"QLinearAdd", "QLinearMul"}, like("Add", {0, 3}));
  add({"QLinearWhere"}, like("Where", {0, 1, 4}));
  add({"QLinearConcat"}, inferQLinearConcat);
  add({"QLinearReduceMean"}, like("ReduceMean", {0}));
  add({"QLinearConv"}, channelsLast(false, 1, like("Conv", {0, 3})));
  add({"QLinearAveragePool"}, channelsLast(false, 1, like("AveragePool", {0})));
  add({"QLinearGlobalAveragePool"},
      channelsLast(false, 1, like("GlobalAveragePool", {0})));
  add({"QGemm"}, typedBy(8, like("Gemm", {0, 3})));
  add({"DynamicQuantizeMatMul"}, like("MatMul", {0, 1}));
  add({"MatMulIntegerToFloat"}, typedBy(2, like("MatMul", {0, 1})));
  add({"MatMulNBits", "MatMulBnb4"},
      replacing(-1, [](NodeOp op, Inputs) { return op.lookupInt("N", 0); }));
  add({"GatherBlockQuantized"}, inferBlockGather);
  add({"DynamicQuantizeLSTM"}, like("LSTM", {0, 1, 2}));
  add({"QAttention"}, typedBy(2, replacing(-1, getAttentionWidth)));
  add({"QEmbedLayerNormalization"}, [](NodeOp, Inputs inputs) {
    return inferEmbedding(inputs, TensorProto::FLOAT);
  });
  add({"DequantizeLinear"}, typedBy(1, same));
  add({"QuantizeLinear"}, [](NodeOp, Inputs inputs) {
    TypeProto type = getFirst(inputs);
    type.mutable_tensor_type()->set_elem_type(
        getElement(inputs, 2, TensorProto::UINT8));
    return TypeProtos{type};
  });
  return rules;
}

const ContribRule *resize::findContribRule(NodeOp op) {
  static const ContribRules rules = getRules();
  auto found = rules.find(op.getFullName());
  return found == rules.end() ? nullptr : &found->second;
}
