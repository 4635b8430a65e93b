//===- Reads.h - How a linalg.generic reads its operands ------------------===//
//
// After expansion every data op is a linalg.generic whose body maps an index to
// an element, reading other tensors with tensor.extract.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_TRANSFORMS_READS_H
#define RESIZE_TRANSFORMS_READS_H

#include "resize/Dialect/ResizeOps.h"
#include "resize/Staging/Tensor.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace mlir::resize {

/// Marks the only read of a resample, when it runs once for each element. The
/// generic around it can then be computed as the resample's rows appear.
constexpr StringLiteral fusedAttrName = "resize.fused";
/// Marks a generic that was a resample.
constexpr StringLiteral resampleAttrName = "resize.resample";
/// Marks a generic that is better stored than computed where it is read.
constexpr StringLiteral storedAttrName = "resize.stored";

/// One index of a read.
struct Subscript {
  enum Kind {
    /// `offset`.
    Fixed,
    /// `step * (the generic's index along dim) + offset`.
    Linear,
    /// The counter of a loop in the body, from zero to `offset`.
    Loop,
    Other
  };
  Kind kind = Other;
  unsigned dim = 0;
  int64_t step = 0;
  Expr offset = 0;
};

/// Offsets are built at the emitter's insertion point.
SmallVector<Subscript> getSubscripts(Emitter &e, linalg::GenericOp generic,
                                     tensor::ExtractOp read);

/// Whether no two elements of the generic read the same element.
bool readsEachOnce(linalg::GenericOp generic, ArrayRef<Subscript> subscripts);

SmallVector<tensor::ExtractOp> getReads(Operation *op);
/// The first read of a resample that has `fusedAttrName`, or null.
tensor::ExtractOp getFusedRead(linalg::GenericOp generic);

/// The generic that defines `value`, if it is a function of its index alone.
linalg::GenericOp getIndexFunction(Value value);

/// The same, if it is cheap enough to be computed again for each tap.
linalg::GenericOp getPrologue(Value value);

/// A generic that only reads `tensor`.
linalg::GenericOp createCopy(Emitter &e, Value tensor);

/// The op that a kernel computes `op` for: its fused reader, or itself.
Operation *getKernelRoot(ResampleOp op);
/// The generics on either side of a kernel's resample. Where it has none, a
/// copy stands in.
linalg::GenericOp getPrologueOrCopy(Emitter &e, Value input);
linalg::GenericOp getEpilogueOrCopy(Emitter &e, Operation *root);

/// Clones the body of `generic` to compute its element at `index`.
Value inlineAt(Emitter &e, linalg::GenericOp generic, ValueRange index);

/// Replaces a read of such a generic with the computation of that element.
void inlineRead(Emitter &e, tensor::ExtractOp read);

} // namespace mlir::resize

#endif // RESIZE_TRANSFORMS_READS_H
