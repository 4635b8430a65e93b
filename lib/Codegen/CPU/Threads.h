//===- Threads.h - Splitting rows between threads -------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_THREADS_H
#define RESIZE_LIB_CODEGEN_CPU_THREADS_H

#include "Machine.h"

namespace mlir::resize {

/// Calls `task(begin, end, scratch)` on parts of [0, rows), on as many threads
/// as a job of `cycles` is worth. Each gets `scratchBytes` of its own.
void runInParallel(const Machine &m, Expr rows, Expr cycles, Expr scratchBytes,
                   function_ref<void(Expr, Expr, Buffer)> task);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_THREADS_H
