//===- Job.cpp - A resample with the generics on either side --------------===//

#include "Job.h"

using namespace mlir;
using namespace mlir::resize;

/// Puts all else that the epilogue reads in memory, since its border needs that
/// within a branch.
static linalg::GenericOp withOperandsOnHost(const Machine &m,
                                            linalg::GenericOp epilogue) {
  for (tensor::ExtractOp read : getReads(epilogue))
    if (read != getFusedRead(epilogue))
      m.storage.onHost(read.getTensor());
  return epilogue;
}

Job::Job(const Machine &m, Operation *op, Buffer target)
    : m(m), epilogue(getEpilogueOrCopy(m.e, op)),
      resample(getFusedRead(epilogue).getTensor().getDefiningOp<ResampleOp>()),
      source(m, resample), sink(m, withOperandsOnHost(m, epilogue), target) {}

void Job::layOut() {
  SmallVector<KernelAxis, 4> axes = getKernelAxes(m, resample);
  bool isFlat = source.isFlat() && sink.isFlat();
  Expr rowAxis = chooseRowAxis(
      axes, isFlat, isPlain() && getNaturalTaps(resample.getMode()) <= 2);
  // A reduction needs its axis whole, so rows can't start at it.
  if (sink.reducesOver(rowAxis))
    rowAxis = rowAxis - 1;
  bundle = sink.getBundle(rowAxis);
  layout.emplace(axes, rowAxis, bundle);
  if (resample.getMode() == Mode::nearest && isFlat && bundle < 0)
    layout->joinShortRows(m, getStoredType(getElementType(resample)),
                          isPlain());
  source.setRows(rowAxis, layout->getInputLength());
  sink.setRows(rowAxis, *layout);
}
