//===- Tasks.h - Splitting rows between threads ---------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_TASKS_H
#define RESIZE_LIB_CODEGEN_CPU_TASKS_H

#include "Machine.h"

namespace mlir::resize {

/// Splits [0, rows) between as many threads as a job of `cycles` is worth.
class Tasks {
public:
  /// `threads` is the most, or 0 for as many as the pool has.
  Tasks(const Machine &m, int threads, Expr rows, Expr cycles);

  /// Calls `task(begin, end)`, in an `scf.parallel`.
  void run(function_ref<void(Expr, Expr)> task);
  /// Within a task, memory of its own. `size` must be known before the tasks.
  Buffer allocate(Expr size, Scalar type) const;
  /// The same on its stack, for a few KiB at most. LLVM knows that no other
  /// buffer overlaps it.
  Buffer allocateSmall(int64_t size, Scalar type) const;

private:
  const Machine &m;
  Expr rows, count = 1, number = 0;
  /// Memory is allocated before this.
  Operation *start = nullptr;
  Block *body = nullptr;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_TASKS_H
