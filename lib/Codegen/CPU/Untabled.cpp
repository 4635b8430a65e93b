//===- Untabled.cpp - A resample that stores no table ---------------------===//

#include "Untabled.h"
#include "Generic.h"
#include "Tasks.h"

#include "resize/Codegen/Sums.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;
using linalg::GenericOp;

/// A table that is used by this few rows is hardly dearer to compute for each.
static constexpr double fewRows = 2;
/// But up to these sizes it is kept between calls, or at least stays in the
/// cache: if its size is known, and if not.
static constexpr double keptIfKnown = 40 << 20;
static constexpr double keptIfUnknown = 1 << 20;
/// The longest input row that is worth copying for so few.
static constexpr int64_t longestRow = int64_t(1) << 22;
/// Tables may take this much, or as much as the arrays.
static constexpr double tableBudget = 128 << 20;
/// What they take at most for each output, and for each of its taps.
static constexpr double outputBytes = 48;
static constexpr double tapBytes = 12;

Expr resize::isTooLongForTables(const Job &job) {
  Emitter &e = job.m.e;
  Expr inputs = Tensor(e, job.resample.getInput()).size().to(F64);
  Expr outputs = Tensor(e, job.resample.getResult()).size().to(F64);
  Expr arrays =
      (inputs + outputs) * double(sizeOf(getElementType(job.resample)));
  SmallVector<SummedAxis, 2> axes = getSummedAxes(e, job.resample);
  // Vectors need the long axis to be the last, and two axes multiply their
  // taps.
  Expr isAlone =
      axes.back().number == job.resample.getOutputType().getRank() - 1;
  for (const SummedAxis &axis : ArrayRef(axes).drop_back())
    isAlone = isAlone & axis.copied;
  Expr any = false;
  for (const SummedAxis &axis : axes) {
    Expr length = axis.output.to(F64);
    Expr entries = axis.weights ? length * axis.weights.dim(1).to(F64) : length;
    Expr bytes =
        (axis.weights ? length * outputBytes : 0.0) + entries * tapBytes;
    Expr isLong = (bytes > (bytes.isConstant() ? keptIfKnown : keptIfUnknown)) |
                  (axis.input > longestRow);
    Expr isRare = isAlone & (outputs <= length * fewRows);
    any = any | ((!axis.copied) &
                 ((isRare & isLong) | (bytes > max(arrays, tableBudget))));
  }
  return any;
}

void resize::emitUntabled(const Job &job, int threads) {
  const Machine &m = job.m;
  SmallVector<SummedAxis, 2> axes = getSummedAxes(m.e, job.resample);
  GenericOp generic = createSums(m.e, job.epilogue, axes);
  inlineTables(m.e, generic, getTables(axes), [](GenericOp) { return true; });
  for (tensor::ExtractOp read : getReads(generic))
    m.storage.locate(read.getTensor());
  Exprs end(Tensor(m.e, generic.getResult(0)).getShape());
  Exprs begin(end.size(), 0);
  if (end.empty())
    return emitGeneric(m, generic, job.target, begin, end);
  Tasks tasks(m, threads, end.back(),
              product(end).to(F64) * m.costs.untabledOutput);
  tasks.run([&](Expr from, Expr to) {
    begin.back() = from;
    end.back() = to;
    emitGeneric(m, generic, job.target, begin, end);
  });
}
