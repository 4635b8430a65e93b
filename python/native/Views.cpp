//===- Views.cpp - How an array lies in memory ----------------------------===//

#include "Views.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::resize;

/// An axis of one element has no place in memory, and keeps its own.
static SmallVector<int64_t, 4> findOrder(ArrayRef<int64_t> shape,
                                         ArrayRef<int64_t> strides) {
  auto order = llvm::to_vector<4>(llvm::seq<int64_t>(shape.size()));
  auto places = llvm::filter_to_vector(
      order, [&](int64_t axis) { return shape[axis] > 1; });
  auto sorted = places;
  llvm::stable_sort(sorted, [&](int64_t a, int64_t b) {
    return std::abs(strides[a]) > std::abs(strides[b]);
  });
  for (auto [place, axis] : llvm::zip_equal(places, sorted))
    order[place] = axis;
  return order;
}

std::optional<ArrayView> ArrayView::get(ArrayRef<int64_t> shape,
                                        ArrayRef<int64_t> strides,
                                        int64_t elementBytes) {
  ArrayView view;
  InputLayout &layout = view.layout;
  layout.order = findOrder(shape, strides);
  view.shape = applyPermutation(shape, layout.order);
  SmallVector<int64_t> steps = applyPermutation(strides, layout.order);
  int64_t last = shape.size() - 1;
  layout.isReversed = last > 0 && view.shape[last] > 1 &&
                      view.shape[last] <= fewChannels &&
                      steps[last] == -elementBytes;
  if (layout.isReversed) {
    view.offset = (1 - view.shape[last]) * elementBytes;
    steps[last] = elementBytes;
  }

  // Every axis up to the last that leaves a gap gets a stride, so that the code
  // is the same whichever of those leave one too.
  int64_t span = elementBytes;
  int64_t denseAxis = 0;
  for (int64_t axis = last; axis >= 0; --axis) {
    if (view.shape[axis] == 1)
      steps[axis] = span;
    if (std::abs(steps[axis]) < span || steps[axis] % elementBytes != 0)
      return std::nullopt;
    if (denseAxis == 0 && steps[axis] != span)
      denseAxis = axis + 1;
    span += std::abs(steps[axis]) * (view.shape[axis] - 1);
  }
  layout.strided = llvm::to_vector<4>(llvm::seq(denseAxis));
  view.strides.assign(steps.begin(), steps.begin() + denseAxis);

  if (!layout.isReversed && llvm::is_sorted(layout.order)) {
    layout.order.clear();
    return view;
  }
  // The channels come last in memory, or else last in the array.
  for (int64_t axis : {invertPermutationVector(layout.order)[last], last})
    if (view.shape[axis] <= fewChannels) {
      layout.channelAxis = axis;
      layout.channels = view.shape[axis];
    }
  return view;
}
