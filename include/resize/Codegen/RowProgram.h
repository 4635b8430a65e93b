//===- RowProgram.h - Evaluating a generic, a vector at a time ------------===//
//
// Upstream's vectorizer turns tensor.extract into vector.gather. This one finds
// the reads that are contiguous along a row, even one of several dimensions,
// and broadcasts those that don't change along it.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_CODEGEN_ROWPROGRAM_H
#define RESIZE_CODEGEN_ROWPROGRAM_H

#include "resize/Codegen/Scheduler.h"

namespace mlir::resize {

/// The distance in memory between neighbours along `laneDims`, taken together
/// as one flat dimension, if it is even. `strides` are those of each dimension.
std::optional<Expr> getLaneStride(ArrayRef<Expr> strides,
                                  ArrayRef<Expr> extents,
                                  ArrayRef<unsigned> laneDims);

Exprs getStrides(ArrayRef<Expr> shape);

class RowProgram {
public:
  using Lookup = std::function<Buffer(Value)>;
  /// Gives the value of the fused read, from its indices at the row's start.
  using FusedRead = function_ref<Expr(ArrayRef<Expr>)>;

  /// A program of one lane, which any generic has. `fused` may be null.
  RowProgram(Emitter &e, linalg::GenericOp generic, tensor::ExtractOp fused,
             const Lookup &lookup);

  /// Makes lanes run along `laneDims`, if the body allows it. With `runtime`,
  /// operands that are the same for every row may be laid out as rows.
  bool vectorize(ArrayRef<unsigned> laneDims, Runtime *runtime);

  /// `lanes` elements, from `position` along the lane dimensions past `index`.
  Expr evaluate(ArrayRef<Expr> index, Expr position = 0, int64_t lanes = 1,
                FusedRead readFused = nullptr) const;

  /// The same with lanes from anywhere in the row: `load` reads them from the
  /// memory of each operand. Only if `readsBytes`.
  using Loader = function_ref<Expr(const Buffer &)>;
  Expr gather(ArrayRef<Expr> index, Expr position, int64_t lanes,
              Loader load) const;
  /// Whether all that differs between lanes comes from rows of bytes.
  bool readsBytes() const;

  /// The memory that holds the result as it is, if the body only reads it.
  Buffer getPlainInput() const;
  /// The same, if the body only converts unsigned bytes to float32.
  Buffer getCastBytes() const;

private:
  struct Read {
    Buffer buffer;
    Exprs shape;
    Expr stride = 0;
    /// Whether `buffer` is a row, to be indexed by position alone.
    bool isRow = false;
  };
  class Evaluation;

  /// The memory that `value` is a contiguous read of, if any.
  Buffer getMemory(Value value) const;
  bool classify(ArrayRef<unsigned> laneDims, DenseSet<Value> &found) const;

  Emitter &e;
  mutable linalg::GenericOp generic;
  mutable tensor::ExtractOp fused;
  DenseMap<Operation *, Read> reads;
  SmallVector<unsigned> laneDims;
  /// The values that differ between lanes.
  DenseSet<Value> varying;
};

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_ROWPROGRAM_H
