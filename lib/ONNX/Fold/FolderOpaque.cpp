//===- FolderOpaque.cpp - Shapes of nodes that have no rule here ----------===//

#include "Folder.h"
#include "lib/ONNX/Infer.h"

using namespace mlir;
using namespace mlir::resize;

using ShapeProto = onnx::TensorShapeProto;

/// The shape of a tensor, or of the tensors in a sequence or an optional.
static ShapeProto *findShape(onnx::TypeProto &type) {
  if (type.has_sequence_type())
    return findShape(*type.mutable_sequence_type()->mutable_elem_type());
  if (type.has_optional_type())
    return findShape(*type.mutable_optional_type()->mutable_elem_type());
  return type.tensor_type().has_shape()
             ? type.mutable_tensor_type()->mutable_shape()
             : nullptr;
}

/// Runs libonnx's inference. An unknown extent is named by its place in
/// `symbols` or, given `standIn`, replaced by that.
std::vector<onnx::TypeProto> Folder::infer(NodeOp op, Exprs &symbols,
                                           std::optional<int64_t> standIn) {
  SmallVector<onnx::TypeProto> inputs;
  for (Value operand : op.getInputs()) {
    ShapeProto *shape =
        findShape(inputs.emplace_back(exportType(operand.getType())));
    if (!shape)
      continue;
    Exprs extents = getFact(operand).shape;
    for (auto [axis, dim] : llvm::enumerate(*shape->mutable_dim())) {
      if (dim.has_dim_value())
        continue;
      dim.clear_dim_param();
      if (standIn) {
        dim.set_dim_value(*standIn);
      } else if (axis < extents.size()) {
        Expr extent = extents[axis];
        size_t number =
            llvm::find_if(symbols, [&](Expr x) { return x.isSame(extent); }) -
            symbols.begin();
        if (number == symbols.size())
          symbols.push_back(extent);
        dim.set_dim_param(std::to_string(number));
      }
    }
  }
  return inferTypes(op, std::move(inputs));
}

void Folder::inferOpaque(NodeOp op) {
  SmallVector<Fact> facts = llvm::map_to_vector(
      op.getResultTypes(), [&](Type type) { return getFact(type); });
  Exprs symbols;
  try {
    std::vector<onnx::TypeProto> types = infer(op, symbols, std::nullopt);
    for (auto [fact, type] : llvm::zip(facts, types)) {
      Exprs extents;
      if (ShapeProto *shape = findShape(type)) {
        for (auto &dim : *shape->mutable_dim()) {
          size_t number = 0;
          if (dim.has_dim_value() && dim.dim_value() >= 0) {
            extents.push_back(dim.dim_value());
            continue;
          }
          bool isSymbol = llvm::to_integer(dim.dim_param(), number) &&
                          number < symbols.size();
          extents.push_back(isSymbol ? symbols[number] : unknown());
          dim.Clear();
        }
      }
      fact = {importType(e.getContext(), type), extents};
    }
  } catch (const std::exception &error) {
    // libonnx refuses some nodes that run, so this is no reason to stop.
    if (trials == 0 && !isConditional)
      emitWarning(op.getLoc(), "its shape can't be inferred: ") << error.what();
    for (Fact &fact : facts)
      if (auto tensor = dyn_cast<TensorType>(fact.type))
        fact = {UnrankedTensorType::get(tensor.getElementType())};
  }
  setFacts(op, facts);
  if (!listeners.empty() && !symbols.empty())
    blameInputs(op, facts);
}

/// A new unknown is an input's fault, not the node's, if inference would have
/// found it with static inputs.
void Folder::blameInputs(NodeOp op, ArrayRef<Fact> facts) {
  auto isNew = [](Expr x) { return !x.isConstant() && !x.getValue(); };
  if (llvm::none_of(facts, [&](const Fact &fact) {
        return llvm::any_of(fact.shape, isNew);
      }))
    return;
  Exprs unused;
  std::vector<onnx::TypeProto> types;
  try {
    types = infer(op, unused, 1024);
  } catch (const std::exception &) {
    return;
  }
  for (auto [result, fact, type] : llvm::zip(op.getResults(), facts, types)) {
    const ShapeProto &shape = type.tensor_type().shape();
    if (size_t(shape.dim_size()) != fact.shape.size())
      continue;
    for (auto [axis, extent] : llvm::enumerate(getFact(result).shape)) {
      if (!isNew(fact.shape[axis]) || !shape.dim(axis).has_dim_value())
        continue;
      // Most operators keep an axis in its place.
      Expr source = 0;
      for (Value operand : llvm::reverse(op.getInputs()))
        for (auto [other, x] : llvm::enumerate(getFact(operand).shape))
          if (!x.isConstant() && (other <= axis || source.isConstant()))
            source = x;
      std::string cause = getCause(source);
      causes[extent.getValue()] = cause;
    }
  }
}
