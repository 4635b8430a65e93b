//===- Chain.cpp - The nodes that run with a Resize -----------------------===//

#include "Chain.h"

#include "resize/Operators/Operators.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::resize;

/// The most nodes on each side of the Resize. More wouldn't fuse.
static constexpr size_t sideLimit = 24;

bool resize::canPass(Value value) {
  std::optional<Scalar> type = getScalar(value.getType());
  return isa<RankedTensorType>(value.getType()) && type && !isComplex(*type);
}

/// Mod is missing, as ONNX Runtime's is as quick.
static bool isPointwise(Operation *op) {
  return isAnyOf(op, {"Abs",     "Add",         "And",      "Cast",
                      "Ceil",    "Clip",        "Div",      "Equal",
                      "Floor",   "Greater",     "Identity", "GreaterOrEqual",
                      "Less",    "LessOrEqual", "Max",      "Min",
                      "Mul",     "Neg",         "Not",      "Or",
                      "Pow",     "Reciprocal",  "Relu",     "Round",
                      "Sigmoid", "Sqrt",        "Sub",      "Where",
                      "Xor"});
}

/// ONNX Runtime finds quantized layers by the pairs of these, so a chain has
/// them only inside it, or at an end of the graph.
static bool converts(Operation *op) {
  return isAnyOf(op, {"QuantizeLinear", "DequantizeLinear"});
}

static SmallVector<int64_t> getPermutation(Operation *transpose, int64_t rank) {
  if (auto perm = cast<NodeOp>(transpose).lookup<DenseI64ArrayAttr>("perm"))
    return llvm::map_to_vector(perm.asArrayRef(), [&](int64_t axis) {
      return axis < 0 ? axis + rank : axis;
    });
  return llvm::to_vector(llvm::reverse(llvm::seq(rank)));
}

static int64_t getAxis(Operation *op, int64_t otherwise, int64_t rank) {
  int64_t axis = cast<NodeOp>(op).lookupInt("axis", otherwise);
  return axis < 0 ? axis + rank : axis;
}

bool ChainFinder::isFree(Operation *op) const {
  return facts.isCompilable(op) && !claimed.contains(op) &&
         op->getNumResults() == 1 && canPass(op->getResult(0)) &&
         llvm::all_of(op->getOperands(), [](Value operand) {
           return canPass(operand) || isa<NoneType>(operand.getType());
         });
}

/// Whether `op` reads `data` once and in order, along whole rows.
bool ChainFinder::readsInStep(Operation *op, Value data) {
  FoldAnalysis::Extents shape = facts.getExtents(op->getResult(0));
  if (isPointwise(op)) {
    // A broadcast that only the call decides isn't vectorized.
    auto fits = [&](Value operand) {
      FoldAnalysis::Extents own = facts.getExtents(operand);
      return llvm::all_of(
          llvm::zip(llvm::reverse(own), llvm::reverse(shape)), [](auto pair) {
            return llvm::is_contained({int64_t(1), std::get<1>(pair)},
                                      std::get<0>(pair));
          });
    };
    return facts.getExtents(data) == shape &&
           llvm::all_of(op->getOperands(), fits);
  }
  if (data != op->getOperand(0))
    return false;
  if (isAnyOf(op, {"Gather"})) {
    // A few channels, in another order.
    FoldAnalysis::Extents picks = facts.getExtents(op->getOperand(1));
    return picks.size() == 1 && picks[0] >= 0 && picks[0] <= fewChannels;
  }
  return converts(op) || isAnyOf(op, {"CenterCropPad", "Slice", "Transpose"});
}

/// The operand that a chain goes back through, or null if `op` can't be in one.
Value ChainFinder::findData(Operation *op) {
  if (!op || !isFree(op) || facts.isShapeCode(op))
    return nullptr;
  for (Value operand : op->getOperands())
    if (!host.isConstant(operand) && readsInStep(op, operand))
      return operand;
  return nullptr;
}

bool ChainFinder::servesOnly(Value value, const Chain &chain) const {
  SetVector<Operation *> readers(value.user_begin(), value.user_end());
  for (size_t i = 0; i < readers.size(); ++i) {
    Operation *reader = readers[i];
    if (llvm::is_contained(chain, reader))
      continue;
    if (!facts.isShapeCode(reader) || i > shapeCodeLimit)
      return false;
    readers.insert_range(reader->getUsers());
  }
  return true;
}

