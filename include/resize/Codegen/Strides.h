//===- Strides.h - Inputs and outputs that aren't dense -------------------===//

#ifndef RESIZE_CODEGEN_STRIDES_H
#define RESIZE_CODEGEN_STRIDES_H

#include "resize/Codegen/Buffer.h"

namespace mlir::resize {

/// The strides of an array of `shape`, in which each of `axes` has the stride
/// `getOwn(axis)` and each other axis follows the next without a gap.
Exprs completeStrides(ArrayRef<Expr> shape, ArrayRef<int64_t> axes,
                      function_ref<Expr(int64_t)> getOwn);

/// The type of such an array.
MemRefType getStridedType(MemRefType dense, ArrayRef<int64_t> axes);

/// The elements of a memref of that type. Checks that none overlap.
Array bindStridedMemRef(Emitter &e, Value memref, Scalar type,
                        ArrayRef<Expr> shape, ArrayRef<int64_t> axes);

/// The strides in another shape, if that differs only in extents of 1.
std::optional<Exprs> reshapeStrides(ArrayRef<Expr> strides, ArrayRef<Expr> from,
                                    ArrayRef<Expr> to);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_STRIDES_H
