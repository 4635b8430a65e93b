//===- Kernel.cpp - One resample, a row at a time -------------------------===//

#include "Kernel.h"
#include "Blend.h"
#include "Tasks.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

namespace {
/// One thread's memory.
struct Scratch {
  /// The blended input rows of a batch, and the sums on the way to one.
  Buffer rows, spare, totals;
  /// A memref of where each of those rows really is, if there are several.
  Value batch;
  Buffer ring;
  /// The taps over the outer axes, for the current plane.
  Buffer planes, weights;
};

class Kernel {
public:
  Kernel(const Job &job, const Choices &choices, int threads);

  void emit();

private:
  /// Divides `memory` up, and returns how many bytes that takes.
  Expr layOut(Buffer memory, Scratch &scratch) const;
  void emitTask(Expr begin, Expr end, Buffer memory) const;
  void listPlaneTaps(Expr plane, const Scratch &scratch) const;
  void emitPlane(Expr plane, Expr begin, Expr end,
                 const Scratch &scratch) const;
  void emitRowDirectly(Expr outputY, Expr first, int64_t taps, Expr number,
                       const Scratch &scratch) const;
  Exprs getRingWeights(Expr outputY, int64_t taps) const;
  /// The narrowed blend of the element that `sample` reads from each row.
  Expr blendRows(Indices weights, function_ref<Expr(int64_t)> sample) const;
  void fillBatch(Expr key, Expr member, const Scratch &scratch) const;
  /// Makes row `r` of the batch, whose key is `key`.
  Blend::Result blendInputs(Expr key, Expr member, Expr r,
                            const Scratch &scratch) const;
  void blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                 const Scratch &scratch) const;
  Buffer getSlot(const Scratch &scratch, Expr key, Expr member) const {
    Expr slot = ((key + slots).to(U32) % slots).to(Index);
    return scratch.ring + (slot * members + member) * ringPitch;
  }

  Emitter &e;
  const Arithmetic &arithmetic;
  const Horizontal &horizontal;
  const Layout &layout;
  const KernelAxis &y;
  const Sink &sink;
  int64_t naturalTaps;
  Blend blend;

  /// Whether Y is blended after the horizontal pass. If so the ring's keys are
  /// input rows, and if not, output rows.
  Expr blendsLast;
  /// Whether no row would be used twice, so that the ring can be left out.
  bool isDirect = false;
  int64_t slots = 1;
  Expr planeTaps, padding, rowPitch, ringPitch;
  /// The rows in a bundle, and the input planes between two of them.
  Expr members = 1, memberStride = 0;
  Exprs planeShape;
  std::optional<Tasks> tasks;
};
} // namespace

/// Rounds a length up to whole cache lines.
static Expr toLines(Expr length, Scalar type) {
  int64_t line = 64 / sizeOf(type);
  return (length + (line - 1)) & -line;
}

Kernel::Kernel(const Job &job, const Choices &choices, int threads)
    : e(job.m.e), arithmetic(choices.arithmetic),
      horizontal(*choices.horizontal), layout(*job.layout), y(layout.y),
      sink(job.sink), naturalTaps(getNaturalTaps(job.resample.getMode())),
      blend(job, choices), blendsLast(choices.blendsLast),
      planeTaps(layout.getPlaneTaps()), padding(layout.getPadding()) {
  for (auto [number, axis] : llvm::enumerate(layout.outer)) {
    bool isBundle = int64_t(number) == job.bundle;
    planeShape.push_back(isBundle ? 1 : axis.output);
    memberStride = isBundle ? 1 : memberStride * axis.input;
    members = isBundle ? axis.output : members;
  }
  int64_t lanes = arithmetic.getLanes();
  rowPitch = toLines(layout.getInputLength() + padding + getRowSlack(lanes),
                     blend.getRowElement());
  ringPitch = toLines(max(layout.getOutputLength(),
                          horizontal.getPlanePitch() * layout.channels) +
                          lanes,
                      arithmetic.getType());
  slots = (blendsLast.is(false) ? 1 : naturalTaps) +
          horizontal.getLargestBatch() - 1;
  // A filter's tables are worth sharing between rows; a blend of two does that.
  Expr usesRowsOnce = arithmetic.filters()
                          ? blendsLast & (y.input >= y.output * naturalTaps)
                          : !blendsLast;
  isDirect = usesRowsOnce.is(true) &&
             naturalTaps <= horizontal.getLargestBatch() &&
             horizontal.getOnly() && horizontal.getOnly()->hasRandomAccess() &&
             sink.readsWholeVectors();
  Expr planes = product(planeShape);
  tasks.emplace(job.m, threads, planes * y.output,
                choices.planeCycles * (planes * members).to(F64));
}

