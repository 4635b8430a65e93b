//===- Direct.cpp - Rows that go straight to the output -------------------===//

#include "Kernel.h"

using namespace mlir;
using namespace mlir::resize;

using Indices = ArrayRef<Expr>;

namespace {
/// Divides the rows of `resampleToOutput` between ops.
struct DirectRows {
  using Body = function_ref<void(const Batch &)>;

  /// Each op has `size` inputs, or those of one row.
  void forSize(int64_t size, Body body) const;
  /// Each op makes two rows of the same inputs. One that has no twin is its
  /// own.
  void forTwins(Body body) const;
  /// One op. If the rows `share` their inputs, it reads those once.
  void makeRows(Indices numbers, bool share, Body body) const;

  const StackLoops &loops;
  Expr row, count;
  int64_t taps;
  function_ref<Buffer(Expr, int64_t)> getInput;
};
} // namespace

void DirectRows::makeRows(Indices numbers, bool share, Body body) const {
  SmallVector<Exprs> parts;
  auto finish = [&](size_t r, Indices values) {
    return loops.choices.yWeights.finishRows(
        taps, [&](int64_t k) { return values[share ? k : r * taps + k]; },
        [&](int64_t part) { return parts[r][part]; });
  };
  Batch batch = {.inputs = {}, .outputs = {}, .finish = finish};
  for (Expr i : numbers.take_front(share ? 1 : numbers.size()))
    for (int64_t k = 0; k < taps; ++k)
      batch.inputs.push_back(getInput(i, k));
  for (Expr i : numbers) {
    batch.outputs.push_back(loops.outputs[row + i]);
    if (taps > 1)
      parts.push_back(loops.stack.getParts(row + i));
  }
  body(batch);
}

void DirectRows::forSize(int64_t size, Body body) const {
  loops.forBatches(count, std::max<int64_t>(size / taps, 1),
                   [&](Indices numbers) { makeRows(numbers, false, body); });
}

void DirectRows::forTwins(Body body) const {
  auto getFirstInput = [&](Expr i) { return loops.stack.getRow(row + i, 0); };
  auto step = [&](Indices state) {
    Expr i = state[0];
    Expr next = min(i + 1, count - 1);
    Expr first = getFirstInput(i);
    Expr twin = select(first == getFirstInput(next), next, i);
    makeRows({i, twin}, true, body);
    return Exprs{twin + 1};
  };
  loops.e.loopWhile(
      Expr(0), [&](Indices state) { return state[0] < count; }, step);
}

void StackLoops::resampleToOutput(Expr row, Expr count, int64_t taps,
                                  function_ref<Buffer(Expr, int64_t)> getInput,
                                  MethodTest eligible) const {
  DirectRows rows = {*this, row, count, taps, getInput};
  // Where nearest enlarges long rows there is little but stores. Past the
  // core's own caches, those are quickest in order.
  bool copies = !choices.arithmetic.filters();
  const Layout &layout = *job.layout;
  Expr vectors = outputs.pitch / choices.arithmetic.getLanes();
  Expr staysInOrder =
      copies & (vectors >= 8) &
      (layout.y.output * layout.x.output > layout.y.input * layout.x.input) &
      (layout.getPlanes() * layout.y.output * vectors >=
       job.m.costs.ownVectors);
  Expr areTwins =
      choices.makesTwins & (copies ? choices.isTogether : taps == 2);
  auto forEach = [&](int64_t size, DirectRows::Body body) {
    // The tables of a short, known row stay in registers, so few rows need
    // share them.
    if (outputs.pitch.isConstant() &&
        (taps > 1 || (copies && (vectors <= 8).is(true))))
      size = std::min<int64_t>(size, 2);
    e.when(
        areTwins, [&] { rows.forTwins(body); },
        [&] {
          e.specialize(select(staysInOrder, 1, size), {1, size},
                       [&](int64_t inputs) { rows.forSize(inputs, body); });
        });
  };
  choices.horizontal->emit({forEach, /*areAdjacent=*/true},
                           [&](const RowMethod &method) {
                             return method.finishes() && eligible(method);
                           });
}

void StackLoops::emitTogether(Expr begin, Expr end) const {
  auto step = [&](Indices state) {
    Expr row = state[0];
    Expr low = stack.getRow(row, 0);
    // Rows that have no slack are copied: a band at a time, unless few of them
    // are read.
    Expr needed = stack.getLastRow(row) + 1;
    Expr high = low + blend.countRowsWithSlack({low, stack.inputs - low});
    const KernelAxis &y = job.layout->y;
    Expr skips = !job.source.isFlat() & (y.input > y.output * y.getTaps());
    high =
        select(needed <= high, high,
               select(skips, needed, min(low + sizes.band, blend.countRows())));
    high = min(high, stack.inputs);
    Expr count = stack.countReading(row, end, low, high);
    RowRun inputs = blend.emit({low, high - low}, /*asElements=*/true);
    resampleToOutput(
        row, count, getNaturalTaps(job.resample.getMode()),
        [&](Expr i, int64_t k) {
          return inputs[stack.getRow(row + i, k) - low];
        },
        std::mem_fn(&RowMethod::readsElements));
    return Exprs{row + count};
  };
  e.loopWhile(begin, [&](Indices state) { return state[0] < end; }, step);
}
