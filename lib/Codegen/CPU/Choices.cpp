//===- Choices.cpp - How a kernel does its job ----------------------------===//

#include "Choices.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Request Request::get(PlanAttr plan) {
  return {llvm::to_vector(plan.getMethods()), plan.getForced(), plan.getOrder(),
          plan.getArithmetic(), plan.getBatch()};
}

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

Choices::Choices(Job &job, Numbers numbers)
    : arithmetic(job.m, job.resample, numbers), context(job.m.e.getContext()) {}

std::unique_ptr<Choices> Choices::make(Job &job, const Request &request) {
  Location loc = job.resample.getLoc();
  SmallVector<Numbers> possible =
      Arithmetic::getChoices(job.m.target, job.resample);
  Numbers numbers = request.numbers.value_or(possible.front());
  if (!llvm::is_contained(possible, numbers)) {
    emitError(loc, "the arithmetic can't be ")
        << stringifyNumbers(numbers) << " here; it can be "
        << llvm::join(llvm::map_range(possible, stringifyNumbers), " or ");
    return nullptr;
  }
  std::unique_ptr<Choices> choices(new Choices(job, numbers));
  job.layOut(choices->arithmetic.getLanes());
  choices->forced = request.forced;
  choices->problem.emplace(job.m, choices->arithmetic, *job.layout,
                           getNaturalTaps(job.resample.getMode()),
                           request.order != Order::y_first,
                           job.source.isBytes() && job.sink.readsChannels());
  Horizontal &horizontal = choices->horizontal.emplace(
      *choices->problem, request.methods, request.forced,
      request.batch.value_or(chooseBatch(job.layout->y)));
  if (!horizontal.getError().empty()) {
    emitError(loc, horizontal.getError());
    return nullptr;
  }
  if (failed(choices->chooseOrder(job, request.order)))
    return nullptr;
  return choices;
}

LogicalResult Choices::chooseOrder(const Job &job, Order wanted) {
  const Layout &layout = *job.layout;
  const KernelAxis &y = layout.y;
  const Costs &costs = job.m.costs;
  // The ring has room for the taps of a filter that isn't stretched.
  Expr fitsRing = !y.copied & (y.width == problem->naturalTaps);
  if (wanted == Order::x_first && fitsRing.is(false))
    return emitError(job.resample.getLoc(),
                     "the order can't be x_first here; that needs an axis "
                     "before the rows that is resampled, and isn't shrunk with "
                     "antialiasing");

  auto countVectors = [&](Expr length) {
    return ceilDiv(length, arithmetic.getLanes()).to(F64);
  };
  bool isPlain = job.source.getPlainInput() && arithmetic.keepsBits();
  Expr tap = countVectors(layout.getUsedRange(job.m.e).second) *
             (isPlain ? costs.plainTap : costs.computedTap) *
             layout.getPlaneTaps().to(F64);
  Expr ring = countVectors(layout.getOutputLength()) * costs.ringAccess;
  Expr row = horizontal->getCost();
  Expr taps = y.getTaps().to(F64);
  Expr outputs = y.output.to(F64);
  Expr inputs = min(y.input, y.output * y.getTaps()).to(F64);
  Expr last = inputs * (tap + row) + outputs * ring * (taps + 1.0);
  Expr first = outputs * (tap * (taps + 1.0) + row + ring * 2.0);

  Expr isWanted = wanted == Order::x_first || horizontal->takesBytes();
  if (wanted == Order::cheaper)
    isWanted =
        isWanted | (arithmetic.filters() ? last <= first : y.output > y.input);
  blendsLast = fitsRing & isWanted;
  planeCycles = select(blendsLast, last, first);
  order = blendsLast.is(false) ? Order::y_first
          : isWanted.is(true)  ? Order::x_first
                               : Order::cheaper;
  return success();
}

PlanAttr Choices::getPlan() const {
  SmallVector<Method> methods = horizontal->getCandidates();
  return PlanAttr::get(context, methods, order, arithmetic.getNumbers(),
                       horizontal->getLargestBatch(),
                       forced && methods.size() > 1);
}
