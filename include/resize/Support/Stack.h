//===- Stack.h - Room for deep recursion ----------------------------------===//

#ifndef RESIZE_SUPPORT_STACK_H
#define RESIZE_SUPPORT_STACK_H

#include "mlir/Support/LLVM.h"

#include <cstdint>

namespace mlir::resize {

/// Calls `work` on a stack that has `extraBytes` more than the usual 8 MiB, and
/// at most 1 GiB.
void runOnLargerStack(uint64_t extraBytes, function_ref<void()> work);

} // namespace mlir::resize

#endif // RESIZE_SUPPORT_STACK_H
