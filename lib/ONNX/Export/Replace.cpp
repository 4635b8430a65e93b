//===- Replace.cpp - Putting other nodes in a model -----------------------===//

#include "lib/ONNX/ModelState.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::NodeProto;

static llvm::StringMap<int64_t> countUses(onnx::GraphProto &graph) {
  llvm::StringMap<int64_t> counts;
  for (NodeProto &node : *graph.mutable_node())
    forEachUse(node, [&](std::string &name) { ++counts[name]; });
  for (const onnx::ValueInfoProto &output : graph.output())
    ++counts[output.name()];
  return counts;
}

/// Removes what had a use `before`, and no longer has one.
static void removeOrphans(onnx::ModelProto &model,
                          const llvm::StringMap<int64_t> &before) {
  onnx::GraphProto &graph = *model.mutable_graph();
  llvm::StringMap<int64_t> uses = countUses(graph);
  auto isUsed = [&](StringRef name) { return uses.lookup(name) > 0; };
  auto isOrphan = [&](StringRef name) {
    return before.contains(name) && !isUsed(name);
  };
  DenseSet<const NodeProto *> dead;
  llvm::StringSet<> gone;
  for (NodeProto &node : llvm::reverse(*graph.mutable_node())) {
    if (llvm::any_of(node.output(), isUsed) ||
        llvm::none_of(node.output(), isOrphan))
      continue;
    dead.insert(&node);
    gone.insert_range(node.output());
    forEachUse(node, [&](std::string &name) { --uses[name]; });
  }
  eraseIf(*graph.mutable_node(),
          [&](NodeProto &node) { return dead.contains(&node); });
  eraseIf(*graph.mutable_initializer(), [&](onnx::TensorProto &tensor) {
    return isOrphan(tensor.name()) && gone.insert(tensor.name()).second;
  });
  for (auto *infos : {graph.mutable_input(), graph.mutable_value_info()})
    eraseIf(*infos, [&](onnx::ValueInfoProto &info) {
      return gone.contains(info.name());
    });
}

void Model::replace(StringRef domain, ArrayRef<Replacement> replacements) {
  if (replacements.empty())
    return;
  onnx::GraphProto &graph = *state->proto.mutable_graph();
  llvm::StringMap<int64_t> uses = countUses(graph);
  llvm::StringMap<NodeProto *> producers;
  for (NodeProto &node : *graph.mutable_node())
    if (node.output_size() == 1)
      producers[node.output(0)] = &node;
  for (const Replacement &replacement : replacements) {
    NodeProto &node = *producers.at(replacement.output);
    node.clear_attribute();
    node.set_domain(domain.str());
    node.set_op_type(replacement.type);
    node.mutable_input()->Assign(replacement.inputs.begin(),
                                 replacement.inputs.end());
  }
  removeOrphans(state->proto, uses);
  onnx::OperatorSetIdProto &opset = *state->proto.add_opset_import();
  opset.set_domain(domain.str());
  opset.set_version(1);
}
