//===- Kernel.cpp - One resample, a row at a time -------------------------===//

#include "Kernel.h"
#include "Blend.h"
#include "Sink.h"
#include "Threads.h"

#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

namespace {
/// One thread's memory.
struct Scratch {
  /// The blended input rows of a batch, and where each of them really is.
  Buffer rows, spare, addresses;
  Buffer ring;
  /// The taps over the outer axes, for the current plane.
  Buffer planes, weights;
};

class Kernel {
public:
  Kernel(const Machine &m, const Arithmetic &arithmetic, const Layout &layout,
         const Source &source, const Sink &sink, Mode mode, int64_t bundle);

  void emit();

private:
  Expr chooseOrder();
  /// Divides `memory` up, and returns how many bytes that takes.
  Expr layOut(Buffer memory, Scratch &scratch) const;
  void emitTask(Expr begin, Expr end, Buffer memory) const;
  void listPlaneTaps(Expr plane, const Scratch &scratch) const;
  void emitPlane(Expr plane, Expr begin, Expr end,
                 const Scratch &scratch) const;
  void emitRowDirectly(Expr outputY, Expr first, int64_t taps, Expr number,
                       const Scratch &scratch) const;
  Exprs getRingWeights(Expr outputY, int64_t taps) const;
  void fillBatch(Expr key, Expr member, const Scratch &scratch) const;
  Buffer blendInputs(Expr key, Expr member, const Blend::Memory &memory,
                     const Scratch &scratch) const;
  void blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                 const Scratch &scratch) const;
  Buffer getSlot(const Scratch &scratch, Expr key, Expr member) const {
    Expr slot = ((key + slots).to(U32) % slots).to(Index);
    return scratch.ring + (slot * members + member) * ringPitch;
  }

  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const Layout &layout;
  const KernelAxis &y;
  const Sink &sink;
  int64_t naturalTaps;
  Horizontal horizontal;
  Blend blend;

  /// Whether Y is blended after the horizontal pass. If so the ring's keys are
  /// input rows, and if not, output rows.
  Expr blendsLast;
  /// Whether no row would be used twice, so that the ring can be left out.
  bool isDirect = false;
  int64_t slots = 1;
  Expr planeTaps = 1, rowPitch, ringPitch;
  /// The rows in a bundle, and the input planes between two of them.
  Expr members = 1, memberStride = 0;
  Exprs planeShape;
};
} // namespace

/// A batch may run past the end of a plane, so short planes get small ones. So
/// do those whose rows may be skipped.
static int64_t chooseBatch(const KernelAxis &y) {
  Expr rows = min(y.input, y.output);
  if (rows.is(1))
    return 1;
  return ((y.output >= y.input) & ((rows % 4 == 0) | (rows >= 32))).is(true)
             ? 4
             : 2;
}

Kernel::Kernel(const Machine &m, const Arithmetic &arithmetic,
               const Layout &layout, const Source &source, const Sink &sink,
               Mode mode, int64_t bundle)
    : m(m), e(m.e), arithmetic(arithmetic), layout(layout), y(layout.y),
      sink(sink), naturalTaps(getNaturalTaps(mode)),
      horizontal(m, arithmetic, layout, naturalTaps, chooseBatch(y),
                 source.isBytes() && sink.readsChannels()),
      blend(m, arithmetic, source, horizontal, layout.getInputLength()) {
  for (auto [number, axis] : llvm::enumerate(layout.outer)) {
    bool isBundle = int64_t(number) == bundle;
    planeShape.push_back(isBundle ? 1 : axis.output);
    planeTaps = planeTaps * axis.getTaps();
    memberStride = isBundle ? 1 : memberStride * axis.input;
    members = isBundle ? axis.output : members;
  }
  int64_t line = 64 / sizeOf(arithmetic.getType());
  auto toLines = [&](Expr length) { return (length + (line - 1)) & -line; };
  rowPitch = toLines(layout.getInputLength() + horizontal.getPadding() +
                     horizontal.getSlack());
  ringPitch = toLines(max(layout.getOutputLength(),
                          horizontal.getPlanePitch() * layout.channels) +
                      arithmetic.getLanes() + 4);
}

/// Decides `blendsLast`, and returns the estimated cycles of one plane.
Expr Kernel::chooseOrder() {
  Expr taps = y.getTaps().to(F64);
  Expr outputs = y.output.to(F64);
  Expr inputs = min(y.input, y.output * y.getTaps()).to(F64);
  Expr perTap = blend.getCost() * planeTaps.to(F64);
  Expr store = ceilDiv(layout.getOutputLength(), arithmetic.getLanes()).to(F64);
  Expr last =
      inputs * (perTap + horizontal.getCost()) + outputs * store * (taps + 1.0);
  Expr first =
      outputs * (perTap * (taps + 1.0) + horizontal.getCost() + store * 2.0);
  blendsLast = !y.copied & (y.width == naturalTaps) &
               (arithmetic.filters() ? (last <= first) | horizontal.takesBytes()
                                     : y.output > y.input);
  return select(blendsLast, last, first) * members.to(F64);
}

