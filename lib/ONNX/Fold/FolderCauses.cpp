//===- FolderCauses.cpp - Why something isn't known -----------------------===//

#include "Folder.h"
#include "lib/ONNX/Infer.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;

static constexpr StringLiteral pinShape =
    "pin it with --input-shape (in Python, input_shapes=)";
static constexpr StringLiteral pinValue =
    "pin it with --input-value (in Python, input_values=)";
static constexpr StringLiteral notTensor =
    "only a tensor can be pinned, so fix its shape in the model";
static constexpr StringLiteral noRule =
    "its shape has no known rule, so store it in value_info, in a file whose "
    "inputs are fixed";
static constexpr StringLiteral atRunTime =
    "its result is known only at run time, so export the model with a constant "
    "in its place";
static constexpr StringLiteral disputed =
    "runtimes don't agree on its result at this size, so try another size, or "
    "other attributes";

static bool isComputed(Value value) {
  return !matchPattern(value, m_Constant()) && !isa<NoneType>(value.getType());
}

static std::string describeInput(func::FuncOp function, Value input) {
  unsigned number = cast<BlockArgument>(input).getArgNumber();
  auto name = function.getArgAttrOfType<StringAttr>(number, nameAttrName);
  return "input " + (name ? quote(name) : std::to_string(number));
}

/// The op that defines `value`, or whose region has it as an argument.
static Operation *getOrigin(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

static Cause blame(Operation *op, StringRef remedy) {
  auto node = dyn_cast<NodeOp>(op);
  return {"node " + quote(getNodeName(op->getLoc())) +
              (node ? " of type " + quote(node.getFullName()) : ""),
          remedy.str()};
}

/// Whether the operator's shape depends on the elements of its data.
static bool readsData(NodeOp op) {
  return llvm::any_of(
      ArrayRef<StringRef>({"NonZero", "NonMaxSuppression", "Unique", "Compress",
                           "ImageDecoder", "StringNormalizer", "StringSplit",
                           "Loop"}),
      [&](StringRef name) { return op.is(name); });
}

/// Whether it may be a list of extents or counts.
static bool isList(OpOperand &operand) {
  auto type = dyn_cast<RankedTensorType>(operand.get().getType());
  return isShapeParameter(operand) ||
         (!isDefined(cast<NodeOp>(operand.getOwner())) && type &&
          type.getRank() <= 1 && type.getElementType().isInteger(64));
}

std::variant<Folder::Unknown, Cause> Folder::traceValue(Value value) {
  Operation *op = getOrigin(value);
  if (op == function)
    return Cause{describeInput(function, value), pinValue.str()};
  if (auto dim = dyn_cast<tensor::DimOp>(op))
    return Unknown(dim.getSource(), dim.getConstantIndex().value_or(anyAxis));
  auto node = dyn_cast<NodeOp>(op);
  if (node && (node.is("Shape") || node.is("Size")) &&
      node.getNumOperands() > 0)
    return Unknown(node.getOperand(0), anyAxis);
  if (isa<ResizeOp>(op) || isa<BlockArgument>(value) ||
      (node && !isDefined(node) && !node.is("If")))
    return blame(op, atRunTime);
  // Any one chain of operands that aren't constant leads to a cause.
  auto next = llvm::find_if(op->getOperands(), isComputed);
  // Nobody pins a picture.
  auto isLarge = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getRank() > 1 &&
           (!tensor.hasStaticShape() || tensor.getNumElements() > foldLimit);
  };
  if (next == op->operand_end() || (node && isLarge((*next).getType())))
    return blame(op, atRunTime);
  return valueOf(*next);
}

std::variant<Folder::Unknown, Cause> Folder::traceResize(ResizeOp op,
                                                         int64_t axis) {
  auto type = dyn_cast<RankedTensorType>(op.getInput().getType());
  if (!type)
    return Unknown(op.getInput(), axis);
  SmallVector<int64_t> listed = getListedAxes(op, type.getRank());
  // Under an aspect ratio policy, each listed axis depends on all of them.
  SmallVector<int64_t> sources = {axis};
  if (axis == anyAxis || axis >= type.getRank() ||
      (op.getPolicy() != Policy::stretch && llvm::is_contained(listed, axis)))
    sources = listed;

  for (int64_t source : sources) {
    size_t entry = llvm::find(listed, source) - listed.begin();
    for (Value parameter : {Value(op.getSizes()), Value(op.getScales())}) {
      if (!parameter || entry == listed.size())
        continue;
      Exprs entries = getEntries(parameter);
      if (entry >= entries.size())
        return valueOf(parameter);
      if (!entries[entry].isConstant())
        return valueOf(entries[entry].getValue());
    }
    if (Value extent = getFact(op.getInput()).shape[source].getValue())
      return valueOf(extent);
  }
  return blame(op, disputed);
}

std::variant<Folder::Unknown, Cause> Folder::traceShape(Value tensor,
                                                        int64_t axis) {
  Operation *op = getOrigin(tensor);
  if (op == function) {
    std::string subject = describeInput(function, tensor);
    if (!isa<RankedTensorType>(tensor.getType()) || axis == anyAxis)
      return Cause{
          subject,
          (isa<TensorType>(tensor.getType()) ? pinShape : notTensor).str()};
    StringRef label = getDimensionLabel(
        function, cast<BlockArgument>(tensor).getArgNumber(), axis);
    return Cause{"dimension " + std::to_string(axis) +
                     (label.empty() ? "" : " (" + quote(label) + ")") + " of " +
                     subject,
                 pinShape.str()};
  }
  if (auto resize = dyn_cast<ResizeOp>(op))
    return traceResize(resize, axis);
  auto node = dyn_cast<NodeOp>(op);
  if (!node || !canInfer(node))
    return blame(op, noRule);
  if (readsData(node))
    return blame(op, atRunTime);

  // The node has a rule, so the shape was lost before it, if anything was.
  for (Value operand : op->getOperands())
    if (isa<UnrankedTensorType, OnnxType>(operand.getType()))
      return Unknown(operand, axis);
  Value extent;
  for (Value operand : llvm::reverse(op->getOperands()))
    for (auto [other, x] : llvm::enumerate(getFact(operand).shape))
      // Most operators keep an axis in its place.
      if (!x.isConstant() &&
          (int64_t(other) <= axis || axis == anyAxis || !extent))
        extent = x.getValue();
  for (OpOperand &operand : op->getOpOperands()) {
    // A list that mentions just the batch is no reason for another axis.
    bool isListed = getTensor(operand.get()).isListed();
    if (isList(operand) && isComputed(operand.get()) && (!extent || !isListed))
      return valueOf(operand.get());
  }
  if (extent)
    return valueOf(extent);
  return blame(op, op->getNumRegions() > 0 ? atRunTime : disputed);
}

Cause Folder::getCause(Unknown unknown) {
  SmallVector<Unknown> path;
  while (!causes.contains(unknown)) {
    auto [value, axis] = path.emplace_back(unknown);
    std::variant<Unknown, Cause> step =
        axis == contents ? traceValue(value) : traceShape(value, axis);
    if (const auto *cause = std::get_if<Cause>(&step))
      causes[unknown] = *cause;
    else
      unknown = std::get<Unknown>(step);
  }
  Cause cause = causes.at(unknown);
  for (Unknown step : path)
    causes[step] = cause;
  return cause;
}
