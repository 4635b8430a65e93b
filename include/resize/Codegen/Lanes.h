//===- Lanes.h - Staged vectors -------------------------------------------===//

#ifndef RESIZE_CODEGEN_LANES_H
#define RESIZE_CODEGEN_LANES_H

#include "resize/Staging/Emitter.h"

namespace mlir::resize {

/// `value` with at least that many lanes.
Expr splat(Emitter &e, Expr value, int64_t lanes);
/// Picks from the lanes of `a` and then `b`; -1 is any value.
Expr shuffleLanes(Expr a, Expr b, ArrayRef<int64_t> mask);
/// Shuffles each group of `n` lanes by the same `n` entries, which pick from
/// that group of `a` and then of `b`.
Expr shuffleGroups(Expr a, Expr b, ArrayRef<int64_t> pattern);
/// `count` lanes from `first`; those past the end are any value.
Expr sliceLanes(Expr vector, int64_t first, int64_t count);
/// Joins scalars, or a power of two of vectors of one size.
Expr concatLanes(Emitter &e, ArrayRef<Expr> parts);
/// The same bits as lanes of another type.
Expr bitcastLanes(Expr vector, Scalar type);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_LANES_H
