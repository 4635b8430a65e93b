//===- WindowRows.h - Rows whose tables stay in registers -----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_PERIODIC_WINDOWROWS_H
#define RESIZE_LIB_CODEGEN_CPU_PERIODIC_WINDOWROWS_H

#include "../Job.h"
#include "../Tasks.h"
#include "Period.h"
#include "RowGroup.h"

namespace mlir::resize {

/// Picks samples from short windows, as the methods `windows` and `pairs` do.
/// But each vector holds whole periods, so a row has only three kinds: its
/// first, those in the middle, and a last that ends where the row does.
class WindowRows {
public:
  WindowRows(const Job &job, const Arithmetic &arithmetic);

  /// Whether it can take the job, if X has a period and `suitsWeights`.
  Expr applies() const { return windows > 0; }
  /// Whether `may` holds, and one multiply is exact with X's weights.
  Expr suitsWeights(Expr may) const;
  /// How many elements it may read past an input row, and write past an output
  /// row.
  Expr getSlack() const { return windows * windowSize; }
  Expr getOverrun() const { return max(lanes - length, 0); }

  /// Lays out the tables.
  void pack();
  /// Within a task, calls `body` with what makes groups.
  void withMaker(const Tasks &tasks, function_ref<void(GroupMaker)> body) const;

private:
  enum Part { First, Middle, Last, NumParts };
  /// For each part, a start for each group of lanes, and entries for each lane.
  struct Tables {
    Buffer starts, offsets, weights;
  };
  /// What the code of a row is built for.
  struct Variant {
    int64_t parts, windows;
    bool looksAhead;
  };

  bool mayTakeTwo() const;
  Expr beatsRing() const;
  Expr countWindows() const;
  /// The tables of weights. In fixed point, both taps share one.
  int64_t countWeights() const;
  /// The element of the row that a lane computes.
  Expr getElement(Expr part, Expr lane) const;
  void emitPart(const RowGroup &group, const Tables &own, Part part,
                Variant variant) const;

  const Job &job;
  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const KernelAxis &x;
  Scalar element;
  int64_t taps, lanes;
  /// The elements in a window, and the lanes that share one.
  int64_t windowSize, groupLanes;
  Expr channels, length, factor;
  /// The lanes that hold whole periods.
  Expr run;
  /// The windows that a group reads, or 0 if that is too many.
  Expr windows;
  Tables tables;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_PERIODIC_WINDOWROWS_H
