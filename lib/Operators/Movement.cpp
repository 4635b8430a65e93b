//===- Movement.cpp - Operators that move or make elements ----------------===//

#include "Node.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

/// `choose`, for a condition that only keeps each side's reads in bounds.
static Expr chooseByBounds(Emitter &e, Expr condition,
                           function_ref<Expr()> then,
                           function_ref<Expr()> otherwise) {
  Expr chosen = e.choose(condition, then, otherwise);
  if (!condition.isConstant() && !e.isDry())
    chosen.getValue().getDefiningOp()->setAttr(boundsAttrName, e.getUnitAttr());
  return chosen;
}

static void defineTranspose(Node &node) {
  Tensor x = node[0];
  auto order = llvm::to_vector(llvm::reverse(llvm::seq(x.getRank())));
  if (auto attr = node.get<DenseI64ArrayAttr>("perm"))
    order.assign(attr.asArrayRef().begin(), attr.asArrayRef().end());
  auto axes = llvm::seq(x.getRank());
  if (!node.require(std::is_permutation(order.begin(), order.end(),
                                        axes.begin(), axes.end()),
                    "perm must name each of the {} axes once",
                    Expr(x.getRank())))
    return;
  node.define(applyPermutation(x.getShape(), order), x.getType(),
              [x, inverse = invertPermutationVector(order)](Indices index) {
                return x.at(applyPermutation(index, inverse));
              });
}

static void defineGather(Node &node) {
  Tensor x = node[0];
  Tensor picks = node[1];
  int64_t axis = node.normalizeAxis(node.getInt("axis", 0), x.getRank());
  if (!node.require(isInteger(picks.getType()), "indices must be integers"))
    return;
  Expr length = x.dim(axis);
  node.checker.requireAll(
      picks,
      [&](Expr i) { return (i.to(Index) >= -length) & (i.to(Index) < length); },
      "Gather: index {} is outside axis " + Twine(axis));
  Exprs shape(x.getShape());
  shape.insert(shape.erase(shape.begin() + axis), picks.getShape().begin(),
               picks.getShape().end());
  node.define(shape, x.getType(), [=](Indices index) {
    Expr pick = picks.at(index.slice(axis, picks.getRank())).to(Index);
    Exprs source(index.take_front(axis));
    source.push_back(select(pick < 0, pick + length, pick));
    llvm::append_range(source, index.drop_front(axis + picks.getRank()));
    return x.at(source);
  });
}

/// Defines the window of the first operand at `starts`, with `steps`.
static void defineWindow(Node &node, const Exprs &shape, const Exprs &starts,
                         const Exprs &steps) {
  node.define(shape, node[0].getType(), [=, x = node[0]](Indices index) {
    Exprs source;
    for (auto [i, start, step] : llvm::zip_equal(index, starts, steps))
      source.push_back(i * step + start);
    return x.at(source);
  });
}

static void defineSlice(Node &node) {
  Tensor x = node[0];
  Exprs begins = node.getList("starts", 1).value_or(Exprs());
  Exprs ends = node.getList("ends", 2).value_or(Exprs());
  int64_t count = begins.size();
  SmallVector<int64_t> axes =
      node.getAxes(3, x.getRank()).value_or(llvm::to_vector(llvm::seq(count)));
  Exprs strides = node.getList("steps", 4).value_or(Exprs(count, 1));
  if (!node.ok() ||
      !node.require(count <= x.getRank() &&
                        llvm::all_equal({begins.size(), ends.size(),
                                         axes.size(), strides.size()}),
                    "starts, ends, axes and steps must have one length, at "
                    "most the rank"))
    return;

  Exprs shape(x.getShape());
  Exprs starts(x.getRank(), 0);
  Exprs steps(x.getRank(), 1);
  for (auto [axis, begin, end, stride] :
       llvm::zip_equal(axes, begins, ends, strides)) {
    Expr length = x.dim(axis);
    node.require(stride != 0, "a step is 0");
    // Exporters write a huge number for the end of the axis.
    if (begin.is(0) && stride.is(1) && (end >= INT32_MAX).is(true))
      continue;
    // Backwards, ONNX Runtime reads that as the start of the axis, and NumPy
    // takes nothing from before the start.
    if ((stride < 0).is(true) &&
        ((end >= INT32_MAX) | (begin < -length)).is(true))
      node.doubt(Certainty::Ranks);
    Expr step = clamp(stride, -(int64_t(1) << 61), int64_t(1) << 61);
    Expr forward = step > 0;
    Expr last = select(forward, length, length - 1);
    Expr first = begin.is(0)
                     ? min(select(forward, 0, last), 0)
                     : clamp(select(begin < 0, begin + length, begin), 0, last);
    Expr stop =
        clamp(select(end < 0, end + length, end), select(forward, 0, -1), last);
    Expr distance = select(forward, stop - first, first - stop);
    shape[axis] = ceilDiv(max(distance, 0), max(abs(step), 1));
    starts[axis] = first;
    steps[axis] = step;
  }
  defineWindow(node, shape, starts, steps);
}

