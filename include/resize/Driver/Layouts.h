//===- Layouts.h - Compiling for arrays that aren't dense -----------------===//

#ifndef RESIZE_DRIVER_LAYOUTS_H
#define RESIZE_DRIVER_LAYOUTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::resize {

/// How an input lies in memory. By default it is dense and row-major.
struct InputLayout {
  bool operator==(const InputLayout &) const = default;

  /// The input's axes from the outermost in memory to the innermost, or none.
  /// The compiled code takes its extents in that order, which the rest follow.
  SmallVector<int64_t, 4> order;
  /// As in `stridedAttrName`.
  SmallVector<int64_t, 4> strided;
  /// An axis of a few channels and their number, so that the code knows it.
  int64_t channelAxis = -1, channels = 0;
  /// Whether those run backwards. The code is then given the last one.
  bool isReversed = false;
};

/// Has the function `main` of an imported module take its inputs in `layouts`.
void setInputLayouts(ModuleOp module, ArrayRef<InputLayout> layouts);

/// Gives `axes` of its input or output `name` strides of their own. Without
/// `axes`, it is the axis of a picture's rows.
LogicalResult addStrides(ModuleOp module, StringRef name,
                         ArrayRef<int64_t> axes);

} // namespace mlir::resize

#endif // RESIZE_DRIVER_LAYOUTS_H
