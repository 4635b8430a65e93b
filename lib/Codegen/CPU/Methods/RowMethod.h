//===- RowMethod.h - A way to resample along a row ------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H
#define RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H

#include "../Weights.h"

#include "resize/Codegen/RowOp.h"

namespace mlir::resize {

/// What the methods know of a kernel.
struct RowProblem {
  /// Whether a method may multiply the bytes of the source's own rows.
  Expr hasRowsOfBytes() const;

  const Machine &m;
  const Arithmetic &arithmetic;
  const Layout &layout;
  /// Those along X.
  const Weights &weights;
  int64_t naturalTaps;
  /// Whether the plan lets rows be resampled before they are blended.
  bool mayResampleFirst;
  /// Whether the source is bytes, and the sink wants the channels apart.
  bool splitsBytePixels;
};

/// Rows past this length get no table with an entry for each element.
constexpr int64_t packingLimit = int64_t(1) << 24;

/// The most windows that a group of outputs may read.
constexpr int64_t mostWindows = 8;

/// How many elements a method may read past a row's padding, to no effect.
inline int64_t getRowSlack(Scalar type) {
  return mostWindows * 64 / sizeOf(type);
}

/// The rows that one op resamples.
struct Batch {
  /// Writes the values of `inputs`, at `strides` in each of `outputs`.
  void write(RowOp &op, ArrayRef<Expr> strides, ArrayRef<Expr> values) const;

  SmallVector<Buffer, 4> inputs, outputs;
  /// If set, makes each output, by number, of the values of all the inputs.
  function_ref<Expr(size_t, ArrayRef<Expr>)> finish = nullptr;
};

/// Rows to resample. Up to a vector past the end of each output may be
/// overwritten.
struct Batches {
  /// Loops over them, `size` inputs at a time.
  function_ref<void(int64_t size, function_ref<void(const Batch &)>)> forEach;
  /// Whether each output starts where the one before it ends.
  bool areAdjacent = false;
};

/// One way to resample rows along X. The Exprs that it answers with are
/// constants where the geometry is.
class RowMethod {
public:
  explicit RowMethod(const RowProblem &problem)
      : problem(problem), m(problem.m), e(m.e), costs(m.costs),
        arithmetic(problem.arithmetic), weights(problem.weights),
        x(problem.layout.x), channels(problem.layout.channels),
        length(problem.layout.getOutputLength()), type(arithmetic.getType()),
        lanes(arithmetic.getSumLanes()), vectors(ceilDiv(length, lanes)) {}
  virtual ~RowMethod() = default;

  /// What `applies` tests, for people.
  virtual StringRef getRequirements() const = 0;
  virtual Expr applies() const = 0;
  /// Estimated cycles for one row.
  virtual Expr getCost() const = 0;
  /// Whether it is taken wherever it applies, whatever its cost.
  virtual bool alwaysWins() const { return false; }
  /// How many rows it takes at once, to share the loads of its tables.
  virtual int64_t getBatch(int64_t most) const { return 1; }

  /// Lays out its tables. They are empty unless it `isChosen`.
  virtual void pack(Expr isChosen) {}

  /// Builds the linalg ops that resample `rows`, up to `batch` at once.
  virtual void emit(const Batches &rows, int64_t batch) const = 0;

  /// Whether it can take rows of the source's own elements, and whether it
  /// takes no others.
  virtual bool readsElements() const { return arithmetic.keepsBits(); }
  virtual bool takesBytes() const { return false; }
  /// Whether it can write a batch that has a `finish`.
  virtual bool finishes() const { return true; }
  /// Whether it can write rows that touch in one op.
  virtual Expr writesNeighbours() const { return true; }
  /// Whether it needs no slack after an input, and overwrites nothing after an
  /// output.
  virtual Expr staysInRows() const { return false; }
  /// If not 0, it writes each channel apart, this far from the one before.
  virtual Expr getPlanePitch() const { return 0; }

  /// Whether it reads so little of a row that the row is better computed where
  /// it is read.
  virtual Expr isSparse() const { return false; }
  struct SparseRow {
    /// Builds the op that computes the row, to be fused into the next.
    function_ref<Buffer()> compute;
    /// If the row is a blend of two rows of unsigned bytes: those, and the
    /// weight of the second.
    SmallVector<Buffer, 2> bytes;
    Expr secondWeight;
  };
  virtual void emitSparse(const SparseRow &row, const Buffer &output) const;

protected:
  /// An element of an input, as the arithmetic takes it.
  Expr widen(Expr element) const {
    return element.getType() == type ? element : arithmetic.widen(element);
  }

  const RowProblem &problem;
  const Machine &m;
  Emitter &e;
  const Costs &costs;
  const Arithmetic &arithmetic;
  const Weights &weights;
  const KernelAxis &x;
  /// The elements in a pixel, and in an output row.
  Expr channels, length;
  /// What rows hold, the outputs in a vector, and the vectors in an output
  /// row.
  Scalar type;
  int64_t lanes;
  Expr vectors;
};

std::unique_ptr<RowMethod> createCopyMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createDotMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createHalvesMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPairsMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPixelsMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPlanesMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createWindowsMethod(const RowProblem &problem);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H
