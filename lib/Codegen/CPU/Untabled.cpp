//===- Untabled.cpp - A resample that stores no table ---------------------===//

#include "Untabled.h"
#include "Generic.h"
#include "Tasks.h"

#include "resize/Codegen/Sums.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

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
/// How many tables deep an entry is computed.
static constexpr int tableDepth = 6;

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

/// Replaces the reads of `tables`, and of those behind them, with their bodies.
static void inlineTables(Emitter &e, GenericOp generic,
                         DenseSet<Value> tables) {
  for (int depth = 0; depth < tableDepth; ++depth) {
    for (tensor::ExtractOp read : getReads(generic)) {
      GenericOp table = getIndexFunction(read.getTensor());
      if (!table || getFusedRead(table) || !tables.contains(table.getResult(0)))
        continue;
      for (tensor::ExtractOp behind : getReads(table))
        tables.insert(behind.getTensor());
      inlineRead(e, read);
    }
  }
  // What normalizes an output's taps is a loop itself, and is the same for all.
  generic.walk([](LoopLikeOpInterface loop) { moveLoopInvariantCode(loop); });
  IRRewriter rewriter(e.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, generic);
}

/// The epilogue, with the sums in place of its read.
static GenericOp createSums(const Job &job) {
  Emitter &e = job.m.e;
  ResampleOp op = job.resample;
  Scalar type = getElementType(op);
  Tensor input(e, op.getInput(), type);
  SmallVector<SummedAxis, 2> axes = getSummedAxes(e, op);
  auto generic = cast<GenericOp>(e.clone(*job.epilogue));
  generic->setAttr(resampleAttrName, e.getUnitAttr());

  OpBuilder::InsertionGuard guard(e);
  tensor::ExtractOp fused = getFusedRead(generic);
  e.setInsertionPoint(fused);
  Expr sum = sumTaps(e, axes, e.wrapAll(fused.getIndices()), input);
  fused.replaceAllUsesWith(
      e.materialize(sum.getType() == type ? sum : saturate(sum, type)));
  fused.erase();
  for (tensor::ExtractOp read : getReads(generic))
    if (read.getTensor() == input.getValue() && getPrologue(input.getValue()))
      inlineRead(e, read);
  DenseSet<Value> tables;
  for (const SummedAxis &axis : axes) {
    tables.insert(axis.firsts.getValue());
    if (axis.weights)
      tables.insert(axis.weights.getValue());
  }
  inlineTables(e, generic, std::move(tables));
  return generic;
}

void resize::emitUntabled(const Job &job, int threads) {
  const Machine &m = job.m;
  GenericOp generic = createSums(job);
  for (tensor::ExtractOp read : getReads(generic))
    m.storage.onHost(read.getTensor());
  Exprs end(Tensor(m.e, generic.getResult(0)).getShape());
  Exprs begin(end.size(), 0);
  if (end.empty())
    return emitGeneric(m, generic, job.sink.getTarget(), begin, end);
  Tasks tasks(m, threads, end.back(),
              product(end).to(F64) * m.costs.untabledOutput);
  tasks.run([&](Expr from, Expr to) {
    begin.back() = from;
    end.back() = to;
    emitGeneric(m, generic, job.sink.getTarget(), begin, end);
  });
}
