//===- Kernel.cpp - One resample, a row at a time -------------------------===//

#include "Kernel.h"
#include "Threads.h"

#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

namespace {
/// An input row, by number, and its weight.
struct Tap {
  Expr row, weight;
};

/// One thread's memory.
struct Scratch {
  /// The blended input row, and where the partial sums of a long blend go.
  Buffer row, spare;
  Buffer ring;
  /// The taps over the outer axes, for the current plane.
  Buffer planes, weights;
};

class Kernel {
public:
  Kernel(const Machine &m, const Arithmetic &arithmetic, const Layout &layout,
         const Source &source, const Sink &sink, Mode mode, int64_t bundle)
      : m(m), e(m.e), arithmetic(arithmetic), layout(layout), y(layout.y),
        source(source), sink(sink), naturalTaps(getNaturalTaps(mode)),
        bundle(bundle), horizontal(m, arithmetic, layout, naturalTaps) {}

  void emit();

private:
  /// Gives each input row of a blend in turn. Its state is two counters.
  using NextTap = function_ref<Tap(Exprs &)>;

  Expr chooseOrder();
  /// Divides `memory` up, and returns how many bytes that takes.
  Expr layOut(Buffer memory, Scratch &scratch) const;
  void emitTask(Expr begin, Expr end, Buffer memory) const;
  void listPlaneTaps(Expr plane, const Scratch &scratch) const;
  void emitPlane(Expr plane, Expr begin, Expr end,
                 const Scratch &scratch) const;
  void fillRing(Expr outputY, Expr inputY, Expr member, Buffer slot,
                const Scratch &scratch) const;
  Expr prepareRow(ArrayRef<Tap> taps, Buffer slot,
                  const Scratch &scratch) const;
  void blendInChunks(Expr count, NextTap next, const Scratch &scratch) const;
  void blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                 const Scratch &scratch) const;
  Buffer getSlot(const Scratch &scratch, Expr key, Expr member) const {
    return scratch.ring + ((key & (slots - 1)) * members + member) * pitch;
  }

  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const Layout &layout;
  const KernelAxis &y;
  const Source &source;
  const Sink &sink;
  int64_t naturalTaps, bundle;
  Horizontal horizontal;

  /// Whether Y is blended after the horizontal pass, from the ring.
  Expr usesRing;
  Expr planeTaps = 1, slots, pitch;
  /// The rows in a bundle, and the input planes between two of them.
  Expr members = 1, memberStride = 0;
  Exprs planeShape;
  Expr usedBegin, usedEnd;
};
} // namespace

/// The most rows that are blended in one pass: if their number is known, and if
/// it isn't.
static constexpr int64_t staticChunk = 8;
static constexpr int64_t dynamicChunk = 4;

/// Decides `usesRing`, and returns the estimated cycles of one plane.
Expr Kernel::chooseOrder() {
  auto vectors = [&](Expr length) {
    return ceilDiv(length, arithmetic.getLanes()).to(F64);
  };
  Expr taps = y.getTaps().to(F64);
  Expr outputs = y.output.to(F64);
  Expr perTap = vectors(usedEnd - usedBegin) * planeTaps.to(F64) *
                (arithmetic.keepsBits() ? 1.0 : 2.0);
  Expr store = vectors(layout.getOutputLength());
  Expr inputs = min(y.input, y.output * y.getTaps()).to(F64);
  Expr after =
      inputs * (perTap + horizontal.getCost()) + outputs * store * (taps + 1.0);
  Expr before =
      outputs * (perTap * (taps + 1.0) + horizontal.getCost() + store * 2.0);
  usesRing = !arithmetic.filters() |
             (!y.copied & (y.width == naturalTaps) & (after <= before));
  return select(usesRing, after, before) * members.to(F64);
}

Expr Kernel::layOut(Buffer memory, Scratch &scratch) const {
  Expr bytes = 0;
  auto take = [&](Expr count, Scalar type) {
    Buffer taken = memory ? (memory + bytes).as(type) : Buffer();
    bytes = bytes + ((count * sizeOf(type) + 63) & -64);
    return taken;
  };
  Scalar type = arithmetic.getType();
  Expr length = layout.getInputLength();
  take(horizontal.getPadding(), type);
  scratch.row =
      take(length + horizontal.getPadding() + horizontal.getSlack(), type);
  Expr mostTaps = planeTaps * y.getTaps();
  scratch.spare = take(select(mostTaps > dynamicChunk, length, 0), type);
  scratch.ring = take(slots * members * pitch, type);
  scratch.planes = take(planeTaps, I64);
  scratch.weights = take(planeTaps, F64);
  return bytes;
}

