//===- Variants.cpp - A copy of the module for each processor -------------===//

#include "resize/Codegen/Scheduler.h"
#include "resize/Codegen/Target.h"
#include "resize/Passes.h"
#include "resize/Support/Text.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::resize {
#define GEN_PASS_DEF_MAKEVARIANTSPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

static FailureOr<SmallVector<CPUTarget>> parseList(StringRef list,
                                                   Location loc) {
  SmallVector<CPUTarget> targets;
  llvm::StringMap<StringRef> names;
  for (StringRef name : llvm::split(list, ',')) {
    if (name.empty())
      return emitError(loc, "the list of cpus " + quote(list) +
                                " has an empty entry");
    llvm::Expected<CPUTarget> target = CPUTarget::get(name);
    if (!target)
      return emitError(loc, toString(target.takeError()));
    if (!target->isX86())
      return emitError(loc, "the list of cpus " + quote(list) +
                                " has aarch64, but only x86-64 processors can "
                                "share a binary; compile for it separately");
    // Not an error, as what "native" repeats depends on the machine.
    auto [first, isNew] = names.try_emplace(target->getFullName(), name);
    if (isNew)
      targets.push_back(*target);
    else
      emitWarning(loc, "the cpu " + quote(name) + " is left out, as " +
                           quote(first->second) +
                           " allows the same instructions");
  }
  return targets;
}

static LogicalResult makeVariants(ModuleOp module, StringRef list) {
  if (isTiled(module) || module->hasAttr(variantsAttrName) ||
      !module.getOps<LLVM::LLVMFuncOp>().empty())
    return emitError(module.getLoc(),
                     "the cpu can't be a list, as the IR is already tiled or "
                     "lowered for its target");
  FailureOr<SmallVector<CPUTarget>> targets = parseList(list, module.getLoc());
  if (failed(targets))
    return failure();
  OwningOpRef<ModuleOp> original = module.cloneWithoutRegions();
  original->removeSymNameAttr();
  original->getBodyRegion().takeBody(module.getBodyRegion());
  module.getBodyRegion().emplaceBlock();
  for (const CPUTarget &target : *targets) {
    ModuleOp variant = original->clone();
    target.attachTo(variant);
    module.push_back(variant);
  }
  module->removeAttr(CPUTarget::attrName);
  module->setAttr(variantsAttrName, UnitAttr::get(module.getContext()));
  return success();
}

namespace {
struct MakeVariantsPass : resize::impl::MakeVariantsPassBase<MakeVariantsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(makeVariants(getOperation(), cpu)))
      signalPassFailure();
  }
};
} // namespace
