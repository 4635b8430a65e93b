//===- Scratch.cpp - One thread's memory ----------------------------------===//

#include "Scratch.h"
#include "LongBlend.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// A band of short rows takes this much of the nearest cache.
static constexpr int64_t bandBytes = 12 << 10;

/// Rounds a length up to whole cache lines.
static Expr toLines(Expr length, Scalar type) {
  int64_t line = 64 / sizeOf(type);
  return (length + (line - 1)) & -line;
}

static Expr skipsRing(const Choices &choices) {
  return choices.isTogether | choices.isDirect;
}

ScratchSizes::ScratchSizes(const Job &job, const Choices &choices) {
  const Layout &layout = *job.layout;
  Scalar type = choices.arithmetic.getType();
  if (job.bundle >= 0)
    members = layout.outer[job.bundle].output;
  // Neighbours share their padding.
  rowPitch = toLines(layout.getInputLength() + layout.getPadding(), type);
  loneRow = rowPitch + getRowSlack(type);
  // Only a pixel's vector reaches past whole lines.
  Expr overrun = select(choices.horizontal->isChosen(Method::pixels),
                        choices.arithmetic.getLanes(), 0);
  ringPitch =
      toLines(max(layout.getOutputLength() + overrun,
                  choices.horizontal->getPlanePitch() * layout.channels),
              type);
  // A bundle's rows are read side by side. An odd number of lines apart, they
  // fall in different sets of the cache.
  if (job.bundle >= 0)
    ringPitch = ringPitch | 64 / sizeOf(type);

  int64_t batch = choices.horizontal->getLargestBatch();
  Expr taps =
      select(choices.blendsLast, getNaturalTaps(job.resample.getMode()), 1);
  Expr pitch = max(select(choices.isTogether, 1, rowPitch),
                   select(skipsRing(choices), rowPitch, ringPitch * members));
  band = max(bandBytes / sizeOf(type) / pitch / batch, 1) * batch;
  band = min(band, select(choices.blendsLast, job.source.getRows(),
                          layout.getPlanes() * layout.y.output));
  band = max(band, taps);
  slots = select(skipsRing(choices), 1, band + taps - 1);
  tailRows = select(
      choices.writesPlainly &
          !(skipsRing(choices) &
            choices.horizontal->ask(&RowMethod::staysInRows)),
      ceilDiv(choices.arithmetic.getOutputLanes(), layout.getOutputLength()),
      0);
}

Scratch::Scratch(const Job &job, const Choices &choices,
                 const ScratchSizes &sizes, Buffer memory) {
  Emitter &e = job.m.e;
  const Layout &layout = *job.layout;
  const Arithmetic &arithmetic = choices.arithmetic;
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
  Scalar element = arithmetic.getStoredElement();
  Expr lead = toLines(layout.getPadding(), type);
  rows =
      take(lead + sizes.rowPitch * sizes.band + getRowSlack(type), type) + lead;
  elements = rows;
  if (arithmetic.filters() && !arithmetic.keepsBits()) {
    Expr isRead =
        choices.isTogether | choices.horizontal->ask(&RowMethod::takesBytes);
    elements = take(
        select(isRead, sizes.rowPitch * sizes.band + getRowSlack(element), 0),
        isInteger(element) ? integerOfSize(sizeOf(element)) : element);
  }

  Expr planeTaps = layout.getPlaneTaps();
  Expr taps = planeTaps * layout.y.getTaps();
  if (arithmetic.isWide()) {
    tapRows = take(taps + 1, I64);
  } else {
    Expr length = layout.getInputLength();
    spare = take(select(LongBlend::needsSpare(taps), length, 0), type);
    if (Expr needed = LongBlend::needsTotals(taps); !needed.is(false))
      totals = take(select(needed, length, 0), F64);
  }
  planes = take(planeTaps, I64);
  planeWeights = take(planeTaps, F64);
  if (!choices.writesPlainly.is(false))
    tail = take(sizes.tailRows * layout.getOutputLength() +
                    choices.arithmetic.getOutputLanes(),
                job.sink.getTarget().getType());
  slotStarts = take(2 * sizes.slots, I64);

  // A load waits for any earlier store whose address agrees in its low 12 bits,
  // and streaming stores are slow to drain. A little ahead of the target in
  // those bits, the ring's loads meet none.
  constexpr int64_t page = 4096;
  Expr streams = job.sink.isStreaming();
  Expr shift = 0;
  if (memory && !streams.is(false)) {
    Expr distance =
        job.sink.getTarget().getAddress() - (memory + bytes).getAddress();
    shift = select(streams, (distance + 512) & (page - 64), 0);
  }
  Expr ringLength = sizes.ringPitch * sizes.members * sizes.slots +
                    arithmetic.getOutputLanes();
  ring = take(select(skipsRing(choices), 0, ringLength), type, shift);
  bytes = bytes + select(streams, page, 0);
}
