//===- Ring.cpp - Rows that wait in a ring --------------------------------===//

#include "Kernel.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

static Buffer getAhead(const Buffer &buffer) {
  return buffer + Machine::prefetchBytes / sizeOf(buffer.getType());
}

namespace {
/// The ring, while it holds keys from `low` on.
class Ring {
public:
  Ring(const StackLoops &loops, Expr low)
      : loops(loops), e(loops.e), choices(loops.choices), sizes(loops.sizes),
        turn(low - low % sizes.slots),
        prefetches(choices.writesPlainly & loops.job.sink.isLarge() &
                   (loops.outputs.pitch *
                        sizeOf(loops.job.sink.getTarget().getType()) <=
                    Machine::prefetchBytes)) {}

  /// Resamples the rows of `keys` into their slots or, if the kernel
  /// `isDirect`, into the output.
  void fill(Blend::Keys keys) const;
  /// Makes the output rows from `begin` up to `end`, of `taps` slots each.
  void emitRows(Expr begin, Expr end, int64_t taps) const;

private:
  /// Calls `write` with what gives the elements of a row.
  void blendSlots(Expr row, int64_t taps,
                  function_ref<void(Sink::RowReader)> write) const;
  Buffer getSlot(Expr key, Expr member) const {
    Expr start = loops.scratch.slotStarts.load(key - turn).to(Index);
    return loops.scratch.ring + (start + member * sizes.ringPitch);
  }

  const StackLoops &loops;
  Emitter &e;
  const Choices &choices;
  const ScratchSizes &sizes;
  /// The last key, up to `low`, that has the first slot.
  Expr turn;
  /// The two passes take turns, so the processor's own prefetching stalls.
  Expr prefetches;
};
} // namespace

void Ring::fill(Blend::Keys keys) const {
  auto getOutput = [&](Expr key) { return getSlot(key, keys.member); };
  auto allocateRow = [&] {
    return loops.tasks.allocate(sizes.loneRow, choices.arithmetic.getType());
  };
  auto resample = [&](bool asBytes) {
    // Where X is untouched, the blend may write the output itself.
    Expr isDone = !asBytes & choices.isDirect & loops.blend.givesResult();
    RowRun band = loops.blend.getBand(asBytes);
    if (!isDone.is(false))
      band = select(isDone, {loops.outputs[keys.first], loops.outputs.pitch},
                    band);
    RowRun rows = loops.blend.emit(keys, asBytes, band);
    auto eligible = [&](const RowMethod &method) {
      return method.takesBytes() == asBytes;
    };
    auto forEach = [&](int64_t size, function_ref<void(const Batch &)> body) {
      loops.forBatches(keys.count, size, [&](Indices numbers) {
        Batch batch;
        for (Expr i : numbers) {
          batch.inputs.push_back(rows[i]);
          batch.outputs.push_back(getOutput(keys.first + i));
        }
        body(batch);
      });
    };
    auto getInput = [&](Expr i, int64_t) { return rows[i]; };
    e.when(
        choices.isDirect,
        [&] {
          e.when(!isDone, [&] {
            loops.resampleToOutput(keys.first, keys.count, 1, getInput,
                                   eligible);
          });
        },
        [&] { choices.horizontal->emit({forEach}, eligible); });
  };
  if (Buffer input = loops.job.source.getPlainInput();
      input && loops.job.source.isFlat())
    e.when(prefetches & choices.blendsLast, [&] {
      Expr length = loops.job.layout->getInputLength();
      getAhead(input + (loops.blend.getBase(keys) + keys.first) * length)
          .prefetchLines(keys.count * length, /*toWrite=*/false);
    });
  e.when(
      loops.blend.maySkip(keys),
      [&] { loops.blend.emitSparse(keys, getOutput, allocateRow); },
      [&] {
        e.when(
            choices.horizontal->ask(&RowMethod::takesBytes),
            [&] { resample(true); }, [&] { resample(false); });
      });
}

