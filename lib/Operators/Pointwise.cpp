//===- Pointwise.cpp - Arithmetic, logic and casts ------------------------===//

#include "Node.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <numeric>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Args = ArrayRef<Expr>;
using Formula = std::function<Expr(Args)>;

void resize::definePointwise(Node &node, ArrayRef<Tensor> inputs, Scalar type,
                             const Formula &formula) {
  SmallVector<ArrayRef<Expr>> shapes;
  for (const Tensor &input : inputs) {
    if (!node.require(bool(input), "an input is missing"))
      return;
    if (isComplex(input.getType()) || isComplex(type))
      return node.decline("complex numbers can only be moved and resized");
    shapes.push_back(input.getShape());
  }
  if (node.getInt("broadcast", 0) != 0)
    return node.decline("the broadcast attribute predates opset 7");
  if (node.op.getOpset() < 7)
    node.ignore({"axis"});
  node.isPointwise = true;
  Exprs shape = node.broadcast(shapes);
  node.define(
      shape, type, [=, inputs = llvm::to_vector<2>(inputs)](Args index) {
        return formula(llvm::map_to_vector(inputs, [&](const Tensor &input) {
          return readBroadcast(input, shape, index);
        }));
      });
}

namespace {
enum class Domain { Any, Floats, Bools };
} // namespace

/// The rule of an operator on `count` inputs of one type.
static Rule uniform(size_t count, Domain domain, Formula formula,
                    std::optional<Scalar> result = std::nullopt) {
  return {count, count, [=, formula = std::move(formula)](Node &node) {
            Scalar type = node[0].getType();
            node.require(
                domain == Domain::Any ||
                    (domain == Domain::Floats ? isFloat(type) : type == Bool),
                "inputs can't be " + nameOf(type));
            if (node.requireSameType(node.operands))
              definePointwise(node, node.operands, result.value_or(type),
                              formula);
          }};
}

/// Div and Mod. `formula` never sees an integer division that would trap.
static void defineDivision(Node &node, Expr (*formula)(Expr, Expr)) {
  Scalar type = node[0].getType();
  if (!node.requireSameType(node.operands))
    return;
  if (isInteger(type))
    node.checker.requireAll(
        node[1], [](Expr x) { return x != 0; },
        node.op.getOpType() + ": integer division by zero");
  definePointwise(node, node.operands, type, [=](Args x) {
    if (isFloat(type) || isUnsigned(type))
      return formula(x[0], x[1]);
    Expr negates = x[1] == -1;
    if (negates.is(false))
      return formula(x[0], x[1]);
    return formula(select(negates, -x[0], x[0]), select(negates, 1, x[1]));
  });
}

