//===- Generic.h - A generic without a resample ---------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_GENERIC_H
#define RESIZE_LIB_CODEGEN_CPU_GENERIC_H

#include "Machine.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::resize {

/// Computes the part of a generic from `begin` to `end`, by rows if it can.
/// `jobBytes` is the memory that the job it belongs to touches.
void emitGeneric(const Machine &m, linalg::GenericOp generic,
                 const Array &target, ArrayRef<Expr> begin, ArrayRef<Expr> end,
                 Expr jobBytes = 0);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_GENERIC_H
