//===- Emit.cpp - From the LLVM dialect to files --------------------------===//

#include "resize/Codegen/Backend.h"
#include "resize/Driver/Compiler.h"
#include "resize/Support/Stack.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::resize;

/// The schedules have done the vectorizing. What remains is to hoist address
/// arithmetic and unroll tiny rows, at a fraction of the cost of -O2. In a long
/// row that is unrolled, no load has a stride that the processor prefetches.
static constexpr StringLiteral cleanUp =
    "globaldce,function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop-unroll<O2;no-partial;no-runtime;"
    "no-upperbound;no-peeling;full-unroll-max=8>,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg),globaldce";

namespace {
/// Skips the passes that remain once `stop` is requested.
struct StopGate : llvm::OptPassGate {
  StopGate(std::stop_token stop, llvm::Module &module)
      : stop(std::move(stop)), module(module) {}

  bool isEnabled() const override { return stop.stop_requested(); }
  bool shouldRunPass(StringRef, StringRef) const override {
    // The passes that can't be skipped pass over such functions.
    for (llvm::Function &function : module)
      if (!function.isDeclaration())
        function.setLinkage(llvm::Function::AvailableExternallyLinkage);
    return false;
  }

  std::stop_token stop;
  llvm::Module &module;
};
} // namespace

/// Gives the function's name to one that takes its arguments in an array.
static void packArguments(llvm::Function *inner) {
  llvm::Module &module = *inner->getParent();
  llvm::IRBuilder<> b(module.getContext());
  auto *outer = llvm::Function::Create(
      llvm::FunctionType::get(b.getInt32Ty(), b.getPtrTy(), false),
      llvm::Function::ExternalLinkage, "", module);
  outer->takeName(inner);
  outer->setVisibility(llvm::Function::HiddenVisibility);
  inner->setLinkage(llvm::Function::InternalLinkage);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", outer));
  SmallVector<llvm::Value *> arguments;
  for (auto [i, type] : llvm::enumerate(inner->getFunctionType()->params()))
    arguments.push_back(b.CreateLoad(
        type, b.CreateConstGEP1_32(b.getPtrTy(), outer->getArg(0), i)));
  b.CreateRet(b.CreateCall(inner, arguments));
}

std::optional<std::string> Compiler::emitCode(Convention convention,
                                              bool asText) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code = translateModuleToLLVMIR(module, context);
  if (!code)
    return std::nullopt;
  const llvm::Triple &triple = code->getTargetTriple();
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(triple.str(), triple.isX86() ? "x86-64" : "generic");
  if (convention == Convention::PackedInArray)
    for (StringRef suffix : {"_run", "_run_on", "_shapes"})
      if (llvm::Function *entry =
              code->getFunction(options.name + suffix.str()))
        packArguments(entry);
  StopGate gate(stop, *code);
  if (stop.stop_possible())
    context.setOptPassGate(gate);

  // LLVM follows a chain of index arithmetic by recursion.
  constexpr uint64_t stackPerInstruction = 1 << 10;
  std::string result;
  runOnLargerStack(stackPerInstruction * code->getInstructionCount(), [&] {
    optimize(*code, *machine, cleanUp);
    if (asText)
      llvm::raw_string_ostream(result) << *code;
    else if (!stop.stop_requested())
      result = emitFile(*code, *machine, llvm::CodeGenFileType::ObjectFile);
  });
  if (stop.stop_requested())
    return std::nullopt;
  return result;
}

std::optional<std::string> Compiler::emitLLVM() {
  return emitCode(Convention::Plain, /*asText=*/true);
}

std::optional<std::string> Compiler::emitObject(Convention convention) {
  return emitCode(convention, /*asText=*/false);
}
