//===- Fold.cpp - Folding a whole model -----------------------------------===//

#include "lib/ONNX/Export/Rewriter.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::resize;

namespace {
/// Collects the summaries, and warns of stored shapes that are wrong.
class Reporter : public FoldListener {
public:
  Reporter(onnx::ModelProto &model, const Imported &imported)
      : imported(imported) {
    forEachGraph(*model.mutable_graph(), [&](onnx::GraphProto &graph) {
      llvm::StringMap<const onnx::TypeProto *> types;
      for (const auto *infos : {&graph.value_info(), &graph.output()})
        for (const onnx::ValueInfoProto &info : *infos)
          types[info.name()] = &info.type();
      for (const onnx::NodeProto &node : graph.node())
        for (const std::string &output : node.output())
          stored[&output] = types.lookup(output);
    });
  }

  void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) override;
  void resized(Emitter &, ResizeOp, ArrayRef<AxisGeometry>,
               const ResizeSummary &summary) override {
    summaries.push_back(summary);
  }

  std::vector<ResizeSummary> summaries;

private:
  const Imported &imported;
  DenseMap<const std::string *, const onnx::TypeProto *> stored;
  /// One stale shape makes all that follow it stale.
  int warningsLeft = 3;
};

/// Copies the Resize of a given name into a module of its own.
class Extractor : public FoldListener {
public:
  Extractor(StringRef name, const Imported &imported)
      : name(name), imported(imported) {}

  void resized(Emitter &e, ResizeOp op, ArrayRef<AxisGeometry> axes,
               const ResizeSummary &summary) override;

  OwningOpRef<ModuleOp> module;
  int matches = 0;

private:
  StringRef name;
  const Imported &imported;
};
} // namespace

void Reporter::inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {
  const onnx::NodeProto *node = imported.nodes.lookup(op);
  if (!node)
    return;
  auto compatible = [](const Dimension &a, const Dimension &b) {
    return a == b || std::holds_alternative<std::string>(a) ||
           std::holds_alternative<std::string>(b);
  };
  for (auto [name, type] : llvm::zip(node->output(), types)) {
    const onnx::TypeProto *other = stored.lookup(&name);
    std::optional<Dimensions> old =
        other ? getDimensions(*other) : std::nullopt;
    std::optional<Dimensions> shape = getDimensions(type);
    if (old && shape && !llvm::equal(*old, *shape, compatible) &&
        warningsLeft-- > 0)
      emitWarning(op->getLoc(), "the model stores the shape ")
          << formatShape(*old) << " for " << quote(name)
          << "; the computed shape, " << formatShape(*shape) << ", is used";
  }
}

void Extractor::resized(Emitter &outer, ResizeOp op,
                        ArrayRef<AxisGeometry> axes,
                        const ResizeSummary &summary) {
  const onnx::NodeProto &node = *imported.nodes.lookup(op);
  if ((node.name() != name && node.output(0) != name) || ++matches > 1)
    return;
  module = ModuleOp::create(op.getLoc());
  Emitter e(op);
  e.setInsertionPointToStart(module->getBody());
  auto main =
      e.create<func::FuncOp>("main", e.getFunctionType({}, op.getType()));
  main.setResultAttr(0, nameAttrName, e.getStringAttr(node.output(0)));
  e.setInsertionPointToStart(main.addEntryBlock());

  IRMapping mapping;
  auto addInput = [&](Value value, int slot) {
    NamedAttribute attr(nameAttrName, e.getStringAttr(node.input(slot)));
    (void)main.insertArgument(main.getNumArguments(), value.getType(),
                              e.getDictionaryAttr(attr), op.getLoc());
    mapping.map(value, main.getArguments().back());
  };
  // A parameter needs no input of its own if the data's shape gives it.
  auto rebuild = [&](Value value) {
    if (getConstantValue(value))
      return e.clone(*value.getDefiningOp(), mapping) != nullptr;
    auto list = value.getDefiningOp<tensor::FromElementsOp>();
    if (!list)
      return false;
    Exprs elements;
    for (Value element : list.getElements()) {
      Expr &x = elements.emplace_back(outer.wrap(element));
      const auto *same = llvm::find_if(
          axes, [&](const AxisGeometry &axis) { return axis.input.isSame(x); });
      if (x.isConstant())
        continue;
      if (same == axes.end())
        return false;
      x = Tensor(e, main.getArgument(0), Scalar::I8)
              .dim(same - axes.begin())
              .to(Scalar::I64);
    }
    mapping.map(value, e.create<tensor::FromElementsOp>(
                           list.getType(), e.materialize(elements)));
    return true;
  };

  addInput(op.getInput(), 0);
  int scalesSlot = std::min(node.input_size() - 1, 2);
  for (auto [value, slot] : {std::pair<Value, int>(op.getRoi(), 1),
                             {op.getScales(), scalesSlot},
                             {op.getSizes(), 3}})
    if (value && !mapping.contains(value) && !rebuild(value))
      addInput(value, slot);
  e.create<func::ReturnOp>(e.clone(*op, mapping)->getResults());
}

static LogicalResult runFolder(Imported &imported,
                               ArrayRef<FoldListener *> listeners) {
  if (!imported.module)
    return failure();
  return Folder(*imported.module->getOps<func::FuncOp>().begin(), listeners)
      .run();
}

std::optional<Model::Folded> Model::fold(StringRef node) const {
  Imported imported = importModel(context, proto, fractionalCorners);
  Reporter reporter(*proto, imported);
  Extractor extractor(node, imported);
  SmallVector<FoldListener *> listeners = {&reporter};
  if (!node.empty())
    listeners.push_back(&extractor);
  if (failed(runFolder(imported, listeners)))
    return std::nullopt;
  if (node.empty())
    return Folded{std::move(imported.module), std::move(reporter.summaries)};
  if (extractor.matches == 1)
    return Folded{std::move(extractor.module), std::move(reporter.summaries)};

  auto names =
      llvm::map_range(reporter.summaries, [](const ResizeSummary &summary) {
        return quote(summary.node);
      });
  emitError(UnknownLoc::get(context),
            extractor.matches ? "more than one" : "no")
      << " Resize has the name or output " << quote(node) << "; the model has "
      << (names.empty() ? "none" : llvm::join(names, ", "));
  return std::nullopt;
}

std::optional<std::vector<ResizeSummary>> Model::foldInPlace() {
  Imported imported = importModel(context, proto, fractionalCorners);
  Reporter reporter(*proto, imported);
  ModelRewriter rewriter(*proto, imported);
  if (failed(runFolder(imported, {&reporter, &rewriter})) ||
      failed(guard(UnknownLoc::get(context), [&] { rewriter.apply(); })))
    return std::nullopt;
  return std::move(reporter.summaries);
}
