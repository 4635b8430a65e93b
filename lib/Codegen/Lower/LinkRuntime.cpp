//===- LinkRuntime.cpp - The run-time library, in the LLVM dialect --------===//

#include "Steps.h"

#include "resize/Codegen/Backend.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace mlir;
using namespace mlir::resize;

#pragma clang diagnostic ignored "-Wc23-extensions"
static constexpr unsigned char hostBitcode[] = {
#embed "runtime/host.bc"
};
static constexpr unsigned char cudaBitcode[] = {
#embed "runtime/cuda.bc"
};
static constexpr unsigned char emulatedBitcode[] = {
#embed "runtime/emulated.bc"
};

static void linkNeeded(llvm::Module &library, ArrayRef<unsigned char> bitcode) {
  std::unique_ptr<llvm::Module> part = llvm::cantFail(llvm::parseBitcodeFile(
      {llvm::toStringRef(bitcode), "runtime"}, library.getContext()));
  llvm::Linker::linkModules(library, std::move(part),
                            llvm::Linker::LinkOnlyNeeded);
}

/// What defines `names`, for any processor, and under names that no other code
/// has.
static std::unique_ptr<llvm::Module> buildLibrary(llvm::LLVMContext &context,
                                                  ArrayRef<StringRef> names,
                                                  bool hasDevice) {
  auto library = std::make_unique<llvm::Module>("runtime", context);
  for (StringRef name : names)
    library->getOrInsertFunction(name, llvm::Type::getVoidTy(context));
  linkNeeded(*library, hasDevice ? ArrayRef<unsigned char>(cudaBitcode)
                                 : emulatedBitcode);
  linkNeeded(*library, hostBitcode);
  for (llvm::Function &function : *library)
    for (StringRef name : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(name);
  for (llvm::GlobalValue &value : library->global_values()) {
    if (value.hasLocalLinkage())
      value.setName("runtime." + value.getName());
    else if (!value.isDeclaration())
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  return library;
}

LogicalResult resize::linkRuntime(ModuleOp module) {
  SmallVector<StringRef> names;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isExternal() && function.getName().starts_with("resize_"))
      names.push_back(function.getName());
  if (names.empty())
    return success();
  llvm::LLVMContext context;
  OwningOpRef<ModuleOp> library = translateLLVMIRToModule(
      buildLibrary(context, names, module->hasAttr(ptxAttrName)),
      module.getContext(), /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (!library)
    return failure();

  SymbolTable symbols(module);
  for (auto symbol : llvm::to_vector(library->getOps<SymbolOpInterface>())) {
    Operation *own = symbols.lookup(symbol.getName());
    if (own && symbol.isDeclaration())
      continue;
    if (own)
      symbols.erase(own);
    symbol->remove();
    symbols.insert(symbol);
  }
  return success();
}
