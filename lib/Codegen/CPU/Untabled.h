//===- Untabled.h - A resample that stores no table -----------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_UNTABLED_H
#define RESIZE_LIB_CODEGEN_CPU_UNTABLED_H

#include "Job.h"

namespace mlir::resize {

/// Whether an axis is so long, for how often it is used, that its tables or its
/// rows would cost more than the job.
Expr isTooLongForTables(const Job &job);

/// Computes each output by itself, and its taps where it needs them.
void emitUntabled(const Job &job, int threads);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_UNTABLED_H