void Kernel::listPlaneTaps(Expr plane, const Scratch &scratch) const {
  Exprs index = delinearize(plane, planeShape);
  Exprs taps;
  Exprs inputShape;
  Exprs firsts;
  for (auto [axis, i] : llvm::zip_equal(layout.outer, index)) {
    taps.push_back(axis.getTaps());
    inputShape.push_back(axis.input);
    firsts.push_back(axis.getFirst(e, i));
  }
  loopOverBox(e, Exprs(taps.size(), 0), taps, [&](Indices tap) {
    Exprs sample;
    Expr weight = 1.0;
    for (auto [axis, i, first, k] :
         llvm::zip_equal(layout.outer, index, firsts, tap)) {
      sample.push_back(axis.clampSample(first + k));
      weight = weight * axis.getWeight(e, i, k).to(F64);
    }
    Expr entry = linearize(tap, taps);
    scratch.planes.store(entry, linearize(sample, inputShape));
    scratch.weights.store(entry, weight);
  });
}

/// Blends many rows into `scratch.row`, a few at a time. The last vector of a
/// row overlaps, so the sums can't be updated in place.
void Kernel::blendInChunks(Expr count, NextTap next,
                           const Scratch &scratch) const {
  Expr chunks = ceilDiv(count, count.isConstant() ? staticChunk : dynamicChunk);
  int64_t size =
      count.isConstant() ? ceilDiv(count, chunks).getInt() : dynamicChunk;
  e.loop(0, chunks, 1, {0, 0}, [&](Expr chunk, Indices state) {
    Exprs counters(state);
    SmallVector<Source::Row, 0> rows;
    Exprs weights;
    Tap tap;
    for (int64_t k = 0; k < size; ++k) {
      // Past the end, the last row repeats with no weight.
      Expr isReal = k == 0 || (count % size).is(0) ? Expr(true)
                                                   : chunk * size + k < count;
      Exprs advanced = counters;
      Tap real = next(advanced);
      tap = {real.row, select(isReal, real.weight, 0.0)};
      Expr isLast = chunk * size + k + 1 >= count;
      for (auto [counter, moved] : llvm::zip_equal(counters, advanced))
        counter = select(isLast, counter, moved);
      rows.push_back(source.locate(tap.row));
      weights.push_back(arithmetic.getWeight(tap.weight));
    }
    Expr isOdd = ((chunks - 1 - chunk) & 1) == 1;
    Buffer to = select(isOdd, scratch.spare, scratch.row);
    Buffer from = select(isOdd, scratch.row, scratch.spare);
    auto emit = [&](bool accumulates) {
      m.forEachVector(
          usedEnd - usedBegin, source.getLanes(arithmetic.getLanes()),
          [&](Expr i, int64_t lanes) {
            Expr position = usedBegin + i;
            Expr sum = arithmetic.blend(
                size,
                [&](int64_t k) {
                  return arithmetic.widen(
                      source.load(rows[k], position, lanes));
                },
                [&](int64_t k) { return weights[k]; });
            to.store(position,
                     accumulates ? sum + from.load(position, lanes) : sum,
                     lanes);
          });
    };
    e.when(chunk > 0, [&] { emit(true); }, [&] { emit(false); });
    return counters;
  });
}

/// Readies the blend of one or two rows for the horizontal pass. Returns its
/// address, or null if the pass has been made already, straight from the
/// source.
Expr Kernel::prepareRow(ArrayRef<Tap> taps, Buffer slot,
                        const Scratch &scratch) const {
  SmallVector<Source::Row, 0> rows;
  Exprs weights;
  Expr hasSlack = source.isFlat() & (horizontal.getPadding() == 0);
  for (const Tap &tap : taps) {
    rows.push_back(source.locate(tap.row));
    weights.push_back(taps.size() == 1 ? tap.weight
                                       : arithmetic.getWeight(tap.weight));
    hasSlack = hasSlack & source.holds(tap.row, layout.getInputLength() +
                                                    horizontal.getSlack());
  }
  auto blend = [&](Expr position, int64_t lanes) {
    return arithmetic.blend(
        taps.size(),
        [&](int64_t k) {
          return arithmetic.widen(source.load(rows[k], position, lanes));
        },
        [&](int64_t k) { return weights[k]; });
  };
  auto stage = [&] {
    m.forEachVector(usedEnd - usedBegin, source.getLanes(arithmetic.getLanes()),
                    [&](Expr i, int64_t lanes) {
                      scratch.row.store(usedBegin + i,
                                        blend(usedBegin + i, lanes), lanes);
                    });
    return scratch.row.getAddress();
  };

  if (taps.size() == 1 && source.getPlainInput() && arithmetic.keepsBits())
    return e.choose(
        hasSlack,
        [&] { return (source.getPlainInput() + rows[0].offset).getAddress(); },
        stage);
  return e.choose(
      hasSlack & horizontal.isSparse(),
      [&] {
        horizontal.emitSparse(blend, slot);
        return slot.getAddress();
      },
      stage);
}

