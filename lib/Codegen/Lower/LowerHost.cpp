//===- LowerHost.cpp - From C functions to the LLVM dialect ---------------===//

#include "Steps.h"

#include "resize/Codegen/Backend.h"
#include "resize/Codegen/Runtime.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Passes.h"

#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::resize {
#define GEN_PASS_DEF_LOWERHOSTPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

/// Format version 1 names no target, so its intrinsics must tell.
static void inferTarget(ModuleOp module) {
  static constexpr std::pair<StringLiteral, StringLiteral> cpus[] = {
      {"llvm.x86.avx512.", "x86-64-v4"},
      {"llvm.x86.avx2.", "x86-64-v3"},
      {"llvm.x86.ssse3.", "x86-64-v2"},
      {"llvm.aarch64.", "aarch64"}};
  for (auto [prefix, cpu] : cpus) {
    auto find = [&](LLVM::CallIntrinsicOp op) {
      return WalkResult(failure(op.getIntrin().starts_with(prefix)));
    };
    if (module.walk(find).wasInterrupted())
      return llvm::cantFail(CPUTarget::get(cpu)).attachTo(module);
  }
}

static LogicalResult lowerHost(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function->hasAttr(entryAttrName) ||
        llvm::any_of(function.getArgumentTypes(),
                     llvm::IsaPred<TensorType, BaseMemRefType>))
      return function.emitOpError(
          "has no C interface yet; run --resize-c-interface "
          "on tiled IR, or --resize-cpu-pipeline");
  if (!module->hasAttr(CPUTarget::attrName) &&
      !module->hasAttr(LLVM::LLVMDialect::getTargetTripleAttrName()))
    inferTarget(module);
  // Code that needs no target is tied to none.
  FailureOr<CPUTarget> target;
  if (module->hasAttr(CPUTarget::attrName) &&
      (failed(target = CPUTarget::get(module)) ||
       failed(lowerInstructions(module, *target))))
    return failure();
  SmallVector<StringAttr> entries;
  for (auto function : module.getOps<func::FuncOp>())
    if (Runtime::findEnd(function))
      entries.push_back(function.getNameAttr());

  lowerParallelLoops(module);
  auto extend = [](LLVMTypeConverter &converter, RewritePatternSet &patterns,
                   ConversionTarget &legal) {
    populateFuncToLLVMConversionPatterns(converter, patterns);
    legal.addLegalOp<ModuleOp>();
    legal.addLegalDialect<omp::OpenMPDialect>();
  };
  if (failed(lowerChecks(module)) || failed(convertToLLVM(module, 64, extend)))
    return failure();
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isPrivate() && !function.isExternal())
      function.setLinkage(LLVM::Linkage::Internal);
  if (succeeded(target))
    bindToTarget(module, *target, entries);
  module->removeAttr(CPUTarget::attrName);
  return linkRuntime(module);
}

namespace {
struct LowerHostPass : resize::impl::LowerHostPassBase<LowerHostPass> {
  void runOnOperation() override {
    if (failed(lowerHost(getOperation())))
      signalPassFailure();
  }
};
} // namespace
