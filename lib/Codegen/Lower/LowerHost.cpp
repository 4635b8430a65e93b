//===- LowerHost.cpp - From C functions to the LLVM dialect ---------------===//

#include "Steps.h"

#include "resize/Codegen/Backend.h"
#include "resize/Codegen/Runtime.h"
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

static LogicalResult lowerHost(ModuleOp module) {
  // Code that was scheduled without a target is tied to none.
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
