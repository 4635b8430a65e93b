//===- Resample.cpp - One structured op for each axis ---------------------===//

#include "Structured.h"

#include "resize/Dialect/Taps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most taps that are unrolled. A sum of more is a reduction, in float64.
static constexpr int64_t mostUnrolledTaps = 32;

namespace {
/// A tensor or a memref.
struct Array {
  Value value;
  Scalar type;
  Exprs shape;
};

struct Axis {
  int64_t number;
  Expr copied;
  Array firsts, weights;
};

class AxisBuilder {
public:
  AxisBuilder(Emitter &e, ResampleOp op)
      : e(e), op(op), element(getElementType(op)) {}

  Value build();

private:
  using Body = function_ref<Expr(ArrayRef<Expr>)>;

  Array describe(Value value, std::optional<Scalar> type = std::nullopt);
  Array createArray(ArrayRef<Expr> shape, Scalar type);
  Expr load(const Array &array, ArrayRef<Expr> index);
  Array getColumn(const Array &table, int64_t k);
  /// Runs one of two ways to compute `output`.
  Value choose(Expr condition, const Array &output, function_ref<Value()> then,
               function_ref<Value()> otherwise);
  /// Returns what holds the result. The last of `maps` is that of `output`.
  Value createGeneric(ArrayRef<Array> inputs, const Array &output,
                      ArrayRef<AffineMap> maps, Body body);
  Expr convert(Expr value, Scalar type) const {
    return value.getType() == type ? value
           : type == element       ? saturate(value, type)
                                   : value.to(type);
  }

  Value copy(const Array &input, const Array &output);
  Value unrollTaps(const Axis &axis, const Array &input, const Array &output);
  Value reduceTaps(const Axis &axis, const Array &input, const Array &output);
  Value applyAll(ArrayRef<Axis> axes, Array input, const Array &output);

  Emitter &e;
  ResampleOp op;
  Scalar element;
};
} // namespace

Array AxisBuilder::describe(Value value, std::optional<Scalar> type) {
  Exprs shape = op.getResult()
                    ? Exprs(Tensor(e, value).getShape())
                    : e.wrapMixed(memref::getMixedSizes(e, e.getLoc(), value));
  return {value, type.value_or(*getScalar(value.getType())), shape};
}

Array AxisBuilder::createArray(ArrayRef<Expr> shape, Scalar type) {
  Value value = op.getResult() ? createEmpty(e, shape, type)
                               : e.create<memref::AllocOp>(e.getMixed(shape),
                                                           e.getType(type));
  return {value, type, Exprs(shape)};
}

Expr AxisBuilder::load(const Array &array, ArrayRef<Expr> index) {
  SmallVector<Value> indices = e.materialize(index);
  if (op.getResult())
    return {e, e.create<tensor::ExtractOp>(array.value, indices), array.type};
  return {e, e.create<memref::LoadOp>(array.value, indices), array.type};
}

/// The weights of one tap. Upstream vectorizes only maps that permute.
Array AxisBuilder::getColumn(const Array &table, int64_t k) {
  Expr length = table.shape[0];
  DenseElementsAttr contents;
  if (matchPattern(table.value, m_Constant(&contents))) {
    Tensor whole(e, table.value);
    Tensor column = tabulate(e, length, table.type, [&](ArrayRef<Expr> i) {
      return whole.at({i[0], k});
    });
    return {column.getValue(), table.type, {length}};
  }
  SmallVector<OpFoldResult> starts = e.getMixed({0, k});
  SmallVector<OpFoldResult> sizes = e.getMixed({length, 1});
  SmallVector<OpFoldResult> steps = e.getMixed({1, 1});
  RankedTensorType type = getTensorType(length, e.getType(table.type));
  Value column;
  if (op.getResult())
    column = e.create<tensor::ExtractSliceOp>(type, table.value, starts, sizes,
                                              steps);
  else
    column = e.create<memref::SubViewOp>(
        memref::SubViewOp::inferRankReducedResultType(
            type.getShape(), cast<MemRefType>(table.value.getType()), starts,
            sizes, steps),
        table.value, starts, sizes, steps);
  return {column, table.type, {length}};
}

