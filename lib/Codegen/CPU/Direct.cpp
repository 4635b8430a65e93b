//===- Direct.cpp - Rows that go straight to the output -------------------===//

#include "Kernel.h"

using namespace mlir;
using namespace mlir::resize;

using Indices = ArrayRef<Expr>;

void StackLoops::resampleToOutput(Expr row, Expr count, int64_t taps,
                                  function_ref<Buffer(Expr, int64_t)> getInput,
                                  MethodTest eligible) const {
  auto forSize = [&](int64_t size, function_ref<void(const Batch &)> body) {
    forBatches(count, std::max<int64_t>(size / taps, 1), [&](Indices rows) {
      SmallVector<Exprs> parts;
      auto finish = [&](size_t r, Indices values) {
        return choices.yWeights.finishRows(
            taps, [&](int64_t k) { return values[k]; },
            [&](int64_t part) { return parts[r][part]; });
      };
      Batch batch = {.inputs = {}, .outputs = {}, .finish = finish};
      for (Expr i : rows) {
        for (int64_t k = 0; k < taps; ++k)
          batch.inputs.push_back(getInput(i, k));
        batch.outputs.push_back(outputs[row + i]);
        if (taps > 1)
          parts.push_back(stack.getParts(row + i));
      }
      body(batch);
    });
  };
  // Where nearest enlarges long rows there is little but stores, which are
  // quickest in order.
  bool copies = !choices.arithmetic.filters();
  const KernelAxis &y = job.layout->y;
  Expr staysInOrder = (copies && !choices.isTogether.is(false)) &
                      (y.output > y.input) &
                      (outputs.pitch >= 8 * choices.arithmetic.getLanes());
  auto forEach = [&](int64_t size, function_ref<void(const Batch &)> body) {
    // The tables of a known row stay in registers, so few rows need share them.
    if (outputs.pitch.isConstant() && (taps > 1 || copies))
      size = std::min<int64_t>(size, 2);
    e.specialize(select(staysInOrder, 1, size), {1, size},
                 [&](int64_t rows) { forSize(rows, body); });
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
    // The source's last rows have no slack, and are copied a band at a time.
    Expr high = blend.countRowsWithSlack(scratch.elements.getType());
    high = select(stack.getLastRow(row) < high, high,
                  min(low + sizes.band, blend.countRows()));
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