Expr Kernel::layOut(Buffer memory, Scratch &scratch) const {
  Expr bytes = 0;
  auto take = [&](Expr count, Scalar type, Expr shift = 0) {
    Expr start =
        std::exchange(bytes, bytes + toLines(count * sizeOf(type), I8));
    if (!memory)
      return Buffer();
    Value view = e.create<memref::ViewOp>(
        getFlatType(e, type), memory.getMemRef(),
        e.materialize(memory.getOffset() + start + shift),
        e.materialize(count));
    return Buffer(e, view, type);
  };
  Scalar type = arithmetic.getType();
  Expr lead = toLines(padding, blend.getRowElement());
  scratch.rows =
      take(lead + rowPitch * horizontal.getBatch(), blend.getRowElement()) +
      lead;
  Expr mostTaps = planeTaps * y.getTaps();
  scratch.spare = take(blend.getSpareLength(mostTaps), type);
  if (Expr length = blend.getTotalsLength(mostTaps); !length.is(0))
    scratch.totals = take(length, F64);
  // A load waits for any earlier store whose address agrees in its low 12 bits,
  // and streaming stores are slow to drain. A little ahead of the target in
  // those bits, the ring's loads meet none.
  constexpr int64_t page = 4096;
  Expr shift = 0;
  if (memory && !sink.isStreaming().is(false)) {
    Expr distance =
        sink.getTarget().getAddress() - (memory + bytes).getAddress();
    shift = select(sink.isStreaming(), (distance + 512) & (page - 64), 0);
  }
  scratch.ring = take(ringPitch * members * slots, type, shift);
  bytes = bytes + select(sink.isStreaming(), page, 0);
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
  e.loopOverBox(Exprs(taps.size(), 0), taps, [&](Indices tap) {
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

Blend::Result Kernel::blendInputs(Expr key, Expr member, Expr r,
                                  const Scratch &scratch) const {
  auto allocateRow = [&] {
    return tasks->allocate(rowPitch, arithmetic.getType());
  };
  Blend::Memory memory = {scratch.rows + r * rowPitch, scratch.spare,
                          scratch.totals, getSlot(scratch, key, member),
                          allocateRow};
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
  Value last;
  Expr isResampled =
      e.loop(0, horizontal.getBatch(), 1, Expr(false), [&](Expr r, Indices) {
        Blend::Result result = blendInputs(key + r, member, r, scratch);
        last = result.row;
        if (scratch.batch)
          e.create<memref::StoreOp>(last, scratch.batch, e.materialize(r));
        return Exprs{result.isResampled};
      })[0];
  e.when(!(isResampled & horizontal.isSparse()), [&] {
    horizontal.emit([&](int64_t r) {
      Value row = scratch.batch ? e.create<memref::LoadOp>(scratch.batch,
                                                           e.materialize(r))
                                : last;
      return RowMethod::Row{blend.getRow(row),
                            getSlot(scratch, key + r, member)};
    });
  });
}

Exprs Kernel::getRingWeights(Expr outputY, int64_t taps) const {
  if (taps == 1)
    return {1};
  return llvm::map_to_vector<4>(llvm::seq(taps), [&](int64_t k) {
    return arithmetic.getWeight(y.weights.load(outputY * taps + k));
  });
}

Expr Kernel::blendRows(Indices weights,
                       function_ref<Expr(int64_t)> sample) const {
  return arithmetic.narrow(arithmetic.blend(
      weights.size(), sample, [&](int64_t k) { return weights[k]; }));
}

void Kernel::blendRing(Expr outputY, Expr first, int64_t taps, Expr number,
                       const Scratch &scratch) const {
  SmallVector<Buffer> rows;
  for (int64_t k = 0; k < taps; ++k)
    rows.push_back(getSlot(scratch, first + k, 0));
  Exprs weights = getRingWeights(outputY, taps);
  Expr planePitch = horizontal.getPlanePitch();
  bool hasPlanes = !planePitch.is(0);
  auto read = [&](RowOp &op, const Sink::Run &run) {
    Expr stride = hasPlanes ? 1 : run.stride;
    Expr start = run.member * ringPitch + run.pixel * stride +
                 run.channel * (hasPlanes ? planePitch : 1);
    return blendRows(
        weights, [&](int64_t k) { return op.read(rows[k] + start, stride); });
  };
  sink.emitRow(number, read, hasPlanes);
}

/// The vectorizer computes the resampled rows as the sink reads them.
void Kernel::emitRowDirectly(Expr outputY, Expr first, int64_t taps,
                             Expr number, const Scratch &scratch) const {
  SmallVector<RowMethod::Row> rows;
  for (int64_t k = 0; k < taps; ++k)
    rows.push_back(
        {blend.getRow(blendInputs(first + k, 0, k, scratch).row), {}});
  Exprs weights = getRingWeights(outputY, taps);
  auto resample = [&] {
    for (RowMethod::Row &row : rows)
      row.output = tasks->allocate(ringPitch, arithmetic.getType());
    horizontal.getOnly()->emitFused(rows);
  };
  auto read = [&](RowOp &op, const Sink::Run &) {
    return blendRows(weights,
                     [&](int64_t k) { return op.read(rows[k].output, {1}); });
  };
  sink.emitRow(number, read, /*channelsApart=*/false, resample);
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
  if (horizontal.getLargestBatch() > 1)
    scratch.batch = e.create<memref::AllocaOp>(
        MemRefType::get(horizontal.getLargestBatch(), blend.getRowType()));
  e.loopOverBox({0, 0}, {horizontal.getBatch(), padding}, [&](Indices i) {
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
}

void Kernel::emit() {
  Scratch unused;
  Expr bytes = layOut(Buffer(), unused);
  tasks->run([&](Expr begin, Expr end) {
    emitTask(begin, end, tasks->allocate(bytes, I8));
  });
}

void resize::emitKernel(const Job &job, Choices &choices, int threads) {
  choices.horizontal->pack();
  Kernel(job, choices, threads).emit();
}
