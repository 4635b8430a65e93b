//===- ResizeDialect.cpp - The dialect and its small ops ------------------===//

#include "resize/Dialect/ResizeOps.h"
#include "resize/Dialect/RowHints.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::resize;

#include "resize/Dialect/ResizeDialect.cpp.inc"
#include "resize/Dialect/ResizeEnums.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "resize/Dialect/ResizeAttrs.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "resize/Dialect/ResizeTypes.cpp.inc"
#define GET_OP_CLASSES
#include "resize/Dialect/ResizeOps.cpp.inc"

namespace {
struct ResizeInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void ResizeDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "resize/Dialect/ResizeAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "resize/Dialect/ResizeTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "resize/Dialect/ResizeOps.cpp.inc"
      >();
  addInterfaces<ResizeInliner>();
  attachBufferization();
  attachTiling();
  addBytecodeVersion();
}

static StringRef getString(ArrayAttr list, unsigned i) {
  auto text = list && i < list.size() ? dyn_cast<StringAttr>(list[i]) : nullptr;
  return text ? text.getValue() : "";
}

StringRef resize::getDimensionName(FunctionOpInterface function,
                                   unsigned argument, unsigned axis) {
  return getString(function.getArgAttrOfType<ArrayAttr>(argument, dimsAttrName),
                   axis);
}

StringRef resize::getDimensionLabel(FunctionOpInterface function,
                                    unsigned argument, unsigned axis) {
  auto labels = function.getArgAttrOfType<ArrayAttr>(argument, labelsAttrName);
  return labels ? getString(labels, axis)
                : getDimensionName(function, argument, axis);
}

StringRef resize::getNodeName(Location loc) {
  auto named = loc->findInstanceOf<NameLoc>();
  return named ? named.getName().getValue() : "";
}

Location resize::getInputLocation(StringAttr name) {
  return NameLoc::get(
      name, NameLoc::get(StringAttr::get(name.getContext(), "input")));
}

Location resize::getOutputLocation(StringAttr name) {
  return NameLoc::get(
      name, NameLoc::get(StringAttr::get(name.getContext(), "output")));
}

std::string resize::getMessagePrefix(Location loc) {
  auto named = loc->findInstanceOf<NameLoc>();
  if (!named)
    return "";
  auto role = dyn_cast<NameLoc>(named.getChildLoc());
  // A long name must leave room for a run-time message.
  return (!role                        ? "node "
          : role.getName() == "output" ? "output "
                                       : "input ") +
         quote(named.getName().getValue().take_back(200)) + ": ";
}

void resize::eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

LogicalResult CheckOp::verify() {
  size_t holes = getMessage().count("{}");
  if (holes != getValues().size())
    return emitOpError("has ") << getValues().size() << " values for the "
                               << holes << " '{}' in its message";
  return success();
}

std::string NodeOp::getFullName() {
  return getDomain() ? (*getDomain() + "." + getOpType()).str()
                     : getOpType().str();
}

int64_t NodeOp::lookupInt(StringRef name, int64_t otherwise) {
  auto attr = lookup<IntegerAttr>(name);
  return attr ? attr.getValue().getSExtValue() : otherwise;
}

LogicalResult NodeOp::verify() {
  size_t names = getSubgraphs() ? getSubgraphsAttr().size() : 0;
  if (names != getBodies().size())
    return emitOpError("has ") << names << " subgraph names for "
                               << getBodies().size() << " regions";
  for (Region &body : getBodies())
    if (body.front().empty() || !isa<YieldOp>(body.front().back()))
      return emitOpError("has a region that doesn't end in resize.yield");
  return success();
}

/// Whether two nodes with the same inputs and attributes may differ.
static bool mayBeRandom(NodeOp op) {
  static constexpr StringLiteral random[] = {
      "Bernoulli",        "Dropout",       "Multinomial",      "RandomNormal",
      "RandomNormalLike", "RandomUniform", "RandomUniformLike"};
  return op.getDomain() || llvm::is_contained(random, op.getOpType());
}

void NodeOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  auto visit = [](NodeOp op) { return WalkResult(failure(mayBeRandom(op))); };
  if (getOperation()->walk(visit).wasInterrupted())
    for (OpResult result : getOutputs())
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
}

static LogicalResult verifyLanes(Operation *op, VectorType type) {
  if (!llvm::isPowerOf2_64(type.getNumElements()))
    return op->emitOpError("has ")
           << type.getNumElements() << " lanes; it needs a power of two";
  return success();
}