void Ring::blendSlots(Expr row, int64_t taps,
                      function_ref<void(Sink::RowReader)> write) const {
  SmallVector<Buffer> slots;
  for (int64_t k = 0; k < taps; ++k) {
    Expr isInput =
        choices.arithmetic.filters() ? Expr(taps > 1) : choices.blendsLast;
    slots.push_back(
        getSlot(e.choose(
                    isInput, [&] { return loops.stack.getRow(row, k); },
                    [&] { return row; }),
                0));
  }
  Exprs parts = taps > 1 ? loops.stack.getParts(row) : Exprs();
  Expr planePitch = choices.horizontal->getPlanePitch();
  bool hasPlanes = !planePitch.is(0);
  auto read = [&](RowOp &op, const Sink::Run &run) {
    Expr stride = hasPlanes ? 1 : run.stride;
    Expr start = run.member * sizes.ringPitch + run.pixel * stride +
                 run.channel * (hasPlanes ? planePitch : 1);
    return choices.yWeights.finishRows(
        taps, [&](int64_t k) { return op.read(slots[k] + start, stride); },
        [&](int64_t part) { return parts[part]; });
  };
  write(read);
}

void Ring::emitRows(Expr begin, Expr end, int64_t taps) const {
  int64_t lanes = choices.arithmetic.getLanes();
  auto forRows = [&](function_ref<void(Expr, Sink::RowReader)> write) {
    e.loop(begin, end, 1, [&](Expr row) {
      blendSlots(row, taps, [&](Sink::RowReader read) { write(row, read); });
    });
  };
  Expr length = loops.outputs.pitch;
  auto storeIn = [&](int64_t width, Expr count, Expr looksAhead) {
    forRows([&](Expr row, Sink::RowReader read) {
      e.when(looksAhead, [&] {
        getAhead(loops.outputs[row]).prefetchLines(count, /*toWrite=*/true);
      });
      RowOp op(e, count);
      op.write(loops.outputs[row], {1}, read(op, {0, 0, 0, 1}));
      op.finish(RowHints{.lanes = width, .overrun = true});
    });
  };
  auto storeLong = [&] {
    // Whole vectors of a narrow type are quickest, but waste more of a short
    // row.
    int64_t most = std::min(choices.arithmetic.getOutputLanes(), 4 * lanes);
    e.specialize(select(length > 4 * most, most, lanes), {most, lanes},
                 [&](int64_t width) { storeIn(width, length, prefetches); });
  };
  auto store = [&] {
    if (length.isConstant() || (taps == 1 && choices.arithmetic.filters()))
      return storeLong();
    // A few vectors are less work than the loop over them.
    e.specialize(
        ceilDiv(length, lanes), {1, 2, 3, 4},
        [&](int64_t vectors) { storeIn(lanes, vectors * lanes, false); },
        storeLong);
  };
  e.when(choices.writesPlainly, store, [&] {
    const Sink &sink = loops.job.sink;
    // A plain output comes this way only if it streams.
    Expr streams = sink.isStreaming() | sink.isPlain();
    forRows([&](Expr row, Sink::RowReader read) {
      sink.emitRow(
          loops.firstRow + row,
          {read, lanes, !choices.horizontal->getPlanePitch().is(0), streams});
    });
  });
}

void StackLoops::emitInBands(Expr begin, Expr end) const {
  const KernelAxis &y = job.layout->y;
  int64_t taps = getNaturalTaps(job.resample.getMode());
  auto ifInputs = [&](function_ref<Expr()> get, Expr otherwise) {
    return e.choose(choices.blendsLast, get, [&] { return otherwise; });
  };
  // Rows are made before they are needed, unless some would never be.
  Expr readsAll = stack.rises & (y.input <= y.output * taps);
  // The state is the next output row, and the range of keys that the ring
  // holds.
  auto step = [&](Indices state) {
    Expr row = state[0];
    Expr low = ifInputs([&] { return stack.getRow(row, 0); }, row);
    Expr wanted = ifInputs(
        [&] { return stack.getLastRow(select(readsAll, end - 1, row)) + 1; },
        end);
    Expr next = select(low < state[1], low, max(state[2], low));
    Expr count = min(wanted - next, sizes.band);
    Ring ring(*this, low);
    e.loop(sizes.members,
           [&](Expr member) { ring.fill({next, count, member}); });

    Expr rows = ifInputs(
        [&] { return stack.countReading(row, end, low, next + count); }, count);
    e.when(!choices.isDirect, [&] {
      e.specialize(
          select(choices.blendsLast, taps, 1), {taps, 1},
          [&](int64_t slots) { ring.emitRows(row, row + rows, slots); });
    });
    return Exprs{row + rows, low, next + count};
  };
  e.loopWhile(
      {begin, 0, 0}, [&](Indices state) { return state[0] < end; }, step);
}
