//===- Quantization.cpp - Operators on quantized numbers ------------------===//

#include "Node.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

bool resize::isQuantized(NodeOp op) {
  StringRef type = op.getOpType();
  return type == "QuantizeLinear" || type == "DequantizeLinear" ||
         type.starts_with("QLinear");
}

static Expr dequantize(Expr x, Expr scale, Expr zero) {
  return (x.to(I32) - zero.to(I32)).to(F32) * scale.to(F32);
}

/// Rounds a number of `steps` from the zero point.
static Expr quantize(Expr steps, Expr zero, Scalar type) {
  return saturate(roundEven(steps).to(F32) + zero.to(F32), type);
}

/// Defines `formula(x, scale, zero point)`, per tensor or per axis.
static void defineScaled(Node &node, Scalar type,
                         const std::function<Expr(Expr, Expr, Expr)> &formula) {
  Tensor x = node[0];
  Tensor scale = node[1];
  Tensor zero = node[2];
  if (node.getInt("block_size", 0) != 0 || !isFloat(scale.getType()) ||
      isComplex(x.getType()) || isComplex(type))
    return node.decline("only float scales, per tensor or axis, are supported");
  int64_t axis = node.getInt("axis", 1);
  if (scale.size().is(1)) {
    axis = -1;
  } else {
    axis = node.normalizeAxis(axis, x.getRank());
    if (!node.ok())
      return;
    node.require((scale.size() == x.dim(axis)) | (scale.size() == 1),
                 "there are {} scales for an axis of length {}",
                 {scale.size(), x.dim(axis)});
  }
  if (zero)
    node.require(zero.size() == scale.size(),
                 "there are {} zero points for {} scales",
                 {zero.size(), scale.size()});
  node.isPointwise = true;
  node.define(x.getShape(), type, [=](ArrayRef<Expr> index) {
    Expr i = axis < 0 ? 0 : select(scale.size() == 1, 0, index[axis]);
    return formula(x.at(index), scale[i], zero ? zero[i] : 0);
  });
}

/// The type that the attribute `name` picks, or nothing if it has no scalar.
static std::optional<Scalar> getChosenType(Node &node, StringRef name,
                                           Scalar otherwise) {
  int64_t dataType = node.getInt(name, 0);
  return dataType == 0 ? otherwise : getScalarForDataType(dataType);
}

static void defineQuantize(Node &node) {
  std::optional<Scalar> type =
      getChosenType(node, "output_dtype", node[2] ? node[2].getType() : U8);
  std::optional<Scalar> precision =
      getChosenType(node, "precision", node[1].getType());
  if (!type || !precision || !isFloat(*precision))
    return node.decline("the output type or the precision isn't supported");
  // It is about 8-bit floats.
  node.ignore({"saturate"});
  defineScaled(node, *type, [=](Expr x, Expr scale, Expr zero) {
    return quantize(x.to(*precision) / scale.to(*precision), zero, *type);
  });
}

static void defineDequantize(Node &node) {
  std::optional<Scalar> type =
      getChosenType(node, "output_dtype", node[1].getType());
  if (!type)
    return node.decline("the output type isn't supported");
  defineScaled(node, *type, [=](Expr x, Expr scale, Expr zero) {
    return dequantize(x, scale, zero).to(*type);
  });
}

namespace {
/// The scale and zero point of one tensor of ONNX Runtime's QLinear operators.
struct Encoding {
  /// They are the operand `first` and the next, which may be absent.
  Encoding(Node &node, size_t first, Scalar type)
      : scale(node[first]), zero(node[first + 1]) {
    node.require(scale && scale.getType() == F32 &&
                     (type == U8 || type == I8) &&
                     (!zero || zero.getType() == type),
                 "needs 8-bit data, each with a float32 scale");
    node.requireOneElement(scale, "a scale");
    node.requireOneElement(zero, "a zero point");
  }

  Expr getZero() const { return zero ? zero[0] : 0; }
  Expr decode(Expr x) const { return dequantize(x, scale[0], getZero()); }

  Tensor scale, zero;
};
} // namespace

static void defineQLinear(Node &node, Expr (*combine)(Expr, Expr)) {
  Scalar type = node[0].getType();
  Encoding a(node, 1, type);
  Encoding b(node, 4, type);
  Encoding c(node, 6, type);
  if (!node.requireSameType({node[0], node[3]}))
    return;
  auto getSteps = [=](Expr x, Expr y) {
    return combine(a.decode(x), b.decode(y)) / c.scale[0];
  };
  definePointwise(node, {node[0], node[3]}, type, [=](ArrayRef<Expr> x) {
    return quantize(getSteps(x[0], x[1]), c.getZero(), type);
  });
  if (!node.ok())
    return;

  // The order of the arithmetic varies with the processor, and decides ties.
  const Exprs &shape = node.result.outputs[0].shape;
  DenseElementsAttr ties =
      evaluate(node.e, shape, Bool, [&](ArrayRef<Expr> index) {
        Expr steps = getSteps(readBroadcast(node[0], shape, index),
                              readBroadcast(node[3], shape, index));
        return abs(steps - roundEven(steps)) > 0.499;
      });
  if (!ties || llvm::is_contained(ties.getValues<bool>(), true))
    node.doubt(Certainty::Shapes);
}

static void defineQLinearConcat(Node &node) {
  Scalar type = node[2].getType();
  Encoding joint(node, 0, type);
  SmallVector<Tensor> inputs;
  SmallVector<Encoding, 0> encodings;
  for (size_t i = 2; i < node.operands.size(); i += 3) {
    inputs.push_back(node[i]);
    encodings.emplace_back(node, i + 1, type);
  }
  defineJoined(node, inputs, [=](size_t i, Expr x) {
    return quantize(encodings[i].decode(x) / joint.scale[0], joint.getZero(),
                    type);
  });
}

void resize::addQuantizationRules(Rules &rules) {
  for (std::string domain : {"", "com.microsoft."}) {
    rules[domain + "QuantizeLinear"] = {2, 3, defineQuantize};
    rules[domain + "DequantizeLinear"] = {2, 3, defineDequantize};
  }
  // ONNX Runtime's quantizer doesn't spare the floats of shape code.
  rules["com.microsoft.QLinearAdd"] = {
      2, 8, [](Node &node) { defineQLinear(node, operator+); }};
  rules["com.microsoft.QLinearMul"] = {
      2, 8, [](Node &node) { defineQLinear(node, operator*); }};
  rules["com.microsoft.QLinearConcat"] = {4, SIZE_MAX, defineQLinearConcat};
}
