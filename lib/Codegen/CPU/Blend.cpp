//===- Blend.cpp - Blending input rows, before X is resampled -------------===//

#include "Blend.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most rows that are blended in one pass: if their number is known, and if
/// it isn't.
static constexpr int64_t staticChunk = 8;
static constexpr int64_t dynamicChunk = 4;

/// The chunks that are added up in float32, before their sum moves to float64.
static constexpr int64_t chunksPerBlock = 32;

Blend::Blend(const Job &job, const Choices &choices)
    : m(job.m), e(m.e), arithmetic(choices.arithmetic), source(job.source),
      horizontal(*choices.horizontal), length(job.layout->getInputLength()),
      padding(job.layout->getPadding()),
      slack(getRowSlack(arithmetic.getLanes())) {
  std::tie(begin, used) = job.layout->getUsedRange(e);
}

MemRefType Blend::getRowType() const {
  return MemRefType::get(
      ShapedType::kDynamic, e.getType(getRowElement()),
      StridedLayoutAttr::get(e.getContext(), ShapedType::kDynamic, 1));
}

Blend::Result Blend::getResult(const Buffer &row, bool isResampled) const {
  Value whole =
      (row + -padding).slice(length + 2 * padding + slack).getMemRef();
  return {e.createOrFold<memref::CastOp>(getRowType(), whole), isResampled};
}

Blend::Result Blend::choose(Expr condition, function_ref<Result()> then,
                            function_ref<Result()> otherwise) const {
  if (condition.isConstant())
    return condition.is(true) ? then() : otherwise();
  auto unpack = [&](Result result) {
    return SmallVector<Value>{result.row, e.materialize(result.isResampled)};
  };
  SmallVector<Value> chosen = e.choose(
      condition, {getRowType(), e.getI1Type()}, [&] { return unpack(then()); },
      [&] { return unpack(otherwise()); });
  return {chosen[0], e.wrap(chosen[1])};
}

Expr Blend::getSpareLength(Expr count) const {
  return select(count > dynamicChunk, length, 0);
}

Expr Blend::getTotalsLength(Expr count) const {
  return select(count > dynamicChunk * chunksPerBlock, length, 0);
}

/// Adds the row to the totals, and leaves them in the row.
void Blend::addToTotals(Expr isFirst, const Memory &memory) const {
  RowOp op(e, used);
  Expr total = select(isFirst, 0.0, op.read(memory.totals + begin, {1})) +
               op.read(memory.row + begin, {1}).to(F64);
  op.write(memory.totals + begin, {1}, total);
  op.write(memory.row + begin, {1}, total);
  op.finish(std::nullopt);
}

void Blend::emitChunk(ArrayRef<Tap> taps, const Buffer &addend,
                      const Buffer &target, bool fused) const {
  Expr first = fused ? 0 : begin;
  RowOp op(e, fused ? length + slack : used);
  Exprs samples;
  Exprs weights;
  for (const Tap &tap : taps) {
    samples.push_back(source.read(op, source.locate(tap.row), first));
    weights.push_back(arithmetic.getWeight(tap.weight));
  }
  bool sumsBytes = arithmetic.blendsBytes() && taps.size() > 2;
  Expr sum = samples[0];
  if (sumsBytes)
    sum = BytesBlend(e, weights).apply(samples);
  else if (!horizontal.takesBytes())
    sum = arithmetic.blend(
        taps.size(), [&](int64_t k) { return arithmetic.widen(samples[k]); },
        [&](int64_t k) { return weights[k]; });
  op.write(target + first, {1},
           addend ? sum + op.read(addend + first, {1}) : sum);
  int64_t lanes = m.getLanes(sumsBytes ? I8 : getRowElement());
  op.finish(RowHints{.lanes = source.getLanes(lanes), .fused = fused});
}

