//===- Evaluate.cpp - Computing a Resize of a constant --------------------===//

#include "Evaluate.h"
#include "lib/ONNX/Fold/OtherRuntimes.h"

#include "resize/Dialect/Taps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::resize;

static bool isEvaluable(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  std::optional<Scalar> scalar = getScalar(type);
  return tensor && tensor.hasStaticShape() && scalar && !isComplex(*scalar) &&
         tensor.getNumElements() > 0 && tensor.getNumElements() < constantLimit;
}

bool Evaluator::isConstant(Value value, int depth) {
  if (auto known = areConstant.find(value); known != areConstant.end())
    return known->second;
  auto node = value.getDefiningOp<NodeOp>();
  auto isGiven = [&](Value operand) {
    return isa<NoneType>(operand.getType()) || getConstantValue(operand) ||
           isConstant(operand, depth + 1);
  };
  bool is = isEvaluable(value.getType()) &&
            (value.getDefiningOp<arith::ConstantOp>() ||
             (node && isDefined(node) && depth < constantDepth &&
              llvm::all_of(node.getInputs(), isGiven)));
  return areConstant[value] = is;
}

bool Evaluator::spend(Type type) {
  return (elementsLeft -= cast<ShapedType>(type).getNumElements()) >= 0;
}

DenseElementsAttr Evaluator::computeNode(Emitter &e, NodeOp op,
                                         unsigned result) {
  SmallVector<Tensor> operands;
  DenseElementsAttr first;
  for (Value operand : op.getInputs()) {
    Tensor &tensor = operands.emplace_back();
    if (isa<NoneType>(operand.getType()))
      continue;
    DenseElementsAttr value = compute(e, operand);
    if (!value)
      return nullptr;
    first = first ? first : value;
    tensor = {e, e.create<arith::ConstantOp>(value)};
  }
  Checker checker(e);
  NodeDefinition definition = define(e, checker, op, operands);
  if (!definition.isFoldable())
    return nullptr;
  evaluated.push_back(op);
  const Definition &output = definition.outputs[result];
  auto type = cast<ShapedType>(op.getType(result));
  if (output.keepsOrder)
    return first.reshape(type);

  std::string bytes;
  bool isKnown = spend(type);
  e.dryRun([&] {
    forEachIndex(type.getShape(), [&](ArrayRef<Expr> index) {
      Expr element = output.element(index).to(output.type);
      isKnown &= element.isConstant();
      if (isKnown)
        appendRaw(bytes, element);
      return isKnown;
    });
  });
  return isKnown ? getDenseAttr(type, bytes) : nullptr;
}

DenseElementsAttr Evaluator::compute(Emitter &e, Value value) {
  if (auto known = values.find(value); known != values.end())
    return known->second;
  DenseElementsAttr result;
  if (auto node = value.getDefiningOp<NodeOp>())
    result = computeNode(e, node, cast<OpResult>(value).getResultNumber());
  else if (spend(value.getType()))
    result = densify(cast<ElementsAttr>(
        value.getDefiningOp<arith::ConstantOp>().getValue()));
  return values[value] = result;
}

/// Applies one axis's taps to `data`, and updates its `shape`.
static std::vector<double> applyTaps(ArrayRef<double> data,
                                     MutableArrayRef<int64_t> shape,
                                     size_t axis, const Taps &taps) {
  int64_t length = shape[axis];
  int64_t count = shape[axis] = taps.firsts.dim(0).getInt();
  int64_t inner = ShapedType::getNumElements(shape.drop_front(axis + 1));
  int64_t outer = ShapedType::getNumElements(shape.take_front(axis));
  int64_t width = taps.weights ? taps.weights.dim(1).getInt() : 1;
  std::vector<double> result(outer * count * inner);
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t k = 0; k < width; ++k) {
      int64_t source = taps.firsts.at(Expr(i)).getInt() + k;
      double weight = taps.weights ? taps.weights.at({i, k}).getFloat() : 1;
      for (int64_t o = 0; weight != 0 && o < outer; ++o)
        for (int64_t j = 0; j < inner; ++j)
          result[(o * count + i) * inner + j] +=
              weight * data[(o * length + source) * inner + j];
    }
  }
  return result;
}

