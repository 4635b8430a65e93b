//===- Backend.cpp - LLVM's side of code generation -----------------------===//

#include "resize/Codegen/Backend.h"
#include "resize/Support/Text.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace mlir;
using namespace mlir::resize;

static int getX86Level(const llvm::StringMap<bool> &features) {
  auto has = [&](ArrayRef<StringRef> names) {
    return llvm::all_of(names,
                        [&](StringRef name) { return features.lookup(name); });
  };
  if (!has({"ssse3", "sse4.2", "popcnt"}))
    return 1;
  if (!has({"avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt", "movbe"}))
    return 2;
  return has({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}) ? 4
                                                                          : 3;
}

/// The size of one level-3 cache, or 0. `sysconf` would add up all of them.
static int64_t getSharedCacheBytes() {
  auto file = llvm::MemoryBuffer::getFileAsStream(
      "/sys/devices/system/cpu/cpu0/cache/index3/size");
  int64_t kibibytes = 0;
  if (file)
    (*file)->getBuffer().consumeInteger(10, kibibytes);
  return kibibytes << 10;
}

llvm::Expected<CPUTarget> CPUTarget::get(StringRef name) {
  CPUTarget target;
  if (name == "aarch64") {
    target.triple = "aarch64-unknown-linux-gnu";
    target.tuning = "generic";
    return target;
  }
  llvm::StringMap<bool> features;
  if (name == "native") {
    // Asking takes milliseconds in a virtual machine.
    static const llvm::StringMap<bool> host = llvm::sys::getHostCPUFeatures();
    static const StringRef hostName = llvm::sys::getHostCPUName();
    features = host;
    name = hostName;
    if (int64_t cache = getSharedCacheBytes(); cache > 0)
      target.streamingBytes = std::min(cache * 7 / 8, int64_t(14) << 20);
  } else if (llvm::X86::parseArchX86(name, /*Only64Bit=*/true) !=
             llvm::X86::CK_None) {
    SmallVector<StringRef> names;
    llvm::X86::getFeaturesForCPU(name, names);
    for (StringRef feature : names) {
      features[feature] = true;
      llvm::X86::updateImpliedFeatures(feature, true, features);
    }
  } else {
    return llvm::createStringError(
        "the cpu " + quote(name) +
        " isn't known; use native, x86-64, x86-64-v2, x86-64-v3, x86-64-v4, "
        "aarch64, or an x86-64 processor's name in LLVM, such as znver4");
  }
  target.triple = "x86_64-unknown-linux-gnu";
  target.tuning = name;
  target.level = getX86Level(features);
  target.registerBytes = target.level < 3 ? 16 : target.level == 3 ? 32 : 64;
  target.vectorBytes = target.registerBytes;
  return target;
}

std::string CPUTarget::getBaseline() const {
  if (!isX86())
    return "generic";
  return level == 1 ? "x86-64" : "x86-64-v" + std::to_string(level);
}

std::unique_ptr<llvm::TargetMachine>
resize::createTargetMachine(StringRef tripleName, StringRef cpu) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
  llvm::Triple triple(tripleName);
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  std::unique_ptr<llvm::MCSubtargetInfo> info(
      target->createMCSubtargetInfo(tripleName, "", ""));
  if (!info->isCPUStringValid(cpu))
    return nullptr;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, cpu, "", llvm::TargetOptions(), llvm::Reloc::PIC_));
}

void resize::optimize(llvm::Module &module, llvm::TargetMachine &machine,
                      StringRef pipeline) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

std::string resize::emitFile(llvm::Module &module, llvm::TargetMachine &machine,
                             llvm::CodeGenFileType type) {
  SmallString<0> bytes;
  llvm::raw_svector_ostream os(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, os, nullptr, type);
  passes.run(module);
  return std::string(bytes);
}
