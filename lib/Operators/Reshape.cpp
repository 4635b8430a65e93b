//===- Reshape.cpp - Operators that read or change only a shape -----------===//

#include "Node.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static void defineShape(Node &node) {
  int64_t rank = node[0].getRank();
  auto bound = [&](StringRef name, int64_t otherwise) {
    int64_t axis = node.getInt(name, otherwise);
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  int64_t start = bound("start", 0);
  int64_t count = std::max<int64_t>(bound("end", rank) - start, 0);
  Exprs extents(node[0].getShape().slice(start, count));
  node.define(Expr(count), I64, [=](ArrayRef<Expr> index) {
    if (index[0].isConstant())
      return extents[index[0].getInt()].to(I64);
    Expr picked = 0;
    for (auto [i, extent] : llvm::enumerate(extents))
      picked = select(index[0] == i, extent, picked);
    return picked.to(I64);
  });
}

static void defineSize(Node &node) {
  node.define({}, I64,
              [x = node[0]](ArrayRef<Expr>) { return x.size().to(I64); });
}

/// The first operand under another shape of the same size.
static void defineReshaped(Node &node, ArrayRef<Expr> shape) {
  Tensor x = node[0];
  auto nonUnit = [](ArrayRef<Expr> extents) {
    return llvm::filter_to_vector(llvm::seq(extents.size()), [&](size_t axis) {
      return !extents[axis].is(1);
    });
  };
  SmallVector<size_t> from = nonUnit(x.getShape());
  SmallVector<size_t> to = nonUnit(shape);
  bool movesOnlyUnits = llvm::equal(
      from, to, [&](size_t a, size_t b) { return x.dim(a).isSame(shape[b]); });
  if (!movesOnlyUnits)
    return node.define(
        shape, x.getType(),
        [x, shape = Exprs(shape)](ArrayRef<Expr> index) {
          return x[linearize(index, shape)];
        },
        /*keepsOrder=*/true);

  // Each axis maps to an axis, which fusion can see through.
  node.define(shape, x.getType(), [=](ArrayRef<Expr> index) {
    Exprs source(x.getRank(), 0);
    for (auto [a, b] : llvm::zip_equal(from, to))
      source[a] = index[b];
    return x.at(source);
  });
}

static void defineSqueeze(Node &node) {
  Tensor x = node[0];
  std::optional<SmallVector<int64_t>> axes = node.getAxes(1, x.getRank());
  Exprs shape;
  for (auto [axis, extent] : llvm::enumerate(x.getShape())) {
    bool all = !axes || axes->empty();
    if (all && !extent.isConstant())
      return node.decline("without axes, the input's shape must be known");
    if (all ? !extent.is(1) : !llvm::is_contained(*axes, axis))
      shape.push_back(extent);
    else
      node.require(extent == 1, "axis {} has length {}; it must be 1",
                   {axis, extent});
  }
  // For an empty list, ONNX Runtime drops every 1, and NumPy none.
  if (axes && axes->empty() && int64_t(shape.size()) < x.getRank())
    node.doubt(Certainty::Types);
  if (node.ok())
    defineReshaped(node, shape);
}

static void defineUnsqueeze(Node &node) {
  Tensor x = node[0];
  std::optional<Exprs> list = node.getList("axes", 1);
  if (!node.require(list.has_value(), "axes is missing"))
    return;
  SmallVector<int64_t> axes = *node.getAxes(1, x.getRank() + list->size());
  if (!node.ok())
    return;
  llvm::sort(axes);
  Exprs shape(x.getShape());
  for (int64_t axis : axes)
    shape.insert(shape.begin() + axis, 1);
  defineReshaped(node, shape);
}

/// Appends the factors of `x`, looking through multiplication.
static void factorize(Expr x, Exprs &factors) {
  constexpr size_t enough = 64;
  Operation *op = x.isConstant() || factors.size() > enough
                      ? nullptr
                      : x.getValue().getDefiningOp();
  if (isa_and_nonnull<arith::MulIOp>(op) ||
      (isa_and_nonnull<arith::IndexCastOp>(op) &&
       sizeOf(*getScalar(op->getOperand(0).getType())) == 8)) {
    factors.push_back(1);
    for (Value operand : op->getOperands())
      factorize(x.getEmitter()->wrap(operand), factors);
  } else {
    factors.push_back(x.to(Index));
  }
}

