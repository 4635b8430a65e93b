//===- LowerHost.cpp - From scheduled code to the LLVM dialect ------------===//

#include "resize/Codegen/Backend.h"
#include "resize/Codegen/Runtime.h"
#include "resize/Dialect/Checker.h"
#include "resize/Dialect/ResizeOps.h"
#include "resize/Passes.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

extern "C" {
#include "runtime/runtime.h"
}

namespace mlir::resize {
#define GEN_PASS_DEF_LOWERHOSTPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

LogicalResult resize::convertToLLVM(
    Operation *root, unsigned indexBits,
    function_ref<void(LLVMTypeConverter &, RewritePatternSet &,
                      ConversionTarget &)>
        extend) {
  MLIRContext *context = root->getContext();
  // These would be calls into libraries that a target may not have.
  RewritePatternSet expansions(context);
  arith::populateExpandBFloat16Patterns(expansions);
  populateMathPolynomialApproximationPatterns(
      expansions, [](StringRef name) { return name.ends_with("exp"); });
  walkAndApplyPatterns(root, std::move(expansions));

  LowerToLLVMOptions options(context);
  options.overrideIndexBitwidth(indexBits);
  LLVMTypeConverter converter(context, options);
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns,
                                          complex::ComplexRangeFlags::basic);
  populateMathToLLVMConversionPatterns(converter, patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  LLVMConversionTarget target(*context);
  extend(converter, patterns, target);
  if (failed(applyFullConversion(root, target, std::move(patterns))))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  root->walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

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
    Type pointer = e.getType(Pointer);
    print = OpBuilder::atBlockBegin(module.getBody())
                .create<LLVM::LLVMFuncOp>(
                    module.getLoc(), "snprintf",
                    LLVM::LLVMFunctionType::get(
                        e.getI32Type(), {pointer, e.getI64Type(), pointer},
                        /*isVarArg=*/true));
  }
  Expr status = Expr(int(RESIZE_INVALID_ARGUMENT)).to(I32);
  SmallVector<Value> arguments = e.materialize(
      {runtime.call("resize_fail", Pointer, {runtime.getState(), status}),
       Expr(int(RESIZE_MESSAGE_SIZE)).to(I64),
       runtime.getString(getFormat(op))});
  llvm::append_range(arguments, op.getValues());
  e.create<LLVM::CallOp>(print, arguments);
}

/// Makes each check a branch to the end of the call.
static LogicalResult lowerChecks(func::FuncOp function) {
  Operation *end = Runtime::findEnd(function);
  if (!end)
    return success();
  RewritePatternSet patterns(function.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*function.getContext());
  target.addIllegalDialect<scf::SCFDialect>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  if (failed(applyPartialConversion(function, target, std::move(patterns))))
    return failure();

  Emitter e(function);
  Runtime runtime(e, function);
  Block *exit = end->getBlock()->splitBlock(end);
  e.setInsertionPointToEnd(exit->getPrevNode());
  e.create<cf::BranchOp>(exit);
  SmallVector<CheckOp> checks;
  function.walk([&](CheckOp op) { checks.push_back(op); });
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

namespace {
struct LowerHostPass : resize::impl::LowerHostPassBase<LowerHostPass> {
  void runOnOperation() override {
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (failed(lowerChecks(function)))
        return signalPassFailure();
    auto extend = [](LLVMTypeConverter &converter, RewritePatternSet &patterns,
                     ConversionTarget &target) {
      populateFuncToLLVMConversionPatterns(converter, patterns);
      target.addLegalOp<ModuleOp>();
      target.addLegalDialect("omp");
    };
    if (failed(convertToLLVM(getOperation(), 64, extend)))
      signalPassFailure();
  }
};
} // namespace