/// The last vector of a row overlaps, so the sums can't be updated in place.
void Blend::emitChunks(Expr count, NextTap next, const Memory &memory) const {
  int64_t most = count.isConstant() ? staticChunk : dynamicChunk;
  // Converting the sums of bytes costs as much as several taps.
  if (arithmetic.blendsBytes())
    most *= count.isConstant() ? 3 : 2;
  Expr chunks = ceilDiv(count, most);
  int64_t size = count.isConstant() ? ceilDiv(count, chunks).getInt() : most;
  if (arithmetic.blendsBytes())
    size += size % 2;
  e.loop(0, chunks, 1, {0, 0}, [&](Expr chunk, ArrayRef<Expr> state) {
    Exprs counters(state);
    SmallVector<Tap, 8> taps;
    for (int64_t k = 0; k < size; ++k) {
      // Past the end, the last row repeats with no weight.
      Expr number = chunk * size + k;
      Exprs advanced = counters;
      Tap tap = next(advanced);
      taps.push_back({tap.row, select((count % size).is(0) | (number < count),
                                      tap.weight, 0.0)});
      for (auto [counter, moved] : llvm::zip_equal(counters, advanced))
        counter = select(number + 1 < count, moved, counter);
    }
    Expr isLong = (arithmetic.getType() == F32 && memory.totals) &
                  (chunks > chunksPerBlock);
    Expr step = select(isLong, chunk % chunksPerBlock, chunk);
    Expr left = select(isLong, min(chunks - chunk, chunksPerBlock - step),
                       chunks - chunk) -
                1;
    Expr isOdd = (left & 1) == 1;
    Buffer target = select(isOdd, memory.spare, memory.row);
    e.when(
        step > 0,
        [&] {
          emitChunk(taps, select(isOdd, memory.row, memory.spare), target);
        },
        [&] { emitChunk(taps, {}, target); });
    e.when(isLong & (left == 0),
           [&] { addToTotals(chunk < chunksPerBlock, memory); });
    return counters;
  });
}

void Blend::emitSparse(ArrayRef<Tap> taps, const Memory &memory) const {
  auto compute = [&] {
    Buffer row = memory.allocateRow();
    emitChunk(taps, {}, row, /*fused=*/true);
    return row.slice(length + slack);
  };
  RowMethod::SparseRow row = {compute, {}, taps.back().weight};
  if (Buffer bytes = source.getCastBytes(); bytes && taps.size() == 2)
    for (const Tap &tap : taps)
      row.bytes.push_back(bytes + tap.row * length);
  horizontal.emitSparse(row, memory.resampled);
}

/// One or two rows can often be read where they are.
Blend::Result Blend::emitFew(int64_t count, NextTap next,
                             const Memory &memory) const {
  Exprs counters = {0, 0};
  SmallVector<Tap, 2> taps;
  Expr hasSlack = source.isFlat() & (padding == 0);
  for (int64_t k = 0; k < count; ++k) {
    taps.push_back(next(counters));
    hasSlack = hasSlack & source.holds(taps.back().row, length + slack);
  }
  auto copy = [&] {
    emitChunk(taps, {}, memory.row);
    return getResult(memory.row);
  };
  if (count == 1 && source.getPlainInput() &&
      (arithmetic.keepsBits() || horizontal.takesBytes()))
    return choose(
        hasSlack,
        [&] {
          return getResult(source.getPlainInput() + taps[0].row * length);
        },
        copy);
  return choose(
      hasSlack & horizontal.isSparse(),
      [&] {
        emitSparse(taps, memory);
        return getResult(memory.row, /*isResampled=*/true);
      },
      copy);
}

Blend::Result Blend::emit(Expr count, NextTap next,
                          const Memory &memory) const {
  auto emitMany = [&] {
    emitChunks(count, next, memory);
    return getResult(memory.row);
  };
  // The plan of a method that takes bytes has one tap here.
  return choose((count == 1) | horizontal.takesBytes(),
                [&] { return emitFew(1, next, memory); },
                [&] {
                  return choose(
                      arithmetic.isLinear() & (count == 2),
                      [&] { return emitFew(2, next, memory); }, emitMany);
                });
}
