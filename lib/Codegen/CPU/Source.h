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
  bool isFlat() const { return flat; }

  /// Rows are the axes from `rowAxis` on. Only a flat source can take one that
  /// isn't constant.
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

  /// Whether it is computed from flat arrays of bytes.
  bool isBytes() const { return flat && program.readsBytes(); }

  /// The input's memory, if it is flat and the prologue does nothing.
  Buffer getPlainInput() const { return plain; }
  /// The same, if the prologue only converts unsigned bytes.
  Buffer getCastBytes() const {
    return flat ? program.getCastBytes() : Buffer();
  }
  Expr getRows() const { return product(shape) / length; }
  /// How many rows of a flat source have `slack` more elements after them.
  Expr countRowsWith(Expr slack) const {
    return max(product(shape) - slack, 0) / length;
  }

private:
  const Machine &m;
  linalg::GenericOp generic;
  RowProgram program;
  Exprs shape;
  Buffer plain;
  size_t outerRank = 0;
  Expr length;
  bool flat = false, hasFlatRows = false;
};

RowProgram createHostProgram(const Machine &m, linalg::GenericOp generic,
                             tensor::ExtractOp fused);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SOURCE_H
