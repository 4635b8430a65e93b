//===- PeriodicKernel.cpp - Enlarging by whole factors --------------------===//
//
// This should be bound by its stores. Loads from tables, and the work of
// starting a row, can take as long again, so it has neither.
//
//===----------------------------------------------------------------------===//

#include "PeriodicKernel.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

/// The most rows of a group. Their weights take registers.
static constexpr int64_t mostGroupRows = 8;

PeriodicKernel::PeriodicKernel(const Job &job, const Request &request)
    : job(job), e(job.m.e), y(job.layout->y),
      taps(getNaturalTaps(job.resample.getMode())),
      length(job.layout->getOutputLength()),
      arithmetic(job.m, job.resample, *request.numbers),
      windowRows(job, arithmetic), pixelRows(job, arithmetic),
      alongX(job.m, job.layout->x, taps, mayApply(request)),
      alongY(job.m, y, taps, suitsRows()) {}

SmallVector<int64_t> PeriodicKernel::getFactors() const {
  Expr factor = getFactor(y);
  if (!factor.isConstant())
    return {2, 4};
  return {std::min(factor.getInt(), mostGroupRows)};
}

Expr PeriodicKernel::mayApply(const Request &request) const {
  if (taps > 2 || arithmetic.isWide() || !request.allows(Order::periodic) ||
      !job.isPlain() || job.reordering)
    return false;
  Expr may = false;
  for (int64_t factor : getFactors())
    may = may | (y.output == factor * y.input);
  return may & job.layout->copiesPlanes() &
         job.source.getSpacing().isUnbroken() &
         (windowRows.applies() | pixelRows.applies());
}

Expr PeriodicKernel::suitsRows() const {
  Expr usesWindows = windowRows.applies();
  return alongX.holds &
         ((!usesWindows) | windowRows.suitsWeights(alongX.holds & usesWindows));
}

Expr PeriodicKernel::getInputRow(Expr group) const {
  return group / alongY.groups * y.input + group % alongY.groups;
}

Expr PeriodicKernel::getOutputRow(Expr group) const {
  Expr own = group % alongY.groups;
  return group / alongY.groups * y.output +
         select(own == 0, 0, alongY.getStart(own));
}

void PeriodicKernel::emitGroups(Expr begin, Expr end, int64_t factor,
                                const Buffer &input, const Buffer &output,
                                GroupMaker make) const {
  Expr inputPitch = job.source.getSpacing().getPitch();
  // So many groups from `row` on, with the weights of those from `like` on.
  auto emitRun = [&](Expr plane, Expr group, Expr row, Expr like, Expr count) {
    SmallVector<Exprs, 4> weights;
    for (int64_t i = 0; i < factor; ++i)
      weights.push_back(loadWeights(arithmetic, y, like + i));
    auto step = [&](Expr, Indices at) {
      RowGroup rows = {.arithmetic = arithmetic, .weights = weights};
      for (int64_t k = 0; k < taps; ++k)
        rows.inputs.push_back(input + k * inputPitch + at[0]);
      for (int64_t i = 0; i < factor; ++i)
        rows.outputs.push_back(output + i * length + at[1]);
      make(rows);
      return Exprs{at[0] + inputPitch, at[1] + factor * length};
    };
    e.loop(0, count, 1,
           {(plane * y.input + group) * inputPitch,
            (plane * y.output + row) * length},
           step);
  };
  Expr groups = alongY.groups;
  Expr bottom = y.output - factor;
  e.loop(begin / groups, ceilDiv(end, groups), 1, [&](Expr plane) {
    Expr from = max(begin - plane * groups, 0);
    Expr to = min(end - plane * groups, groups);
    // The rows at each end make a group with some of those beside them.
    Expr hasTop = (from == 0) & (alongY.phase > 0);
    Expr hasBottom = (to == groups) & (alongY.getStart(groups) < y.output);
    auto emitPart = [&](Expr part) {
      auto pick = [&](Expr top, Expr middle, Expr last) {
        return select(part == 0, top, select(part == 1, middle, last));
      };
      emitRun(plane, pick(0, from, y.input - taps),
              pick(0, alongY.getStart(from), bottom),
              pick(0, alongY.phase, bottom),
              pick(hasTop.to(Index), to - from, hasBottom.to(Index)));
    };
    if (taps == 1)
      return emitPart(1);
    // Code for any shape has too many variants to be unrolled.
    if (!length.isConstant() || !groups.isConstant())
      return e.loop(3, emitPart);
    for (int64_t part : {0, 1, 2})
      emitPart(part);
  });
}

void PeriodicKernel::emit(int threads) {
  windowRows.pack();
  Buffer input = job.source.getPlainInput();
  Buffer output = job.sink.getPlainOutput();
  Expr planes = job.layout->getPlanes();
  Expr vectors = planes * y.output * ceilDiv(length, arithmetic.getLanes());
  Tasks tasks(job.m, threads, planes * alongY.groups,
              vectors.to(F64) * job.m.costs.periodicVector);

  // A task's last groups may reach past the input, or into another task's
  // output, so they take a detour. With a plane's ends, a group has at most
  // twice its own output rows.
  Expr slack = windowRows.getSlack();
  Expr overrun = windowRows.getOverrun();
  Expr inputPitch = job.source.getSpacing().getPitch();
  Expr rowLength = job.layout->getInputLength();
  Expr tailGroups = max(ceilDiv(slack, rowLength), ceilDiv(overrun, length));
  Expr inputRoom = tailGroups * taps * inputPitch + slack;
  Expr outputRoom = 2 * tailGroups * alongY.factor * length + overrun;
  Expr room = inputRoom + select(overrun > 0, outputRoom, 0);
  tasks.run([&](Expr begin, Expr end) {
    Buffer inputCopy = tasks.allocate(room, input.getType());
    Buffer outputCopy = inputCopy + inputRoom;
    Expr tail = max(end - tailGroups, begin);
    Expr read = getInputRow(tail) * inputPitch;
    Expr written = getOutputRow(tail) * length;
    e.when(tail < end, [&] {
      Expr last = getInputRow(end - 1) + taps;
      (input + read)
          .copyTo(inputCopy, (last - 1) * inputPitch + rowLength - read);
    });
    auto emitBoth = [&](ArrayRef<int64_t> factors, GroupMaker make) {
      e.specialize(alongY.factor, factors, [&](int64_t factor) {
        e.loop(2, [&](Expr part) {
          Expr isTail = part == 1;
          Expr from = select(isTail, tail, begin);
          Expr to = select(isTail, end, tail);
          e.when(from < to, [&] {
            emitGroups(
                from, to, factor, select(isTail, inputCopy + -read, input),
                select(isTail & (overrun > 0), outputCopy + -written, output),
                make);
          });
        });
      });
    };
    auto withWindows = [&] {
      windowRows.withMaker(
          tasks, [&](GroupMaker make) { emitBoth(getFactors(), make); });
    };
    auto withPixels = [&] {
      pixelRows.withMaker(alongX, [&](GroupMaker make) { emitBoth(2, make); });
    };
    e.when(pixelRows.applies().is(false) | windowRows.applies(), withWindows,
           withPixels);
    e.when(overrun > 0, [&] {
      outputCopy.copyTo(output + written, getOutputRow(end) * length - written);
    });
  });
}
