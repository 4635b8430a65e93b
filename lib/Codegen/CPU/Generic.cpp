//===- Generic.cpp - A generic without a resample -------------------------===//

#include "Generic.h"
#include "Source.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::resize;

/// A table of weights, whose rows may be too short to fill a vector.
static bool holdsWeights(linalg::GenericOp generic) {
  return llvm::any_of(generic->getUsers(), [&](Operation *user) {
    auto op = dyn_cast<ResampleOp>(user);
    return op && llvm::is_contained(op.getWeights(), generic.getResult(0));
  });
}

/// Sums that only look their taps up have nothing to gain from vectors.
static bool computesTaps(linalg::GenericOp sums) {
  auto isPosition = [](arith::SIToFPOp op) {
    return op.getType().isF64() ? WalkResult::interrupt()
                                : WalkResult::advance();
  };
  return sums.walk(isPosition).wasInterrupted();
}

/// Computes a box of a generic that has no rows. In a list, a table or the sums
/// of a resample, each lane of a vector finds its own reads.
static void emitElements(const Machine &m, linalg::GenericOp generic,
                         const RowProgram &program, const Array &target,
                         ArrayRef<Expr> begin, ArrayRef<Expr> box) {
  Exprs strides =
      target.getStrides(Tensor(m.e, generic.getResult(0)).getShape());
  Buffer first = Array(target.first, strides).at(begin, box);
  bool isTransposed = holdsWeights(generic);
  bool hasLanes = generic->hasAttr(resampleAttrName)
                      ? !box.empty() && computesTaps(generic)
                      : box.size() == 1 || isTransposed;
  auto reorder = [&](ArrayRef<Expr> list) {
    return isTransposed ? Exprs(llvm::reverse(list)) : Exprs(list);
  };
  m.e.when(hasLanes ? product(box) > 0 : true, [&] {
    RowOp op(m.e, reorder(box));
    Exprs index = reorder(op.getIndex());
    for (auto [i, from] : llvm::zip_equal(index, begin))
      i = from + i;
    op.write(first, reorder(strides), program.evaluate(index));
    op.finish(hasLanes ? std::optional(RowHints{m.getLanes(Scalar::F64)})
                       : std::nullopt);
  });
}

/// Computes a box whose last dimension is a few channels, in vectors along the
/// one before it. Does nothing, and gives false, if the reads don't allow that.
static bool emitPixels(const Machine &m, linalg::GenericOp generic,
                       const Array &target, ArrayRef<Expr> begin,
                       ArrayRef<Expr> end) {
  Exprs shape(Tensor(m.e, generic.getResult(0)).getShape());
  Expr count = shape.back();
  unsigned x = shape.size() - 2;
  if (!((count > 1) & (count <= fewChannels) &
        (end.back() - begin.back() == count))
           .is(true) ||
      !isSameShape(ArrayRef(target.getStrides(shape)).take_back(2), {count, 1}))
    return false;
  RowProgram program = createHostProgram(m, generic, nullptr);
  if (!program.flatten(x, nullptr))
    return false;
  Expr width = end[x] - begin[x];
  auto emitRow = [&](ArrayRef<Expr> outer) {
    Exprs index(outer);
    index.append({begin[x], 0});
    Buffer first = target.at(index, shape);
    RowOp op(m.e, width);
    Exprs values;
    for (int64_t channel : llvm::seq(count.getInt())) {
      index.back() = channel;
      values.push_back(program.evaluate(op, index, 0));
    }
    op.writeInterleaved(first, values);
    op.finish(RowHints{m.getLanes(Scalar::F32)});
  };
  m.e.when(width > 0, [&] {
    m.e.loopOverBox(begin.take_front(x), end.take_front(x), emitRow);
  });
  return true;
}

void resize::emitGeneric(const Machine &m, linalg::GenericOp generic,
                         const Array &target, ArrayRef<Expr> begin,
                         ArrayRef<Expr> end, Expr jobBytes) {
  Emitter &e = m.e;
  RowProgram program = createHostProgram(m, generic, nullptr);
  Exprs shape(Tensor(e, generic.getResult(0)).getShape());
  Exprs box;
  for (auto [from, to] : llvm::zip_equal(begin, end))
    box.push_back(to - from);
  // Rows are as many trailing dimensions as are whole and can be joined.
  size_t first = shape.empty() ? 0 : shape.size() - 1;
  while (first > 0 && begin[first].is(0) && end[first].isSame(shape[first]))
    --first;
  auto makesRows = [&](ArrayRef<unsigned> dims) {
    return isContiguousRow(target.getStrides(shape), shape, dims) &&
           program.flatten(dims, nullptr);
  };
  while (first < shape.size() && !makesRows(getRowDims(shape, first)))
    ++first;

  // Tables and sums have lanes of their own.
  if (shape.size() >= 2 && first + 1 >= shape.size() &&
      !holdsWeights(generic) && !generic->hasAttr(resampleAttrName) &&
      emitPixels(m, generic, target, begin, end))
    return;
  if (first == shape.size())
    return emitElements(m, generic, program, target, begin, box);

  Expr length = product(ArrayRef(box).drop_front(first));
  auto emitRows = [&](bool streams) {
    e.loopOverBox(begin.take_front(first), end.take_front(first),
                  [&](ArrayRef<Expr> outer) {
                    Exprs index(outer);
                    llvm::append_range(index, begin.drop_front(first));
                    RowOp op(e, length);
                    op.write(target.at(index, shape), {1},
                             program.evaluate(op, index, 0));
                    op.finish(RowHints{.lanes = m.getLanes(Scalar::F32),
                                       .streams = streams});
                  });
  };
  e.when(length > 0, [&] {
    e.when(
        m.shouldStream(jobBytes, length, target.first.getType()),
        [&] { emitRows(true); }, [&] { emitRows(false); });
  });
}
