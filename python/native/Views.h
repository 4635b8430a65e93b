//===- Views.h - How an array lies in memory ------------------------------===//

#ifndef RESIZE_PYTHON_NATIVE_VIEWS_H
#define RESIZE_PYTHON_NATIVE_VIEWS_H

#include "resize/Driver/Layouts.h"

namespace mlir::resize {

/// An array, as the code for its layout takes it.
struct ArrayView {
  /// Null if elements overlap, as in a broadcast, or a stride isn't a whole
  /// number of them. Strides are in bytes.
  static std::optional<ArrayView>
  get(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides, int64_t elementBytes);

  InputLayout layout;
  /// In bytes, from the array's first element.
  int64_t offset = 0;
  /// In the layout's order: every extent, and the strides that it asks for.
  SmallVector<int64_t, 6> shape, strides;
};

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_VIEWS_H
