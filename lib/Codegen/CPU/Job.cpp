//===- Job.cpp - A resample with the generics on either side --------------===//

#include "Job.h"

using namespace mlir;
using namespace mlir::resize;

/// Puts all else that the epilogue reads in memory, since its border needs that
/// within a branch.
static linalg::GenericOp withOperandsInMemory(const Machine &m,
                                              linalg::GenericOp epilogue) {
  for (tensor::ExtractOp read : getReads(epilogue))
    if (read != getFusedRead(epilogue))
      m.storage.locate(read.getTensor());
  return epilogue;
}

Job::Job(const Machine &m, Operation *op, const Array &target)
    : m(m), epilogue(getEpilogueOrCopy(m.e, op)),
      resample(getFusedRead(epilogue).getTensor().getDefiningOp<ResampleOp>()),
      target(target), source(m, resample),
      reordering(source.getPlainInput() ? Reordering::get(m, epilogue, target)
                                        : nullptr),
      sink(reordering ? Sink::getStandIn(m, resample, target.first)
                      : Sink(m, withOperandsInMemory(m, epilogue), target)) {}

void Job::writePlainly(const Tasks &tasks, Expr begin, Expr end,
                       Reordering::RowWriter write) const {
  if (reordering)
    reordering->emit(tasks, begin, end, write);
  else
    write(begin, end, sink.getPlainOutput());
}

void Job::layOut() {
  SmallVector<KernelAxis, 4> axes = getKernelAxes(m, resample);
  bool mayVary = source.isOneArray() && sink.isFlat() && !reordering;
  Expr rowAxis = chooseRowAxis(
      axes, mayVary, isPlain() && getNaturalTaps(resample.getMode()) <= 2);
  if (source.isOneArray() && !source.isFlat())
    rowAxis = max(rowAxis, source.getSpacing().getDenseAxis());
  // A reduction needs its axis whole, so rows can't start at it.
  if (sink.reducesOver(rowAxis))
    rowAxis = rowAxis - 1;
  bundle = sink.chooseBundle(rowAxis, axes);
  layout.emplace(axes, rowAxis, bundle);
  if (resample.getMode() == Mode::nearest && mayVary && source.isFlat() &&
      bundle < 0)
    layout->joinShortRows(m, getStoredType(getElementType(resample)),
                          isPlain());
  source.setRows(rowAxis, layout->getInputLength());
  sink.setRows(rowAxis, *layout);
  if (reordering)
    reordering->setRows(rowAxis, axes, *layout);
}