/// It stops at what ONNX Runtime does along with a convolution.
Chain ChainFinder::growBackwards(ResizeOp op) {
  Chain chain = {op};
  size_t length = 1;
  Value value = op.getInput();
  while (chain.size() <= sideLimit && !host.getHeld(value)) {
    Value data = findData(value.getDefiningOp());
    if (!data || !servesOnly(value, chain))
      break;
    chain.push_back(value.getDefiningOp());
    if (!converts(chain.back()) || isa<BlockArgument>(data))
      length = chain.size();
    value = data;
  }
  chain.truncate(length);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

/// If it can, `axes` become those of the op's result.
bool ChainFinder::canFollow(Operation *op, Value data, Axes &axes) {
  if (!isFree(op))
    return false;
  auto node = cast<NodeOp>(op);
  int64_t rank = axes.size();
  if (node.is("ArgMax")) {
    Axis *axis = &axes[getAxis(op, 0, rank)];
    if (axis->isResized)
      return false;
    if (node.lookupInt("keepdims", 1) == 0)
      axes.erase(axis);
    return true;
  }
  if (node.is("Softmax")) {
    // Along a row, ONNX Runtime's is as quick, and has threads.
    bool spans = node.getOpset() < 13;
    int64_t axis = getAxis(op, spans ? 1 : -1, rank);
    return (!spans || axis == rank - 1) && llvm::any_of(axes, [&](Axis other) {
             return other.position > axes[axis].position;
           });
  }
  if (node.is("Transpose")) {
    // ONNX Runtime would undo it for a quantized convolution, or else skip it.
    if (host.getWanted(op->getResult(0)) & Host::Interleaved)
      return false;
    axes = Axes(applyPermutation(ArrayRef(axes), getPermutation(op, rank)));
  }
  return node.is("Pad") ? data == op->getOperand(0) : readsInStep(op, data);
}

/// Our kernels move a few channels well, but ONNX Runtime is quicker with more.
bool ChainFinder::isInMemoryOrder(Value value, const Axes &axes) {
  SmallVector<int64_t> positions;
  for (auto [axis, extent] : llvm::zip_equal(axes, facts.getExtents(value)))
    if (extent < 0 || extent > fewChannels)
      positions.push_back(axis.position);
  return llvm::is_sorted(positions);
}

/// Nothing if the chain has a transpose that no later node undoes.
std::optional<Chain> ChainFinder::growForwards(Chain chain) {
  auto resize = cast<ResizeOp>(chain.back());
  Value value = resize.getResult();
  FoldAnalysis::Extents from = facts.getExtents(resize.getInput());
  FoldAnalysis::Extents to = facts.getExtents(value);
  auto order = llvm::to_vector(llvm::seq<int64_t>(to.size()));
  for (Operation *op : chain)
    if (isAnyOf(op, {"Transpose"}))
      applyPermutationToVector(order, getPermutation(op, order.size()));
  Axes axes;
  for (auto [position, n, m] : llvm::zip_equal(order, from, to))
    axes.push_back({position, n != m});

  size_t length = 0;
  for (size_t added = 0;; ++added) {
    if (isInMemoryOrder(value, axes) &&
        (!converts(chain.back()) ||
         llvm::all_of(value.getUsers(), llvm::IsaPred<func::ReturnOp>)))
      length = chain.size();
    if (added == sideLimit || value.use_empty() ||
        !llvm::all_equal(value.getUsers()) ||
        !canFollow(*value.user_begin(), value, axes))
      break;
    chain.push_back(*value.user_begin());
    value = chain.back()->getResult(0);
  }
  chain.truncate(length);
  return length > 0 ? std::optional(chain) : std::nullopt;
}

Chain ChainFinder::find(ResizeOp op) {
  // The Resize alone is in memory order, so this ends.
  for (Chain before = growBackwards(op);; before.erase(before.begin()))
    if (std::optional<Chain> chain = growForwards(before))
      return *chain;
}
