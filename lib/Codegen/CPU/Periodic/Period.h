//===- Period.h - An axis that grows by a whole factor --------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIOD_H
#define RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIOD_H

#include "../Layout.h"

namespace mlir::resize {

/// The factor, if the axis does grow by a whole one.
inline Expr getFactor(const KernelAxis &axis) {
  return max(axis.output / max(axis.input, 1), 2);
}

/// The outputs of such an axis come in groups. Those of group `g` read the
/// inputs from `g` on, and every group has the same weights. With two taps, a
/// group's worth at the two ends are in none, and read what the nearest does.
struct Period {
  /// For one or two `taps`. Nothing is measured unless it `may` hold.
  Period(const Machine &m, const KernelAxis &axis, int64_t taps, Expr may);

  /// The first output of a group.
  Expr getStart(Expr group) const { return phase + group * factor; }

  /// Whether the tables are like that. If not, the rest means nothing.
  Expr holds;
  Expr factor, phase, groups;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_PERIODIC_PERIOD_H
