//===- Threads.cpp - From scf.parallel to a function ----------------------===//

#include "Steps.h"

#include "resize/Codegen/Outline.h"
#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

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

  Expr count = e.wrap(loop.getUpperBound()[0]);
  SmallVector<Value> arguments = {
      e.materialize((count.is(1) ? Expr(0) : count).to(I64))};
  llvm::append_range(arguments, captures);
  auto call = e.create<func::CallOp>(task, arguments);
  if (!count.is(1))
    call->setAttr(tasksAttrName, e.getUnitAttr());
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
