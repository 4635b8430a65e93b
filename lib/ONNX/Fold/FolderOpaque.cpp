//===- FolderOpaque.cpp - Shapes of nodes that have no rule here ----------===//

#include "Folder.h"
#include "lib/ONNX/Infer.h"

using namespace mlir;
using namespace mlir::resize;

/// The operands' types, with each unknown extent named by its place in
/// `symbols`.
SmallVector<onnx::TypeProto> Folder::describeOperands(NodeOp op,
                                                      Exprs &symbols) {
  SmallVector<onnx::TypeProto> types;
  for (Value operand : op.getInputs()) {
    onnx::TensorShapeProto *shape =
        findShape(types.emplace_back(exportType(operand.getType())));
    if (!shape)
      continue;
    Exprs extents = getFact(operand).shape;
    for (auto [axis, dim] : llvm::enumerate(*shape->mutable_dim())) {
      if (dim.has_dim_value())
        continue;
      dim.clear_dim_param();
      if (axis >= extents.size())
        continue;
      Expr extent = extents[axis];
      size_t number =
          llvm::find_if(symbols, [&](Expr x) { return x.isSame(extent); }) -
          symbols.begin();
      if (number == symbols.size())
        symbols.push_back(extent);
      dim.set_dim_param(std::to_string(number));
    }
  }
  return types;
}

void Folder::inferOpaque(NodeOp op) {
  SmallVector<Fact> facts = llvm::map_to_vector(
      op.getResultTypes(), [&](Type type) { return getFact(type); });
  Exprs symbols;
  Inference inference;
  try {
    inference = inferTypes(op, describeOperands(op, symbols));
    for (auto [fact, type] : llvm::zip(facts, inference.types)) {
      Exprs extents;
      if (onnx::TensorShapeProto *shape = findShape(type)) {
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
      fact = {dropShape(fact.type)};
  }
  setFacts(op, facts);
  if (inference.contradictsLibonnx)
    for (FoldListener *listener : getListeners())
      listener->contradicted(op, inference.restated);
}
