//===- RowMethod.h - A way to resample along a row ------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H
#define RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H

#include "../Arithmetic.h"
#include "../Layout.h"

#include "resize/Codegen/RowOp.h"

namespace mlir::resize {

/// What the methods know of a kernel.
struct RowProblem {
  const Machine &m;
  const Arithmetic &arithmetic;
  const Layout &layout;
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
inline int64_t getRowSlack(int64_t lanes) {
  return mostWindows * std::max<int64_t>(lanes, 16);
}

/// One way to resample rows along X. The Exprs that it answers with are
/// constants where the geometry is.
class RowMethod {
public:
  explicit RowMethod(const RowProblem &problem)
      : problem(problem), m(problem.m), e(m.e), costs(m.costs),
        arithmetic(problem.arithmetic), x(problem.layout.x),
        channels(problem.layout.channels),
        length(problem.layout.getOutputLength()), type(arithmetic.getType()),
        lanes(arithmetic.getLanes()), vectors(ceilDiv(length, lanes)) {}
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

  /// Up to a vector past the end of `output` may be overwritten.
  struct Row {
    Buffer input, output;
  };
  /// Builds the linalg op that resamples `rows`.
  virtual void emit(ArrayRef<Row> rows) const = 0;

  /// Whether it takes rows as the source gives them, unwidened and unblended.
  virtual bool takesBytes() const { return false; }
  /// If not 0, it writes each channel apart, this far from the one before.
  virtual Expr getPlanePitch() const { return 0; }

  /// Whether any vector of its output can be computed by itself, so that
  /// `emitFused` can leave that to the op that follows.
  virtual bool hasRandomAccess() const { return false; }
  virtual void emitFused(ArrayRef<Row> rows) const { emit(rows); }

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
  virtual void emitSparse(const SparseRow &row, const Buffer &output) const {
    emit(Row{row.compute(), output});
  }

protected:
  const RowProblem &problem;
  const Machine &m;
  Emitter &e;
  const Costs &costs;
  const Arithmetic &arithmetic;
  const KernelAxis &x;
  /// The elements in a pixel, and in an output row.
  Expr channels, length;
  /// What rows hold, how many of those fill a vector, and the vectors in an
  /// output row.
  Scalar type;
  int64_t lanes;
  Expr vectors;
};

std::unique_ptr<RowMethod> createCopyMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createDotMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPairsMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPixelsMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createPlanesMethod(const RowProblem &problem);
std::unique_ptr<RowMethod> createWindowsMethod(const RowProblem &problem);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_METHODS_ROWMETHOD_H
