//===- Emit.cpp - From the LLVM dialect to files --------------------------===//

#include "resize/Codegen/Backend.h"
#include "resize/Driver/Compiler.h"
#include "resize/Support/OutputFiles.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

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

/// The schedules have done the vectorizing. What remains is to hoist address
/// arithmetic and unroll tiny rows, at a fraction of the cost of -O2.
static constexpr StringLiteral cleanUp =
    "globaldce,function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(loop-unroll-full),early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg),globaldce";

static void linkRuntime(llvm::Module &module, ArrayRef<unsigned char> bitcode) {
  std::unique_ptr<llvm::Module> runtime = llvm::cantFail(llvm::parseBitcodeFile(
      {llvm::toStringRef(bitcode), "runtime"}, module.getContext()));
  runtime->setTargetTriple(module.getTargetTriple());
  runtime->setDataLayout(module.getDataLayout());
  for (llvm::Function &function : *runtime)
    for (StringRef name : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(name);
  llvm::Linker::linkModules(module, std::move(runtime),
                            llvm::Linker::LinkOnlyNeeded);
}

/// Gives the function's name to a new one that any processor can run, which
/// checks for the instructions that the old one uses before it calls that.
static llvm::Function *addEntry(llvm::Function *inner, const CPUTarget &cpu,
                                Convention convention) {
  llvm::Module &module = *inner->getParent();
  llvm::IRBuilder<> b(module.getContext());
  std::string name = inner->getName().str();
  inner->setName(name + ".body");
  bool isPacked = convention == Convention::PackedInArray;
  auto *entry = llvm::Function::Create(
      isPacked ? llvm::FunctionType::get(b.getInt32Ty(), b.getPtrTy(), false)
               : inner->getFunctionType(),
      llvm::Function::ExternalLinkage, name, module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", entry));
  SmallVector<llvm::Value *> arguments;
  for (unsigned i = 0; i < inner->arg_size(); ++i)
    arguments.push_back(
        isPacked
            ? b.CreateLoad(b.getPtrTy(), b.CreateConstGEP1_32(
                                             b.getPtrTy(), entry->getArg(0), i))
            : cast<llvm::Value>(entry->getArg(i)));
  if (cpu.level > 1) {
    llvm::Value *status = b.CreateCall(
        module.getOrInsertFunction("resize_check_x86_level", b.getInt32Ty(),
                                   b.getInt32Ty(), b.getPtrTy()),
        {b.getInt32(cpu.level), arguments.back()});
    auto *refuse = llvm::BasicBlock::Create(b.getContext(), "", entry);
    auto *proceed = llvm::BasicBlock::Create(b.getContext(), "", entry);
    b.CreateCondBr(b.CreateIsNull(status), proceed, refuse);
    llvm::IRBuilder<>(refuse).CreateRet(status);
    b.SetInsertPoint(proceed);
  }
  b.CreateRet(b.CreateCall(inner, arguments));
  return entry;
}

std::optional<std::string> Compiler::emitCode(Convention convention,
                                              bool asText) {
  llvm::Expected<CPUTarget> cpu = CPUTarget::get(options.cpu);
  if (!cpu) {
    emitError(module.getLoc(), toString(cpu.takeError()));
    return std::nullopt;
  }
  if (failed(lower()))
    return std::nullopt;
  // A GPU model's host code is too little to be worth tying to a processor.
  if (options.target == Target::CUDA && cpu->isX86())
    cpu->level = 1;
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(cpu->triple, cpu->isX86() ? "x86-64" : "generic");
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(module, context);
  if (!code)
    return std::nullopt;
  code->setTargetTriple(machine->getTargetTriple());
  code->setDataLayout(machine->createDataLayout());
  for (llvm::Function &function : *code) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", cpu->getBaseline());
    function.addFnAttr("tune-cpu", cpu->tuning);
    function.addFnAttr("prefer-vector-width", "512");
    function.setDoesNotThrow();
  }
  SmallVector<llvm::GlobalValue *> entries;
  for (StringRef suffix : {"_run", "_shapes"})
    entries.push_back(addEntry(code->getFunction(options.name + suffix.str()),
                               *cpu, convention));
  auto internalize = [&] {
    for (llvm::GlobalValue &value : code->global_values())
      if (!value.isDeclaration() && !llvm::is_contained(entries, &value))
        value.setLinkage(llvm::GlobalValue::InternalLinkage);
  };
  internalize();
  optimize(*code, *machine, cleanUp);
  if (options.target != Target::CPU)
    linkRuntime(*code, options.target == Target::CUDA
                           ? ArrayRef<unsigned char>(cudaBitcode)
                           : emulatedBitcode);
  linkRuntime(*code, hostBitcode);
  internalize();

  if (!asText)
    return emitFile(*code, *machine, llvm::CodeGenFileType::ObjectFile);
  std::string text;
  llvm::raw_string_ostream(text) << *code;
  return text;
}

std::optional<std::string> Compiler::emitLLVM() {
  return emitCode(Convention::Plain, /*asText=*/true);
}

std::optional<std::string> Compiler::emitObject(Convention convention) {
  return emitCode(convention, /*asText=*/false);
}

/// Links with the clang of the environment that the compiler runs in.
static llvm::Expected<std::string> linkShared(StringRef object,
                                              StringRef fileName) {
  llvm::ErrorOr<std::string> clang =
      llvm::sys::findProgramByName("clang", {RESIZE_CLANG_DIR});
  if (!clang)
    clang = llvm::sys::findProgramByName("clang");
  if (!clang)
    return llvm::createStringError("clang isn't on PATH; use --emit=obj");

  SmallString<128> paths[2];
  llvm::FileRemover removers[2];
  for (auto [path, remover] : llvm::zip_equal(paths, removers)) {
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("resize", "o", path))
      return llvm::errorCodeToError(error);
    remover.setFile(path);
  }
  if (llvm::Error error = writeFile(paths[0], [&](raw_ostream &os) {
        os << object;
        return llvm::Error::success();
      }))
    return error;
  std::string soname = ("--soname=" + fileName).str();
  if (llvm::sys::ExecuteAndWait(
          *clang,
          {*clang, "-shared", "-fuse-ld=lld", "-rtlib=compiler-rt",
           "-unwindlib=none", "-Wl,--as-needed,--no-undefined", "-Xlinker",
           soname, paths[0], "-lm", "-lomp", "-o", paths[1]}) != 0)
    return llvm::createStringError("the linker failed");
  auto library = llvm::MemoryBuffer::getFile(paths[1]);
  if (!library)
    return llvm::errorCodeToError(library.getError());
  return (*library)->getBuffer().str();
}

std::optional<std::string> Compiler::emitSharedLibrary(StringRef fileName) {
  if (options.cpu == "aarch64") {
    emitError(module.getLoc(),
              "a library for aarch64 can't be linked here; use "
              "--emit=obj and that machine's linker");
    return std::nullopt;
  }
  std::optional<std::string> object = emitObject(Convention::Plain);
  if (!object)
    return std::nullopt;
  llvm::Expected<std::string> library = linkShared(*object, fileName);
  if (library)
    return *library;
  emitError(module.getLoc(), "can't link the library: ")
      << toString(library.takeError());
  return std::nullopt;
}
