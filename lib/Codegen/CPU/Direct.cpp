//===- Direct.cpp - Rows that go straight to the output -------------------===//

#include "Kernel.h"

using namespace mlir;
using namespace mlir::resize;

using Indices = ArrayRef<Expr>;

/// Makes `count` output rows, from `row` on, of `taps` resampled inputs each.
static void resampleTo(const StackLoops &loops, Expr row, Expr count,
                       int64_t taps,
                       function_ref<Buffer(Expr, int64_t)> getInput,
                       function_ref<bool(const RowMethod &)> eligible) {
  auto forSize = [&](int64_t size, function_ref<void(const Batch &)> body) {
    loops.forBatches(
        count, std::max<int64_t>(size / taps, 1), [&](Indices rows) {
          SmallVector<Exprs> parts;
          auto finish = [&](size_t r, Indices values) {
            return loops.choices.yWeights.finishRows(
                taps, [&](int64_t k) { return values[k]; },
                [&](int64_t part) { return parts[r][part]; });
          };
          Batch batch = {.inputs = {}, .outputs = {}, .finish = finish};
          for (Expr i : rows) {
            for (int64_t k = 0; k < taps; ++k)
              batch.inputs.push_back(getInput(i, k));
            batch.outputs.push_back(loops.outputs[row + i]);
            if (taps > 1)
              parts.push_back(loops.stack.getParts(row + i));
          }
          body(batch);
        });
  };
  // Where nearest enlarges long rows there is little but stores, which are
  // quickest in order.
  const Arithmetic &arithmetic = loops.choices.arithmetic;
  const KernelAxis &y = loops.job.layout->y;
  Expr staysInOrder = (!arithmetic.filters()) & (y.output > y.input) &
                      (loops.outputs.pitch >= 8 * arithmetic.getLanes());
  auto forEach = [&](int64_t size, function_ref<void(const Batch &)> body) {
    // The tables of a known row stay in registers, so few rows need share them.
    if (loops.outputs.pitch.isConstant() && (taps > 1 || !arithmetic.filters()))
      size = std::min<int64_t>(size, 2);
    loops.e.specialize(select(staysInOrder, 1, size), {1, size},
                       [&](int64_t rows) { forSize(rows, body); });
  };
  loops.choices.horizontal->emit({forEach, /*areAdjacent=*/true},
                                 [&](const RowMethod &method) {
                                   return method.finishes() && eligible(method);
                                 });
}

/// Makes output rows from `row` on, up to `end`, straight from the source's.
/// Returns how many.
static Expr emitTogether(const StackLoops &loops, Expr row, Expr end) {
  const Stack &stack = loops.stack;
  Expr low = stack.getRow(row, 0);
  // The source's last rows have no slack, and are copied a band at a time.
  Expr high = loops.blend.countRowsWithSlack(loops.scratch.elements.getType());
  high = select(stack.getLastRow(row) < high, high,
                min(low + loops.sizes.band, loops.blend.countRows()));
  high = min(high, stack.inputs);
  Expr count = stack.countReading(row, end, low, high);
  RowRun inputs = loops.blend.emit({low, high - low}, /*asElements=*/true);
  resampleTo(
      loops, row, count, getNaturalTaps(loops.job.resample.getMode()),
      [&](Expr i, int64_t k) { return inputs[stack.getRow(row + i, k) - low]; },
      std::mem_fn(&RowMethod::readsElements));
  return count;
}

/// The same, from rows that are blended first.
static Expr emitBlended(const StackLoops &loops, Expr row, Expr end) {
  Expr count = min(end - row, loops.sizes.band);
  loops.forRows({row, count},
                [&](const RowRun &inputs,
                    function_ref<bool(const RowMethod &)> eligible) {
                  resampleTo(
                      loops, row, count, 1,
                      [&](Expr i, int64_t) { return inputs[i]; }, eligible);
                });
  return count;
}

void StackLoops::emitDirectly(Expr begin, Expr end) const {
  auto step = [&](Indices state) {
    Expr row = state[0];
    return Exprs{row + e.choose(
                           choices.isTogether,
                           [&] { return emitTogether(*this, row, end); },
                           [&] { return emitBlended(*this, row, end); })};
  };
  e.loopWhile(begin, [&](Indices state) { return state[0] < end; }, step);
}