Value AxisBuilder::choose(Expr condition, const Array &output,
                          function_ref<Value()> then,
                          function_ref<Value()> otherwise) {
  if (!op.getResult()) {
    e.when(condition, [&] { then(); }, [&] { otherwise(); });
    return output.value;
  }
  return e.choose(
      condition, output.value.getType(),
      [&] { return SmallVector<Value>{then()}; },
      [&] { return SmallVector<Value>{otherwise()}; })[0];
}

Value AxisBuilder::createGeneric(ArrayRef<Array> inputs, const Array &output,
                                 ArrayRef<AffineMap> maps, Body body) {
  SmallVector<utils::IteratorType> iterators;
  for (unsigned dim : llvm::seq(maps.back().getNumDims()))
    iterators.push_back(maps.back().isFunctionOfDim(dim)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);
  auto generic = e.create<linalg::GenericOp>(
      op.getResult() ? TypeRange(ValueRange(output.value)) : TypeRange(),
      llvm::map_to_vector(inputs, [](const Array &x) { return x.value; }),
      output.value, maps, iterators,
      [&](OpBuilder &, Location, ValueRange arguments) {
        Exprs elements;
        for (auto [i, argument] : llvm::enumerate(arguments))
          elements.emplace_back(
              e, argument, i < inputs.size() ? inputs[i].type : output.type);
        e.create<linalg::YieldOp>(
            e.materialize(convert(body(elements), output.type)));
      });
  return op.getResult() ? generic.getResult(0) : output.value;
}

Value AxisBuilder::copy(const Array &input, const Array &output) {
  if (op.getResult() && input.type == output.type)
    return e.createOrFold<tensor::CastOp>(output.value.getType(), input.value);
  AffineMap same = e.getMultiDimIdentityMap(output.shape.size());
  return createGeneric(input, output, {same, same},
                       [](ArrayRef<Expr> x) { return x[0]; });
}

Value AxisBuilder::unrollTaps(const Axis &axis, const Array &input,
                              const Array &output) {
  int64_t rank = output.shape.size();
  int64_t taps = axis.weights.value ? axis.weights.shape[1].getInt() : 1;
  SmallVector<Array, 4> inputs;
  for (int64_t k = 0; axis.weights.value && k < taps; ++k)
    inputs.push_back(getColumn(axis.weights, k));
  // Upstream takes an index from `ins` to differ in each lane, and so would
  // gather what is a whole row. But weights that are all equal fold away, and
  // an op without `ins` has its loops merged, which is worse.
  auto isSplat = [](const Array &column) {
    SplatElementsAttr contents;
    return matchPattern(column.value, m_Constant(&contents));
  };
  bool takesFirsts = axis.number == rank - 1 || llvm::all_of(inputs, isSplat);
  if (takesFirsts)
    inputs.push_back(axis.firsts);
  SmallVector<AffineMap> maps(
      inputs.size(), AffineMap::get(rank, 0, e.getAffineDimExpr(axis.number)));
  maps.push_back(e.getMultiDimIdentityMap(rank));

  return createGeneric(inputs, output, maps, [&](ArrayRef<Expr> elements) {
    Exprs index;
    for (int64_t dim : llvm::seq(rank))
      index.push_back(e.wrap(e.create<linalg::IndexOp>(dim)));
    Expr first = (takesFirsts ? elements[inputs.size() - 1]
                              : load(axis.firsts, index[axis.number]))
                     .to(Index);
    Expr sum;
    for (int64_t k = 0; k < taps; ++k) {
      index[axis.number] =
          clampSample(first + k, taps, input.shape[axis.number]);
      Expr term = load(input, index);
      if (axis.weights.value)
        term = term.to(axis.weights.type) * elements[k];
      sum = k == 0 ? term : sum + term;
    }
    return sum;
  });
}

