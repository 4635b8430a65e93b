//===- Choices.cpp - How a kernel does its job ----------------------------===//

#include "Choices.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Request Request::get(PlanAttr plan) {
  return {llvm::to_vector(plan.getMethods()), plan.getForced(), plan.getOrder(),
          plan.getArithmetic(), plan.getBatch()};
}

/// A batch that isn't full repeats a row, so few rows get small ones. So do
/// those that may be skipped.
static int64_t chooseBatch(const Job &job) {
  const KernelAxis &y = job.layout->y;
  if ((job.source.getRows() == 1).is(true))
    return 1;
  return job.isPlain() || (y.input <= 2 * y.output).is(true) ? 4 : 2;
}

Choices::Choices(const Job &job, Numbers numbers)
    : arithmetic(job.m, job.resample, numbers),
      xWeights(job.m, arithmetic, job.layout->x),
      yWeights(job.m, arithmetic, job.layout->y),
      context(job.m.e.getContext()) {}

std::unique_ptr<Choices> Choices::make(const Job &job, const Request &request) {
  SmallVector<Numbers> possible =
      Arithmetic::getChoices(job.m.target, job.resample);
  Numbers numbers = request.numbers.value_or(possible.front());
  // Only floating point has `dot`.
  if (!request.numbers && request.methods.front() == Method::dot)
    numbers = possible.back();
  if (!llvm::is_contained(possible, numbers)) {
    emitError(job.resample.getLoc(), "the arithmetic can't be ")
        << stringifyNumbers(numbers) << " here; it can be "
        << llvm::join(llvm::map_range(possible, stringifyNumbers), " or ");
    return nullptr;
  }
  std::unique_ptr<Choices> choices(new Choices(job, numbers));
  if (failed(choices->chooseMethod(job, request)))
    return nullptr;
  if (choices->isSuited.is(false) && request.numbers) {
    emitError(job.resample.getLoc(),
              "the arithmetic can't be wide here; that needs at most two "
              "resampled axes, and weights that 16 bits hold well");
    return nullptr;
  }
  if (choices->isSuited.is(false)) {
    Request floating = request;
    floating.numbers = Numbers::floating;
    return make(job, floating);
  }
  if (failed(choices->chooseOrder(
          job, hasOwnKernel(request.order) ? Order::cheaper : request.order)))
    return nullptr;
  return choices;
}

LogicalResult Choices::chooseMethod(const Job &job, const Request &request) {
  const Layout &layout = *job.layout;
  forced = request.forced;
  problem.emplace(job.m, arithmetic, layout, xWeights,
                  getNaturalTaps(job.resample.getMode()),
                  request.order != Order::y_first,
                  job.source.isBytes() && job.sink.readsChannels());
  horizontal.emplace(*problem, request.methods, request.forced,
                     request.batch.value_or(chooseBatch(job)));
  if (!horizontal->getError().empty())
    return emitError(job.resample.getLoc(), horizontal->getError());
  if (!arithmetic.isWide())
    return success();
  isSuited = layout.getPlaneTaps() == 1;
  for (const KernelAxis *axis : {&layout.x, &layout.y})
    isSuited = isSuited & Weights::suitWide(job.m, arithmetic, *axis);
  // Pixels of one channel are scalars, where floating point has `dot`.
  Expr isScalar = horizontal->isChosen(Method::pixels) & (layout.channels == 1);
  if (!forced && !(isScalar.isConstant() && request.numbers))
    isSuited = isSuited & !isScalar;
  return success();
}

Choices::OrderCycles Choices::estimateOrders(const Job &job,
                                             Expr mayBeDirect) const {
  const Layout &layout = *job.layout;
  const KernelAxis &y = layout.y;
  const Costs &costs = job.m.costs;
  Expr planeTaps = layout.getPlaneTaps();
  auto countVectors = [&](Expr length) {
    return ceilDiv(length, arithmetic.getLanes()).to(F64);
  };
  Expr takesBytes = horizontal->ask(&RowMethod::takesBytes);
  bool keepsBits = job.source.getPlainInput() && arithmetic.keepsBits();
  Expr in = countVectors(layout.getUsedRange(job.m.e).second);
  Expr out = countVectors(layout.getOutputLength());
  Expr isInPlace =
      (keepsBits | takesBytes) & (planeTaps == 1) & (layout.getPadding() == 0);
  Expr row = horizontal->getCost() + costs.resampledRow;
  Expr taps = y.getTaps().to(F64);
  Expr outputs = y.output.to(F64);
  Expr inputs = min(y.input, y.output * y.getTaps()).to(F64);
  auto readRow = [&](Expr vectors) {
    return vectors * select(vectors * taps > costs.nearVectors, costs.farTap,
                            costs.plainTap);
  };
  Expr tap =
      (keepsBits ? readRow(in) : in * costs.computedTap) * planeTaps.to(F64);
  Expr last =
      inputs * (select(isInPlace, 0.0, tap + in * costs.store) + row) +
      outputs * (readRow(out) * taps + out * costs.store + costs.blendedRow);
  Expr first =
      outputs * (tap * taps + in * costs.store + row +
                 select(mayBeDirect, 0.0, readRow(out) + out * costs.store));
  // The ring's own stores are the ones that stream or prefetch well.
  first = first + outputs * out *
                      select(job.sink.isStreaming(), costs.streamedCopy,
                             select(job.sink.isLarge(), costs.store, 0.0));
  // A row's taps are listed one by one, unless the stack has them.
  Expr isListed = (planeTaps > 1) | arithmetic.isWide();
  first = first + outputs * costs.blendedRow *
                      select(isListed, taps * planeTaps.to(F64), 1.0);
  first = select(takesBytes & !y.copied, HUGE_VAL, first);
  Expr widening =
      select(keepsBits | takesBytes, 0.0, out * taps * costs.plainTap);
  Expr op = (row + widening) * taps -
            out * (taps - 1.0) * (costs.store - costs.secondVector);
  // An odd number of outputs with the same inputs makes one of them twice.
  Expr ratio = outputs / y.input.to(F64);
  Expr odd = y.input.to(F64) * abs(ratio - 2.0 * roundEven(ratio * 0.5));
  // A large output is best written one row after another, but for the long rows
  // of nearest, whose inputs and tables leave the first cache.
  Expr isLong = layout.getOutputLength() * sizeOf(arithmetic.getType()) >
                Machine::prefetchBytes;
  Expr mayBeTwins = (problem->naturalTaps <= 2) & (ratio > 1.0) &
                    (!job.sink.isLarge() | (!arithmetic.filters() & isLong)) &
                    horizontal->ask(&RowMethod::writesNeighbours);
  Expr twins = select(
      mayBeTwins,
      (outputs + odd) * 0.5 *
          (op + out * (arithmetic.filters() ? costs.twinVector : costs.store) +
           costs.twinRows),
      HUGE_VAL);
  return {last, first, outputs * op, twins};
}