/// Whether `x` is a product of extents, and so not negative.
static bool isProductOfExtents(Expr x) {
  Exprs factors;
  factorize(x, factors);
  return llvm::all_of(factors, [](Expr factor) {
    return factor.isConstant()
               ? factor.getInt() > 0
               : bool(factor.getValue().getDefiningOp<tensor::DimOp>());
  });
}

/// Whether the product of extents `x` is 0 only if one of `others` is.
static bool isZeroOnlyWith(Expr x, ArrayRef<Expr> others) {
  Exprs own;
  Exprs theirs;
  factorize(x, own);
  for (Expr other : others)
    factorize(other, theirs);
  return llvm::all_of(own, [&](Expr factor) {
    return factor.isConstant() ||
           llvm::any_of(theirs, [&](Expr y) { return y.isSame(factor); });
  });
}

/// `product(above) / product(below)`, with common factors cancelled first so
/// that an unknown batch doesn't hide the result.
static Expr divideProducts(ArrayRef<Expr> above, ArrayRef<Expr> below) {
  Exprs top;
  Exprs bottom;
  for (Expr x : above)
    factorize(x, top);
  for (Expr x : below)
    factorize(x, bottom);
  for (Expr &factor : bottom) {
    auto *same = llvm::find_if(top, [&](Expr x) { return x.isSame(factor); });
    if (same != top.end())
      *same = factor = 1;
  }
  Expr divisor = max(product(bottom), 1);
  Expr known = product(
      llvm::filter_to_vector(top, [](Expr x) { return x.isConstant(); }));
  if (!divisor.isConstant() || !(known % divisor).is(0))
    return product(top) / divisor;
  llvm::erase_if(top, [](Expr x) { return x.isConstant(); });
  return product(top) * (known / divisor);
}

static void defineReshape(Node &node) {
  Tensor x = node[0];
  std::optional<Exprs> list = node.getList("shape", 1);
  if (!node.require(list.has_value(), "shape is missing") || !node.ok())
    return;
  bool zeroCopies = node.getInt("allowzero", 0) == 0;
  bool hasOneUnknown = llvm::count_if(*list, [](Expr entry) {
                         return !(entry > 0).is(true);
                       }) == 1;
  Exprs shape;
  Exprs isRest;
  Expr rests = 0;
  for (auto [axis, entry] : llvm::enumerate(*list)) {
    Expr extent = entry;
    isRest.push_back(false);
    bool isExtent = isProductOfExtents(entry);
    if (!isExtent) {
      node.require(entry >= -1, "shape has {}; the least allowed is -1", entry);
      isRest.back() = entry == -1;
    }
    // A 0 that would copy a 0, or fail, needn't hide which extent this is.
    if (zeroCopies && int64_t(axis) < x.getRank() &&
        !(isExtent &&
          isZeroOnlyWith(entry,
                         hasOneUnknown ? x.getShape() : x.getShape()[axis])))
      extent = select(entry == 0, x.dim(axis), entry);
    rests = rests + isRest.back().to(Index);
    shape.push_back(select(isRest.back(), 1, extent));
  }
  if (!node.require(rests <= 1, "shape has -1 more than once") ||
      !node.checker.requireAddressable(shape, 1))
    return;
  if (!rests.is(0)) {
    Expr rest = divideProducts(x.getShape(), shape);
    for (auto [extent, flag] : llvm::zip_equal(shape, isRest))
      extent = select(flag, rest, extent);
  }
  if (node.require(product(shape) == x.size(),
                   "the input has {} elements, and the new shape {}",
                   {x.size(), product(shape)}))
    defineReshaped(node, shape);
}

static void defineFlatten(Node &node) {
  ArrayRef<Expr> shape = node[0].getShape();
  int64_t rank = shape.size();
  int64_t axis = node.getInt("axis", 1);
  axis = axis == rank ? rank : node.normalizeAxis(axis, rank);
  if (node.ok())
    defineReshaped(node, {product(shape.take_front(axis)),
                          product(shape.drop_front(axis))});
}

void resize::addReshapeRules(Rules &rules) {
  rules["Shape"] = {1, 1, defineShape};
  rules["Size"] = {1, 1, defineSize};
  rules["Squeeze"] = {1, 2, defineSqueeze, 1};
  rules["Unsqueeze"] = {1, 2, defineUnsqueeze, 1};
  rules["Reshape"] = {1, 2, defineReshape, 1};
  rules["Flatten"] = {1, 1, defineFlatten};
  rules["Identity"] = {1, 1, [](Node &node) {
                         defineReshaped(node, node[0].getShape());
                         node.result.outputs[0].keepsOrder = true;
                       }};
}
