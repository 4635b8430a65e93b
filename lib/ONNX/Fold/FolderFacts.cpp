//===- FolderFacts.cpp - What the folder knows of each value --------------===//

#include "Folder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;

Folder::Fact Folder::getFact(Type type) {
  Fact fact = {type};
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    for (int64_t extent : ranked.getShape())
      fact.shape.push_back(ShapedType::isDynamic(extent) ? unknown() : extent);
  return fact;
}

Folder::Fact Folder::getFact(Value value) {
  auto ranked = dyn_cast<RankedTensorType>(value.getType());
  if (!ranked || ranked.hasStaticShape())
    return getFact(value.getType());
  if (!shapes.contains(value))
    setFact(value, getFact(ranked));
  return {ranked, shapes[value]};
}

void Folder::setFact(Value value, Fact fact) {
  auto ranked = dyn_cast<RankedTensorType>(fact.type);
  if (!ranked)
    return value.setType(fact.type);
  ranked = getTensorType(fact.shape, ranked.getElementType());
  value.setType(ranked);
  if (ranked.hasStaticShape())
    return;
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointAfterValue(value);
  for (auto [axis, extent] : llvm::enumerate(fact.shape))
    if (!extent.isConstant() && !extent.getValue())
      extent = e.wrap(e.create<tensor::DimOp>(value, axis));
  shapes[value] = fact.shape;
}

void Folder::setFacts(Operation *op, ArrayRef<Fact> facts) {
  for (auto [result, fact] : llvm::zip_equal(op->getResults(), facts))
    setFact(result, fact);
  if (trials > 0 || listeners.empty())
    return;
  SmallVector<onnx::TypeProto> types;
  for (Value result : op->getResults())
    types.push_back(describe(result));
  for (FoldListener *listener : listeners)
    listener->inferred(op, types);
}

Tensor Folder::getTensor(Value value) {
  if (!value || !isa<RankedTensorType>(value.getType()))
    return {};
  return {e, value, getScalar(value.getType()).value_or(Scalar::I8),
          getFact(value).shape};
}

/// Erases `op`. Its values leave the tables, as their addresses will be reused.
void Folder::forget(Operation *op) {
  auto drop = [&](ValueRange values) {
    for (Value value : values) {
      shapes.erase(value);
      causes.erase(value);
      demanded.erase(value);
      derived.erase(value);
    }
  };
  op->walk([&](Operation *inner) { drop(inner->getResults()); });
  op->walk([&](Block *block) { drop(block->getArguments()); });
  op->erase();
}

void Folder::nameInputs() {
  llvm::StringMap<Expr> named;
  for (BlockArgument input : function.getArguments()) {
    unsigned number = input.getArgNumber();
    auto name = function.getArgAttrOfType<StringAttr>(number, nameAttrName);
    std::string subject =
        "input " + (name ? quote(name) : std::to_string(number));
    causes[input] = subject;
    for (auto [axis, extent] : llvm::enumerate(getFact(input).shape)) {
      if (extent.isConstant())
        continue;
      StringRef symbol = getDimensionName(function, number, axis);
      names[extent.getValue()] = symbol;
      causes[extent.getValue()] =
          "dimension " + std::to_string(axis) +
          (symbol.empty() ? "" : " (" + quote(symbol) + ")") + " of " + subject;
      if (!symbol.empty())
        shapes[input][axis] = named.try_emplace(symbol, extent).first->second;
    }
  }
}

onnx::TypeProto Folder::describe(Value value) {
  onnx::TypeProto type = exportType(value.getType());
  if (!type.has_tensor_type())
    return type;
  for (auto [axis, extent] : llvm::enumerate(getFact(value).shape))
    if (std::string name = names.lookup(extent.getValue()); !name.empty())
      type.mutable_tensor_type()
          ->mutable_shape()
          ->mutable_dim(axis)
          ->set_dim_param(name);
  return type;
}

/// Why the rank or the elements of a tensor are unknown.
std::string Folder::getCause(Value tensor) {
  return getCause(Expr(e, tensor, Scalar::Index));
}

std::string Folder::getCause(Expr unknown) {
  // Any one chain of operands that aren't constant leads to a cause.
  Value value = unknown.getValue();
  while (!causes.contains(value)) {
    Operation *op = value.getDefiningOp();
    auto operands = op ? op->getOperands() : OperandRange(nullptr, 0);
    auto next = llvm::find_if(operands, [](Value operand) {
      return !matchPattern(operand, m_Constant());
    });
    if (next != operands.end() && !isa<NodeOp, ResizeOp>(op)) {
      value = *next;
      continue;
    }
    op = op ? op : value.getParentBlock()->getParentOp();
    auto node = dyn_cast<NodeOp>(op);
    causes[value] = "node " + quote(getNodeName(op->getLoc())) +
                    (node ? " of type " + quote(node.getOpType()) : "");
  }
  std::string cause = causes[value];
  return causes[unknown.getValue()] = cause;
}

/// Why the length that a Resize computes for `axis` is unknown.
std::string Folder::explain(ResizeOp op, int64_t axis, ArrayRef<Expr> input) {
  SmallVector<int64_t> listed = getListedAxes(op, input.size());
  // Under an aspect ratio policy, each listed axis depends on all of them.
  SmallVector<int64_t> sources = {axis};
  if (op.getPolicy() != Policy::stretch && llvm::is_contained(listed, axis))
    sources = listed;

  for (int64_t source : sources) {
    int64_t entry = llvm::find(listed, source) - listed.begin();
    for (Value parameter : {Value(op.getSizes()), Value(op.getScales())}) {
      if (!parameter || entry == int64_t(listed.size()))
        continue;
      Tensor tensor = getTensor(parameter);
      if (!tensor.isListed())
        return getCause(parameter);
      if (tensor.size().getInt() > entry && !tensor[entry].isConstant())
        return getCause(tensor[entry]);
    }
    if (input[source].getValue())
      return getCause(input[source]);
  }
  return getCause(op.getInput());
}
