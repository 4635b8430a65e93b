//===- RowOp.h - Building a linalg.generic on buffers ---------------------===//

#ifndef RESIZE_CODEGEN_ROWOP_H
#define RESIZE_CODEGEN_ROWOP_H

#include "resize/Codegen/Buffer.h"
#include "resize/Dialect/RowHints.h"

#include "mlir/IR/AffineMap.h"

namespace mlir::resize {

/// Builds one `linalg.generic` on memrefs. Until `finish`, the emitter builds
/// its body, and each `read` and `write` adds an operand.
class RowOp {
public:
  /// With `reduces`, the last dimension is a reduction.
  RowOp(Emitter &e, ArrayRef<Expr> extents, bool reduces = false);
  RowOp(const RowOp &) = delete;

  /// The index along a dimension: as a value, and for `readTable`.
  Expr getIndex(unsigned dim) const { return index[dim]; }
  ArrayRef<Expr> getIndex() const { return index; }
  Expr getExtent(unsigned dim) const { return extents[dim]; }
  AffineExpr getDim(unsigned dim) const { return e.getAffineDimExpr(dim); }
  AffineExpr getFixed(int64_t i) const { return e.getAffineConstantExpr(i); }

  /// The element that is `strides` further on for each step along each
  /// dimension. In a loop or branch of the body, this is a `memref.load`.
  Expr read(const Buffer &first, ArrayRef<Expr> strides);
  /// An element of a dense array. Only outside loops and branches.
  Expr readTable(const Buffer &table, ArrayRef<Expr> shape,
                 ArrayRef<AffineExpr> subscripts);

  /// `strides` are those of the parallel dimensions.
  void write(const Buffer &first, ArrayRef<Expr> strides, Expr value);
  /// Writes `values` side by side, for each index of an op of one dimension.
  void writeInterleaved(const Buffer &first, ArrayRef<Expr> values);
  /// Writes what `step` makes of `initial`, over the reduction.
  void accumulate(const Buffer &first, ArrayRef<Expr> strides, Expr initial,
                  function_ref<Expr(Expr)> step);

  /// Creates the op, and moves what is the same for all elements before it. An
  /// op with hints must not be empty, as loads move too.
  void finish(std::optional<RowHints> hints);

private:
  struct Operand {
    Value view;
    AffineMap map;
  };
  Expr addInput(Value view, ArrayRef<AffineExpr> subscripts, Scalar type);
  Value addOutput(const Buffer &first, ArrayRef<Expr> strides);
  void hoistInvariants(bool loadsToo);

  Emitter &e;
  Exprs extents, index;
  bool reduces;
  /// Holds the body until the op exists.
  Operation *holder;
  Block *body;
  SmallVector<Operand> inputs, outputs;
  SmallVector<Value> results;
  /// The outputs to fill first, and with what.
  SmallVector<std::pair<Value, Expr>> fills;
};

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_ROWOP_H