void Kernel::fillRing(Expr outputY, Expr inputY, Expr member, Buffer slot,
                      const Scratch &scratch) const {
  Expr tapsY = select(usesRing, 1, y.getTaps());
  auto next = [&](Exprs &counters) {
    Expr entry = planeTaps.is(1) ? 0 : counters[0];
    Expr k = tapsY.is(1) ? 0 : counters[1];
    Expr plane = scratch.planes.load(entry).to(Index) + member * memberStride;
    Expr weight = e.choose(
        usesRing, [] { return 1.0; },
        [&] { return y.getWeight(e, outputY, k).to(F64); });
    Expr wraps = k + 1 == tapsY;
    counters = {entry + wraps.to(Index), select(wraps, 0, k + 1)};
    return Tap{plane * y.input + y.clampSample(inputY + k),
               planeTaps.is(1) ? weight : weight * scratch.weights.load(entry)};
  };
  auto prepare = [&](int64_t count) {
    Exprs counters = {0, 0};
    SmallVector<Tap> taps;
    for (int64_t k = 0; k < count; ++k)
      taps.push_back(next(counters));
    return prepareRow(taps, slot, scratch);
  };

  Expr count = arithmetic.filters() ? planeTaps * tapsY : 1;
  Expr address = e.choose(
      count == 1, [&] { return prepare(1); },
      [&] {
        return e.choose((naturalTaps == 2) & (count == 2),
                        [&] { return prepare(2); },
                        [&] {
                          blendInChunks(count, next, scratch);
                          return scratch.row.getAddress();
                        });
      });
  Buffer row(address, arithmetic.getType());
  Expr isPending = horizontal.isSparse().is(false)
                       ? Expr(true)
                       : row.getAddressBits() != slot.getAddressBits();
  e.when(isPending, [&] { horizontal.emit(row, slot); });
}

/// `lanes` elements of a row in the ring, `stride` apart. With up to four
/// channels, whole pixels are loaded and transposed; the loads are the same for
/// each channel, and so are shared.
static Expr loadChannel(Emitter &e, const Buffer &row, Expr pixel, Expr channel,
                        int64_t lanes, Expr stride) {
  if (stride.is(1) || !(stride <= 4).is(true) || !channel.isConstant() ||
      lanes < 4 || sizeOf(row.getType()) != 4)
    return row.load(pixel * stride + channel, lanes, stride);
  Buffer first = row + pixel * stride;
  Exprs pixels;
  for (int64_t j = 0; j < 4; ++j) {
    Exprs parts;
    for (int64_t lane = j; lane < lanes; lane += 4)
      parts.push_back(first.load(stride * lane, 4));
    pixels.push_back(concatLanes(e, parts));
  }
  int64_t half = channel.getInt() / 2 * 2;
  int64_t pair = channel.getInt() % 2 * 2;
  int64_t interleave[] = {half, half + 4, half + 1, half + 5};
  return shuffleQuads(shuffleQuads(pixels[0], pixels[1], interleave),
                      shuffleQuads(pixels[2], pixels[3], interleave),
                      {pair, pair + 1, pair + 4, pair + 5});
}

void Kernel::blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                       const Scratch &scratch) const {
  SmallVector<Buffer> rows;
  Exprs weights;
  for (int64_t k = 0; k < taps; ++k) {
    rows.push_back(getSlot(scratch, first + k, 0));
    if (taps > 1)
      weights.push_back(
          arithmetic.getWeight(y.weights.load(outputY * taps + k)));
  }
  sink.emitRow(number, [&](const Sink::Run &run) {
    auto sample = [&](int64_t k) {
      return loadChannel(e, rows[k] + run.member * pitch, run.position,
                         run.channel, run.lanes, run.stride);
    };
    return arithmetic.narrow(
        arithmetic.blend(taps, sample, [&](int64_t k) { return weights[k]; }));
  });
}