static void defineSplit(Node &node) {
  Tensor x = node[0];
  int64_t axis = node.normalizeAxis(node.getInt("axis", 0), x.getRank());
  int64_t count = node.op.getNumResults();
  Exprs lengths = node.getList("split", 1).value_or(Exprs());
  int64_t stated = node.getInt("num_outputs", count);
  node.require(stated == count, "num_outputs is {}, but there are {} outputs",
               {stated, count});
  if (!node.require(count > 0, "there are no outputs") || !node.ok())
    return;
  if (lengths.empty()) {
    lengths.assign(count, ceilDiv(x.dim(axis), count));
    if (node.op.getOpset() >= 18)
      lengths.back() = x.dim(axis) - lengths[0] * (count - 1);
  }
  Exprs shape(x.getShape());
  Exprs starts(x.getRank(), 0);
  for (Expr length : lengths) {
    node.require((length >= 0) & (length <= x.dim(axis)),
                 "a part has length {} on an axis of {}",
                 {length, x.dim(axis)});
    shape[axis] = length;
    defineWindow(node, shape, starts, Exprs(x.getRank(), 1));
    starts[axis] = starts[axis] + length;
  }
  node.require(starts[axis] == x.dim(axis),
               "the parts add up to {} on an axis of {}",
               {starts[axis], x.dim(axis)});
}

/// Finds the part that holds `position` by bisection, and reads it.
static Expr readJoined(Emitter &e, ArrayRef<size_t> parts, Indices offsets,
                       Expr position, function_ref<Expr(size_t, Expr)> read) {
  if (parts.size() == 1)
    return read(parts[0], position - offsets[0]);
  size_t half = parts.size() / 2;
  return chooseByBounds(
      e, position < offsets[half],
      [&] {
        return readJoined(e, parts.take_front(half), offsets, position, read);
      },
      [&] {
        return readJoined(e, parts.drop_front(half), offsets.drop_front(half),
                          position, read);
      });
}

void resize::defineJoined(Node &node, ArrayRef<Tensor> inputs,
                          const std::function<Expr(size_t, Expr)> &convert) {
  Exprs shape(inputs[0].getShape());
  int64_t rank = shape.size();
  int64_t axis = node.normalizeAxis(node.getInt("axis", 1), rank);
  if (!node.requireSameType(inputs))
    return;
  SmallVector<size_t> parts;
  Exprs offsets = {0};
  for (auto [number, part] : llvm::enumerate(inputs)) {
    if (!node.require(part.getRank() == rank, "inputs have ranks {} and {}",
                      {rank, part.getRank()}))
      return;
    if (part.dim(axis).is(0))
      continue;
    for (auto [other, extent] : llvm::enumerate(part.getShape())) {
      if (int64_t(other) == axis)
        continue;
      node.require(extent == shape[other],
                   "inputs have lengths {} and {} on axis {}",
                   {shape[other], extent, other});
      shape[other] = extent.isConstant() ? extent : shape[other];
    }
    parts.push_back(number);
    offsets.push_back(offsets.back() + part.dim(axis));
    node.checker.requireAddressable(offsets.back(), 1);
  }
  shape[axis] = offsets.back();
  node.define(
      shape, inputs[0].getType(),
      [=, &e = node.e, inputs = llvm::to_vector<2>(inputs)](Indices index) {
        return readJoined(e, parts, offsets, index[axis],
                          [&](size_t i, Expr own) {
                            Exprs source(index);
                            source[axis] = own;
                            return convert(i, inputs[i].at(source));
                          });
      });
}

