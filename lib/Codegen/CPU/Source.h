//===- Source.h - Where a kernel's input rows come from -------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_SOURCE_H
#define RESIZE_LIB_CODEGEN_CPU_SOURCE_H

#include "Layout.h"

#include "resize/Codegen/RowProgram.h"

namespace mlir::resize {

/// The input of a resample, computed from its prologue as it is read.
class Source {
public:
  Source(const Machine &m, ResampleOp op);

  /// Whether the input is a function of one flat array, so that any run of
  /// elements can be read, across the ends of rows too.
  bool isFlat() const { return isOneArray() && gaps.empty(); }
  /// The same, but that there may be gaps between the array's rows.
  bool isOneArray() const { return oneArray; }
  /// The first axis from which on it has no gap.
  int64_t getDenseAxis() const { return denseAxis; }

  /// Rows are the axes from `rowAxis` on. Only one array can take one that
  /// isn't constant, which can't be before the dense axis.
  void setRows(Expr rowAxis, Expr length);

  /// `wanted`, or 1 if the prologue doesn't read evenly along a row.
  int64_t getLanes(int64_t wanted) const { return hasFlatRows ? wanted : 1; }

  /// Where the row of a given number starts.
  struct Row {
    Exprs index;
    Expr offset;
  };
  Row locate(Expr number) const;
  /// The element that `op` computes, of the row from `begin` on.
  Expr read(RowOp &op, const Row &row, Expr begin) const;

  /// Whether it is one array, and computed from bytes.
  bool isBytes() const { return oneArray && program->readsBytes(); }

  /// The input's memory, if it is one array and the prologue does nothing.
  Buffer getPlainInput() const { return plain; }
  /// The same, if the prologue only converts unsigned bytes.
  Buffer getCastBytes() const {
    return oneArray ? program->getCastBytes() : Buffer();
  }
  Expr getRows() const { return product(shape) / length; }

  // These are for one array.

  /// From a row to the next of its plane.
  Expr getPitch() const { return pitch; }
  /// Whether that holds between planes too.
  Expr isEven() const { return even; }
  /// Whether, besides, all from its first row to its last may be read.
  Expr isUnbroken() const { return even & readsGaps & (pitch > 0); }
  /// How many rows in a run from `first` on, up to `most`, may each be read
  /// with `slack` more elements. It may be negative.
  Expr countRowsWithSlack(Expr first, Expr most, Expr slack) const;

private:
  void findArray(ResampleOp op);
  void findGaps(ResampleOp op);
  Expr countRowsInsidePages(Expr first, Expr most, Expr slack) const;

  const Machine &m;
  linalg::GenericOp generic;
  std::optional<RowProgram> program;
  Exprs shape;
  Buffer plain;
  size_t outerRank = 0;
  Expr length;
  bool oneArray = false, hasFlatRows = false;

  /// The axes before the dense one, innermost first.
  struct Gap {
    Expr extent, stride;
  };
  SmallVector<Gap, 2> gaps;
  int64_t denseAxis = 0, elementBytes = 1;
  /// The rows that lie side by side, and those that lie `pitch` apart.
  Expr denseRows, evenRows;
  Expr pitch, even = true, readsGaps = true;
};

RowProgram createHostProgram(const Machine &m, linalg::GenericOp generic,
                             tensor::ExtractOp fused);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SOURCE_H
