//===- Axes.cpp - Where the axes of a chain lie in memory -----------------===//

#include "Axes.h"
#include "Host.h"

using namespace mlir;
using namespace mlir::resize;

bool resize::movesOnlyUnits(Operation *op, FoldAnalysis &facts) {
  auto getOthers = [&](Value value) {
    FoldAnalysis::Extents extents = facts.getExtents(value);
    llvm::erase(extents, 1);
    return extents;
  };
  return isAnyOf(op, {"Flatten", "Reshape", "Squeeze", "Unsqueeze"}) &&
         getOthers(op->getOperand(0)) == getOthers(op->getResult(0));
}

Axes::Axes(FoldAnalysis &facts, Value start) : facts(facts) {
  for (int64_t extent : facts.getExtents(start))
    axes.push_back({int64_t(axes.size()), extent});
}

void Axes::follow(Operation *op) {
  FoldAnalysis::Extents extents = facts.getExtents(op->getResult(0));
  auto node = dyn_cast<NodeOp>(op);
  if (!node) {
    for (auto [axis, extent] : llvm::zip_equal(axes, extents))
      axis.isResized = axis.extent != extent;
  } else if (node.is("Transpose")) {
    if (auto perm = node.lookup<DenseI64ArrayAttr>("perm"))
      axes = llvm::map_to_vector<4>(perm.asArrayRef(),
                                    [&](int64_t axis) { return at(axis); });
    else
      std::reverse(axes.begin(), axes.end());
  } else if (node.is("ArgMax") && extents.size() < axes.size()) {
    axes.erase(&at(node.lookupInt("axis", 0)));
  } else if (movesOnlyUnits(op, facts)) {
    llvm::erase_if(axes, [](Axis axis) { return axis.extent == 1; });
    for (auto [i, extent] : llvm::enumerate(extents))
      if (extent == 1)
        axes.insert(axes.begin() + i, Axis());
  }
  for (auto [axis, extent] : llvm::zip_equal(axes, extents))
    axis.extent = extent;
}

bool Axes::areInMemoryOrder() const {
  SmallVector<int64_t> positions;
  for (Axis axis : axes)
    if (axis.extent < 0 || axis.extent > fewChannels)
      positions.push_back(axis.position);
  return llvm::is_sorted(positions);
}

bool Axes::isInnermost(int64_t axis) const {
  return llvm::none_of(axes, [&](Axis other) {
    return other.extent != 1 && other.position > at(axis).position;
  });
}
