//===- Kernel.h - One resample, some rows at a time -----------------------===//
//
// Each output row is
//
//   sink(blend over Y of horizontal(blend over the outer axes of source rows))
//
// The horizontally resampled rows live in a small ring, so each is made once.
// When Y shrinks it is cheaper to blend it first, with the outer axes. Where no
// row is worth keeping, the horizontal pass writes the output itself. No more
// than a band of rows is ever stored.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_KERNEL_H
#define RESIZE_LIB_CODEGEN_CPU_KERNEL_H

#include "Blend.h"
#include "Tasks.h"

namespace mlir::resize {

/// What the loops over the rows of one stack work with.
struct StackLoops {
  /// Calls `body` with the numbers of `size` rows at a time, until all below
  /// `count` have had a turn. Some may have two.
  void forBatches(Expr count, int64_t size,
                  function_ref<void(ArrayRef<Expr>)> body) const;

  /// Each computes the stack's output rows from `begin` up to `end`.
  void emitInBands(Expr begin, Expr end) const;
  void emitTogether(Expr begin, Expr end) const;

  /// Makes `count` output rows, from `row` on, of `taps` inputs each, in the op
  /// that resamples those.
  void resampleToOutput(Expr row, Expr count, int64_t taps,
                        function_ref<Buffer(Expr, int64_t)> getInput,
                        MethodTest eligible) const;

  Emitter &e;
  const Job &job;
  const Choices &choices;
  const Stack &stack;
  const ScratchSizes &sizes;
  const Tasks &tasks;
  const Scratch &scratch;
  const Blend &blend;
  /// The number of the stack's first output row, among all.
  Expr firstRow;
  /// Where its rows go, if the kernel `writesPlainly`. A row's last vector may
  /// reach into those after it.
  RowRun outputs;
};

/// Computes the outputs that come from the job's resample, on up to `threads`.
void emitKernel(const Job &job, Choices &choices, int threads);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_KERNEL_H
