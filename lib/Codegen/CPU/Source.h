//===- Source.h - Where a kernel's input rows come from -------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_SOURCE_H
#define RESIZE_LIB_CODEGEN_CPU_SOURCE_H

#include "Layout.h"
#include "RowSpacing.h"

#include "resize/Codegen/RowProgram.h"

namespace mlir::resize {

/// The input of a resample, computed from its prologue as it is read.
class Source {
public:
  Source(const Machine &m, ResampleOp op);

  /// Whether the input is a function of one flat array, so that any run of
  /// elements can be read, across the ends of rows too.
  bool isFlat() const { return spacing && spacing->isDense(); }
  /// The same, but that there may be gaps between the array's rows.
  bool isOneArray() const { return spacing.has_value(); }
  /// Only for one array.
  const RowSpacing &getSpacing() const { return *spacing; }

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
  bool isBytes() const { return spacing && program->readsBytes(); }

  /// The input's memory, if it is one array and the prologue does nothing.
  Buffer getPlainInput() const { return plain; }
  /// The same, if the prologue only converts unsigned bytes.
  Buffer getCastBytes() const {
    return spacing ? program->getCastBytes() : Buffer();
  }
  Expr getRows() const { return product(shape) / length; }

private:
  void findArray(ResampleOp op);
  void findGaps(ResampleOp op);

  const Machine &m;
  linalg::GenericOp generic;
  std::optional<RowProgram> program;
  Exprs shape;
  Buffer plain;
  size_t outerRank = 0;
  Expr length;
  bool hasFlatRows = false;
  std::optional<RowSpacing> spacing;
};

RowProgram createHostProgram(const Machine &m, linalg::GenericOp generic,
                             tensor::ExtractOp fused);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SOURCE_H