Expr Kernel::layOut(Buffer memory, Scratch &scratch) const {
  Expr bytes = 0;
  auto take = [&](Expr count, Scalar type) {
    Buffer taken = memory ? (memory + bytes).as(type) : Buffer();
    bytes = bytes + ((count * sizeOf(type) + 63) & -64);
    return taken;
  };
  Scalar type = arithmetic.getType();
  take(horizontal.getPadding(), type);
  scratch.rows = take(rowPitch * horizontal.getBatch(), type);
  scratch.spare = take(blend.getSpareLength(planeTaps * y.getTaps()), type);
  scratch.addresses = take(horizontal.getBatch(), Pointer);
  // A load waits for any earlier store whose address agrees in its low 12 bits,
  // and streaming stores are slow to drain. A little ahead of the target in
  // those bits, the ring's loads meet none.
  constexpr int64_t page = 4096;
  Buffer lead = take(select(sink.isStreaming(), page, 0), I8);
  scratch.ring = take(ringPitch * members * slots, type);
  if (memory && !sink.isStreaming().is(false)) {
    Expr distance = sink.getTarget().getAddressBits() - lead.getAddressBits();
    Expr shift = ((distance + 512) & (page - 64)).to(Index);
    scratch.ring = (lead + select(sink.isStreaming(), shift, 0)).as(type);
  }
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

Buffer Kernel::blendInputs(Expr key, Expr member, const Blend::Memory &memory,
                           const Scratch &scratch) const {
  // A batch may run past the last row.
  key = min(key, select(blendsLast, y.input, y.output) - 1);
  Expr firstY = e.choose(
      blendsLast, [&] { return key; }, [&] { return y.getFirst(e, key); });
  Expr tapsY = select(blendsLast, 1, y.getTaps());
  auto next = [&](Exprs &counters) {
    Expr entry = planeTaps.is(1) ? 0 : counters[0];
    Expr k = tapsY.is(1) ? 0 : counters[1];
    Expr plane = scratch.planes.load(entry).to(Index) + member * memberStride;
    Expr weight = e.choose(
        blendsLast, [] { return 1.0; },
        [&] { return y.getWeight(e, key, k).to(F64); });
    Expr wraps = k + 1 == tapsY;
    counters = {entry + wraps.to(Index), select(wraps, 0, k + 1)};
    return Tap{plane * y.input + y.clampSample(firstY + k),
               planeTaps.is(1) ? weight : weight * scratch.weights.load(entry)};
  };
  return blend.emit(arithmetic.filters() ? planeTaps * tapsY : 1, next, memory);
}

void Kernel::fillBatch(Expr key, Expr member, const Scratch &scratch) const {
  Expr isPending =
      e.loop(0, horizontal.getBatch(), 1, Expr(true), [&](Expr r, Indices) {
        Buffer slot = getSlot(scratch, key + r, member);
        Buffer row = blendInputs(
            key + r, member, {scratch.rows + r * rowPitch, scratch.spare, slot},
            scratch);
        scratch.addresses.store(r, row.getAddress());
        return Exprs{row.getAddressBits() != slot.getAddressBits()};
      })[0];
  e.when(isPending | horizontal.isSparse().is(false), [&] {
    horizontal.emit([&](int64_t r) {
      return std::pair(Buffer(scratch.addresses.load(r), arithmetic.getType()),
                       getSlot(scratch, key + r, member));
    });
  });
}

/// A run of a row in the ring. With up to four channels, whole pixels are
/// loaded and transposed; the loads are the same for each channel, and so are
/// shared.
static Expr loadRun(Emitter &e, const Buffer &row, const Sink::Run &run) {
  Buffer first = row + run.position * run.stride;
  if (run.stride.is(1) || !(run.stride <= 4).is(true) ||
      !run.channel.isConstant() || run.lanes < 4 || sizeOf(row.getType()) != 4)
    return first.load(run.channel, run.lanes, run.stride);
  Exprs pixels;
  for (int64_t j = 0; j < 4; ++j) {
    Exprs parts;
    for (int64_t lane = j; lane < run.lanes; lane += 4)
      parts.push_back(first.load(run.stride * lane, 4));
    pixels.push_back(concatLanes(e, parts));
  }
  int64_t half = run.channel.getInt() / 2 * 2;
  int64_t pair = run.channel.getInt() % 2 * 2;
  int64_t interleave[] = {half, half + 4, half + 1, half + 5};
  return shuffleGroups(shuffleGroups(pixels[0], pixels[1], interleave),
                       shuffleGroups(pixels[2], pixels[3], interleave),
                       {pair, pair + 1, pair + 4, pair + 5});
}

Exprs Kernel::getRingWeights(Expr outputY, int64_t taps) const {
  Exprs weights;
  for (int64_t k = 0; taps > 1 && k < taps; ++k)
    weights.push_back(arithmetic.getWeight(y.weights.load(outputY * taps + k)));
  return weights;
}

void Kernel::blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                       const Scratch &scratch) const {
  SmallVector<Buffer> rows;
  for (int64_t k = 0; k < taps; ++k)
    rows.push_back(getSlot(scratch, first + k, 0));
  Exprs weights = getRingWeights(outputY, taps);
  Expr planePitch = horizontal.getPlanePitch();
  sink.emitRow(
      number,
      [&](const Sink::Run &run) {
        auto sample = [&](int64_t k) {
          Buffer row = rows[k] + run.member * ringPitch;
          return planePitch.is(0)
                     ? loadRun(e, row, run)
                     : row.load(run.channel * planePitch + run.position,
                                run.lanes);
        };
        return arithmetic.narrow(arithmetic.blend(
            taps, sample, [&](int64_t k) { return weights[k]; }));
      },
      !planePitch.is(0));
}

