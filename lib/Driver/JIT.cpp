//===- JIT.cpp - Loading compiled code into this process ------------------===//

#include "resize/Driver/JIT.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <cxxabi.h>
#include <dlfcn.h>

extern "C" {
#include "runtime/emulator/emulator.h"
#include "runtime/parallel.h"
}

using namespace mlir;
using namespace mlir::resize;
namespace orc = llvm::orc;

namespace {
/// Finds symbols as this library would. LLVM's own generator sees only global
/// ones, and Python loads extensions privately.
struct OwnSymbols : orc::DefinitionGenerator {
  ~OwnSymbols() override { resize_emulator_release(program); }

  void *find(StringRef name) {
    if (name == "resize_get_pool")
      return reinterpret_cast<void *>(resize_get_pool);
    if (name == "resize_emulator_launch")
      return reinterpret_cast<void *>(resize_emulator_launch);
    if (name == "resize_emulator_program")
      return static_cast<void *>(&program);
    return dlsym(RTLD_DEFAULT, name.str().c_str());
  }

  llvm::Error tryToGenerate(orc::LookupState &, orc::LookupKind,
                            orc::JITDylib &library, orc::JITDylibLookupFlags,
                            const orc::SymbolLookupSet &names) override {
    orc::SymbolMap symbols;
    for (const auto &[name, flags] : names)
      if (void *address = find(*name))
        symbols[name] = {orc::ExecutorAddr::fromPtr(address),
                         llvm::JITSymbolFlags::Exported};
    return symbols.empty() ? llvm::Error::success()
                           : library.define(orc::absoluteSymbols(symbols));
  }

  /// What the emulator has made of the model's PTX.
  void *program = nullptr;
};
} // namespace

int LoadedModel::countThreads() { return resize_update_pool(); }

int32_t LoadedModel::runAlone(ArrayRef<void *> arguments) const {
  ResizePool none = {.parallelFor = nullptr, .context = nullptr, .threads = 1};
  SmallVector<void *, 16> all = {&none};
  llvm::append_range(all, arguments);
  return runOn ? runOn(all.data()) : run(all.data() + 1);
}

void LoadedModel::runInParallel(size_t count, int threads,
                                function_ref<void(size_t)> task) {
  // The tasks may differ in length, so each thread takes the next that is left.
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i = next++; i < count; i = next++)
      task(i);
  };
  resize_parallel_for(
      nullptr,
      [](void *data, size_t) { (*static_cast<decltype(work) *>(data))(); },
      &work, std::min<int64_t>(count, threads));
}

// As `dlclose` does, this runs the exit handlers that the code has registered.
LoadedModel::~LoadedModel() { abi::__cxa_finalize(this); }

llvm::Expected<std::unique_ptr<LoadedModel>> LoadedModel::load(StringRef object,
                                                               StringRef name) {
  auto model = std::make_unique<LoadedModel>();
  if (llvm::Error error =
          orc::LLJITBuilder()
              .setJITTargetMachineBuilder(orc::JITTargetMachineBuilder(
                  llvm::Triple("x86_64-unknown-linux-gnu")))
              .setLinkProcessSymbolsByDefault(false)
              .setPlatformSetUp(orc::setUpInactivePlatform)
              .create()
              .moveInto(model->jit))
    return error;
  model->jit->getMainJITDylib().addGenerator(std::make_unique<OwnSymbols>());
  llvm::cantFail(model->jit->getMainJITDylib().define(
      orc::absoluteSymbols({{model->jit->mangleAndIntern("__dso_handle"),
                             {orc::ExecutorAddr::fromPtr(model.get()),
                              llvm::JITSymbolFlags::Exported}}})));
  if (llvm::Error error = model->jit->addObjectFile(
          llvm::MemoryBuffer::getMemBufferCopy(object)))
    return error;
  for (auto [function, suffix] :
       {std::pair(&model->shapes, "_shapes"), {&model->run, "_run"}}) {
    llvm::Expected<orc::ExecutorAddr> address =
        model->jit->lookup((name + suffix).str());
    if (!address)
      return address.takeError();
    *function = address->toPtr<Function>();
  }
  if (auto hook = llvm::expectedToOptional(
          model->jit->lookup((name + "_run_on").str())))
    model->runOn = hook->toPtr<Function>();
  return model;
}