/// Exporters write a scale as `size / extent` even for the batch, where that is
/// 1 whatever the batch is.
static Expr divide(Expr a, Expr b) {
  Value value = a.getValue();
  while (value && isa_and_nonnull<CastOpInterface>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  if (value && value.getDefiningOp<tensor::DimOp>() && a.isSame(b))
    return Expr(1).to(a.getType());
  return a / b;
}

static void defineMod(Node &node) {
  if (node.getInt("fmod", 0) != 0)
    return defineDivision(node, [](Expr a, Expr b) { return a % b; });
  defineDivision(node, [](Expr a, Expr b) {
    Expr rest = a % b;
    return select((rest != 0) & ((rest < 0) != (b < 0)), rest + b, rest);
  });
}

static void definePow(Node &node) {
  Scalar type = node[0].getType();
  // Rounding the exponent to the type of the base would cost many digits.
  auto fitsFloat32 = [](Scalar x) { return x == F32 || sizeOf(x) <= 2; };
  Scalar work =
      isFloat(type) && fitsFloat32(type) && fitsFloat32(node[1].getType())
          ? F32
          : F64;
  definePointwise(node, node.operands, type, [=](Args x) {
    Expr exponent = x[1].to(work);
    if ((exponent == 2.0).is(true))
      return x[0] * x[0];
    return pow(x[0].to(work), exponent).to(type);
  });
}

static void defineClip(Node &node) {
  Scalar type = node[0].getType();
  Tensor low = node[1];
  Tensor high = node[2];
  if (!node.requireSameType(node.operands) ||
      !node.requireOneElement(low, "min") ||
      !node.requireOneElement(high, "max"))
    return;
  // Without a bound, a float is still clipped to the finite numbers.
  auto getDefault = [&](StringRef name, bool isLow) -> std::optional<Expr> {
    if (auto attr = node.get<FloatAttr>(name))
      return Expr(attr.getValueAsDouble()).to(type);
    if (!isFloat(type))
      return std::nullopt;
    // As attributes, the bounds were float32s.
    auto format = cast<FloatType>(
        node.e.getType(type == F64 && node.op.getOpset() < 11 ? F32 : type));
    return Expr(APFloat::getLargest(format.getFloatSemantics(), isLow)
                    .convertToDouble())
        .to(type);
  };
  std::optional<Expr> least = getDefault("min", /*isLow=*/true);
  std::optional<Expr> most = getDefault("max", /*isLow=*/false);
  definePointwise(node, node[0], type, [=](Args args) {
    Expr x = args[0];
    if (std::optional<Expr> bound = low ? low[0] : least)
      x = select(x < *bound, *bound, x);
    if (std::optional<Expr> bound = high ? high[0] : most)
      x = select(x > *bound, *bound, x);
    return x;
  });
}

static void defineCast(Node &node, std::optional<Scalar> type) {
  if (!type)
    return node.decline("the target type isn't supported");
  // These two are about 8-bit floats.
  node.ignore({"saturate", "round_mode"});
  definePointwise(node, node[0], *type, [=](Args x) { return x[0].to(*type); });
  if (node.ok())
    node.result.outputs[0].keepsOrder = *type == node[0].getType();
}

static void defineWhere(Node &node) {
  if (node.require(node[0].getType() == Bool, "the condition must be bool") &&
      node.requireSameType(node.operands.drop_front()))
    definePointwise(node, node.operands, node[1].getType(),
                    [](Args x) { return select(x[0], x[1], x[2]); });
}

static Formula foldWith(Expr (*combine)(Expr, Expr)) {
  return [=](Args x) {
    return std::accumulate(x.begin() + 1, x.end(), x[0], combine);
  };
}

void resize::addPointwiseRules(Rules &rules) {
  using enum Domain;
  rules["Add"] = uniform(2, Any, [](Args x) { return x[0] + x[1]; });
  rules["Sub"] = uniform(2, Any, [](Args x) { return x[0] - x[1]; });
  rules["Mul"] = uniform(2, Any, [](Args x) { return x[0] * x[1]; });
  rules["Min"] = uniform(1, Any, foldWith(min));
  rules["Max"] = uniform(1, Any, foldWith(max));
  rules["Min"].allowed = rules["Max"].allowed = SIZE_MAX;
  rules["Neg"] = uniform(1, Any, [](Args x) { return -x[0]; });
  rules["Abs"] = uniform(1, Any, [](Args x) { return abs(x[0]); });
  rules["Relu"] =
      uniform(1, Any, [](Args x) { return select(x[0] < 0, 0, x[0]); });
  rules["Sqrt"] = uniform(1, Floats, [](Args x) { return sqrt(x[0]); });
  rules["Floor"] = uniform(1, Floats, [](Args x) { return floor(x[0]); });
  rules["Ceil"] = uniform(1, Floats, [](Args x) { return ceil(x[0]); });
  rules["Round"] = uniform(1, Floats, [](Args x) { return roundEven(x[0]); });
  rules["Reciprocal"] = uniform(1, Floats, [](Args x) { return 1.0 / x[0]; });
  rules["Sigmoid"] = uniform(1, Floats, [](Args x) {
    Expr wide = isHalf(x[0].getType()) ? x[0].to(F32) : x[0];
    return (1.0 / (1.0 + exp(-wide))).to(x[0].getType());
  });

  auto comparison = [](Expr (*compare)(Expr, Expr)) {
    return uniform(2, Any, foldWith(compare), Bool);
  };
  rules["Equal"] = comparison(operator==);
  rules["Less"] = comparison(operator<);
  rules["LessOrEqual"] = comparison(operator<=);
  rules["Greater"] = comparison(operator>);
  rules["GreaterOrEqual"] = comparison(operator>=);
  rules["Not"] = uniform(1, Bools, [](Args x) { return !x[0]; });
  rules["And"] = uniform(2, Bools, [](Args x) { return x[0] & x[1]; });
  rules["Or"] = uniform(2, Bools, [](Args x) { return x[0] | x[1]; });
  rules["Xor"] = uniform(2, Bools, [](Args x) { return x[0] != x[1]; });

  rules["Div"] = {2, 2, [](Node &node) { defineDivision(node, divide); }};
  rules["Mod"] = {2, 2, defineMod};
  rules["Pow"] = {2, 2, definePow};
  rules["Clip"] = {1, 3, defineClip};
  rules["Where"] = {3, 3, defineWhere};
  rules["Cast"] = {1, 1, [](Node &node) {
                     defineCast(node,
                                getScalarForDataType(node.getInt("to", 0)));
                   }};
  rules["CastLike"] = {2, 2,
                       [](Node &node) { defineCast(node, node[1].getType()); }};
}
