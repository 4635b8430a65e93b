//===- Host.cpp - What ONNX Runtime does with a graph ---------------------===//

#include "Host.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;

bool resize::isAnyOf(Operation *op, ArrayRef<StringRef> types) {
  auto node = dyn_cast_if_present<NodeOp>(op);
  return node &&
         node.getDomain().value_or("com.microsoft") == "com.microsoft" &&
         llvm::is_contained(types, node.getOpType());
}

static bool mayBeFloatImage(Value value) {
  auto type = dyn_cast<TensorType>(value.getType());
  std::optional<Scalar> element = getScalar(value.getType());
  return type && (!type.hasRank() || type.getRank() == 4) &&
         (!element || isFloat(*element));
}

/// The layout that `op` brings about.
static Host::Layout getOwnLayout(Operation *op) {
  if (isAnyOf(op, {"QLinearConv", "QLinearAveragePool",
                   "QLinearGlobalAveragePool"}))
    return Host::Interleaved;
  if (!isAnyOf(op, {"Conv", "FusedConv", "AveragePool", "MaxPool",
                    "GlobalAveragePool", "GlobalMaxPool"}) ||
      op->getNumOperands() == 0)
    return Host::Plain;
  if (isAnyOf(op->getOperand(0).getDefiningOp(), {"DequantizeLinear"}))
    return Host::Interleaved;
  return mayBeFloatImage(op->getOperand(0)) ? Host::Blocked : Host::Plain;
}

static DenseFPElementsAttr getConstantScales(ResizeOp op) {
  DenseFPElementsAttr scales;
  return op.getScales() && matchPattern(op.getScales(), m_Constant(&scales)) &&
                 !scales.empty()
             ? scales
             : nullptr;
}

/// That kernel enlarges height and width by whole factors.
bool Host::hasBlockedKernel(ResizeOp op) {
  using enum Coordinates;
  bool hasMode =
      op.getMode() == Mode::nearest
          ? op.getCoordinates() == asymmetric &&
                llvm::is_contained(
                    {Rounding::floor, Rounding::ceil_if_shrinking},
                    op.getRounding())
          : op.getMode() == Mode::linear &&
                llvm::is_contained({asymmetric, half_pixel, align_corners},
                                   op.getCoordinates());
  if (!hasMode || op.getAxes())
    return false;
  FoldAnalysis::Extents from = facts.getExtents(op.getInput());
  FoldAnalysis::Extents to = facts.getExtents(op.getResult());
  if (from.size() == 4 && to.size() == 4 &&
      !llvm::equal(ArrayRef(from).take_front(2), ArrayRef(to).take_front(2)))
    return false;
  if (DenseFPElementsAttr scales = getConstantScales(op))
    return llvm::all_of(scales, std::mem_fn(&APFloat::isInteger));
  return llvm::all_of(llvm::zip(from, to), [](auto pair) {
    auto [n, m] = pair;
    return n == m || (n > 0 && m > 0 && m % n == 0);
  });
}

bool Host::maySizeOtherwise(ResizeOp op) const {
  FoldAnalysis::Extents shape = facts.getExtents(op.getResult());
  if (!shape.empty() && llvm::all_of(shape, [](int64_t n) { return n >= 0; }))
    return false;
  if (!op.getScales())
    return op.getPolicy() != Policy::stretch;
  // Halves, quarters and so on multiply exactly.
  DenseFPElementsAttr scales = getConstantScales(op);
  return !scales || !llvm::all_of(scales, [](const APFloat &scale) {
    return scalbn(scale, 6, APFloat::rmNearestTiesToEven).isInteger();
  });
}

/// As in squeeze-and-excitation. A constant factor goes into a convolution.
bool Host::scalesChannels(Operation *op) {
  auto isPooled = [&](Value operand) {
    FoldAnalysis::Extents shape = facts.getExtents(operand);
    return shape.size() == 4 && shape[2] == 1 && shape[3] == 1;
  };
  return isAnyOf(op, {"Mul"}) &&
         llvm::count_if(op->getOperands(), isPooled) == 1 &&
         llvm::none_of(op->getOperands(),
                       [&](Value operand) { return isConstant(operand); });
}

unsigned Host::getPassed(Operation *op) {
  if (op->getNumResults() == 0 || facts.isShapeCode(op) ||
      isAnyOf(op, {"ArgMax", "ConvInteger", "ConvTranspose", "Gemm", "MatMul",
                   "Reshape", "Shape", "Size"}))
    return Plain;
  auto resize = dyn_cast<ResizeOp>(op);
  bool staysBlocked =
      mayBeFloatImage(op->getResult(0)) && !scalesChannels(op) &&
      (resize ? hasBlockedKernel(resize)
              : !isAnyOf(op, {"Gather", "InstanceNormalization", "Slice",
                              "Softmax", "Split", "Transpose"}));
  return staysBlocked ? Blocked | Interleaved : Interleaved;
}

Host::Host(Block &graph, FoldAnalysis &facts) : facts(facts) {
  for (Operation &op : graph) {
    unsigned given = Plain;
    for (Value operand : op.getOperands())
      given |= held.lookup(operand);
    Layout own = getOwnLayout(&op);
    for (Value result : op.getResults())
      held[result] = own ? own : given & getPassed(&op);
    if (isMemoryEffectFree(&op) && op.getNumRegions() == 0 &&
        llvm::all_of(op.getOperands(), [&](Value x) { return isConstant(x); }))
      constants.insert_range(op.getResults());
  }
  for (Operation &op : llvm::reverse(graph)) {
    unsigned asked = Plain;
    for (Value result : op.getResults())
      asked |= wanted.lookup(result);
    Layout own = getOwnLayout(&op);
    for (Value operand : op.getOperands())
      wanted[operand] |= own ? own : asked & getPassed(&op);
  }
}
