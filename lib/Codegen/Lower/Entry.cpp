//===- Entry.cpp - Code for one processor, and the check for it -----------===//

#include "Steps.h"

#include "resize/Codegen/Backend.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Target/TargetMachine.h"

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

/// Gives the function's name to a new one that any processor can run, which
/// checks for the instructions that the old one uses before it calls that.
static void addEntry(LLVM::LLVMFuncOp body, LLVM::LLVMFuncOp check,
                     CPUTarget target) {
  ImplicitLocOpBuilder b(body.getLoc(), body);
  auto entry = b.cloneWithoutRegions(body);
  body.setName((body.getName() + ".body").str());
  body.setLinkage(LLVM::Linkage::Internal);
  int level = std::exchange(target.level, 1);
  target.extensions.clear();
  setInstructions(entry, target);

  Block *start = entry.addEntryBlock(b);
  Block *proceed = entry.addBlock();
  Block *refuse = entry.addBlock();
  b.setInsertionPointToStart(start);
  Value wanted = b.create<LLVM::ConstantOp>(b.getI32Type(), level);
  Value status = b.create<LLVM::CallOp>(
                      check, ValueRange({wanted, start->getArguments().back()}))
                     .getResult();
  Value isOk = b.create<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, status,
                                      b.create<LLVM::ZeroOp>(b.getI32Type()));
  b.create<LLVM::CondBrOp>(isOk, proceed, refuse);
  b.setInsertionPointToStart(proceed);
  b.create<LLVM::ReturnOp>(
      b.create<LLVM::CallOp>(body, start->getArguments()).getResult());
  b.setInsertionPointToStart(refuse);
  b.create<LLVM::ReturnOp>(status);
}

void resize::bindToTarget(ModuleOp module, const CPUTarget &target,
                          ArrayRef<StringAttr> entries) {
  auto b = OpBuilder::atBlockBegin(module.getBody());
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
  if (target.level <= 1 || entries.empty())
    return;
  auto check = b.create<LLVM::LLVMFuncOp>(
      module.getLoc(), "resize_check_x86_level",
      LLVM::LLVMFunctionType::get(
          b.getI32Type(),
          {b.getI32Type(), b.getType<LLVM::LLVMPointerType>()}));
  for (StringAttr name : entries)
    addEntry(module.lookupSymbol<LLVM::LLVMFuncOp>(name), check, target);
}
