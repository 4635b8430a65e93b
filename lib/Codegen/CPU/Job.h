//===- Job.h - A resample with the generics on either side ----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_JOB_H
#define RESIZE_LIB_CODEGEN_CPU_JOB_H

#include "Reordering.h"

namespace mlir::resize {

/// What one kernel computes, and how it sees that as rows. Planning and tiling
/// both start here.
struct Job {
  /// `op` is a resample, or a generic that has a fused read. All that the
  /// kernel reads, but the tables, is put in memory.
  Job(const Machine &m, Operation *op, const Array &target);

  /// Puts the tables in memory, and finds the rows. The resample's result must
  /// not be empty.
  void layOut();

  /// Whether it reads one array and writes a flat one, with no op on either
  /// side.
  bool isPlain() const { return source.getPlainInput() && sink.isPlain(); }

  /// Has `write` make a task's rows, if the sink is plain.
  void writePlainly(const Tasks &tasks, Expr begin, Expr end,
                    Reordering::RowWriter write) const;

  const Machine &m;
  linalg::GenericOp epilogue;
  mutable ResampleOp resample;
  Array target;
  Source source;
  /// If all that is fused is an epilogue that moves elements, this does that,
  /// and the sink is plain.
  std::unique_ptr<Reordering> reordering;
  Sink sink;

  std::optional<Layout> layout;
  /// The outer axis whose rows the sink needs all at once, or -1.
  int64_t bundle = -1;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_JOB_H