Value AxisBuilder::reduceTaps(const Axis &axis, const Array &input,
                              const Array &output) {
  int64_t rank = output.shape.size();
  // Upstream vectorizes along the last loop, so the taps come before that one.
  unsigned tap = rank - 1;
  AffineMap toOutput = e.getMultiDimIdentityMap(rank + 1).dropResult(tap);
  AffineMap toWeights = AffineMap::get(
      rank + 1, 0, {toOutput.getResult(axis.number), e.getAffineDimExpr(tap)},
      e.getContext());

  // Negative zero is the one that changes nothing it is added to.
  Array sums = createArray(output.shape, F64);
  auto fill = e.create<linalg::FillOp>(e.materialize(Expr(-0.0)), sums.value);
  sums.value = op.getResult() ? fill.getResult(0) : sums.value;
  sums.value = createGeneric(
      axis.weights, sums, {toWeights, toOutput}, [&](ArrayRef<Expr> elements) {
        Exprs index;
        for (int64_t dim : llvm::seq(rank))
          index.push_back(
              e.wrap(e.create<linalg::IndexOp>(toOutput.getDimPosition(dim))));
        Expr &i = index[axis.number];
        i = load(axis.firsts, i).to(Index);
        i = clampSample(i + e.wrap(e.create<linalg::IndexOp>(tap)),
                        axis.weights.shape[1], input.shape[axis.number]);
        return elements[1] + load(input, index).to(F64) * elements[0].to(F64);
      });
  return copy(sums, output);
}

Value AxisBuilder::applyAll(ArrayRef<Axis> axes, Array input,
                            const Array &output) {
  for (const Axis &axis : axes) {
    Exprs shape = input.shape;
    shape[axis.number] = output.shape[axis.number];
    Array next =
        &axis == &axes.back()
            ? output
            : createArray(shape, axis.weights.value ? getFilterType(element)
                                                    : element);
    bool isUnrolled =
        !axis.weights.value || ((axis.weights.shape[1] > 0) &
                                (axis.weights.shape[1] <= mostUnrolledTaps))
                                   .is(true);
    next.value = choose(
        axis.copied, next, [&] { return copy(input, next); },
        [&] {
          return isUnrolled ? unrollTaps(axis, input, next)
                            : reduceTaps(axis, input, next);
        });
    input = next;
  }
  return axes.empty() ? copy(input, output) : input.value;
}

Value AxisBuilder::build() {
  Array input = describe(op.getInput(), element);
  Array output = describe(op.getInit(), element);
  // Shrinking goes first, so that the rest have less to do. The last axis,
  // whose reads are gathers, is taken when there are fewest rows.
  SmallVector<Axis, 0> shrinking;
  SmallVector<Axis, 0> others;
  Expr isEmpty = product(output.shape) == 0;
  bool hasAllTables = true;
  for (auto [i, number] : llvm::enumerate(op.getAxes())) {
    Expr from = input.shape[number];
    Expr to = output.shape[number];
    Axis axis = {number, e.wrap(op.getCopied()[i]) & !(from != to).is(true),
                 describe(op.getFirsts()[i]),
                 op.getWeights().empty() ? Array()
                                         : describe(op.getWeights()[i])};
    if (axis.copied.is(true))
      continue;
    hasAllTables &= axis.firsts.shape[0].isSame(to);
    if ((to < from).is(true))
      shrinking.push_back(axis);
    else
      others.insert(others.begin(), axis);
  }
  shrinking.append(others);
  // An empty result may have no tables.
  Value result = choose(
      hasAllTables && !isEmpty.isConstant() ? false : isEmpty, output,
      [&] { return output.value; },
      [&] { return applyAll(shrinking, input, output); });
  return op.getResult() ? result : Value();
}

Value resize::buildStructuredResample(Emitter &e, ResampleOp op) {
  return AxisBuilder(e, op).build();
}