LogicalResult PermuteOp::verify() {
  VectorType type = getLhs().getType();
  if (type.getNumElements() * type.getElementTypeBitWidth() != 512 &&
      !(type.getNumElements() == 8 && type.getElementType().isInteger(32)))
    return emitOpError("is on ")
           << type << "; it needs 64 bytes, or 8 lanes of i32";
  return success();
}

LogicalResult PackOp::verify() {
  VectorType wide = getLhs().getType();
  unsigned bits = getType().getElementTypeBitWidth();
  if (getType().getNumElements() != 2 * wide.getNumElements() ||
      2 * bits != wide.getElementTypeBitWidth() ||
      getType().getNumElements() * bits < 128)
    return emitOpError("can't give ")
           << getType() << " from " << wide
           << "; the result has twice the lanes, of half the width, and at "
              "least 16 bytes";
  if (getToUnsigned() && bits != 8)
    return emitOpError("is to_unsigned, which is only for bytes");
  return verifyLanes(*this, wide);
}

LogicalResult MultiplyFixedOp::verify() {
  return verifyLanes(*this, cast<VectorType>(getType()));
}

LogicalResult MultiplyPairsOp::verify() {
  VectorType narrow = getLhs().getType();
  if (narrow.getNumElements() != 2 * getType().getNumElements() ||
      2 * narrow.getElementTypeBitWidth() != getType().getElementTypeBitWidth())
    return emitOpError("can't give ")
           << getType() << " from " << narrow
           << "; the result has half the lanes, of twice the width";
  return verifyLanes(*this, narrow);
}

LogicalResult PlanAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               ArrayRef<Method> methods, Order, Numbers,
                               int64_t batch, bool) {
  if (methods.empty())
    return emitError() << "a plan needs a method";
  if (batch < 1 || batch > 8)
    return emitError() << "the batch is " << batch << "; it must be 1 to 8";
  return success();
}

LogicalResult GPUPlanAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                  ArrayRef<Schedule> schedules, Spacing spacing,
                                  int64_t lanes) {
  if (schedules.empty())
    return emitError() << "a plan needs a schedule";
  if (lanes < 1 || lanes > 16)
    return emitError() << "lanes is " << lanes << "; it must be 1 to 16";
  if (spacing == Spacing::adjacent && !llvm::isPowerOf2_64(lanes))
    return emitError() << "lanes is " << lanes
                       << "; adjacent ones must be a power of two";
  return success();
}

LogicalResult ResizeDialect::verifyOperationAttribute(Operation *op,
                                                      NamedAttribute attr) {
  if (attr.getName() == planAttrName &&
      !(isa<ResampleOp>(op) && isa<PlanAttr>(attr.getValue())))
    return op->emitOpError("has '")
           << planAttrName << "', which must be a #resize.plan on a resample";
  if (attr.getName() == gpuPlanAttrName &&
      !(isa<ResampleOp>(op) && isa<GPUPlanAttr>(attr.getValue())))
    return op->emitOpError("has '")
           << gpuPlanAttrName
           << "', which must be a #resize.gpu_plan on a resample";
  if (attr.getName() == RowHints::attrName)
    return RowHints::verify(op, attr.getValue());
  return success();
}

static LogicalResult verifyPortAttribute(Operation *op, Type type,
                                         NamedAttribute attr) {
  if (attr.getName() != stridedAttrName)
    return success();
  auto axes = dyn_cast<DenseI64ArrayAttr>(attr.getValue());
  auto shaped = dyn_cast<ShapedType>(type);
  ArrayRef<int64_t> list = axes ? axes.asArrayRef() : ArrayRef<int64_t>();
  if (shaped && shaped.hasRank() && !list.empty() && list.front() >= 0 &&
      list.back() < shaped.getRank() &&
      std::ranges::adjacent_find(list, std::greater_equal()) == list.end())
    return success();
  return op->emitOpError("has '")
         << stridedAttrName << "' = " << attr.getValue() << " on " << type
         << "; it must list axes of that, in increasing order";
}

LogicalResult ResizeDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                      unsigned number,
                                                      NamedAttribute attr) {
  return verifyPortAttribute(
      op, cast<FunctionOpInterface>(op).getArgumentTypes()[number], attr);
}

LogicalResult ResizeDialect::verifyRegionResultAttribute(Operation *op,
                                                         unsigned,
                                                         unsigned number,
                                                         NamedAttribute attr) {
  return verifyPortAttribute(
      op, cast<FunctionOpInterface>(op).getResultTypes()[number], attr);
}
