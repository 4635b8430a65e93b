//===- PeriodicKernel.h - Enlarging by whole factors ----------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIODICKERNEL_H
#define RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIODICKERNEL_H

#include "../Choices.h"
#include "PixelRows.h"
#include "WindowRows.h"

namespace mlir::resize {

/// What `PeriodicKernel::applies` tests, for people.
constexpr StringLiteral periodicRequirements =
    "nearest or linear that enlarges each of two axes of three or more by a "
    "small whole factor, with weights that repeat; pixels that suit the "
    "vectors; no fused op, no "
    "wide arithmetic and no forced method";

/// A kernel of its own, with no ring, and no load from a table in its loops.
class PeriodicKernel {
public:
  /// Builds the code that measures the tables. The job must be laid out, and
  /// the request must have its arithmetic.
  PeriodicKernel(const Job &job, const Request &request);

  /// Whether the job suits it, and the request allows it.
  Expr applies() const { return alongY.holds; }
  /// Computes the job, on up to `threads`.
  void emit(int threads);

private:
  /// The numbers of rows in a group that get code.
  SmallVector<int64_t> getFactors() const;
  Expr mayApply(const Request &request) const;
  Expr suitsRows() const;

  /// Where a group's rows start, by its number among those of all planes. The
  /// rows at a plane's ends go with its first and its last group.
  Expr getInputRow(Expr group) const;
  Expr getOutputRow(Expr group) const;
  /// The groups from `begin` up to `end`, of `factor` rows each. Row 0 would be
  /// at `input` and at `output`.
  void emitGroups(Expr begin, Expr end, int64_t factor, const Buffer &input,
                  const Buffer &output, GroupMaker make) const;

  const Job &job;
  Emitter &e;
  const KernelAxis &y;
  int64_t taps;
  Expr length;
  Arithmetic arithmetic;
  /// The first of these that applies makes the groups.
  WindowRows windowRows;
  PixelRows pixelRows;
  /// Each is measured only if all before it suits.
  Period alongX, alongY;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIODICKERNEL_H
