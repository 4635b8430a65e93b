//===- Schedule.cpp - The CPU's scheduler ---------------------------------===//

#include "Kernel.h"
#include "Sink.h"

#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::resize {
#define GEN_PASS_DEF_SCHEDULECPUPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

namespace {
class CPUScheduler : public Scheduler {
public:
  CPUScheduler(func::FuncOp function, Entry entry, const CPUTarget &target,
               int threads)
      : Scheduler(function, entry), machine{e, *this, target, threads} {}

private:
  void computeOnHost(Operation *op, Buffer target) override {
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!generic) {
      generic = createCopy(e, op->getResult(0));
      getReads(generic)[0]->setAttr(fusedAttrName, e.getUnitAttr());
    }
    if (getFusedRead(generic))
      return emitKernel(machine, generic, target);
    Exprs shape(Tensor(e, generic.getResult(0)).getShape());
    emitGeneric(machine, generic, target, Exprs(shape.size(), 0), shape);
  }

  Machine machine;
};

struct ScheduleCPUPass : resize::impl::ScheduleCPUPassBase<ScheduleCPUPass> {
  using Base::Base;

  LogicalResult schedule() {
    Location loc = getOperation().getLoc();
    llvm::Expected<CPUTarget> target = CPUTarget::get(cpu);
    if (!target)
      return emitError(loc, toString(target.takeError()));
    if (threads < 0 || threads > 1024)
      return emitError(loc, "threads is ")
             << int(threads) << "; it must be at most 1024, or 0 for all";
    if (!llvm::is_contained({0, 128, 256, 512}, int(vectorBits)))
      return emitError(loc, "vector-bits must be 128, 256 or 512");
    if (vectorBits != 0)
      target->vectorBytes = vectorBits / 8;
    return scheduleFunctions(
        getOperation(), [&](func::FuncOp function, Scheduler::Entry entry) {
          return CPUScheduler(function, entry, *target, threads).run();
        });
  }

  void runOnOperation() override {
    if (failed(schedule()))
      signalPassFailure();
  }
};
} // namespace
