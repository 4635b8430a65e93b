//===- Threads.cpp - From scf.parallel to OpenMP --------------------------===//

#include "Steps.h"

#include "resize/Codegen/Outline.h"
#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Runs `body` for each number below `count`, each on a thread of its own.
static void emitTeam(Emitter &e, Expr count, function_ref<void(Expr)> body) {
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

/// The task is a function, so that one copy serves with and without threads.
static void lowerTasks(scf::ParallelOp loop, SymbolTable &symbols) {
  Emitter e(loop);
  Region body;
  SmallVector<Value> captures = outline(e, body, I64, [&](ArrayRef<Expr> own) {
    Value number = e.materialize(own[0].to(Index));
    loop.getBody()->getTerminator()->erase();
    IRRewriter(e).inlineBlockBefore(loop.getBody(), e.create<func::ReturnOp>(),
                                    number);
  });
  auto task = func::FuncOp::create(
      e.getLoc(), "task", e.getFunctionType(body.getArgumentTypes(), {}));
  task.setPrivate();
  task.getBody().takeBody(body);
  symbols.insert(task);

  auto call = [&](Expr number) {
    SmallVector<Value> arguments = {e.materialize(number.to(I64))};
    llvm::append_range(arguments, captures);
    e.create<func::CallOp>(task, arguments);
  };
  Expr count = e.wrap(loop.getUpperBound()[0]);
  e.when(count == 1, [&] { call(0); }, [&] { emitTeam(e, count, call); });
  loop.erase();
}

void resize::lowerParallelLoops(ModuleOp module) {
  SymbolTable symbols(module);
  SmallVector<scf::ParallelOp> loops;
  // Any other loop runs in order.
  module.walk([&](scf::ParallelOp loop) {
    if (loop->hasAttr(tasksAttrName) && loop.getNumLoops() == 1 &&
        loop.getNumResults() == 0 && isZeroInteger(loop.getLowerBound()[0]) &&
        isOneInteger(loop.getStep()[0]))
      loops.push_back(loop);
  });
  for (scf::ParallelOp loop : loops)
    lowerTasks(loop, symbols);
}
