//===- Reporter.cpp - Summaries and warnings from a fold ------------------===//

#include "Reporter.h"

using namespace mlir;
using namespace mlir::resize;

Reporter::Reporter(onnx::ModelProto &model, const Imported &imported)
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

void Reporter::inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {
  const onnx::NodeProto *node = imported.nodes.lookup(op);
  if (!node)
    return;
  // Old exporters store 0 for an extent that they don't know.
  auto compatible = [](const Dimension &a, const Dimension &b) {
    return a == b || a == Dimension(0) ||
           std::holds_alternative<std::string>(a) ||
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

static void numberResizes(onnx::GraphProto &graph,
                          DenseMap<const onnx::NodeProto *, size_t> &numbers) {
  for (onnx::NodeProto &node : *graph.mutable_node()) {
    if (isResize(node))
      numbers.try_emplace(&node, numbers.size());
    forEachSubgraph(
        node, [&](onnx::GraphProto &inner) { numberResizes(inner, numbers); });
  }
}

void Reporter::locate(onnx::GraphProto &graph) {
  // A node keeps its address as the graph is rewritten.
  DenseMap<const onnx::NodeProto *, size_t> numbers;
  numberResizes(graph, numbers);
  for (auto [summary, node] : llvm::zip_equal(summaries, nodes))
    if (auto found = numbers.find(node); found != numbers.end())
      summary.position = found->second;
}

void resize::warnOfSizes(MLIRContext *context, const onnx::GraphProto &graph,
                         ArrayRef<ResizeSummary> summaries) {
  for (const ResizeSummary &summary : summaries)
    if (summary.runtimeOutput)
      emitWarning(NameLoc::get(StringAttr::get(context, summary.node)))
          << "its size is borderline: the output is "
          << formatShape(*summary.output) << " in the folded model, and "
          << formatShape(*summary.runtimeOutput)
          << " where ONNX Runtime runs the original";
  auto isPinned = [](const auto &input) { return isStatic(input.type()); };
  if (std::optional<std::string> reason = explainComputedSizes(summaries);
      reason && llvm::all_of(graph.input(), isPinned))
    emitWarning(UnknownLoc::get(context),
                "the shapes of all inputs are pinned, but ")
        << *reason;
}
