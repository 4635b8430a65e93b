//===- Threads.cpp - Splitting rows between threads -----------------------===//

#include "Threads.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// A thread with less to do than this saves less than it costs to start.
static constexpr double cyclesPerThread = 20000;

/// Runs `body` for each number below `count`, each on a thread of its own.
static void emitParallelLoop(Emitter &e, Expr count,
                             function_ref<void(Expr)> body) {
  OpBuilder::InsertionGuard guard(e);
  omp::ParallelOperands team;
  team.numThreads = e.materialize(count.to(I32));
  omp::LoopNestOperands bounds;
  bounds.loopLowerBounds = e.materialize(ArrayRef(Expr(0).to(I64)));
  bounds.loopUpperBounds = e.materialize(ArrayRef(count.to(I64)));
  bounds.loopSteps = e.materialize(ArrayRef(Expr(1).to(I64)));
  omp::WsloopOperands sharing;
  sharing.nowait = e.getUnitAttr();

  e.createBlock(&e.create<omp::ParallelOp>(team).getRegion());
  auto loop = e.create<omp::WsloopOp>(sharing);
  e.create<omp::TerminatorOp>();
  e.createBlock(&loop.getRegion());
  Block *block = e.createBlock(&e.create<omp::LoopNestOp>(bounds).getRegion(),
                               {}, e.getI64Type(), e.getLoc());
  body(e.wrap(block->getArgument(0)));
  e.create<omp::YieldOp>(ValueRange());
}

void resize::runInParallel(const Machine &m, Expr rows, Expr cycles,
                           Expr scratchBytes,
                           function_ref<void(Expr, Expr, Buffer)> task) {
  Emitter &e = m.e;
  Runtime &runtime = m.scheduler.getRuntime();
  Expr tasks = 1;
  Expr worthwhile = min((cycles / cyclesPerThread).to(Index), rows);
  if (m.threads != 1 && !(worthwhile <= 1).is(true)) {
    Expr most = m.threads > 0
                    ? Expr(m.threads)
                    : runtime.call("omp_get_max_threads", I32, {}).to(Index);
    tasks = clamp(worthwhile, 1, most);
  }
  Buffer scratch = runtime.allocate(tasks * scratchBytes, I8);

  // The kernel is a function, so that one copy serves with and without threads.
  Region body;
  SmallVector<Value> arguments = outline(e, body, I64, [&](ArrayRef<Expr> own) {
    Expr number = tasks.is(1) ? 0 : own[0].to(Index);
    auto start = [&](Expr i) {
      return rows / tasks * i + min(i, rows % tasks);
    };
    task(start(number), tasks.is(1) ? rows : start(number + 1),
         scratch + number * scratchBytes);
    e.create<func::ReturnOp>();
  });
  auto kernel =
      OpBuilder::atBlockEnd(runtime.getModule().getBody())
          .create<func::FuncOp>(e.getLoc(), runtime.getFreshName("kernel"),
                                e.getFunctionType(body.getArgumentTypes(), {}));
  kernel.setPrivate();
  kernel.getBody().takeBody(body);

  auto call = [&](Expr number) {
    SmallVector<Value> all = {e.materialize(number.to(I64))};
    llvm::append_range(all, arguments);
    e.create<func::CallOp>(kernel, all);
  };
  e.when(
      tasks == 1, [&] { call(0); }, [&] { emitParallelLoop(e, tasks, call); });
}
