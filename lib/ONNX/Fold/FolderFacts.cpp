//===- FolderFacts.cpp - What the folder knows of each value --------------===//

#include "Folder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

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
  if (getListeners().empty())
    return;
  SmallVector<onnx::TypeProto> types;
  for (Value result : op->getResults())
    types.push_back(describe(result, names));
  for (FoldListener *listener : getListeners())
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
    for (auto [axis, extent] : llvm::enumerate(getFact(input).shape)) {
      if (extent.isConstant())
        continue;
      StringRef name = getDimensionName(function, number, axis);
      names[extent.getValue()] = name;
      labels[extent.getValue()] = getDimensionLabel(function, number, axis);
      if (!name.empty())
        shapes[input][axis] = named.try_emplace(name, extent).first->second;
    }
  }
}

onnx::TypeProto Folder::describe(Value value,
                                 const DenseMap<Value, StringRef> &named) {
  onnx::TypeProto type = exportType(value.getType());
  for (auto [axis, extent] : llvm::enumerate(getFact(value).shape))
    if (StringRef name = named.lookup(extent.getValue()); !name.empty())
      findShape(type)->mutable_dim(axis)->set_dim_param(name.str());
  return type;
}
