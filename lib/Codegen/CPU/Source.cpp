//===- Source.cpp - Where a kernel's input rows come from -----------------===//

#include "Source.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

/// A gap that is shorter than this holds no page of its own, so reading it is
/// safe whatever it belongs to.
static constexpr int64_t pageBytes = 4096;
/// Channels of this many elements make a row by themselves.
static constexpr int64_t shortestRow = 64;

RowProgram resize::createHostProgram(const Machine &m, GenericOp generic,
                                     tensor::ExtractOp fused) {
  return {m.e, generic, fused,
          [&](Value tensor) { return m.storage.locate(tensor); }};
}

Source::Source(const Machine &m, ResampleOp op)
    : m(m), generic(getPrologueOrCopy(m.e, op.getInput())),
      program(createHostProgram(m, generic, nullptr)),
      shape(Tensor(m.e, op.getInput()).getShape()) {
  findArray(op);
  if (oneArray || !program->getSharedStrides())
    return;
  // Gaps between the pixels of an input would cost each tap more than a copy.
  program.emplace(m.e, generic, nullptr,
                  [&](Value tensor) { return m.storage.onHost(tensor); });
  findArray(op);
}

void Source::findArray(ResampleOp op) {
  oneArray = program->flatten(getRowDims(shape, 0), nullptr);
  if (!oneArray)
    findGaps(op);
  hasFlatRows = oneArray;
  if (oneArray)
    plain = program->getPlainInput();
}

/// Takes the source as one array if its rows, at least, have no gap.
void Source::findGaps(ResampleOp op) {
  auto shared = program->getSharedStrides();
  if (!shared)
    return;
  auto [strides, type] = *shared;
  int64_t first = 1;
  int64_t rank = shape.size();
  while (
      first < rank &&
      !getRowStride(strides, shape, getRowDims(shape, first)).value_or(0).is(1))
    ++first;
  Expr dense = product(ArrayRef(shape).drop_front(first));
  if (first == rank ||
      (first > op.getAxes().back() && (dense < shortestRow).is(true)) ||
      !program->flatten(getRowDims(shape, first), nullptr))
    return;
  oneArray = true;
  denseAxis = first;
  elementBytes = sizeOf(type);
  SmallVector<unsigned> outer =
      getRowDims(ArrayRef(shape).take_front(first), 0);
  for (unsigned axis : llvm::reverse(outer)) {
    if (!gaps.empty() &&
        strides[axis].isSame(gaps.back().stride * gaps.back().extent))
      gaps.back().extent = gaps.back().extent * shape[axis];
    else
      gaps.push_back({shape[axis], strides[axis]});
  }
}

void Source::setRows(Expr rowAxis, Expr rowLength) {
  length = pitch = rowLength;
  if (isFlat())
    return;
  if (!oneArray || (rowAxis < denseAxis).is(true)) {
    oneArray = false;
    plain = {};
    outerRank = rowAxis.getInt();
    hasFlatRows = program->flatten(getRowDims(shape, outerRank), &m.storage);
    return;
  }
  denseRows = 1;
  for (size_t axis = denseAxis; axis < shape.size(); ++axis)
    denseRows = denseRows * select(axis < rowAxis, shape[axis], 1);
  pitch = select(denseRows == 1, gaps[0].stride, length);
  Expr rows = denseRows;
  for (auto [extent, stride] : gaps) {
    even = even & ((extent == 1) | (stride == rows * pitch));
    rows = rows * extent;
  }
  evenRows =
      select(even, rows, select(denseRows == 1, gaps[0].extent, denseRows));
  readsGaps = (abs(pitch) >= length) &
              ((abs(pitch) - length) * elementBytes < pageBytes);
}

/// Those whose slack stays in the page that they end in.
Expr Source::countRowsInsidePages(Expr first, Expr most, Expr slack) const {
  if (!plain)
    return 0;
  Expr last = (plain + (locate(first).offset + length)).getAddress() - 1;
  auto fits = [&](ArrayRef<Expr> i) {
    Expr within = (last + i[0] * pitch * elementBytes) & (pageBytes - 1);
    return (i[0] < most) & (within + slack * elementBytes < pageBytes);
  };
  return m.e.loopWhile(Expr(0), fits,
                       [](ArrayRef<Expr> i) { return Exprs{i[0] + 1}; })[0];
}

Expr Source::countRowsWithSlack(Expr first, Expr most, Expr slack) const {
  if (isFlat())
    return min(max(product(shape) - slack, 0) / length - first, most);
  // The rows that lie last in memory have none.
  Expr before = first % evenRows;
  Expr margin = ceilDiv(slack, length);
  Expr left = evenRows - before;
  Expr count =
      select(pitch > 0, left - margin, select(before >= margin, left, 0));
  return m.e.choose(
      readsGaps | (slack == 0), [&] { return min(count, most); },
      [&] { return countRowsInsidePages(first, min(left, most), slack); });
}

Source::Row Source::locate(Expr number) const {
  if (!oneArray) {
    Exprs index = delinearize(number, ArrayRef(shape).take_front(outerRank));
    index.resize(shape.size(), 0);
    return {index, 0};
  }
  if (isFlat())
    return {Exprs(shape.size(), 0), number * length};
  Expr offset = number % denseRows * length;
  number = number / denseRows;
  for (auto [extent, stride] : ArrayRef(gaps).drop_back()) {
    offset = offset + number % extent * stride;
    number = number / extent;
  }
  return {Exprs(shape.size(), 0), offset + number * gaps.back().stride};
}

Expr Source::read(RowOp &op, const Row &row, Expr begin) const {
  if (hasFlatRows)
    return program->evaluate(op, row.index, row.offset + begin);
  Exprs index(ArrayRef(row.index).take_front(outerRank));
  index.append(delinearize(begin + op.getIndex(0),
                           ArrayRef(shape).drop_front(outerRank)));
  return program->evaluate(index);
}
