//===- Reduction.cpp - Vectors along a reduction --------------------------===//
//
// Neighbouring steps of a sum read neighbouring samples, so four of them share
// a vector with those of other sums, and a transpose adds them up at the end.
//
//===----------------------------------------------------------------------===//

#include "Evaluation.h"
#include "Loops.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;

static_assert(reductionLanes == 4, "addQuads transposes four vectors");

/// The sums of each four lanes of four vectors, transposed into one.
static Expr addQuads(ArrayRef<Expr> sums) {
  auto addPairs = [](Expr a, Expr b) {
    return shuffleGroups(a, b, {0, 4, 1, 5}) +
           shuffleGroups(a, b, {2, 6, 3, 7});
  };
  Expr low = addPairs(sums[0], sums[1]);
  Expr high = addPairs(sums[2], sums[3]);
  return shuffleGroups(low, high, {0, 1, 4, 5}) +
         shuffleGroups(low, high, {2, 3, 6, 7});
}

/// Erases the fills just before the op that only start a sum at negative zero,
/// which changes nothing it is added to. Returns their memrefs.
static DenseSet<Value> takeNeutralFills(linalg::GenericOp generic) {
  DenseSet<Value> filled;
  for (Operation *op = generic->getPrevNode(), *next; op; op = next) {
    next = op->getPrevNode();
    if (isMemoryEffectFree(op))
      continue;
    auto fill = dyn_cast<linalg::FillOp>(op);
    if (!fill || !matchPattern(fill.value(), m_NegZeroFloat()) ||
        !llvm::is_contained(generic.getOutputs(), fill.output()))
      break;
    filled.insert(fill.output());
    fill.erase();
  }
  return filled;
}

/// Builds the `hints.lanes` sums of each output at `outer`.
static void emitSums(const RowModel &model, ArrayRef<Expr> outer,
                     const DenseSet<Value> &filled) {
  Emitter &e = model.e;
  int64_t lanes = model.hints.lanes;
  auto locate = [&](Expr lane, Expr step) {
    Exprs index(outer);
    index.append({lane, step});
    return index;
  };
  // Vector `j` of an output has four steps each of every fourth sum from `j`.
  auto addSteps = [&](Expr first, ArrayRef<Expr> sums) {
    Exprs next(sums);
    for (int64_t j = 0; j < reductionLanes; ++j) {
      Evaluation evaluation(model, locate(j, first), lanes);
      for (auto [i, sum] :
           llvm::enumerate(model.generic.getRegionOutputArgs())) {
        evaluation.setVector(sum, sums[i * reductionLanes + j]);
        next[i * reductionLanes + j] = evaluation.getResult(i);
      }
    }
    return next;
  };

  Exprs zeros;
  for (unsigned i = 0; i < model.getNumOutputs(); ++i)
    zeros.append(
        reductionLanes,
        splat(e, Expr(-0.0).to(model.getOutput(i).buffer.getType()), lanes));
  // The last steps come first. Those past the end are dropped, NaN or not.
  Expr steps = model.extents.back();
  Expr last = max(steps - 1, 0) & -reductionLanes;
  Exprs sums = addSteps(last, zeros);
  if (!(last + reductionLanes - steps).is(0)) {
    Expr isStep =
        concatLanes(e, llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
                      return last + lane % reductionLanes < steps;
                    }));
    for (auto [sum, zero] : llvm::zip_equal(sums, zeros))
      sum = select(isStep, sum, zero);
  }
  sums = e.loop(0, last, reductionLanes, sums, addSteps);

  Evaluation whole(model, locate(0, 0), lanes);
  for (auto [i, memref] : llvm::enumerate(model.generic.getOutputs())) {
    Expr total =
        addQuads(ArrayRef(sums).slice(i * reductionLanes, reductionLanes));
    whole.writeOutput(i, filled.contains(memref) ? total
                                                 : total + whole.readOutput(i));
  }
}

void resize::emitReductionLoops(const RowModel &model) {
  DenseSet<Value> filled = takeNeutralFills(model.generic);
  ArrayRef<Expr> box = ArrayRef(model.extents).drop_back(2);
  model.e.loopOverBox(Exprs(box.size(), 0), box, [&](ArrayRef<Expr> outer) {
    emitSums(model, outer, filled);
  });
}
