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

namespace {
struct LowerHostPass : resize::impl::LowerHostPassBase<LowerHostPass> {
  using Base::Base;

  /// Leaves the entries unguarded, and the run-time library out.
  LogicalResult lowerCode(ModuleOp module, std::optional<CPUTarget> &target,
                          SmallVectorImpl<StringAttr> &entries);
  LogicalResult lowerAlone(ModuleOp module);
  LogicalResult lowerVariants(ModuleOp module);

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(module->removeAttr(variantsAttrName) ? lowerVariants(module)
                                                    : lowerAlone(module)) ||
        failed(linkRuntime(module, linkPool)))
      signalPassFailure();
  }
};
} // namespace

LogicalResult LowerHostPass::lowerCode(ModuleOp module,
                                       std::optional<CPUTarget> &target,
                                       SmallVectorImpl<StringAttr> &entries) {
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
  if (module->hasAttr(CPUTarget::attrName) &&
      (!(target = CPUTarget::get(module)) ||
       failed(lowerInstructions(module, *target))))
    return failure();
  bool isX86 = target && target->isX86();
  bool lacksFloat16 = isX86 && target->level < 3;
  if (lacksFloat16)
    expandFloat16(module);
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
  if (isX86)
    moveAsIntegers(module, BFloat16Type::get(&getContext()));
  if (lacksFloat16)
    moveAsIntegers(module, Float16Type::get(&getContext()));
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isPrivate() && !function.isExternal())
      function.setLinkage(LLVM::Linkage::Internal);
  replaceOpenMP(module);
  if (failed(connectToPool(module, entries, alwaysHook)))
    return failure();
  if (target)
    bindToTarget(module, *target);
  module->removeAttr(CPUTarget::attrName);
  return success();
}

LogicalResult LowerHostPass::lowerAlone(ModuleOp module) {
  std::optional<CPUTarget> target;
  SmallVector<StringAttr> entries;
  if (failed(lowerCode(module, target, entries)))
    return failure();
  if (!target || target->level <= 1)
    return success();
  Variant variant = {module, *target, ".body"};
  for (StringAttr name : entries) {
    if (failed(SymbolTable(module).rename(name, name.str() + variant.suffix)))
      return failure();
    addEntry(module, name, variant);
  }
  return success();
}

/// Whether `a` is the better choice where both run.
static bool isBetter(const Variant &a, const Variant &b) {
  auto rank = [](const CPUTarget &target) {
    return std::pair(target.level, target.extensions.size());
  };
  return rank(a.target) != rank(b.target) ? rank(a.target) > rank(b.target)
                                          : a.suffix < b.suffix;
}

LogicalResult LowerHostPass::lowerVariants(ModuleOp module) {
  SmallVector<Variant> variants;
  SmallVector<StringAttr> entries;
  for (Operation &op : *module.getBody()) {
    auto inner = dyn_cast<ModuleOp>(op);
    std::optional<CPUTarget> target;
    SmallVector<StringAttr> own;
    if (inner && failed(lowerCode(inner, target, own)))
      return failure();
    if (!target || !target->isX86())
      return op.emitOpError("is among ")
             << variantsAttrName << ", so it must be a module for x86-64";
    if (!variants.empty() && own != entries)
      return op.emitOpError("has other C functions than the variant before it");
    entries = own;
    variants.push_back({inner, *target, "." + target->getFullName()});
  }
  if (variants.empty())
    return success();
  llvm::sort(variants, isBetter);
  mergeVariants(module, variants);
  bindToTarget(module, variants.back().target);
  for (StringAttr name : entries)
    addEntry(module, name, variants);
  return success();
}
