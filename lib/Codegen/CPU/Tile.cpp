//===- Tile.cpp - The pass that tiles into rows ---------------------------===//

#include "Blocks.h"
#include "Generic.h"
#include "Kernel.h"
#include "Periodic/PeriodicKernel.h"
#include "Untabled.h"

#include "resize/Codegen/Scheduler.h"
#include "resize/Codegen/Tidy.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::resize {
#define GEN_PASS_DEF_TILEPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

namespace {
class CPUScheduler : public Scheduler {
public:
  CPUScheduler(func::FuncOp function, Entry entry, SymbolTable &symbols,
               const CPUTarget &target, int threads)
      : Scheduler(function, entry, symbols), machine(*this, target),
        threads(threads) {}

private:
  void computeOnHost(Operation *op, const Array &target) override;
  void computeResample(Operation *op, const Array &target);
  void emitCopy(const Job &job);
  void emitPlanned(const Job &job, const Request &request);

  Machine machine;
  int threads;
};

struct TilePass : resize::impl::TilePassBase<TilePass> {
  using Base::Base;

  LogicalResult tile(ModuleOp module);
  void runOnOperation() override {
    if (failed(tile(getOperation())))
      signalPassFailure();
  }
};
} // namespace

void CPUScheduler::computeOnHost(Operation *op, const Array &target) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic || getFusedRead(generic))
    return computeResample(op, target);
  Exprs shape(Tensor(e, generic.getResult(0)).getShape());
  emitGeneric(machine, generic, target, Exprs(shape.size(), 0), shape);
}

void CPUScheduler::emitCopy(const Job &job) {
  Buffer input = job.source.getPlainInput();
  Expr size = Tensor(e, job.resample.getResult()).size();
  Expr vectors = size / machine.getLanes(input.getType());
  Tasks tasks(machine, threads, size,
              vectors.to(Scalar::F64) * machine.costs.copyVector);
  tasks.run([&](Expr begin, Expr end) {
    (input + begin).copyTo(job.sink.getPlainOutput() + begin, end - begin);
  });
}

void CPUScheduler::emitPlanned(const Job &job, const Request &request) {
  std::unique_ptr<Choices> choices = Choices::make(job, request);
  if (!choices) {
    failed = true;
    return;
  }
  e.when(
      choices->isSuited, [&] { emitKernel(job, *choices, threads); },
      [&] {
        // This is rare, and each method adds to the time to compile.
        emitPlanned(job,
                    {.methods = {Method::copy, Method::dot, Method::pixels},
                     .order = request.order == Order::y_first ? Order::y_first
                                                              : Order::cheaper,
                     .numbers = Numbers::floating,
                     .batch = request.batch});
      });
}

void CPUScheduler::computeResample(Operation *op, const Array &target) {
  Job job(machine, op, target);
  auto plan = job.resample->getAttrOfType<PlanAttr>(planAttrName);
  auto emitTabled = [&] {
    job.layOut();
    Request request = Request::get(plan);
    e.when((job.isPlain() && job.source.isFlat() && !job.reordering) &
               job.layout->isCopy(),
           [&] { emitCopy(job); },
           [&] {
             e.when(
                 isInBlocks(job, request),
                 [&] { emitBlocks(job, plan.getArithmetic(), threads); },
                 [&] {
                   PeriodicKernel periodic(job, request);
                   e.when(
                       periodic.applies(), [&] { periodic.emit(threads); },
                       [&] { emitPlanned(job, request); });
                 });
           });
  };
  e.when(Tensor(e, job.resample.getResult()).size() > 0, [&] {
    if (!plan)
      return fail(job.resample, "this resample has no plan; run --resize-plan");
    e.when(
        isTooLongForTables(job),
        [&] { inBranch([&] { emitUntabled(job, threads); }); },
        [&] { inBranch(emitTabled); });
  });
  job.sink.emitBorder();
}

LogicalResult TilePass::tile(ModuleOp module) {
  FailureOr<CPUTarget> target = CPUTarget::get(module);
  if (failed(target))
    return failure();
  if (threads < 0 || threads > 1024)
    return emitError(module.getLoc(), "threads is ")
           << int(threads) << "; it must be at most 1024, or 0 for all";
  if (threads != 1 && isTiled(module))
    return emitError(module.getLoc(),
                     "threads can't change, as the IR is already tiled");
  auto schedule = [&](func::FuncOp function, Scheduler::Entry entry,
                      SymbolTable &symbols) {
    return CPUScheduler(function, entry, symbols, *target, threads).run();
  };
  if (failed(scheduleFunctions(module, schedule)))
    return failure();
  tidyUp(module);
  return success();
}
