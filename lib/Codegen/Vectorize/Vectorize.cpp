//===- Vectorize.cpp - The pass from linalg on rows to vectors ------------===//

#include "Loops.h"

#include "resize/Codegen/Tidy.h"
#include "resize/Dialect/ResizeOps.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::resize {
#define GEN_PASS_DEF_VECTORIZEPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

/// The generic before `op` that asks to be fused, if nothing is written
/// between them.
static GenericOp findProducer(Operation *op) {
  for (op = op->getPrevNode(); op; op = op->getPrevNode())
    if (!isMemoryEffectFree(op) && !isa<memref::LoadOp>(op))
      break;
  auto generic = dyn_cast_if_present<GenericOp>(op);
  return generic && RowHints::get(generic).value_or(RowHints()).fused ? generic
                                                                      : nullptr;
}

/// The op around `op` that one thread runs from start to end.
static Operation *getWholeTask(Operation *op) {
  while (!isa<FunctionOpInterface, scf::ParallelOp, scf::ForallOp, ModuleOp>(
      op->getParentOp()))
    op = op->getParentOp();
  return op;
}

static void vectorize(GenericOp generic, const CPUTarget &target,
                      DenseSet<Operation *> &erased) {
  Emitter e(generic);
  std::unique_ptr<RowModel> model = RowModel::get(e, target, generic);
  if (!model)
    return;
  std::unique_ptr<RowModel> producer;
  if (GenericOp candidate = findProducer(generic))
    producer = RowModel::get(e, target, candidate);
  bool isFused = producer && model->fuse(*producer);

  e.moveTo(generic);
  if (model->reduces) {
    emitReductionLoops(*model);
  } else if (emitParallelLoops(*model)) {
    Operation *task = getWholeTask(generic);
    e.setInsertionPointAfter(task);
    if (!isa_and_nonnull<FenceOp>(task->getNextNode()))
      e.create<FenceOp>();
  }
  generic.erase();
  if (isFused) {
    erased.insert(producer->generic);
    producer->generic.erase();
  }
}

namespace {
struct VectorizePass : resize::impl::VectorizePassBase<VectorizePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<CPUTarget> target = CPUTarget::get(module);
    if (failed(target))
      return signalPassFailure();
    SmallVector<GenericOp> generics;
    module.walk<WalkOrder::PreOrder>([&](GenericOp op) {
      generics.push_back(op);
      return WalkResult::skip();
    });
    // A consumer comes first, as it may take its producer along.
    DenseSet<Operation *> erased;
    for (GenericOp generic : llvm::reverse(generics))
      if (!erased.contains(generic))
        vectorize(generic, *target, erased);
    tidyUp(module);
  }
};
} // namespace
