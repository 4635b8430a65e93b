//===- Emulate.cpp - Running GPU kernels on the host ----------------------===//

#include "Kernel.h"

#include "resize/Dialect/Checker.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::resize {
#define GEN_PASS_DEF_EMULATEGPUPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

/// Moves the kernel's body to a function with two more arguments: the block and
/// the thread. Threads then run one after another, so they can't cooperate.
static LogicalResult moveToHost(gpu::GPUFuncOp kernel, ModuleOp module) {
  Emitter e(kernel);
  e.setInsertionPointToEnd(module.getBody());
  Block &entry = kernel.front();
  Value block = entry.addArgument(e.getIndexType(), e.getLoc());
  Value thread = entry.addArgument(e.getIndexType(), e.getLoc());
  auto function = e.create<func::FuncOp>(
      kernel.getName(), e.getFunctionType(entry.getArgumentTypes(), {}));
  function.setPrivate();
  function.getBody().takeBody(kernel.getBody());

  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (!isa<gpu::GPUDialect>(op->getDialect()))
      return success();
    auto blockId = dyn_cast<gpu::BlockIdOp>(op);
    auto threadId = dyn_cast<gpu::ThreadIdOp>(op);
    if (blockId && blockId.getDimension() == gpu::Dimension::x)
      blockId.replaceAllUsesWith(block);
    else if (threadId && threadId.getDimension() == gpu::Dimension::x)
      threadId.replaceAllUsesWith(thread);
    else if (isa<gpu::ReturnOp>(op))
      OpBuilder(op).create<func::ReturnOp>(op->getLoc());
    else
      return op->emitOpError("can't be emulated");
    op->erase();
    return success();
  });
  if (kernel.getNumWorkgroupAttributions() > 0)
    return kernel.emitOpError("has shared memory, which can't be emulated");
  return failure(result.wasInterrupted());
}

static void loopOverGrid(gpu::LaunchFuncOp launch) {
  Emitter e(launch);
  Exprs grid = {e.wrap(launch.getGridSizeX()), e.wrap(launch.getBlockSizeX())};
  // A launch that CUDA would refuse must fail here too.
  Expr isValid = (grid[0] >= 1) & (grid[0] <= blockLimit) & (grid[1] >= 1) &
                 (grid[1] <= 1024);
  e.create<CheckOp>(e.materialize(isValid), "the grid is past CUDA's limits",
                    ValueRange());
  e.loopOverBox({0, 0}, grid, [&](ArrayRef<Expr> index) {
    SmallVector<Value> arguments = launch.getKernelOperands();
    arguments.append(e.materialize(index));
    e.create<func::CallOp>(launch.getKernelName(), TypeRange(), arguments);
  });
  launch.erase();
}

namespace {
struct EmulateGPUPass : resize::impl::EmulateGPUPassBase<EmulateGPUPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (auto kernels : llvm::to_vector(module.getOps<gpu::GPUModuleOp>())) {
      for (auto kernel : kernels.getOps<gpu::GPUFuncOp>())
        if (failed(moveToHost(kernel, module)))
          return signalPassFailure();
      kernels.erase();
    }
    module.walk(loopOverGrid);
    module->removeAttr(gpu::GPUDialect::getContainerModuleAttrName());
  }
};
} // namespace
