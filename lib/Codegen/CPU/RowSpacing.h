//===- RowSpacing.h - Where the rows of an array with gaps lie ------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_ROWSPACING_H
#define RESIZE_LIB_CODEGEN_CPU_ROWSPACING_H

#include "resize/Codegen/Buffer.h"

namespace mlir::resize {

/// Where each row of an array starts, and what may be read past its end: other
/// elements, or a gap, but no page that holds no element.
class RowSpacing {
public:
  /// A dense array.
  explicit RowSpacing(ArrayRef<Expr> shape) : shape(shape) {}
  /// One that is dense from `denseAxis` on, in elements of up to
  /// `elementBytes`.
  RowSpacing(ArrayRef<Expr> shape, ArrayRef<Expr> strides, int64_t denseAxis,
             int64_t elementBytes);

  bool isDense() const { return gaps.empty(); }
  int64_t getDenseAxis() const { return denseAxis; }

  /// Rows are the axes from `rowAxis` on, which isn't before the dense axis.
  /// `memory` may be null, which leaves fewer rows with slack.
  void setRows(Expr rowAxis, Expr length, Buffer memory);

  Expr getOffset(Expr row) const;
  /// From a row to the next of its plane.
  Expr getPitch() const { return pitch; }
  /// Whether that holds between planes too.
  Expr isEven() const { return hasOnePitch; }
  /// Whether, besides, all from its first row to its last may be read.
  Expr isUnbroken() const { return hasOnePitch & readsGaps & (pitch > 0); }
  /// How many rows in a run from `first` on, up to `most`, may each be read
  /// with `slack` more elements. It may be negative.
  Expr countRowsWithSlack(Emitter &e, Expr first, Expr most, Expr slack) const;

private:
  Expr countRowsInsidePages(Emitter &e, Expr first, Expr most,
                            Expr slack) const;

  Exprs shape;
  /// The axes before the dense one, innermost first.
  struct Gap {
    Expr extent, stride;
  };
  SmallVector<Gap, 2> gaps;
  int64_t denseAxis = 0, elementBytes = 1;

  Buffer memory;
  /// The rows that lie side by side, and those that lie `pitch` apart.
  Expr denseRows, evenRows;
  Expr length, pitch, hasOnePitch = true, readsGaps = true;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_ROWSPACING_H
