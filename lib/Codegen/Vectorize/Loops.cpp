//===- Loops.cpp - Covering a generic with vectors ------------------------===//

#include "Loops.h"
#include "Evaluation.h"

using namespace mlir;
using namespace mlir::resize;

/// Builds the elements from a position along the row, in some number of lanes.
using VectorBody = function_ref<void(Expr, int64_t, Buffer::StoreHints)>;

/// The most ops in a body that is copied for each width of a short row.
static constexpr size_t smallBody = 40;

/// The constant that `length` is the minimum or the maximum with, or itself.
template <typename Op>
static Expr getBound(Emitter &e, Expr length) {
  Op op = length.isConstant() ? nullptr : length.getValue().getDefiningOp<Op>();
  return op ? e.wrap(op.getRhs()) : length;
}

/// The last vector overlaps the one before it, and short rows get fewer lanes.
static void coverExactly(const RowModel &model, int64_t lanes,
                         VectorBody body) {
  Emitter &e = model.e;
  Expr length = model.extents.back();
  if (length.isConstant()) {
    if (length.getInt() <= 0)
      return;
    lanes =
        std::min<int64_t>(lanes, llvm::bit_floor(uint64_t(length.getInt())));
    Expr rest = length % lanes;
    e.loop(0, length - rest, lanes, [&](Expr i) { body(i, lanes, {}); });
    if (!rest.is(0))
      body(length - lanes, lanes, {});
    return;
  }
  if (lanes == 1)
    return e.loop(length, [&](Expr i) { body(i, 1, {}); });
  bool isSmall = model.generic.getBody()->getOperations().size() <= smallBody;
  bool halves = lanes >= 8 && isSmall && model.isElementwise();
  int64_t fewer = halves                   ? lanes / 2
                  : lanes > 16             ? 16
                  : lanes == 16 && isSmall ? 4
                                           : 1;
  e.when((getBound<arith::MaxSIOp>(e, length) >= lanes).is(true) |
             (length >= lanes),
         [&] {
           // The loop then has nothing but its own vectors to count.
           Expr last = length - lanes;
           if (halves) {
             e.loop(0, last, lanes, [&](Expr i) { body(i, lanes, {}); });
             return body(last, lanes, {});
           }
           e.loop(0, length, lanes,
                  [&](Expr i) { body(min(i, last), lanes, {}); });
         },
         [&] { coverExactly(model, fewer, body); });
}

static void coverWithOverrun(const RowModel &model, VectorBody body) {
  Emitter &e = model.e;
  Expr length = model.extents.back();
  int64_t lanes = model.hints.lanes;
  // A short last vector crosses fewer cache lines.
  if (length.isConstant() && model.isElementwise() &&
      model.getNumOutputs() == 1) {
    int64_t rest = length.getInt() % lanes;
    e.loop(0, length - rest, lanes, [&](Expr i) { body(i, lanes, {}); });
    if (rest > 0)
      body(length - rest,
           std::max<int64_t>(llvm::PowerOf2Ceil(rest), lanes / 4), {});
    return;
  }
  if ((getBound<arith::MinSIOp>(e, length) <= lanes).is(true))
    return body(0, lanes, {});
  if (model.getNumOutputs() == 1 || model.laneDim > 0 || (length % lanes).is(0))
    return e.loop(0, length, lanes, [&](Expr i) { body(i, lanes, {}); });
  // The last vector comes first, as it may reach into the next output.
  Expr last = (length - 1) & -lanes;
  e.loop(0, length, lanes, last, [&](Expr i, ArrayRef<Expr> position) {
    body(position[0], lanes, {});
    return Exprs{i};
  });
}

