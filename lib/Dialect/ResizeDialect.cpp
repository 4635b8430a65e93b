//===- ResizeDialect.cpp - The dialect and its small ops ------------------===//

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Iterators.h"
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

std::string resize::getMessagePrefix(Location loc) {
  auto named = loc->findInstanceOf<NameLoc>();
  if (!named)
    return "";
  // A long name must leave room for a run-time message.
  return (isa<NameLoc>(named.getChildLoc()) ? "input " : "node ") +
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

LogicalResult ResampleOp::verify() {
  size_t count = getAxes().size();
  size_t weights = getMode() == Mode::nearest ? 0 : count;
  if (getFirsts().size() != count || getCopied().size() != count ||
      getWeights().size() != weights)
    return emitOpError("on ")
           << count << " axes needs " << count << " firsts, " << weights
           << " weights and " << count << " flags";
  int64_t previous = -1;
  for (int64_t axis : getAxes()) {
    if (axis <= previous || axis >= getType().getRank())
      return emitOpError("has axis ")
             << axis << "; axes must increase and be below the rank, "
             << getType().getRank();
    previous = axis;
  }
  return success();
}
