//===- Tiling.cpp - Tiles of resize.resample ------------------------------===//

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;
using namespace mlir::resize;

namespace {
/// A box within a tensor or a memref; at first, the whole of it.
struct Box {
  Box(OpBuilder &b, Location loc, Value array) : array(array) {
    for (int64_t axis : llvm::seq(cast<ShapedType>(array.getType()).getRank()))
      ranges.push_back({b.getIndexAttr(0),
                        linalg::createFoldedDimOp(b, loc, array, axis),
                        b.getIndexAttr(1)});
  }

  Operation *slice(OpBuilder &b, Location loc) const {
    auto [offsets, sizes, strides] = getOffsetsSizesAndStrides(ranges);
    if (isa<TensorType>(array.getType()))
      return b.create<tensor::ExtractSliceOp>(loc, array, offsets, sizes,
                                              strides);
    return b.create<memref::SubViewOp>(loc, array, offsets, sizes, strides);
  }

  Value array;
  SmallVector<Range> ranges;
};

struct ResampleTiling
    : TilingInterface::ExternalModel<ResampleTiling, ResampleOp> {
  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    return SmallVector<utils::IteratorType>(
        cast<ResampleOp>(op).getOutputType().getRank(),
        utils::IteratorType::parallel);
  }

  SmallVector<Range> getIterationDomain(Operation *op, OpBuilder &b) const {
    return Box(b, op->getLoc(), cast<ResampleOp>(op).getInit()).ranges;
  }

  FailureOr<TilingResult>
  getTiledImplementation(Operation *op, OpBuilder &b,
                         ArrayRef<OpFoldResult> offsets,
                         ArrayRef<OpFoldResult> sizes) const;

  LogicalResult getResultTilePosition(
      Operation *, OpBuilder &, unsigned, ArrayRef<OpFoldResult> offsets,
      ArrayRef<OpFoldResult> sizes, SmallVector<OpFoldResult> &resultOffsets,
      SmallVector<OpFoldResult> &resultSizes) const {
    resultOffsets.assign(offsets.begin(), offsets.end());
    resultSizes.assign(sizes.begin(), sizes.end());
    return success();
  }

  FailureOr<TilingResult>
  generateResultTileValue(Operation *op, OpBuilder &b, unsigned,
                          ArrayRef<OpFoldResult> offsets,
                          ArrayRef<OpFoldResult> sizes) const {
    return getTiledImplementation(op, b, offsets, sizes);
  }
};
} // namespace

static Range selectRange(OpBuilder &b, Location loc, Value condition,
                         Range then, Range otherwise) {
  if (APInt known; matchPattern(condition, m_ConstantInt(&known)))
    return known.isOne() ? then : otherwise;
  auto select = [&](OpFoldResult x, OpFoldResult y) {
    return b.createOrFold<arith::SelectOp>(
        loc, condition, getValueOrCreateConstantIndexOp(b, loc, x),
        getValueOrCreateConstantIndexOp(b, loc, y));
  };
  return {select(then.offset, otherwise.offset),
          select(then.size, otherwise.size), then.stride};
}

FailureOr<TilingResult>
ResampleTiling::getTiledImplementation(Operation *op, OpBuilder &b,
                                       ArrayRef<OpFoldResult> offsets,
                                       ArrayRef<OpFoldResult> sizes) const {
  auto resample = cast<ResampleOp>(op);
  Location loc = op->getLoc();
  TilingResult result;
  auto slice = [&](const Box &box) -> Value {
    return result.generatedSlices.emplace_back(box.slice(b, loc))->getResult(0);
  };
  Box input(b, loc, resample.getInput());
  Box init(b, loc, resample.getInit());
  SmallVector<Range> wholeInput = input.ranges;
  for (auto [axis, range] : llvm::enumerate(init.ranges))
    input.ranges[axis] = range = {offsets[axis], sizes[axis], range.stride};

  // Along a resampled axis, a tile has some rows of the tables, and those still
  // index the whole input.
  SmallVector<Value> firsts;
  SmallVector<Value> weights;
  for (auto [number, axis] : llvm::enumerate(resample.getAxes())) {
    Value copied = resample.getCopied()[number];
    Range tile = init.ranges[axis];
    input.ranges[axis] = selectRange(b, loc, copied, tile, wholeInput[axis]);
    auto sliceRows = [&](Value table) {
      Box box(b, loc, table);
      box.ranges[0] = selectRange(b, loc, copied, box.ranges[0], tile);
      return slice(box);
    };
    firsts.push_back(sliceRows(resample.getFirsts()[number]));
    if (resample.getMode() != Mode::nearest)
      weights.push_back(sliceRows(resample.getWeights()[number]));
  }
  Value source = slice(input);
  Value target = slice(init);
  Operation *tiled = b.create<ResampleOp>(
      loc, resample.getResult() ? target.getType() : Type(), source, firsts,
      weights, resample.getCopied(), target, resample.getMode(),
      resample.getAxes(), resample.getIsUnsigned());
  result.tiledOps.push_back(tiled);
  result.tiledValues = tiled->getResults();
  return result;
}

void ResizeDialect::attachTiling() {
  ResampleOp::attachInterface<ResampleTiling>(*getContext());
}
