//===- Weights.h - An axis's weights, ready to multiply by ----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_WEIGHTS_H
#define RESIZE_LIB_CODEGEN_CPU_WEIGHTS_H

#include "Arithmetic.h"
#include "Layout.h"

#include "resize/Codegen/RowOp.h"

namespace mlir::resize {

/// The weights of one axis in an arithmetic's own form. Each output has some
/// parts. In floating point a part is the weight of a tap. In `wide` it is
/// those of two taps, and in `fixed` the second of them, which implies the
/// first.
class Weights {
public:
  Weights(const Machine &m, const Arithmetic &arithmetic,
          const KernelAxis &axis);

  /// Whether `wide` keeps its share of the documented accuracy with these.
  static Expr suitWide(const Machine &m, const Arithmetic &arithmetic,
                       const KernelAxis &axis);

  /// Makes the table. This comes before `load` and `read`.
  void pack();
  Expr load(Expr output, Expr part) const {
    return table.load(output * outputStride + part * partStride);
  }
  /// The same in an op on [outputs, channels].
  Expr read(RowOp &op, Expr part) const {
    return op.read(table + part * partStride, {outputStride, 0});
  }

  Scalar getType() const;
  int64_t getTapsPerPart() const {
    return arithmetic.isFixed() || arithmetic.isWide() ? 2 : 1;
  }
  Expr getParts(Expr taps) const { return ceilDiv(taps, getTapsPerPart()); }
  /// The bits after the point in a weight of `wide`.
  Expr getShift() const { return getShift(axis); }

  using Sample = function_ref<Expr(int64_t)>;
  /// The weighted sum of `sample(k)`, unrolled. `wide` may ask for one more.
  Expr filter(int64_t taps, Sample sample, Sample part) const;
  /// The same for rows, as an element of the result.
  Expr finishRows(int64_t taps, Sample sample, Sample part) const;

  /// The steps of such a sum, for a loop. Not in `fixed`.
  Expr startSum() const;
  Expr addPart(Expr sum, Sample sample, Expr part) const;
  Expr finishSum(Expr sum) const;

private:
  static Expr getShift(const KernelAxis &axis);

  const Machine &m;
  const Arithmetic &arithmetic;
  const KernelAxis &axis;
  Buffer table;
  Expr outputStride, partStride;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_WEIGHTS_H
