//===- Fold.cpp - Folding a whole model -----------------------------------===//

#include "Reporter.h"
#include "lib/ONNX/Export/Rewriter.h"
#include "lib/ONNX/Infer.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::resize;

namespace {
/// Copies the Resize of a given name into a module of its own.
class Extractor : public FoldListener {
public:
  Extractor(StringRef name, const Imported &imported)
      : name(name), imported(imported) {}

  void resized(Emitter &e, ResizeOp op, const FoldedResize &found) override;

  OwningOpRef<ModuleOp> module;
  ResizeSummary summary;
  int matches = 0;

private:
  StringRef name;
  const Imported &imported;
};
} // namespace

void Extractor::resized(Emitter &outer, ResizeOp op,
                        const FoldedResize &found) {
  ArrayRef<AxisGeometry> axes = found.axes;
  const onnx::NodeProto &node = *imported.nodes.lookup(op);
  if ((node.name() != name && node.output(0) != name) || ++matches > 1)
    return;
  summary = found.summary;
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

static LogicalResult runFolder(const ModelState &state, Imported &imported,
                               bool isForExport,
                               ArrayRef<FoldListener *> listeners) {
  if (!imported.module)
    return failure();
  return Folder(*imported.module->getOps<func::FuncOp>().begin(),
                {getOpset(state.proto, ""), isForExport, listeners})
      .run();
}

std::optional<Model::Folded> Model::fold(StringRef node) const {
  if (!hasKnownOpset()) {
    emitError(UnknownLoc::get(context), "the model's opset is ")
        << getOpset()
        << ", so its operators may have changed; it can be folded, but "
           "only opsets up to "
        << getLatestOpset() << " are compiled";
    return std::nullopt;
  }
  Imported imported = importModel(context, state);
  Reporter reporter(state->proto, imported);
  Extractor extractor(node, imported);
  SmallVector<FoldListener *> listeners = {&reporter};
  if (!node.empty())
    listeners.push_back(&extractor);
  if (failed(runFolder(*state, imported, /*isForExport=*/false, listeners)))
    return std::nullopt;
  if (node.empty())
    return Folded{std::move(imported.module), reporter.summaries,
                  reporter.summaries};
  if (extractor.matches == 1)
    return Folded{
        std::move(extractor.module), reporter.summaries, {extractor.summary}};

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

std::optional<std::vector<ResizeSummary>> Model::report() const {
  Imported imported = importModel(context, state);
  Reporter reporter(state->proto, imported);
  if (failed(runFolder(*state, imported, /*isForExport=*/true, &reporter)))
    return std::nullopt;
  return std::move(reporter.summaries);
}

std::optional<std::vector<ResizeSummary>> Model::foldInPlace() {
  Imported imported = importModel(context, state);
  Reporter reporter(state->proto, imported);
  ModelRewriter rewriter(state->proto, imported);
  if (failed(runFolder(*state, imported, /*isForExport=*/true,
                       {&reporter, &rewriter})) ||
      failed(guard(UnknownLoc::get(context), [&] { rewriter.apply(); })))
    return std::nullopt;
  reporter.locate(*state->proto.mutable_graph());
  warnOfSizes(context, state->proto.graph(), reporter.summaries);
  return std::move(reporter.summaries);
}