/// Every store of a row streams, and none overlaps, so that the processor can
/// combine them into whole cache lines.
static void coverStreaming(const RowModel &model, VectorBody body) {
  constexpr int64_t alignment = 16;
  Emitter &e = model.e;
  const Buffer &row = model.getOutput(0).buffer;
  Expr length = model.extents[0];
  int64_t lanes = model.hints.lanes;
  int64_t size = sizeOf(row.getType());
  int64_t small = alignment / size;
  int64_t aligned = std::min(lanes * size, model.target.getRegisterBytes());
  auto cover = [&](Expr begin, Expr end, int64_t count) {
    // There is no such store of less than a word.
    Buffer::StoreHints hints = {std::min(count * size, aligned),
                                count * size >= 4};
    e.loop(begin, end, count, [&](Expr i) { body(i, count, hints); });
  };
  auto getHead = [&](int64_t bytes) {
    return (-row.getAddress() & (bytes - 1)) / size;
  };
  auto coverFrom = [&](Expr head, bool hasTail) {
    Expr tail = head + ((length - head) & -small);
    Expr first = min(max(getHead(aligned), head), tail);
    Expr last = first + ((tail - first) & -lanes);
    cover(0, head, 1);
    if (aligned > alignment)
      cover(head, first, small);
    cover(first, last, lanes);
    if (small < lanes)
      cover(last, tail, small);
    if (hasTail)
      cover(tail, length, 1);
  };
  if (!model.isEven())
    return coverFrom(min(getHead(alignment), length), true);
  e.when(
      getHead(alignment) == 0, [&] { coverFrom(0, false); },
      [&] { coverExactly(model, lanes, body); });
}

static bool canStream(const RowModel &model) {
  const RowModel::Operand &output = model.getOutput(0);
  auto type = cast<MemRefType>(output.buffer.getMemRef().getType());
  return model.target.isX86() && model.extents.size() == 1 &&
         model.getNumOutputs() == 1 && output.strides[0].is(1) &&
         type.getLayout().isIdentity() &&
         model.hints.lanes * sizeOf(output.buffer.getType()) >= 16;
}

bool resize::emitParallelLoops(const RowModel &model) {
  Emitter &e = model.e;
  const RowHints &hints = model.hints;
  bool streams = hints.streams && canStream(model);
  auto emitRow = [&](ArrayRef<Expr> outer) {
    Exprs index(outer);
    index.push_back(0);
    Evaluation row(model, index, 1);
    row.loadUniformInputs();
    auto body = [&](Expr position, int64_t lanes, Buffer::StoreHints store) {
      index.back() = position;
      Evaluation evaluation(model, index, lanes);
      evaluation.shareUniformInputs(row);
      evaluation.prefetch(*model.generic.getBody());
      if (lanes > 1 && model.interleaves())
        return evaluation.writeInterleaved();
      // No store comes between loads that could be shared.
      Exprs results;
      for (unsigned i = 0; i < model.getNumOutputs(); ++i)
        results.push_back(evaluation.getResult(i));
      for (auto [i, result] : llvm::enumerate(results))
        evaluation.writeOutput(i, result, store);
    };
    if (streams)
      coverStreaming(model, body);
    else if (hints.overrun)
      coverWithOverrun(model, body);
    else
      coverExactly(model, hints.lanes, body);
  };
  if (model.laneDim == 0) {
    emitRow({});
    return streams;
  }

  ArrayRef<Expr> box = ArrayRef(model.extents).drop_back(2);
  Expr rows = model.extents[model.laneDim - 1];
  e.loopOverBox(Exprs(box.size(), 0), box, [&](ArrayRef<Expr> outer) {
    auto emitAt = [&](Expr i) {
      Exprs index(outer);
      index.push_back(i);
      emitRow(index);
    };
    Expr whole = hints.unroll == 1 ? rows : rows & -hints.unroll;
    e.loop(0, whole, hints.unroll, [&](Expr i) {
      for (int64_t copy = 0; copy < hints.unroll; ++copy)
        emitAt(i + copy);
    });
    if (hints.unroll > 1)
      e.loop(whole, rows, 1, emitAt);
  });
  return false;
}
