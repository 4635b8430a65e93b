//===- RowProgram.h - A generic on tensors, a row at a time ---------------===//
//
// Copies the body of a generic into code on buffers. Where each read moves
// evenly along a row, even one of several dimensions, the reads become the
// operands of an op on that row.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_CODEGEN_ROWPROGRAM_H
#define RESIZE_CODEGEN_ROWPROGRAM_H

#include "resize/Codegen/RowOp.h"
#include "resize/Codegen/Storage.h"
#include "resize/Transforms/Reads.h"

namespace mlir::resize {

/// The dimensions from `first` on, without those of extent 1.
SmallVector<unsigned> getRowDims(ArrayRef<Expr> shape, size_t first);

/// The distance in memory between neighbours along `rowDims`, taken together as
/// one flat dimension, if it is even. `strides` are those of each dimension.
std::optional<Expr> getRowStride(ArrayRef<Expr> strides, ArrayRef<Expr> extents,
                                 ArrayRef<unsigned> rowDims);

/// Whether that distance is known to be one element.
bool isContiguousRow(ArrayRef<Expr> strides, ArrayRef<Expr> extents,
                     ArrayRef<unsigned> rowDims);

class RowProgram {
public:
  using Lookup = function_ref<Array(Value)>;
  /// Gives the value of the fused read, from its indices.
  using FusedRead = function_ref<Expr(ArrayRef<Expr>)>;

  /// `fused` may be null.
  RowProgram(Emitter &e, linalg::GenericOp generic, tensor::ExtractOp fused,
             Lookup lookup);

  /// The element at `index`.
  Expr evaluate(ArrayRef<Expr> index, FusedRead readFused = nullptr) const;

  /// Joins `dims` into a row, if the body allows it. With `storage`, operands
  /// that are the same for every row may be laid out as rows.
  bool flatten(ArrayRef<unsigned> dims, Storage *storage);
  /// The element that `op` computes, of the row that starts `offset` along from
  /// `index`. `readFused` gets the indices at `index`. Only once flattened.
  Expr evaluate(RowOp &op, ArrayRef<Expr> index, Expr offset,
                FusedRead readFused = nullptr) const;

  /// The strides along each dimension, if all that differs between elements
  /// comes from reads that have the same. Gives their widest type too.
  std::optional<std::pair<Exprs, Scalar>> getSharedStrides() const;

  /// Whether all that differs along a row comes from rows of bytes.
  bool readsBytes() const;
  /// The memory that holds the result as it is, if the body only reads it.
  Buffer getPlainInput() const;
  /// The same, if the body only converts unsigned bytes to float32.
  Buffer getCastBytes() const;
  /// The unsigned byte that `value` is the float32 of, or null.
  static Value getCastByte(Value value);

private:
  struct Read {
    Array array;
    Exprs shape;
    /// The distance between neighbours in a row.
    Expr stride = 0;
    /// Whether `array` is a row, to be indexed by position alone.
    bool isRow = false;
  };

  /// How far a read moves for a step along each dimension, if that is even.
  std::optional<Exprs> getSteps(tensor::ExtractOp op,
                                ArrayRef<Subscript> subscripts) const;
  /// Copies the body, with `load` in place of each read but the fused one.
  Expr copyBody(ArrayRef<Expr> index, FusedRead readFused,
                function_ref<Expr(const Read &, Expr)> load) const;
  /// The memory that `value` is a contiguous read of, if any.
  Buffer getMemory(Value value) const;

  Emitter &e;
  mutable linalg::GenericOp generic;
  mutable tensor::ExtractOp fused;
  DenseMap<Operation *, Read> reads;
  SmallVector<unsigned> rowDims;
};

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_ROWPROGRAM_H
