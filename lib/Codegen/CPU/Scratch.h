//===- Scratch.h - One thread's memory ------------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_SCRATCH_H
#define RESIZE_LIB_CODEGEN_CPU_SCRATCH_H

#include "Choices.h"

namespace mlir::resize {

/// The sizes of what a kernel's rows pass through.
struct ScratchSizes {
  ScratchSizes(const Job &job, const Choices &choices);

  /// The most rows that are resampled before any is used.
  Expr band;
  /// The rows of the ring, and the members of a bundle in each.
  Expr slots, members = 1;
  /// The distance between rows: before the horizontal pass, and after it.
  Expr rowPitch, ringPitch;
  /// The rows that the last vector of one may reach.
  Expr tailRows;
  /// An input row with its slack.
  Expr loneRow;
};

struct Scratch {
  /// Divides `memory` up. Without memory, only `bytes` is of use.
  Scratch(const Job &job, const Choices &choices, const ScratchSizes &sizes,
          Buffer memory);

  /// A band of input rows: in the arithmetic's type, and in the source's.
  Buffer rows, elements;
  /// The partial sums of a long blend, and its totals if it may be very long.
  Buffer spare, totals;
  /// The ring, and where each slot starts in it, for two turns.
  Buffer ring, slotStarts;
  /// The last rows of a task, whose vectors would reach past it.
  Buffer tail;
  /// The taps over the outer axes, for the current plane.
  Buffer planes, planeWeights;
  /// The rows that one output blends in `wide`.
  Buffer tapRows;
  Expr bytes = 0;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SCRATCH_H
