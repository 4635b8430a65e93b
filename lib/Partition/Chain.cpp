//===- Chain.cpp - The nodes that run with a Resize -----------------------===//

#include "Chain.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::resize;

/// The most nodes on each side of the Resize. More wouldn't fuse.
static constexpr size_t sideLimit = 24;
/// The most nodes of shape code that go with a chain. The rest stay outside.
static constexpr size_t shapeCodeLimit = 256;
/// A constant of more elements is an input, so that weights stay in the model.
static constexpr int64_t copiedElements = 1024;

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

static bool converts(Operation *op) {
  return isAnyOf(op, {"QuantizeLinear", "DequantizeLinear"});
}

bool ChainFinder::isFree(Operation *op) const {
  return facts.isCompilable(op) && !claimed.contains(op) &&
         op->getNumResults() == 1 && !op->use_empty() &&
         canPass(op->getResult(0)) &&
         llvm::all_of(op->getOperands(), [](Value operand) {
           return canPass(operand) || isa<NoneType>(operand.getType());
         });
}

/// With its shape code inside, a kernel knows which axes are only copied.
bool ChainFinder::canCopy(Operation *op) const {
  // For a Shape, ONNX Runtime needn't make a tensor plain. For us, it must.
  return facts.isShapeCode(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isa<NoneType>(operand.getType()) ||
                  (canPass(operand) &&
                   !(host.getHeld(operand) & Host::Interleaved));
         });
}

bool ChainFinder::servesOnly(Value value, ArrayRef<Operation *> chain) const {
  SetVector<Operation *> readers;
  auto add = [&](auto users) {
    return llvm::all_of(users, [&](Operation *user) {
      readers.insert(user);
      return readers.size() <= shapeCodeLimit;
    });
  };
  bool serves = add(value.getUsers());
  for (size_t i = 0; serves && i < readers.size(); ++i)
    if (!llvm::is_contained(chain, readers[i]))
      serves = canCopy(readers[i]) && add(readers[i]->getUsers());
  return serves;
}

/// ONNX Runtime finds quantized layers by the pairs of conversions around them,
/// and reshapes for nothing.
bool ChainFinder::canBeAnEnd(Operation *op, bool isEndOfGraph) const {
  return isEndOfGraph || !(converts(op) || movesOnlyUnits(op, facts));
}

/// Whether `op` reads each element of `data` at most once, along whole rows.
bool ChainFinder::readsInStep(Operation *op, Value data) const {
  FoldAnalysis::Extents shape = facts.getExtents(op->getResult(0));
  if (isPointwise(op)) {
    // ONNX Runtime keeps float32 from one such node to the next; we'd round.
    if (getScalar(op->getResult(0).getType()) == Scalar::F16 &&
        !isAnyOf(op, {"Cast"}))
      return false;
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
  return converts(op) || movesOnlyUnits(op, facts) ||
         isAnyOf(op, {"CenterCropPad", "Slice", "Transpose"});
}

/// The operand that a chain goes back through, or null if `op` can't be in one.
Value ChainFinder::findData(Operation *op) const {
  if (!op || !isFree(op) || facts.isShapeCode(op))
    return nullptr;
  for (Value operand : op->getOperands())
    if (!host.isConstant(operand) && readsInStep(op, operand))
      return operand;
  return nullptr;
}

/// It stops at what ONNX Runtime does along with a convolution.
Chain ChainFinder::growBackwards(ResizeOp op) const {
  Chain chain = {op};
  Value value = op.getInput();
  while (chain.size() <= sideLimit && !host.getHeld(value)) {
    Value data = findData(value.getDefiningOp());
    if (!data || !servesOnly(value, chain))
      break;
    chain.insert(chain.begin(), value.getDefiningOp());
    value = data;
  }
  return chain;
}

/// The one op that reads more of `value` than its shape, or null.
Operation *ChainFinder::findReader(Value value) const {
  auto readers = llvm::make_filter_range(
      value.getUsers(), [&](Operation *op) { return !facts.isShapeCode(op); });
  return readers.empty() || !llvm::all_equal(readers) ? nullptr
                                                      : *readers.begin();
}

bool ChainFinder::canFollow(Operation *op, Value data, const Axes &axes) const {
  if (!op || !isFree(op))
    return false;
  auto node = cast<NodeOp>(op);
  if (node.is("ArgMax"))
    return !axes.isResized(node.lookupInt("axis", 0));
  if (node.is("Softmax")) {
    // Before opset 13, it spans all the axes from that one on.
    bool spans = node.getOpset() < 13;
    int64_t axis = node.lookupInt("axis", spans ? 1 : -1);
    int64_t last = facts.getExtents(data).size() - 1;
    // Along a row, ONNX Runtime's is as quick, and has threads.
    return (!spans || axis == -1 || axis == last) && !axes.isInnermost(axis);
  }
  // Before a quantized convolution, it cancels with one of ONNX Runtime's own.
  if (node.is("Transpose") &&
      (host.getWanted(op->getResult(0)) & Host::Interleaved))
    return false;
  return node.is("Pad") ? data == op->getOperand(0) : readsInStep(op, data);
}

/// Nothing if the chain can't begin where it does, or has a transpose that no
/// later node undoes.
std::optional<Chain> ChainFinder::growForwards(Chain chain) const {
  size_t given = chain.size();
  Value value = given > 1 ? findData(chain[0]) : chain[0]->getOperand(0);
  if (!canBeAnEnd(chain[0], isa<BlockArgument>(value) && converts(chain[0])))
    return std::nullopt;
  Axes axes(facts, value);
  for (Operation *op : chain)
    axes.follow(op);

  auto isClosed = [&] {
    return llvm::all_of(ArrayRef(chain).drop_back(), [&](Operation *op) {
      return servesOnly(op->getResult(0), chain);
    });
  };
  std::optional<Chain> longest;
  while (true) {
    value = chain.back()->getResult(0);
    Operation *reader = findReader(value);
    if (axes.areInMemoryOrder() &&
        canBeAnEnd(chain.back(), isa_and_present<func::ReturnOp>(reader)) &&
        isClosed())
      longest = chain;
    if (chain.size() == given + sideLimit || !canFollow(reader, value, axes))
      return longest;
    chain.push_back(reader);
    axes.follow(reader);
  }
}

Chain ChainFinder::find(ResizeOp op) const {
  for (Chain before = growBackwards(op); !before.empty();
       before.erase(before.begin()))
    if (std::optional<Chain> chain = growForwards(before))
      return *chain;
  llvm::reportFatalInternalError("a Resize must be a chain by itself");
}

static bool isLeaf(Operation *op) {
  DenseElementsAttr value;
  return isa<NoneOp>(op) || (matchPattern(op, m_Constant(&value)) &&
                             value.size() <= copiedElements);
}

SmallVector<Operation *> ChainFinder::getRegion(const Chain &chain) const {
  SetVector<Operation *> found(chain.begin(), chain.end());
  size_t room = shapeCodeLimit;
  for (size_t i = 0; i < found.size(); ++i) {
    for (Value operand : found[i]->getOperands()) {
      Operation *op = operand.getDefiningOp();
      if (op && isLeaf(op))
        found.insert(op);
      else if (op && room > 0 && canCopy(op))
        room -= found.insert(op);
    }
  }
  auto ops = llvm::to_vector(found);
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  return ops;
}
