//===- ResampleOp.cpp - resize.resample -----------------------------------===//

#include "resize/Dialect/Taps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;

Scalar resize::getElementType(ResampleOp op) {
  Scalar type = *getScalar(op.getOutputType());
  if (op.getIsUnsigned() && isInteger(type) && !isUnsigned(type))
    return *getScalar(IntegerType::get(op.getContext(), 8 * sizeOf(type),
                                       IntegerType::Unsigned));
  return type;
}

void ResampleOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : getOperation()->getOpOperands()) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    if (&operand == &getInitMutable())
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
    else
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
}

LogicalResult
ResampleOp::reifyResultShapes(OpBuilder &b,
                              ReifiedRankedShapedTypeDims &shapes) {
  if (getResult())
    shapes.push_back(tensor::getMixedSizes(b, getLoc(), getInit()));
  return success();
}

static int64_t getStaticExtent(Value array, int64_t axis) {
  return cast<ShapedType>(array.getType()).getDimSize(axis);
}

static bool areKnownToDiffer(int64_t a, int64_t b) {
  return ShapedType::isStatic(a) && ShapedType::isStatic(b) && a != b;
}

/// Checks the tables of `axes[number]`.
static LogicalResult verifyTables(ResampleOp op, size_t number) {
  int64_t axis = op.getAxes()[number];
  int64_t outputs = getStaticExtent(op.getInit(), axis);
  SmallVector<Value> tables = {op.getFirsts()[number]};
  int64_t taps = 1;
  if (op.getMode() != Mode::nearest) {
    tables.push_back(op.getWeights()[number]);
    taps = getStaticExtent(tables.back(), 1);
  }
  for (auto [table, name] :
       llvm::zip(tables, ArrayRef<StringRef>{"firsts", "weights"}))
    if (areKnownToDiffer(getStaticExtent(table, 0), outputs))
      return op.emitOpError("has ")
             << name << " for " << getStaticExtent(table, 0)
             << " outputs along axis " << axis << ", which has " << outputs;
  int64_t rows = getStaticExtent(tables.back(), 0);
  if (areKnownToDiffer(getStaticExtent(tables[0], 0), rows))
    return op.emitOpError("has firsts for ")
           << getStaticExtent(tables[0], 0) << " outputs along axis " << axis
           << ", and weights for " << rows;
  if (taps == 0)
    return op.emitOpError("has no taps along axis ") << axis;

  int64_t inputs = getStaticExtent(op.getInput(), axis);
  if (inputs == 0 && op.getOutputType().hasStaticShape())
    return op.emitOpError("has no input to sample along axis ") << axis;
  // An axis that may turn out to be copied has tables that aren't read.
  DenseIntElementsAttr firsts;
  if (inputs == 0 || ShapedType::isDynamic(taps) ||
      !(matchPattern(op.getCopied()[number], m_Zero()) ||
        areKnownToDiffer(inputs, outputs)) ||
      !matchPattern(tables[0], m_Constant(&firsts)))
    return success();
  bool isKnown = ShapedType::isStatic(inputs);
  bool staysInside =
      isKnown ? tapsStayInside(taps, inputs).is(true) : taps == 1;
  int64_t low = staysInside ? 0 : 1 - taps;
  int64_t high = !isKnown      ? INT32_MAX
                 : staysInside ? inputs - taps
                               : inputs - 1;
  for (auto [i, first] : llvm::enumerate(firsts.getValues<int32_t>()))
    if (first < low || first > high)
      return op.emitOpError("has firsts[")
             << i << "] = " << first << " along axis " << axis << "; with "
             << taps << " taps it must be from " << low << " to " << high;
  return success();
}

static LogicalResult verifyTypes(ResampleOp op) {
  bool onTensors = isa<TensorType>(op.getOutputType());
  for (Type type : op->getOperandTypes())
    if (isa<ShapedType>(type) && isa<TensorType>(type) != onTensors)
      return op.emitOpError("mixes tensors and memrefs");
  std::optional<Scalar> element = getScalar(op.getOutputType());
  if (!element || isComplex(*element) ||
      !op.getOutputType().getElementType().isSignlessIntOrFloat())
    return op.emitOpError("can't resample elements of type ")
           << op.getOutputType().getElementType();
  if (!llvm::all_equal(llvm::map_range(op.getWeights().getTypes(), getScalar)))
    return op.emitOpError("has weights of more than one type");
  return success();
}

LogicalResult ResampleOp::verify() {
  if (getMode() > Mode::cubic)
    return emitOpError("has mode ")
           << stringifyMode(getMode())
           << "; its tables hold the filter, so it must be nearest, linear or "
              "cubic";
  size_t count = getAxes().size();
  size_t weights = getMode() == Mode::nearest ? 0 : count;
  if (getFirsts().size() != count || getCopied().size() != count ||
      getWeights().size() != weights)
    return emitOpError("on ")
           << count << " axes needs " << count << " firsts, " << weights
           << " weights and " << count << " flags";
  int64_t rank = getOutputType().getRank();
  int64_t previous = -1;
  for (int64_t axis : getAxes()) {
    if (axis <= previous || axis >= rank)
      return emitOpError("has axis ")
             << axis << "; axes must increase and be below the rank, " << rank;
    previous = axis;
  }
  if (count == 0)
    return emitOpError("has no axis");
  if (failed(verifyTypes(*this)))
    return failure();

  bool isEmpty = llvm::is_contained(getOutputType().getShape(), 0);
  for (int64_t axis : llvm::seq(rank)) {
    size_t number = llvm::find(getAxes(), axis) - getAxes().begin();
    if (number < count && !matchPattern(getCopied()[number], m_One())) {
      if (!isEmpty && failed(verifyTables(*this, number)))
        return failure();
      continue;
    }
    int64_t inputs = getStaticExtent(getInput(), axis);
    int64_t outputs = getStaticExtent(getInit(), axis);
    if (areKnownToDiffer(inputs, outputs))
      return emitOpError("copies axis ")
             << axis << ", which has " << inputs << " inputs and " << outputs
             << " outputs";
  }
  return success();
}
