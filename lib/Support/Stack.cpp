//===- Stack.cpp - Room for deep recursion --------------------------------===//

#include "resize/Support/Stack.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/thread.h"

#include <algorithm>

void mlir::resize::runOnLargerStack(uint64_t extraBytes,
                                    function_ref<void()> work) {
  std::optional<unsigned> bytes =
      std::min<uint64_t>((8 << 20) + extraBytes, 1 << 30);
  llvm::thread(bytes, work).join();
}
