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
static constexpr unsigned char emulatorBitcode[] = {
#embed "runtime/emulator.bc"
};
static constexpr unsigned char parallelBitcode[] = {
#embed "runtime/parallel.bc"
};
static constexpr unsigned char poolBitcode[] = {
#embed "runtime/pool.bc"
};
static constexpr unsigned char limitsBitcode[] = {
#embed "runtime/limits.bc"
};
static constexpr unsigned char tablesBitcode[] = {
#embed "runtime/tables.bc"
};
static constexpr unsigned char onnxruntimeBitcode[] = {
#embed "runtime/onnxruntime.bc"
};

static std::unique_ptr<llvm::Module> parse(llvm::LLVMContext &context,
                                           ArrayRef<unsigned char> bitcode) {
  std::unique_ptr<llvm::Module> part = llvm::cantFail(
      llvm::parseBitcodeFile({llvm::toStringRef(bitcode), "runtime"}, context));
  for (llvm::Function &function : *part)
    for (StringRef name : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(name);
  return part;
}

static void linkNeeded(llvm::Module &library, ArrayRef<unsigned char> bitcode) {
  llvm::Linker::linkModules(library, parse(library.getContext(), bitcode),
                            llvm::Linker::LinkOnlyNeeded);
}

std::unique_ptr<llvm::Module>
resize::loadCustomOpRuntime(llvm::LLVMContext &context) {
  std::unique_ptr<llvm::Module> library = parse(context, onnxruntimeBitcode);
  linkNeeded(*library, limitsBitcode);
  return library;
}

/// What defines `names`, for any processor, and under names that no other code
/// has.
static std::unique_ptr<llvm::Module> buildLibrary(llvm::LLVMContext &context,
                                                  ArrayRef<StringRef> names,
                                                  ModuleOp module,
                                                  bool hasPool) {
  auto library = std::make_unique<llvm::Module>("runtime", context);
  for (StringRef name : names)
    library->getOrInsertFunction(name, llvm::Type::getVoidTy(context));
  bool isEmulated =
      module->hasAttr(emulatedAttrName) || !module->hasAttr(ptxAttrName);
  linkNeeded(*library, isEmulated ? ArrayRef<unsigned char>(emulatedBitcode)
                                  : cudaBitcode);
  if (hasPool && library->getFunction("resize_emulator_launch"))
    linkNeeded(*library, emulatorBitcode);
  linkNeeded(*library, tablesBitcode);
  linkNeeded(*library, hostBitcode);
  linkNeeded(*library, parallelBitcode);
  if (hasPool && library->getFunction("resize_get_pool")) {
    linkNeeded(*library, poolBitcode);
    linkNeeded(*library, limitsBitcode);
  }
  // The bitcode was compiled for x86-64. Elsewhere a spin goes without a hint.
  auto triple = module->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getTargetTripleAttrName());
  if (llvm::Function *pause = library->getFunction("llvm.x86.sse2.pause");
      pause && !(triple && llvm::Triple(triple.getValue()).isX86())) {
    for (llvm::User *call : llvm::make_early_inc_range(pause->users()))
      cast<llvm::Instruction>(call)->eraseFromParent();
    pause->eraseFromParent();
  }
  for (llvm::GlobalValue &value : library->global_values()) {
    if (value.hasLocalLinkage())
      value.setName("runtime." + value.getName());
    else if (!value.isDeclaration())
      value.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  return library;
}

LogicalResult resize::linkRuntime(ModuleOp module, bool hasPool) {
  SmallVector<StringRef> names;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function.isExternal() && function.getName().starts_with("resize_"))
      names.push_back(function.getName());
  if (names.empty())
    return success();
  llvm::LLVMContext context;
  OwningOpRef<ModuleOp> library = translateLLVMIRToModule(
      buildLibrary(context, names, module, hasPool), module.getContext(),
      /*emitExpensiveWarnings=*/false,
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