/// The result in raw form, or nothing if a table is too long to be a constant.
static std::optional<std::string> resample(Emitter &e, ResizeOp op,
                                           ArrayRef<AxisGeometry> axes,
                                           DenseElementsAttr input) {
  // An exact copy moves positions, as float64 can't hold every element.
  Scalar type = *getScalar(input.getType());
  auto order = llvm::filter_to_vector(llvm::seq(axes.size()), [&](size_t axis) {
    return !axes[axis].copied.is(true);
  });
  bool copies = op.getMode() == Mode::nearest || order.empty();
  std::vector<double> data(input.size());
  for (auto [i, x] : llvm::enumerate(data))
    x = copies ? i : readElement(input, type, i).to(Scalar::F64).getFloat();

  // With the axes that shrink first, nothing is larger than both ends.
  llvm::stable_sort(order, [&](size_t a, size_t b) {
    return getFloat32Scale(axes[a]) < getFloat32Scale(axes[b]);
  });
  auto shape = llvm::to_vector(input.getType().getShape());
  for (size_t axis : order) {
    Taps taps =
        tabulateTaps(e, op, axes[axis], axes[axis].output.to(Scalar::Index));
    if (!taps.firsts.isListed() || (taps.weights && !taps.weights.isListed()))
      return std::nullopt;
    data = applyTaps(data, shape, axis, taps);
  }

  bool crops = op.getCoordinates() == Coordinates::tf_crop_and_resize;
  Expr fill =
      saturate(double(op.getExtrapolationValue().convertToFloat()), type);
  std::string bytes;
  const double *next = data.data();
  forEachIndex(shape, [&](ArrayRef<Expr> index) {
    double x = *next++;
    bool isOutside = crops && llvm::any_of(order, [&](size_t axis) {
                       return isExtrapolated(axes[axis], index[axis]).is(true);
                     });
    appendRaw(bytes, isOutside ? fill
                     : copies  ? readElement(input, type, x)
                               : saturate(x, type));
    return true;
  });
  return bytes;
}

/// Whether the axis is known, and other runtimes resample it as it is done
/// here.
static bool isBeyondDoubt(ResizeOp op, const AxisGeometry &axis) {
  if (axis.copied.is(true))
    return true;
  auto isKnown = [](Expr x) { return x.isConstant(); };
  // ONNX Runtime takes equal lengths for a copy.
  return llvm::all_of(ArrayRef({axis.scale.numerator, axis.scale.denominator,
                                axis.start, axis.end}),
                      isKnown) &&
         !axis.output.isSame(axis.input) &&
         picksExactly(op, axis, getFloat32Scale(axis));
}

std::optional<onnx::TensorProto> Evaluator::run(ResizeOp op,
                                                ArrayRef<AxisGeometry> axes) {
  if (!isEvaluable(op.getType()) || !isConstant(op.getInput(), 0) ||
      !llvm::all_of(
          axes,
          [&](const AxisGeometry &axis) { return isBeyondDoubt(op, axis); }) ||
      !spend(op.getType()) || !spend(op.getInput().getType()))
    return std::nullopt;
  // A table that isn't constant is a generic.
  op.getContext()->loadDialect<linalg::LinalgDialect>();
  Block scratch;
  Emitter e(op);
  e.setInsertionPointToEnd(&scratch);
  DenseElementsAttr input = compute(e, op.getInput());
  std::optional<std::string> bytes =
      input ? resample(e, op, axes, input) : std::nullopt;
  if (!bytes)
    return std::nullopt;

  DenseElementsAttr result = getDenseAttr(op.getType(), *bytes);
  values[op] = result;
  areConstant[op] = true;
  onnx::TensorProto tensor = exportTensor(result);
  tensor.set_raw_data(std::move(*bytes));
  return tensor;
}
