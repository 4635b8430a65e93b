//===- Source.cpp - Where a kernel's input rows come from -----------------===//

#include "Source.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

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
  if (isOneArray() || !program->getSharedStrides())
    return;
  // Gaps between the pixels of an input would cost each tap more than a copy.
  program.emplace(m.e, generic, nullptr,
                  [&](Value tensor) { return m.storage.onHost(tensor); });
  findArray(op);
}

void Source::findArray(ResampleOp op) {
  if (program->flatten(getRowDims(shape, 0), nullptr))
    spacing.emplace(shape);
  else
    findGaps(op);
  hasFlatRows = isOneArray();
  if (isOneArray())
    plain = program->getPlainInput();
}

/// Takes the source as one array if its rows, at least, have no gap.
void Source::findGaps(ResampleOp op) {
  auto shared = program->getSharedStrides();
  if (!shared)
    return;
  auto [strides, type] = *shared;
  for (int64_t first : llvm::seq<int64_t>(1, shape.size())) {
    SmallVector<unsigned> dims = getRowDims(shape, first);
    if (dims.empty() || !isContiguousRow(strides, shape, dims))
      continue;
    Expr dense = product(ArrayRef(shape).drop_front(first));
    if ((first <= op.getAxes().back() || !(dense < shortestRow).is(true)) &&
        program->flatten(dims, nullptr))
      spacing.emplace(shape, strides, first, sizeOf(type));
    return;
  }
}

void Source::setRows(Expr rowAxis, Expr rowLength) {
  length = rowLength;
  if (isFlat() || (spacing && !(rowAxis < spacing->getDenseAxis()).is(true)))
    return spacing->setRows(rowAxis, length, plain);
  spacing.reset();
  plain = {};
  outerRank = rowAxis.getInt();
  hasFlatRows = program->flatten(getRowDims(shape, outerRank), &m.storage);
}

Source::Row Source::locate(Expr number) const {
  if (spacing)
    return {Exprs(shape.size(), 0), spacing->getOffset(number)};
  Exprs index = delinearize(number, ArrayRef(shape).take_front(outerRank));
  index.resize(shape.size(), 0);
  return {index, 0};
}

Expr Source::read(RowOp &op, const Row &row, Expr begin) const {
  if (hasFlatRows)
    return program->evaluate(op, row.index, row.offset + begin);
  Exprs index(ArrayRef(row.index).take_front(outerRank));
  index.append(delinearize(begin + op.getIndex(0),
                           ArrayRef(shape).drop_front(outerRank)));
  return program->evaluate(index);
}
