//===- FoldAnalysis.cpp - What folding would find -------------------------===//

#include "resize/ONNX/FoldAnalysis.h"

#include "Folder.h"
#include "lib/ONNX/Infer.h"

using namespace mlir;
using namespace mlir::resize;

/// Hears of the copy, and notes it of the original.
struct FoldAnalysis::Listener : FoldListener {
  void defined(NodeOp op, const NodeDefinition &definition) override {
    if (Operation *original = originals.lookup(op);
        original && definition.unsupported.empty() &&
        definition.certainty == Certainty::Values)
      analysis.compilable.insert(original);
  }
  void folded(Operation *op, ArrayRef<DenseElementsAttr>) override {
    if (Operation *original = originals.lookup(op))
      analysis.shapeCode.insert(original);
  }
  void inferred(Operation *op, ArrayRef<onnx::TypeProto>) override;
  void note(Value original, Value copy);

  FoldAnalysis analysis;
  Folder *folder = nullptr;
  /// The copy's nodes. Folding makes no new ones, so no address is reused.
  DenseMap<Operation *, Operation *> originals;
  DenseMap<Value, int64_t> symbols;
  bool isCalled = false;
};

void FoldAnalysis::Listener::note(Value original, Value copy) {
  Extents &known = analysis.extents[original];
  known.clear();
  for (Expr extent : folder->getShape(copy)) {
    if (!extent.isConstant() && !symbols.contains(extent.getValue()))
      symbols[extent.getValue()] = --analysis.lastSymbol;
    known.push_back(extent.isConstant() ? extent.getInt()
                                        : symbols[extent.getValue()]);
  }
}

void FoldAnalysis::Listener::inferred(Operation *op,
                                      ArrayRef<onnx::TypeProto>) {
  Operation *original = originals.lookup(op);
  if (!original)
    return;
  // Other ops expect the types that they were given.
  auto takesAnyType = [&](Operation *user) {
    return isa<NodeOp, ResizeOp, YieldOp>(user) ||
           (isa<func::ReturnOp>(user) && !isCalled);
  };
  for (auto [value, copy] :
       llvm::zip_equal(original->getResults(), op->getResults())) {
    if (llvm::all_of(value.getUsers(), takesAnyType))
      value.setType(copy.getType());
    if (value.getType() == copy.getType())
      note(value, copy);
  }
  auto function = cast<func::FuncOp>(original->getParentOp());
  for (Value operand : op->getOperands())
    if (auto input = dyn_cast<BlockArgument>(operand))
      note(function.getArgument(input.getArgNumber()), input);
}

std::optional<FoldAnalysis> FoldAnalysis::run(func::FuncOp function,
                                              int64_t opset) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  func::FuncOp copy = function.clone();
  module->push_back(copy);
  Listener listener;
  listener.isCalled =
      !SymbolTable::symbolKnownUseEmpty(function, function->getParentOp());
  for (auto [original, op] : llvm::zip_equal(function.getOps(), copy.getOps()))
    if (isa<NodeOp, ResizeOp>(op))
      listener.originals[&op] = &original;

  // The warnings are for whoever folds the model itself.
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &message) {
    return success(message.getSeverity() == DiagnosticSeverity::Warning);
  });
  FoldListener *listeners[] = {&listener};
  Folder folder(copy, {opset > 0 ? opset : getLatestOpset(),
                       /*isForExport=*/true, listeners});
  listener.folder = &folder;
  if (failed(folder.run()))
    return std::nullopt;
  function.setType(
      FunctionType::get(function.getContext(), function.getArgumentTypes(),
                        function.front().back().getOperandTypes()));
  return std::move(listener.analysis);
}

FoldAnalysis::Extents FoldAnalysis::getExtents(Value value) {
  auto [entry, isNew] = extents.try_emplace(value);
  if (auto type = dyn_cast<RankedTensorType>(value.getType()); type && isNew)
    for (int64_t extent : type.getShape())
      entry->second.push_back(ShapedType::isDynamic(extent) ? --lastSymbol
                                                            : extent);
  return entry->second;
}