/// Computes each vector as the sink asks for it, and so needs no ring.
void Kernel::emitRowDirectly(Expr outputY, Expr first, int64_t taps,
                             Expr number, const Scratch &scratch) const {
  SmallVector<Buffer> rows;
  for (int64_t k = 0; k < taps; ++k)
    rows.push_back(blendInputs(first + k, 0,
                               {scratch.rows + k * rowPitch, scratch.spare, {}},
                               scratch));
  Exprs weights = getRingWeights(outputY, taps);
  int64_t lanes = arithmetic.getLanes();
  sink.emitRow(number, [&](const Sink::Run &run) {
    // The end of a row may lie across vectors.
    int64_t skip =
        run.position.isConstant() ? run.position.getInt() % lanes : 0;
    int64_t count = llvm::divideCeil(skip + run.lanes, lanes);
    Exprs parts;
    for (int64_t i = 0; i < count; ++i) {
      Exprs samples =
          horizontal.compute((run.position >> llvm::Log2_64(lanes)) + i, rows);
      parts.push_back(arithmetic.blend(
          taps, [&](int64_t k) { return samples[k]; },
          [&](int64_t k) { return weights[k]; }));
    }
    parts.resize(llvm::PowerOf2Ceil(count), Expr(parts[0]));
    return arithmetic.narrow(
        sliceLanes(concatLanes(e, parts), skip, run.lanes));
  });
}

void Kernel::emitPlane(Expr plane, Expr begin, Expr end,
                       const Scratch &scratch) const {
  listPlaneTaps(plane, scratch);
  Expr taps = select(blendsLast, naturalTaps, 1);
  Expr batch = horizontal.getBatch();
  // The state is the range of keys that the ring holds.
  e.loop(
      begin, end, 1, {INT32_MIN, INT32_MIN}, [&](Expr outputY, Indices held) {
        Expr first = e.choose(
            blendsLast, [&] { return y.firsts.load(outputY).to(Index); },
            [&] { return outputY; });
        if (isDirect) {
          emitRowDirectly(outputY, first, taps.getInt(),
                          plane * y.output + outputY, scratch);
          return Exprs(held);
        }
        Expr next = select(first < held[0], first, max(held[1], first));
        next = e.loop(next, first + taps, batch, next, [&](Expr key, Indices) {
          e.loop(members,
                 [&](Expr member) { fillBatch(key, member, scratch); });
          return Exprs{key + batch};
        })[0];
        auto emit = [&](int64_t count) {
          blendRing(outputY, first, count, plane * y.output + outputY, scratch);
        };
        e.specialize(taps, {naturalTaps, 1}, emit);
        return Exprs{first, next};
      });
}

void Kernel::emitTask(Expr begin, Expr end, Buffer memory) const {
  Scratch scratch;
  layOut(memory, scratch);
  loopOverBox(e, {0, 0}, {horizontal.getBatch(), horizontal.getPadding()},
              [&](Indices i) {
                Buffer row = scratch.rows + i[0] * rowPitch;
                row.store(-1 - i[1], 0);
                row.store(layout.getInputLength() + i[1], 0);
              });
  bool isWhole = begin.is(0) && end.isSame(product(planeShape) * y.output);
  e.loop(begin / y.output, ceilDiv(end, y.output), 1, [&](Expr plane) {
    Expr first = plane * y.output;
    emitPlane(plane, isWhole ? 0 : max(begin - first, 0),
              isWhole ? y.output : min(end - first, y.output), scratch);
  });
  sink.finish();
}

void Kernel::emit() {
  Expr cycles = chooseOrder() * product(planeShape).to(F64);
  slots = (blendsLast.is(false) ? 1 : naturalTaps) +
          horizontal.getLargestBatch() - 1;
  // A filter's tables are worth sharing between rows; a blend of two does that.
  Expr usesRowsOnce = arithmetic.filters()
                          ? blendsLast & (y.input >= y.output * naturalTaps)
                          : !blendsLast;
  isDirect = usesRowsOnce.is(true) &&
             naturalTaps <= horizontal.getLargestBatch() &&
             horizontal.hasRandomAccess() && sink.readsWholeVectors();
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
    if (op.getMode() == Mode::nearest && source.isFlat() && sink.isFlat())
      layout.joinTinyRows(m);
    Arithmetic arithmetic(m, op);
    source.setRows(rowAxis, layout.getInputLength());
    sink.setRows(rowAxis, layout, arithmetic.getLanes());
    Kernel(m, arithmetic, layout, source, sink, op.getMode(), bundle).emit();
  });
  sink.emitBorder();
}
