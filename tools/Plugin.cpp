//===- Plugin.cpp - The dialect and its passes, for stock mlir-opt --------===//

#include "resize/Passes.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <mutex>

using namespace mlir;

/// The plugin may be loaded as either kind, or as both.
static void registerPassesOnce() {
  static std::once_flag once;
  std::call_once(once, resize::registerPasses);
}

extern "C" LLVM_ATTRIBUTE_WEAK DialectPluginLibraryInfo
mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "resize", RESIZE_VERSION,
          [](DialectRegistry *registry) {
            resize::registerDialects(*registry);
            registerPassesOnce();
          }};
}

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "resize", RESIZE_VERSION,
          registerPassesOnce};
}