static void defineConcat(Node &node) {
  defineJoined(node, node.operands, [](size_t, Expr x) { return x; });
}

/// Defines the first operand, moved by `before` within `shape`, on `fill`.
static void definePadded(Node &node, const Exprs &shape, const Exprs &before,
                         const std::function<Expr()> &fill) {
  Tensor x = node[0];
  if (isComplex(x.getType()))
    return node.decline("complex numbers can't be padded");
  node.define(shape, x.getType(), [=, &e = node.e](Indices index) {
    Exprs source;
    Expr inside = true;
    for (auto [i, pad, old, padded] :
         llvm::zip_equal(index, before, x.getShape(), shape)) {
      source.push_back(i - pad);
      if (!(pad <= 0).is(true) || !(padded - pad <= old).is(true))
        inside = inside & (source.back() >= 0) & (source.back() < old);
    }
    return chooseByBounds(e, inside, [&] { return x.at(source); }, fill);
  });
  node.result.outputs.back().before = before;
  node.result.outputs.back().fill = fill;
}

static void definePad(Node &node) {
  Tensor x = node[0];
  Tensor fill = node[2] && node[2].size().is(0) ? Tensor() : node[2];
  if (auto mode = node.get<StringAttr>("mode"); mode && mode != "constant")
    return node.decline("only constant padding is supported");
  Exprs pads = node.getList("pads", 1).value_or(Exprs());
  SmallVector<int64_t> axes =
      node.getAxes(3, x.getRank())
          .value_or(llvm::to_vector(llvm::seq(x.getRank())));
  if (!node.requireSameType({x, fill}) ||
      !node.requireOneElement(fill, "constant_value") ||
      !node.require(pads.size() == 2 * axes.size(),
                    "pads has {} entries; it needs {}",
                    {pads.size(), 2 * axes.size()}))
    return;

  Exprs shape(x.getShape());
  Exprs before(x.getRank(), 0);
  for (auto [i, axis] : llvm::enumerate(axes)) {
    Expr after = pads[i + axes.size()];
    before[axis] = pads[i];
    shape[axis] = shape[axis] + (pads[i] + after);
    if (!pads[i].is(0) || !after.is(0))
      node.require((shape[axis] >= 0) & (pads[i] > -(int64_t(1) << 60)) &
                       (pads[i] < (int64_t(1) << 60)),
                   "pads of {} and {} don't fit axis {}, of length {}",
                   {pads[i], after, axis, x.dim(axis)});
  }
  auto attr = node.get<FloatAttr>("value");
  Expr constant = attr ? attr.getValueAsDouble() : 0.0;
  definePadded(node, shape, before,
               [=] { return fill ? fill[0] : constant.to(x.getType()); });
}

/// Reads an operand that is a shape.
static Exprs getExtents(Node &node, size_t operand) {
  Exprs shape = *node.getList("shape", operand);
  for (Expr extent : shape)
    node.require(extent >= 0, "shape has {}; it must not be negative", extent);
  return shape;
}

static void defineCenterCropPad(Node &node) {
  Tensor x = node[0];
  Exprs lengths = getExtents(node, 1);
  SmallVector<int64_t> axes =
      node.getAxes(2, x.getRank())
          .value_or(llvm::to_vector(llvm::seq(x.getRank())));
  if (!node.ok() || !node.require(lengths.size() == axes.size(),
                                  "shape has {} entries; it needs {}",
                                  {lengths.size(), axes.size()}))
    return;
  Exprs shape(x.getShape());
  Exprs before(x.getRank(), 0);
  for (auto [axis, length] : llvm::zip_equal(axes, lengths)) {
    shape[axis] = length;
    // The odd element is added or dropped at the end.
    before[axis] = (length - x.dim(axis)) / 2;
  }
  definePadded(node, shape, before, [=] { return Expr(0).to(x.getType()); });
}