void Kernel::emitPlane(Expr plane, Expr begin, Expr end,
                       const Scratch &scratch) const {
  listPlaneTaps(plane, scratch);
  // The ring holds the rows from `held`: input rows, or one output row.
  e.loop(begin, end, 1, Expr(INT32_MIN), [&](Expr outputY, Indices held) {
    Expr inputY = y.getFirst(e, outputY);
    Expr first = select(usesRing, inputY, outputY);
    Expr overlaps = usesRing & (first >= held[0]) & (first < held[0] + slots);
    auto fill = [&](Expr key) {
      e.loop(members, [&](Expr member) {
        fillRing(outputY, select(usesRing, key, inputY), member,
                 getSlot(scratch, key, member), scratch);
      });
    };
    if (usesRing.is(false))
      fill(first);
    else
      e.loop(select(overlaps, held[0] + slots, first), first + slots, 1, fill);
    auto blend = [&](int64_t taps) {
      blendRing(outputY, first, taps, plane * y.output + outputY, scratch);
    };
    e.specialize(slots, {naturalTaps, 1}, blend);
    return Exprs{first};
  });
}

void Kernel::emitTask(Expr begin, Expr end, Buffer memory) const {
  Scratch scratch;
  layOut(memory, scratch);
  Expr padding = horizontal.getPadding();
  e.loop(padding, [&](Expr i) {
    scratch.row.store(-1 - i, 0);
    scratch.row.store(layout.getInputLength() + i, 0);
  });
  e.loop(begin / y.output, ceilDiv(end, y.output), 1, [&](Expr plane) {
    Expr first = plane * y.output;
    bool isWhole = begin.is(0) && end.isSame(product(planeShape) * y.output);
    emitPlane(plane, isWhole ? 0 : max(begin - first, 0),
              isWhole ? y.output : min(end - first, y.output), scratch);
  });
  sink.finish();
}

void Kernel::emit() {
  for (auto [number, axis] : llvm::enumerate(layout.outer)) {
    bool isBundle = int64_t(number) == bundle;
    planeShape.push_back(isBundle ? 1 : axis.output);
    planeTaps = planeTaps * axis.getTaps();
    memberStride = isBundle ? 1 : memberStride * axis.input;
    members = isBundle ? axis.output : members;
  }
  std::tie(usedBegin, usedEnd) = horizontal.getUsedRange();
  Expr cycles = chooseOrder() * product(planeShape).to(F64);
  slots = select(usesRing, naturalTaps, 1);
  int64_t line = 64 / sizeOf(arithmetic.getType());
  pitch =
      (layout.getOutputLength() + arithmetic.getLanes() + 4 + line - 1) & -line;

  Scratch unused;
  runInParallel(m, product(planeShape) * y.output, cycles,
                layOut(Buffer(), unused),
                [&](Expr begin, Expr end, Buffer memory) {
                  emitTask(begin, end, memory);
                });
}

void resize::emitKernel(const Machine &m, linalg::GenericOp generic,
                        Buffer target) {
  auto op = getFusedRead(generic).getTensor().getDefiningOp<ResampleOp>();
  // All that the kernel reads must be in memory before the first branch.
  SmallVector<KernelAxis, 4> axes = getKernelAxes(m, op);
  Source source(m, op);
  for (tensor::ExtractOp read : getReads(generic))
    if (read != getFusedRead(generic))
      m.scheduler.onHost(read.getTensor());
  Sink sink(m, generic, target);

  m.e.when(Tensor(m.e, op).size() > 0, [&] {
    Expr rowAxis = chooseRowAxis(axes, source.isFlat() && sink.isFlat());
    // A reduction needs its axis whole, so rows can't start at it.
    if (sink.reducesOver(rowAxis))
      rowAxis = rowAxis - 1;
    int64_t bundle = sink.getBundle(rowAxis);
    Layout layout(axes, rowAxis, bundle);
    Arithmetic arithmetic(m, op);
    source.setRows(rowAxis, layout.getInputLength());
    sink.setRows(rowAxis, layout, arithmetic.getLanes());
    Kernel(m, arithmetic, layout, source, sink, op.getMode(), bundle).emit();
  });
  sink.emitBorder();
}
