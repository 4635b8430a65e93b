//===- RowSpacing.cpp - Where the rows of an array with gaps lie ----------===//

#include "RowSpacing.h"

#include "resize/Codegen/RowProgram.h"

using namespace mlir;
using namespace mlir::resize;

/// A gap that is shorter than this holds no page of its own, so reading it is
/// safe whatever it belongs to.
static constexpr int64_t pageBytes = 4096;

RowSpacing::RowSpacing(ArrayRef<Expr> shape, ArrayRef<Expr> strides,
                       int64_t denseAxis, int64_t elementBytes)
    : shape(shape), denseAxis(denseAxis), elementBytes(elementBytes) {
  SmallVector<unsigned> outer = getRowDims(shape.take_front(denseAxis), 0);
  for (unsigned axis : llvm::reverse(outer)) {
    if (!gaps.empty() &&
        strides[axis].isSame(gaps.back().stride * gaps.back().extent))
      gaps.back().extent = gaps.back().extent * shape[axis];
    else
      gaps.push_back({shape[axis], strides[axis]});
  }
}

void RowSpacing::setRows(Expr rowAxis, Expr rowLength, Buffer first) {
  length = pitch = rowLength;
  memory = first;
  if (isDense())
    return;
  denseRows = 1;
  for (size_t axis = denseAxis; axis < shape.size(); ++axis)
    denseRows = denseRows * select(axis < rowAxis, shape[axis], 1);
  pitch = select(denseRows == 1, gaps[0].stride, length);
  Expr rows = denseRows;
  for (auto [extent, stride] : gaps) {
    hasOnePitch = hasOnePitch & ((extent == 1) | (stride == rows * pitch));
    rows = rows * extent;
  }
  evenRows = select(hasOnePitch, rows,
                    select(denseRows == 1, gaps[0].extent, denseRows));
  readsGaps = (abs(pitch) >= length) &
              ((abs(pitch) - length) * elementBytes < pageBytes);
}

/// Those whose slack stays in the page that they end in.
Expr RowSpacing::countRowsInsidePages(Emitter &e, Expr first, Expr most,
                                      Expr slack) const {
  if (!memory)
    return 0;
  Expr last = (memory + (getOffset(first) + length)).getAddress() - 1;
  auto fits = [&](ArrayRef<Expr> i) {
    Expr within = (last + i[0] * pitch * elementBytes) & (pageBytes - 1);
    return (i[0] < most) & (within + slack * elementBytes < pageBytes);
  };
  return e.loopWhile(Expr(0), fits,
                     [](ArrayRef<Expr> i) { return Exprs{i[0] + 1}; })[0];
}

Expr RowSpacing::countRowsWithSlack(Emitter &e, Expr first, Expr most,
                                    Expr slack) const {
  if (isDense())
    return min(max(product(shape) - slack, 0) / length - first, most);
  // The rows that lie last in memory have none.
  Expr before = first % evenRows;
  Expr margin = ceilDiv(slack, length);
  Expr left = evenRows - before;
  Expr count =
      select(pitch > 0, left - margin, select(before >= margin, left, 0));
  return e.choose(
      readsGaps | (slack == 0), [&] { return min(count, most); },
      [&] { return countRowsInsidePages(e, first, min(left, most), slack); });
}

Expr RowSpacing::getOffset(Expr row) const {
  if (isDense())
    return row * length;
  Expr offset = row % denseRows * length;
  Expr rest = row / denseRows;
  for (auto [extent, stride] : ArrayRef(gaps).drop_back()) {
    offset = offset + rest % extent * stride;
    rest = rest / extent;
  }
  return offset + rest * gaps.back().stride;
}
