//===- Kernel.h - One resample, a row at a time ---------------------------===//
//
// Each output row is
//
//   sink(blend over Y of horizontal(blend over the outer axes of source rows))
//
// The horizontally resampled rows live in a small ring, so each is made once.
// When Y shrinks it is cheaper to blend it first, with the outer axes; the ring
// then holds output rows. No more than a few rows are ever stored.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_KERNEL_H
#define RESIZE_LIB_CODEGEN_CPU_KERNEL_H

#include "Choices.h"

namespace mlir::resize {

/// Computes the outputs that come from the job's resample, on up to `threads`.
void emitKernel(const Job &job, Choices &choices, int threads);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_KERNEL_H
