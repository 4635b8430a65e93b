//===- Reduction.cpp - Reductions, ArgMax and Softmax ---------------------===//

#include "Node.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static Expr lowest(Scalar type) {
  if (isFloat(type))
    return Expr(-INFINITY).to(type);
  return Expr(isUnsigned(type) ? 0 : llvm::minIntN(8 * sizeOf(type))).to(type);
}

static Expr highest(Scalar type) {
  return isFloat(type) ? -lowest(type) : (lowest(type) - 1).to(type);
}

/// Computes the output at an index from the number of elements that reduce to
/// it and a function that reads them.
using Reducer =
    std::function<Expr(ArrayRef<Expr>, Expr, function_ref<Expr(Expr)>)>;

static Definition reduceAlong(const Tensor &x, ArrayRef<int64_t> axes,
                              bool keep, Scalar type, const Reducer &reducer) {
  SmallVector<bool> isReduced;
  Exprs shape;
  Exprs reduced;
  for (auto [axis, extent] : llvm::enumerate(x.getShape())) {
    isReduced.push_back(llvm::is_contained(axes, axis));
    (isReduced.back() ? reduced : shape).push_back(extent);
    if (isReduced.back() && keep)
      shape.push_back(1);
  }
  return {shape, type, [=](ArrayRef<Expr> index) {
            return reducer(index, product(reduced), [&](Expr position) {
              Exprs inner = delinearize(position, reduced);
              const Expr *nextInner = inner.begin();
              const Expr *nextOuter = index.begin();
              Exprs source;
              for (bool flag : isReduced) {
                source.push_back(flag ? *nextInner++ : *nextOuter);
                nextOuter += !flag || keep;
              }
              return x.at(source);
            });
          }};
}

static void defineReduction(Node &node, ArrayRef<int64_t> axes, Scalar type,
                            const Reducer &reducer) {
  if (isComplex(node[0].getType()))
    return node.decline("complex numbers can only be moved and resized");
  node.result.outputs.push_back(reduceAlong(
      node[0], axes, node.getInt("keepdims", 1) != 0, type, reducer));
}

static void defineReduce(Node &node, Expr (*combine)(Expr, Expr),
                         Expr identity) {
  Tensor x = node[0];
  SmallVector<int64_t> axes =
      node.getAxes(1, x.getRank()).value_or(SmallVector<int64_t>());
  if (node.getInt("noop_with_empty_axes", 0) == 0 && axes.empty())
    axes = llvm::to_vector(llvm::seq(x.getRank()));
  // A partial result may not fit in half precision when the whole does.
  Scalar type = x.getType();
  Scalar work = isHalf(type) ? F32 : type;
  defineReduction(
      node, axes, type,
      [=, &e = node.e](auto, Expr count, function_ref<Expr(Expr)> read) {
        auto step = [&](Expr i, Expr total) {
          return combine(total, read(i).to(work));
        };
        if (!x.isListed() || count.is(0))
          return e.reduce(count, identity.to(work), step).to(type);
        // Unrolled, shape code stays a formula of its extents.
        Expr total = read(0).to(work);
        for (int64_t i = 1; i < count.getInt(); ++i)
          total = step(i, total);
        return total.to(type);
      });
}

/// Whether `value` takes the place of `best`, and the greater of them. NaN
/// counts as the greatest, as it does for ReduceMax.
static std::pair<Expr, Expr> keepLast(Expr value, Expr best) {
  Expr better = (value >= best) | (value != value);
  return {better, select(better, value, best)};
}

/// The same where the first of equals stays. All NaNs become one, so the bits
/// change just when the place does, and the next step needn't wait to learn so.
static std::pair<Expr, Expr> keepFirst(Expr value, Expr best) {
  Scalar type = value.getType();
  Expr greatest = select(value > best, value, best);
  if (!isFloat(type))
    return {value > best, greatest};
  Scalar bits = integerOfSize(sizeOf(type));
  Expr next = select(value != value, -1, greatest.bitcast(bits));
  return {next != best.bitcast(bits), next.bitcast(type)};
}

static void defineArgMax(Node &node) {
  Tensor x = node[0];
  int64_t axis = node.normalizeAxis(node.getInt("axis", 0), x.getRank());
  if (!node.ok() ||
      !node.require((x.dim(axis) > 0) & (x.dim(axis) <= INT32_MAX),
                    "the axis has length {}; it must be from 1 to 2^31 - 1",
                    x.dim(axis)))
    return;
  bool last = node.getInt("select_last_index", 0) != 0;
  defineReduction(
      node, axis, I64,
      [=, &e = node.e](auto, Expr count, function_ref<Expr(Expr)> read) {
        // Positions are as wide as float32, so that both fill one vector.
        auto step = [&](Expr i, ArrayRef<Expr> best) {
          Expr value = read(i);
          auto [better, greatest] =
              last ? keepLast(value, best[0]) : keepFirst(value, best[0]);
          return Exprs{greatest, select(better, i.to(I32), best[1])};
        };
        return e.reduce(count, {lowest(x.getType()), Expr(0).to(I32)}, step)[1]
            .to(I64);
      });
}

static void defineSoftmax(Node &node) {
  Tensor x = node[0];
  Scalar type = x.getType();
  // Before opset 13, it spans all the axes from that one on.
  bool spans = node.op.getOpset() < 13;
  int64_t first =
      node.normalizeAxis(node.getInt("axis", spans ? 1 : -1), x.getRank());
  if (!node.require(isFloat(type), "inputs can't be " + nameOf(type)))
    return;
  auto axes =
      llvm::to_vector(llvm::seq(first, spans ? x.getRank() : first + 1));
  Scalar work = isHalf(type) ? F32 : type;
  Emitter &e = node.e;

  // Without its greatest element, a row's powers can't overflow.
  std::shared_ptr<Tensor> peaks = node.defineStep(reduceAlong(
      x, axes, /*keep=*/true, work,
      [=, &e](auto, Expr count, function_ref<Expr(Expr)> read) {
        return e.reduce(count, lowest(work), [&](Expr i, Expr peak) {
          Expr value = read(i).to(work);
          return select(value > peak, value, peak);
        });
      }));
  std::shared_ptr<Tensor> sums = node.defineStep(reduceAlong(
      x, axes, /*keep=*/true, work,
      [=, &e](ArrayRef<Expr> row, Expr count, function_ref<Expr(Expr)> read) {
        Expr peak = peaks->at(row);
        return e.sum(count, count, Expr(0).to(work),
                     [&](Expr i) { return exp(read(i).to(work) - peak); });
      }));
  node.isPointwise = true;
  node.define(x.getShape(), type, [=](ArrayRef<Expr> index) {
    Exprs row(index);
    for (int64_t axis : axes)
      row[axis] = 0;
    return (exp(x.at(index).to(work) - peaks->at(row)) / sums->at(row))
        .to(type);
  });
}

void resize::addReductionRules(Rules &rules) {
  auto reduce = [](Expr (*combine)(Expr, Expr), Expr (*identity)(Scalar)) {
    return Rule{1, 2,
                [=](Node &node) {
                  Scalar type = node[0].getType();
                  defineReduce(node, combine,
                               isComplex(type) ? Expr() : identity(type));
                },
                1};
  };
  rules["ReduceMin"] = reduce(min, highest);
  rules["ReduceMax"] = reduce(max, lowest);
  rules["ReduceProd"] =
      reduce(operator*, [](Scalar type) { return Expr(1).to(type); });
  rules["ArgMax"] = {1, 1, defineArgMax};
  rules["Softmax"] = {1, 1, defineSoftmax};
}
