//===- Loops.h - Covering a generic with vectors --------------------------===//

#ifndef RESIZE_LIB_CODEGEN_VECTORIZE_LOOPS_H
#define RESIZE_LIB_CODEGEN_VECTORIZE_LOOPS_H

#include "RowModel.h"

namespace mlir::resize {

/// Builds the loops that compute a generic without a reduction. Returns whether
/// they may have nontemporal stores.
bool emitParallelLoops(const RowModel &model);

/// The same for a generic that has one.
void emitReductionLoops(const RowModel &model);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_VECTORIZE_LOOPS_H
