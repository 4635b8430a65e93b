//===- Reduction.cpp - Reductions and ArgMax ------------------------------===//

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

/// Computes one output from the number of elements that reduce to it and a
/// function that reads them.
using Reducer = std::function<Expr(Expr, function_ref<Expr(Expr)>)>;

static void defineReduction(Node &node, ArrayRef<int64_t> axes, Scalar type,
                            const Reducer &reducer) {
  Tensor x = node[0];
  if (isComplex(x.getType()))
    return node.decline("complex numbers can only be moved and resized");
  bool keep = node.op.lookupInt("keepdims", 1) != 0;
  SmallVector<bool> isReduced;
  Exprs shape;
  Exprs reduced;
  for (auto [axis, extent] : llvm::enumerate(x.getShape())) {
    isReduced.push_back(llvm::is_contained(axes, axis));
    (isReduced.back() ? reduced : shape).push_back(extent);
    if (isReduced.back() && keep)
      shape.push_back(1);
  }
  node.define(shape, type, [=](ArrayRef<Expr> index) {
    return reducer(product(reduced), [&](Expr position) {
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
  });
}

static void defineReduce(Node &node, Expr (*combine)(Expr, Expr),
                         Expr identity) {
  Tensor x = node[0];
  SmallVector<int64_t> axes =
      node.getAxes(1, x.getRank()).value_or(SmallVector<int64_t>());
  if (axes.empty() && node.op.lookupInt("noop_with_empty_axes", 0) == 0)
    axes = llvm::to_vector(llvm::seq(x.getRank()));
  defineReduction(node, axes, x.getType(),
                  [=, &e = node.e](Expr count, function_ref<Expr(Expr)> read) {
                    // Unrolled, shape code stays a formula of its extents.
                    if (x.isListed() && !count.is(0)) {
                      Expr total = read(0);
                      for (int64_t i = 1; i < count.getInt(); ++i)
                        total = combine(total, read(i));
                      return total;
                    }
                    return e.reduce(count, identity, [&](Expr i, Expr total) {
                      return combine(total, read(i));
                    });
                  });
}

static void defineArgMax(Node &node) {
  Tensor x = node[0];
  int64_t axis = node.normalizeAxis(node.op.lookupInt("axis", 0), x.getRank());
  if (!node.ok() ||
      !node.require((x.dim(axis) > 0) & (x.dim(axis) <= INT32_MAX),
                    "the axis has length {}; it must be from 1 to 2^31 - 1",
                    x.dim(axis)))
    return;
  bool last = node.op.lookupInt("select_last_index", 0) != 0;
  defineReduction(
      node, axis, I64,
      [=, &e = node.e](Expr count, function_ref<Expr(Expr)> read) {
        // Positions are as wide as float32, so that both fill one vector.
        auto step = [&](Expr i, ArrayRef<Expr> best) {
          Expr value = read(i);
          Expr better = last ? value >= best[0] : value > best[0];
          return Exprs{select(better, value, best[0]),
                       select(better, i.to(I32), best[1])};
        };
        return e.reduce(count, {lowest(x.getType()), Expr(0).to(I32)}, step)[1]
            .to(I64);
      });
}

void resize::addReductionRules(Rules &rules) {
  auto reduce = [](Expr (*combine)(Expr, Expr), Expr (*identity)(Scalar)) {
    return Rule{1,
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
  rules["ArgMax"] = {1, defineArgMax};
}
