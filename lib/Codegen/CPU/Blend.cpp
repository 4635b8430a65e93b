//===- Blend.cpp - Blending input rows, before X is resampled -------------===//

#include "Blend.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most rows that are blended in one pass: if their number is known, and if
/// it isn't.
static constexpr int64_t staticChunk = 8;
static constexpr int64_t dynamicChunk = 4;

/// The chunks that are added up in float32, before their sum moves to float64.
static constexpr int64_t chunksPerBlock = 32;

namespace {
/// Some rows of the source, with their weights ready.
struct Rows {
  Rows(const Source &source, const Arithmetic &arithmetic, ArrayRef<Tap> taps)
      : source(source), arithmetic(arithmetic) {
    for (const Tap &tap : taps) {
      rows.push_back(source.locate(tap.row));
      if (taps.size() > 1)
        weights.push_back(arithmetic.getWeight(tap.weight));
    }
  }

  Expr blend(function_ref<Expr(const Source::Row &)> read) const {
    return arithmetic.blend(
        rows.size(), [&](int64_t k) { return arithmetic.widen(read(rows[k])); },
        [&](int64_t k) { return weights[k]; });
  }
  Expr blend(Expr position, int64_t lanes) const {
    return blend([&](const Source::Row &row) {
      return source.load(row, position, lanes);
    });
  }

  const Source &source;
  const Arithmetic &arithmetic;
  SmallVector<Source::Row, 0> rows;
  Exprs weights;
};
} // namespace

Blend::Blend(const Machine &m, const Arithmetic &arithmetic,
             const Source &source, const Horizontal &horizontal, Expr length)
    : m(m), e(m.e), arithmetic(arithmetic), source(source),
      horizontal(horizontal), length(length) {
  auto [first, end] = horizontal.getUsedRange();
  begin = first;
  used = end - first;
}

Expr Blend::getCost() const {
  return ceilDiv(used, arithmetic.getLanes()).to(F64) *
         (source.getPlainInput() && arithmetic.keepsBits() ? 1.0 : 2.0);
}

Expr Blend::getSpareLength(Expr count) const {
  // A row of partial sums, and perhaps one of float64 totals after it.
  return select(count > dynamicChunk * chunksPerBlock, 3 * length + 1,
                select(count > dynamicChunk, length, 0));
}

/// Adds the row to the totals, and leaves them in the row.
void Blend::addToTotals(Expr isFirst, const Memory &memory) const {
  Buffer totals = (memory.spare + ((length + 1) & -2)).as(F64);
  e.loop(begin, begin + used, 1, [&](Expr i) {
    Expr total =
        select(isFirst, 0.0, totals.load(i)) + memory.row.load(i).to(F64);
    totals.store(i, total);
    memory.row.store(i, total);
  });
}

void Blend::emitChunk(ArrayRef<Tap> taps, Expr accumulates,
                      const Buffer &addend, const Buffer &target) const {
  Rows rows(source, arithmetic, taps);
  std::optional<BytesBlend> bytes;
  if (arithmetic.blendsBytes() && taps.size() > 2)
    bytes.emplace(m, rows.weights);
  auto blend = [&](Expr position, int64_t lanes) {
    if (!bytes || lanes < 16)
      return rows.blend(position, lanes);
    return bytes->apply(
        llvm::map_to_vector(rows.rows, [&](const Source::Row &row) {
          return source.load(row, position, lanes);
        }));
  };
  auto emit = [&](bool adds) {
    m.forEachVector(
        used, source.getLanes(bytes ? m.getLanes(I8) : arithmetic.getLanes()),
        [&](Expr i, int64_t lanes) {
          Expr sum = blend(begin + i, lanes);
          target.store(begin + i,
                       adds ? sum + addend.load(begin + i, lanes) : sum, lanes);
        });
  };
  e.when(accumulates, [&] { emit(true); }, [&] { emit(false); });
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
    Expr isLong = (arithmetic.getType() == F32) & (chunks > chunksPerBlock);
    Expr step = select(isLong, chunk % chunksPerBlock, chunk);
    Expr left = select(isLong, min(chunks - chunk, chunksPerBlock - step),
                       chunks - chunk) -
                1;
    Expr isOdd = (left & 1) == 1;
    emitChunk(taps, step > 0, select(isOdd, memory.row, memory.spare),
              select(isOdd, memory.spare, memory.row));
    e.when(isLong & (left == 0),
           [&] { addToTotals(chunk < chunksPerBlock, memory); });
    return counters;
  });
}

void Blend::copyBytes(Expr number, const Buffer &target) const {
  Source::Row row = source.locate(number);
  m.forEachVector(
      used, source.getLanes(m.getLanes(I8)), [&](Expr i, int64_t lanes) {
        target.store(begin + i, source.load(row, begin + i, lanes), lanes);
      });
}

/// One or two rows can often be read where they are.
Expr Blend::emitFew(int64_t count, NextTap next, const Memory &memory) const {
  Exprs counters = {0, 0};
  SmallVector<Tap, 2> taps;
  Expr hasSlack = source.isFlat() & (horizontal.getPadding() == 0);
  for (int64_t k = 0; k < count; ++k) {
    taps.push_back(next(counters));
    hasSlack = hasSlack &
               source.holds(taps.back().row, length + horizontal.getSlack());
  }
  auto copy = [&] {
    if (horizontal.takesBytes())
      copyBytes(taps[0].row, memory.row.as(I8));
    else
      emitChunk(taps, false, {}, memory.row);
    return memory.row.getAddress();
  };
  if (count == 1 && source.getPlainInput() &&
      (arithmetic.keepsBits() || horizontal.takesBytes()))
    return e.choose(
        hasSlack,
        [&] {
          return (source.getPlainInput() + taps[0].row * length).getAddress();
        },
        copy);
  return e.choose(
      hasSlack & horizontal.isSparse(),
      [&] {
        Rows rows(source, arithmetic, taps);
        auto gather = [&](int64_t lanes, RowProgram::Loader load) {
          return rows.blend([&](const Source::Row &row) {
            return source.gather(row, lanes, load);
          });
        };
        if (Buffer bytes = source.getCastBytes();
            bytes && count == 2 && horizontal.hasExactPlanes())
          horizontal.emitExactPlanes(
              {bytes + taps[0].row * length, bytes + taps[1].row * length},
              taps[1].weight, memory.resampled);
        else if (!horizontal.getPlanePitch().is(0))
          horizontal.emitPlanes(gather, memory.resampled);
        else
          horizontal.emitSparse(
              [&](size_t, Expr position, int64_t lanes) {
                return rows.blend(position, lanes);
              },
              memory.resampled);
        return memory.resampled.getAddress();
      },
      copy);
}

Buffer Blend::emit(Expr count, NextTap next, const Memory &memory) const {
  auto emitMany = [&] {
    emitChunks(count, next, memory);
    return memory.row.getAddress();
  };
  Expr address = e.choose(
      count == 1, [&] { return emitFew(1, next, memory); },
      [&] {
        return e.choose(
            arithmetic.isLinear() & (count == 2),
            [&] { return emitFew(2, next, memory); }, emitMany);
      });
  return {address, arithmetic.getType()};
}
