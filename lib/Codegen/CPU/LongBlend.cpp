//===- LongBlend.cpp - A weighted sum of any number of rows ---------------===//

#include "LongBlend.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most rows that are blended in one pass.
static constexpr int64_t chunkRows = 8;

/// The chunks that are added up in float32, before their sum moves to float64.
static constexpr int64_t chunksPerBlock = 32;

LongBlend::LongBlend(const Job &job, const Arithmetic &arithmetic,
                     const Scratch &scratch)
    : m(job.m), e(m.e), arithmetic(arithmetic), source(job.source),
      scratch(scratch), length(job.layout->getInputLength()) {
  std::tie(begin, used) = job.layout->getUsedRange(e);
}

Expr LongBlend::needsSpare(Expr count) { return count > chunkRows; }

Expr LongBlend::needsTotals(Expr count) {
  return count > chunkRows * chunksPerBlock;
}

/// Adds the row to the totals, and leaves them in the row.
void LongBlend::addToTotals(Expr isFirst, const Buffer &row) const {
  RowOp op(e, used);
  Expr total = select(isFirst, 0.0, op.read(scratch.totals + begin, {1})) +
               op.read(row + begin, {1}).to(F64);
  op.write(scratch.totals + begin, {1}, total);
  op.write(row + begin, {1}, total);
  op.finish(std::nullopt);
}

void LongBlend::emitChunk(ArrayRef<Tap> taps, const Buffer &addend,
                          const Buffer &target, bool fused) const {
  Expr first = fused ? 0 : begin;
  RowOp op(e, fused ? length + getRowSlack(arithmetic.getType()) : used);
  Exprs samples;
  Exprs weights;
  for (const Tap &tap : taps) {
    samples.push_back(source.read(op, source.locate(tap.row), first));
    weights.push_back(tap.weight);
  }
  bool sumsBytes = arithmetic.blendsBytes() && taps.size() > 2;
  Expr sum = samples[0];
  if (sumsBytes)
    sum = BytesBlend(e, weights).apply(samples);
  else if (target.getType() == arithmetic.getType())
    sum = arithmetic.blend(
        taps.size(), [&](int64_t k) { return arithmetic.widen(samples[k]); },
        [&](int64_t k) { return weights[k]; });
  op.write(target + first, {1},
           addend ? sum + op.read(addend + first, {1}) : sum);
  int64_t lanes = m.getLanes(sumsBytes ? I8 : target.getType());
  op.finish(RowHints{.lanes = source.getLanes(lanes), .fused = fused});
}

/// Taps `first` to `first + size` of `count`. Past the end, the last row
/// repeats with no weight.
SmallVector<Tap, 8> LongBlend::takeTaps(Expr first, int64_t size, Expr count,
                                        NextTap next, Exprs &counters) const {
  SmallVector<Tap, 8> taps;
  for (int64_t k = 0; k < size; ++k) {
    Exprs advanced = counters;
    Tap tap = next(advanced);
    Expr isTap = (count % size).is(0) | (first + k < count);
    taps.push_back(
        {tap.row, arithmetic.getWeight(select(isTap, tap.weight, 0.0))});
    for (auto [counter, moved] : llvm::zip_equal(counters, advanced))
      counter = select(first + k + 1 < count, moved, counter);
  }
  return taps;
}

void LongBlend::emit(Expr count, NextTap next, const Buffer &row) const {
  if (count.isConstant()) {
    // Converting the sums of bytes costs as much as several taps.
    bool isBytes = arithmetic.blendsBytes();
    int64_t size =
        ceilDiv(count, ceilDiv(count, (isBytes ? 3 : 1) * chunkRows)).getInt();
    return emitChunks(count, isBytes ? size + size % 2 : size, next, row);
  }
  if (arithmetic.blendsBytes())
    return emitChunks(count, chunkRows, next, row);
  auto emitOne = [&](int64_t size) {
    Exprs counters = {0, 0};
    emitChunk(takeTaps(0, size, count, next, counters), {}, row);
  };
  e.specialize(count + (count & 1), {4, 6}, emitOne,
               [&] { emitChunks(count, chunkRows, next, row); });
}

/// The last vector of a row overlaps, so the sums can't be updated in place.
void LongBlend::emitChunks(Expr count, int64_t size, NextTap next,
                           const Buffer &row) const {
  Expr chunks = ceilDiv(count, size);
  e.loop(0, chunks, 1, {0, 0}, [&](Expr chunk, ArrayRef<Expr> state) {
    Exprs counters(state);
    SmallVector<Tap, 8> taps =
        takeTaps(chunk * size, size, count, next, counters);
    Expr isLong = (arithmetic.getType() == F32 && scratch.totals) &
                  (chunks > chunksPerBlock);
    Expr step = select(isLong, chunk % chunksPerBlock, chunk);
    Expr left = select(isLong, min(chunks - chunk, chunksPerBlock - step),
                       chunks - chunk) -
                1;
    Expr isOdd = (left & 1) == 1;
    Buffer target = select(isOdd, scratch.spare, row);
    e.when(
        step > 0,
        [&] { emitChunk(taps, select(isOdd, row, scratch.spare), target); },
        [&] { emitChunk(taps, {}, target); });
    e.when(isLong & (left == 0),
           [&] { addToTotals(chunk < chunksPerBlock, row); });
    return counters;
  });
}
