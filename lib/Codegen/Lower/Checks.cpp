//===- Checks.cpp - From checks to branches -------------------------------===//

#include "Steps.h"

#include "resize/Codegen/Runtime.h"
#include "resize/Dialect/Checker.h"
#include "resize/Dialect/ResizeOps.h"
#include "resize/Passes.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/DialectConversion.h"

extern "C" {
#include "runtime/runtime.h"
}

namespace mlir::resize {
#define GEN_PASS_DEF_LOWERCHECKSPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The check's message as a format for snprintf.
static std::string getFormat(CheckOp op) {
  auto escapePercent = [](StringRef text) {
    return llvm::join(llvm::split(text, '%'), "%%");
  };
  return escapePercent(getMessagePrefix(op.getLoc())) +
         fillMessage(escapePercent(op.getMessage()), [&](size_t i) {
           return op.getValues()[i].getType().isF64() ? floatFormat : "%lld";
         });
}

static void writeMessage(Emitter &e, Runtime &runtime, CheckOp op) {
  ModuleOp module = runtime.getModule();
  auto print = module.lookupSymbol<LLVM::LLVMFuncOp>("snprintf");
  if (!print) {
    Type pointer = runtime.getPointerType();
    print = OpBuilder::atBlockBegin(module.getBody())
                .create<LLVM::LLVMFuncOp>(
                    module.getLoc(), "snprintf",
                    LLVM::LLVMFunctionType::get(
                        e.getI32Type(), {pointer, e.getI64Type(), pointer},
                        /*isVarArg=*/true));
  }
  Value status = e.materialize(Expr(int(RESIZE_INVALID_ARGUMENT)).to(I32));
  SmallVector<Value> arguments = {
      runtime.call("resize_fail", runtime.getPointerType(),
                   {runtime.getState(), status}),
      e.materialize(Expr(int(RESIZE_MESSAGE_SIZE)).to(I64)),
      runtime.getString(getFormat(op))};
  llvm::append_range(arguments, op.getValues());
  e.create<LLVM::CallOp>(print, arguments);
}

static LogicalResult lowerChecksIn(func::FuncOp function) {
  Operation *end = Runtime::findEnd(function);
  SmallVector<CheckOp> checks;
  function.walk([&](CheckOp op) { checks.push_back(op); });
  if (!end || checks.empty())
    return success();
  RewritePatternSet patterns(function.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*function.getContext());
  DenseSet<Operation *> around;
  for (CheckOp check : checks)
    for (Operation *op = check->getParentOp(); op != function;
         op = op->getParentOp())
      around.insert(op);
  target.markUnknownOpDynamicallyLegal(
      [&](Operation *op) { return !around.contains(op); });
  if (failed(applyPartialConversion(function, target, std::move(patterns))))
    return failure();

  Emitter e(function);
  Runtime runtime(e, function);
  Block *exit = end->getBlock()->splitBlock(end);
  e.setInsertionPointToEnd(exit->getPrevNode());
  e.create<cf::BranchOp>(exit);
  for (CheckOp op : llvm::reverse(checks)) {
    Block *rest = op->getBlock()->splitBlock(op->getNextNode());
    Block *failure = exit;
    if (!op.getMessage().empty()) {
      failure = e.createBlock(exit);
      writeMessage(e, runtime, op);
      e.create<cf::BranchOp>(exit);
    }
    e.moveTo(op);
    e.create<cf::CondBranchOp>(op.getCondition(), rest, failure);
    op.erase();
  }
  return success();
}

LogicalResult resize::lowerChecks(ModuleOp module) {
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
    if (failed(lowerChecksIn(function)))
      return failure();
  return success();
}

namespace {
struct LowerChecksPass : resize::impl::LowerChecksPassBase<LowerChecksPass> {
  void runOnOperation() override {
    if (failed(lowerChecks(getOperation())))
      signalPassFailure();
  }
};
} // namespace