static void defineExpand(Node &node) {
  Exprs shape = node.broadcast({node[0].getShape(), getExtents(node, 1)});
  node.define(shape, node[0].getType(), [=, x = node[0]](Indices index) {
    return readBroadcast(x, shape, index);
  });
}

static void defineConstantOfShape(Node &node) {
  Expr value = Expr(0).to(F32);
  if (auto attr = node.get<Attribute>("value")) {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
    std::optional<Scalar> type =
        dense ? getScalar(dense.getType()) : std::nullopt;
    if (!type || isComplex(*type) || dense.size() != 1)
      return node.decline("value must be one real number");
    value = readElement(dense, *type, 0);
  }
  node.define(getExtents(node, 0), value.getType(),
              [=](Indices) { return value; });
}

/// The number of integers from `start` towards `limit`, for any three of them.
static Expr countIntegers(Expr start, Expr limit, Expr delta) {
  Expr forward = delta > 0;
  auto ahead = [&](Expr x) { return select(forward, x, -x).to(U64); };
  Expr distance = ahead(limit.to(I64) - start.to(I64));
  Expr count = (distance - 1) / max(ahead(delta.to(I64)), 1) + 1;
  return select(select(forward, limit > start, limit < start),
                min(count, INT64_MAX).to(Index), 0);
}

/// Runtimes differ in the precision of the count, and some add up the steps.
static Expr countReals(Node &node, Expr start, Expr limit, Expr delta) {
  auto count = [&](Scalar difference, Scalar quotient) {
    Expr distance = limit.to(difference) - start.to(difference);
    return max(ceil(distance.to(quotient) / delta.to(quotient)).to(Index), 0);
  };
  auto isShort = [](Expr x) {
    return (floor(x * 1024.0) == x * 1024.0).is(true);
  };
  if (!isShort(start.to(F64)) || !isShort(delta.to(F64)))
    node.doubt(Certainty::Shapes);
  Expr exact = count(F64, F64);
  if (exact.isConstant() && start.getType() == F32 &&
      !(exact.isSame(count(F32, F64)) && exact.isSame(count(F32, F32))))
    node.doubt(Certainty::Ranks);
  return exact;
}

static void defineRange(Node &node) {
  Scalar type = node[0].getType();
  for (const Tensor &operand : node.operands)
    node.requireOneElement(operand, "an input");
  if (!node.requireSameType(node.operands) ||
      !node.require(!isComplex(type) && type != Bool,
                    "inputs can't be " + nameOf(type)))
    return;
  std::optional<Scalar> stash =
      getScalarForDataType(node.getInt("stash_type", 1));
  Scalar work = isHalf(type) ? stash.value_or(Bool) : type;
  if (isFloat(work) != isFloat(type))
    return node.decline("stash_type must be a float type");
  Expr start = node[0][0];
  Expr limit = node[1][0];
  Expr delta = node[2][0];
  node.require(delta != 0, "delta is 0, a division by zero");
  node.define(
      isFloat(type) ? countReals(node, start, limit, delta)
                    : countIntegers(start, limit, delta),
      type, [=](Indices index) {
        return (start.to(work) + index[0].to(work) * delta.to(work)).to(type);
      });
}

void resize::addMovementRules(Rules &rules) {
  rules["Transpose"] = {1, 1, defineTranspose};
  rules["Gather"] = {2, 2, defineGather};
  rules["Slice"] = {1, 5, defineSlice, 1};
  rules["Split"] = {1, 2, defineSplit, 1};
  rules["Concat"] = {1, SIZE_MAX, defineConcat};
  rules["Pad"] = {1, 4, definePad, 1};
  rules["CenterCropPad"] = {2, 2, defineCenterCropPad, 1};
  rules["Expand"] = {2, 2, defineExpand, 1};
  rules["ConstantOfShape"] = {1, 1, defineConstantOfShape, 0};
  rules["Range"] = {3, 3, defineRange, 0};
}
