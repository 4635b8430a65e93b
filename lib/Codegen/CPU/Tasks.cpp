//===- Tasks.cpp - Splitting rows between threads -------------------------===//

#include "Tasks.h"

#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static Expr getOfferedThreads(Emitter &e) {
  StringRef name = offeredThreadsName;
  auto module = e.getBlock()->getParentOp()->getParentOfType<ModuleOp>();
  if (!module.lookupSymbol(name))
    OpBuilder::atBlockBegin(module.getBody())
        .create<func::FuncOp>(e.getLoc(), name,
                              e.getFunctionType({}, e.getI32Type()))
        .setPrivate();
  return e.wrap(e.create<func::CallOp>(name, e.getI32Type()).getResult(0))
      .to(Index);
}

Tasks::Tasks(const Machine &m, int threads, Expr rows, Expr cycles)
    : m(m), rows(rows) {
  if (threads == 1)
    return;
  Expr worthwhile = min((cycles / m.costs.thread).to(Index), rows);
  if (!(worthwhile <= 1).is(true))
    count = clamp(worthwhile, 1,
                  threads > 0 ? Expr(threads) : getOfferedThreads(m.e));
}

void Tasks::run(function_ref<void(Expr, Expr)> task) {
  Emitter &e = m.e;
  Value zero = e.materialize(0);
  start = zero.getDefiningOp();
  auto loop =
      e.create<scf::ParallelOp>(zero, e.materialize(count), e.materialize(1));
  loop->setAttr(tasksAttrName, e.getUnitAttr());
  OpBuilder::InsertionGuard guard(e);
  body = loop.getBody();
  e.setInsertionPointToStart(body);
  if (count.is(1))
    return task(0, rows);
  number = e.wrap(loop.getInductionVars()[0]);
  auto getFirstRow = [&](Expr i) {
    return rows / count * i + min(i, rows % count);
  };
  task(getFirstRow(number), getFirstRow(number + 1));
}

Buffer Tasks::allocateSmall(int64_t size, Scalar type) const {
  Emitter &e = m.e;
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(body);
  Value memory = e.create<memref::AllocaOp>(
      MemRefType::get(size, e.getType(getStoredType(type))),
      e.getI64IntegerAttr(64));
  return {e, flattenMemRef(e, memory, size), type};
}

Buffer Tasks::allocate(Expr size, Scalar type) const {
  Buffer all;
  {
    OpBuilder::InsertionGuard guard(m.e);
    m.e.setInsertionPoint(start);
    all = m.storage.allocate(count * size, type);
  }
  return all + number * size;
}
