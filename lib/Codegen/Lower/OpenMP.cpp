//===- OpenMP.cpp - The threads of format version 1 -----------------------===//

#include "Steps.h"

#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::resize;

/// The op that is all of `region`, but for a terminator.
template <typename Op>
static Op getOnly(Region &region) {
  if (!region.hasOneBlock())
    return nullptr;
  auto ops = region.front().without_terminator();
  return llvm::hasSingleElement(ops) ? dyn_cast<Op>(*ops.begin()) : nullptr;
}

/// Matches a team whose every thread calls one function with its number.
static void replaceTeam(omp::ParallelOp team) {
  auto sharing = getOnly<omp::WsloopOp>(team.getRegion());
  auto loop =
      sharing ? dyn_cast<omp::LoopNestOp>(sharing.getWrappedLoop()) : nullptr;
  auto call = loop ? getOnly<LLVM::CallOp>(loop.getRegion()) : nullptr;
  if (!call || team->getNumOperands() != 1 || !team.getNumThreads() ||
      sharing->getNumOperands() > 0 || loop.getIVs().size() != 1 ||
      loop.getLoopInclusive() || !isZeroInteger(loop.getLoopLowerBounds()[0]) ||
      !isOneInteger(loop.getLoopSteps()[0]))
    return;
  Value number = loop.getIVs()[0];
  if (!call.getCallee() || !number.getType().isInteger(64) ||
      !number.hasOneUse() || number.use_begin()->getOperandNumber() != 0)
    return;
  call->setOperand(0, loop.getLoopUpperBounds()[0]);
  call->setAttr(tasksAttrName, UnitAttr::get(call.getContext()));
  call->moveBefore(team);
  team.erase();
}

void resize::replaceOpenMP(ModuleOp module) {
  module.walk(replaceTeam);
  // Other OpenMP code is the user's own, and keeps its library.
  auto isTeam = [](omp::ParallelOp) { return WalkResult::interrupt(); };
  auto query = module.lookupSymbol<LLVM::LLVMFuncOp>("omp_get_max_threads");
  if (query && query.isExternal() && !module.walk(isTeam).wasInterrupted())
    (void)SymbolTable(module).rename(query, offeredThreadsName);
}