LogicalResult Choices::chooseOrder(const Job &job, Order wanted) {
  const Layout &layout = *job.layout;
  const KernelAxis &y = layout.y;
  Expr planeTaps = layout.getPlaneTaps();
  // The ring has room for the taps of a filter that isn't stretched.
  Expr fitsRing = !y.copied & (y.width == problem->naturalTaps);
  writesPlainly = job.sink.isPlain() & !job.sink.isStreaming();
  Expr mayBeDirect = writesPlainly & horizontal->ask(&RowMethod::finishes);
  Expr mayBeTogether =
      (job.isPlain() && problem->naturalTaps <= 2 && !arithmetic.isWide()) &
      fitsRing & mayBeDirect & (planeTaps == 1) & (layout.getPadding() == 0) &
      horizontal->ask(&RowMethod::readsElements);
  if (wanted == Order::x_first && fitsRing.is(false))
    return emitError(job.resample.getLoc(),
                     "the order can't be x_first here; that needs an axis "
                     "before the rows that is resampled, and isn't shrunk with "
                     "antialiasing");
  if (wanted == Order::together && mayBeTogether.is(false))
    return emitError(
        job.resample.getLoc(),
        "the order can't be together here; that needs two resampled axes of "
        "one or two taps, no fused op, a method that reads the input's type "
        "and, for linear, an output that fits the cache");

  auto [last, first, single, twins] = estimateOrders(job, mayBeDirect);
  makesTwins = twins < single;
  Expr both = min(single, twins);
  // A row that is read once isn't worth a store.
  Expr isCheapest =
      (both <= min(first, last)) | (y.input >= y.output * y.getTaps());
  isTogether =
      mayBeTogether &
      (wanted == Order::cheaper ? isCheapest : Expr(wanted == Order::together));
  blendsLast = wanted == Order::cheaper ? isTogether | (last <= first)
                                        : Expr(wanted != Order::y_first);
  blendsLast = fitsRing & blendsLast;
  Expr blended = planeTaps * select(blendsLast, 1, y.getTaps());
  isSparse =
      (!job.isPlain() && job.source.isOneArray() && !arithmetic.isWide()) &
      horizontal->ask(&RowMethod::isSparse) & (layout.getPadding() == 0) &
      ((blended == 1) | (arithmetic.isLinear() & (blended == 2)));
  isDirect = mayBeDirect & !isSparse & !blendsLast;
  planeCycles = select(isTogether, both, select(blendsLast, last, first));
  order = wanted != Order::cheaper                      ? wanted
          : blendsLast.is(false)                        ? Order::y_first
          : isTogether.is(true)                         ? Order::together
          : blendsLast.is(true) && isTogether.is(false) ? Order::x_first
                                                        : Order::cheaper;
  return success();
}

void Choices::pack() {
  xWeights.pack();
  yWeights.pack();
  horizontal->pack();
}

PlanAttr Choices::getPlan(Expr inBlocks, Expr isPeriodic) const {
  Order planned = inBlocks.is(true)                   ? Order::blocks
                  : isPeriodic.is(true)               ? Order::periodic
                  : (inBlocks | isPeriodic).is(false) ? order
                                                      : Order::cheaper;
  SmallVector<Method> methods = horizontal->getCandidates();
  // One method needs no forcing, unless a kernel that has none could take over.
  bool staysForced =
      forced && (methods.size() > 1 || planned == Order::cheaper);
  return PlanAttr::get(context, methods, planned, arithmetic.getNumbers(),
                       horizontal->getLargestBatch(), staysForced);
}
