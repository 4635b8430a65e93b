//===- Reordering.h - Output rows that only change places -----------------===//
//
// A transpose or a reversal of channels after a resample would cost it the
// kernels that write their own output. Instead those write a few rows into the
// cache, and a second pass moves them.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_REORDERING_H
#define RESIZE_LIB_CODEGEN_CPU_REORDERING_H

#include "Sink.h"
#include "Tasks.h"

namespace mlir::resize {

class Reordering {
public:
  /// Null unless `epilogue` does nothing but that.
  static std::unique_ptr<Reordering>
  get(const Machine &m, linalg::GenericOp epilogue, const Array &target);

  void setRows(Expr rowAxis, ArrayRef<KernelAxis> axes, const Layout &layout);

  /// Writes the rows from `begin` up to `end` one after another, as if row 0
  /// went to `origin`. It may reach a vector past the last.
  using RowWriter = function_ref<void(Expr begin, Expr end, Buffer origin)>;
  /// Does the work of the task that has those rows.
  void emit(const Tasks &tasks, Expr begin, Expr end, RowWriter write) const;

private:
  Reordering(const Machine &m, linalg::GenericOp epilogue, const Array &target)
      : m(m), sink(m, epilogue, target) {}

  const Machine &m;
  Sink sink;
  /// The planes that are interleaved, and the rows of each.
  Expr members = 1, planeRows;
  /// The elements in a row, the rows that are moved at once, the room
  /// for those of one member, and that for all.
  Expr length, band, bandPitch, room;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_REORDERING_H
