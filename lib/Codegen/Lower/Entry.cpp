//===- Entry.cpp - Code for a processor, and the check for it -------------===//

#include "Steps.h"

#include "resize/Codegen/Backend.h"

#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Target/TargetMachine.h"

extern "C" {
#include "runtime/runtime.h"
}

using namespace mlir;
using namespace mlir::resize;

static void setInstructions(LLVM::LLVMFuncOp function,
                            const CPUTarget &target) {
  SmallVector<std::string> features = target.getFeatures();
  function.setTargetCpu(target.getBaseline());
  function.setTargetFeaturesAttr(LLVM::TargetFeaturesAttr::get(
      function.getContext(), llvm::join(features, ",")));
  function.setTuneCpu(target.tuning);
  function.setPreferVectorWidth("512");
  function.setNoUnwind(true);
}

static int getExtensionBits(const CPUTarget &target) {
  int bits = 0;
  for (StringRef name : target.extensions) {
    const auto *found =
        llvm::find_if(resizeExtensions, [&](const ResizeExtension &extension) {
          return name == extension.name;
        });
    if (found == std::end(resizeExtensions))
      llvm::reportFatalInternalError("runtime.h has no check for " + name);
    bits |= 1 << (found - resizeExtensions);
  }
  return bits;
}

void resize::addEntry(ModuleOp module, StringRef name,
                      ArrayRef<Variant> variants) {
  auto bodies = llvm::map_to_vector(variants, [&](const Variant &variant) {
    return module.lookupSymbol<LLVM::LLVMFuncOp>((name + variant.suffix).str());
  });
  ImplicitLocOpBuilder b(bodies[0].getLoc(), bodies[0]);
  Type i32 = b.getI32Type();
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  FailureOr<LLVM::LLVMFuncOp> check = LLVM::lookupOrCreateFn(
      b, module, "resize_check_x86", {i32, i32, pointer}, i32);
  auto entry = b.cloneWithoutRegions(bodies[0]);
  entry.setName(name);
  CPUTarget oldest = variants.back().target;
  oldest.level = 1;
  oldest.extensions.clear();
  setInstructions(entry, oldest);

  b.setInsertionPointToStart(entry.addEntryBlock(b));
  Value status;
  for (auto [variant, body] : llvm::zip_equal(variants, bodies)) {
    body.setLinkage(LLVM::Linkage::Internal);
    // Only the last, which needs least, has its say in the message.
    Value message = body == bodies.back()
                        ? Value(entry.getArguments().back())
                        : Value(b.create<LLVM::ZeroOp>(pointer));
    Value level = b.create<LLVM::ConstantOp>(i32, variant.target.level);
    Value extensions =
        b.create<LLVM::ConstantOp>(i32, getExtensionBits(variant.target));
    status =
        b.create<LLVM::CallOp>(*check, ValueRange({level, extensions, message}))
            .getResult();
    Value isOk = b.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, status,
                                        b.create<LLVM::ZeroOp>(i32));
    Block *proceed = entry.addBlock();
    Block *next = entry.addBlock();
    b.create<LLVM::CondBrOp>(isOk, proceed, next);
    b.setInsertionPointToStart(proceed);
    b.create<LLVM::ReturnOp>(
        b.create<LLVM::CallOp>(body, entry.getArguments()).getResult());
    b.setInsertionPointToStart(next);
  }
  b.create<LLVM::ReturnOp>(status);
}

void resize::bindToTarget(ModuleOp module, const CPUTarget &target) {
  Builder b(module);
  module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                  b.getStringAttr(target.getTriple()));
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      b.getStringAttr(createTargetMachine(target.getTriple(), "generic")
                          ->createDataLayout()
                          .getStringRepresentation()));
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() && !function.getTargetCpu())
      setInstructions(function, target);
}
