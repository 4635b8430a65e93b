//===- Graphs.cpp - Helpers on ONNX graphs --------------------------------===//

#include "Graphs.h"

#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::NodeProto;

LogicalResult resize::guard(Location loc, function_ref<void()> fn) {
  try {
    fn();
    return success();
  } catch (const std::exception &error) {
    return emitError(loc, error.what());
  }
}

static bool isStandardDomain(StringRef domain) {
  return domain.empty() || domain == "ai.onnx";
}

bool resize::isStandard(const NodeProto &node) {
  return isStandardDomain(node.domain());
}

bool resize::isResize(const NodeProto &node) {
  return isStandard(node) &&
         (node.op_type() == "Resize" || node.op_type() == "Upsample");
}

const std::string &resize::getName(const NodeProto &node) {
  return node.name().empty() && node.output_size() > 0 ? node.output(0)
                                                       : node.name();
}

int64_t resize::getOpset(const onnx::ModelProto &model, StringRef domain) {
  for (const onnx::OperatorSetIdProto &entry : model.opset_import())
    if (entry.domain() == domain ||
        (isStandardDomain(domain) && isStandardDomain(entry.domain())))
      return entry.version();
  return 0;
}

void resize::forEachSubgraph(NodeProto &node,
                             function_ref<void(GraphProto &)> fn) {
  for (onnx::AttributeProto &attr : *node.mutable_attribute()) {
    if (attr.has_g())
      fn(*attr.mutable_g());
    for (GraphProto &graph : *attr.mutable_graphs())
      fn(graph);
  }
}

void resize::forEachGraph(GraphProto &graph,
                          function_ref<void(GraphProto &)> fn) {
  fn(graph);
  for (NodeProto &node : *graph.mutable_node())
    forEachSubgraph(node, [&](GraphProto &inner) { forEachGraph(inner, fn); });
}

void resize::forEachTensor(GraphProto &root,
                           function_ref<void(onnx::TensorProto &)> fn) {
  auto visitSparse = [&](onnx::SparseTensorProto &sparse) {
    fn(*sparse.mutable_values());
    fn(*sparse.mutable_indices());
  };
  forEachGraph(root, [&](GraphProto &graph) {
    llvm::for_each(*graph.mutable_initializer(), fn);
    llvm::for_each(*graph.mutable_sparse_initializer(), visitSparse);
    for (NodeProto &node : *graph.mutable_node()) {
      for (onnx::AttributeProto &attr : *node.mutable_attribute()) {
        if (attr.has_t())
          fn(*attr.mutable_t());
        if (attr.has_sparse_tensor())
          visitSparse(*attr.mutable_sparse_tensor());
        llvm::for_each(*attr.mutable_tensors(), fn);
      }
    }
  });
}

void resize::forEachDefinition(GraphProto &graph,
                               function_ref<void(std::string &)> fn) {
  for (onnx::ValueInfoProto &input : *graph.mutable_input())
    fn(*input.mutable_name());
  for (onnx::TensorProto &tensor : *graph.mutable_initializer())
    fn(*tensor.mutable_name());
  for (onnx::SparseTensorProto &sparse : *graph.mutable_sparse_initializer())
    fn(*sparse.mutable_values()->mutable_name());
  for (NodeProto &node : *graph.mutable_node())
    for (std::string &output : *node.mutable_output())
      if (!output.empty())
        fn(output);
}

void resize::forEachUse(NodeProto &node, function_ref<void(std::string &)> fn) {
  for (std::string &input : *node.mutable_input())
    if (!input.empty())
      fn(input);
  forEachSubgraph(node, [&](GraphProto &graph) {
    llvm::StringSet<> local;
    forEachDefinition(graph, [&](std::string &name) { local.insert(name); });
    auto useIfOuter = [&](std::string &name) {
      if (!local.contains(name))
        fn(name);
    };
    for (NodeProto &inner : *graph.mutable_node())
      forEachUse(inner, useIfOuter);
    for (onnx::ValueInfoProto &output : *graph.mutable_output())
      useIfOuter(*output.mutable_name());
  });
}

void resize::sortNodes(GraphProto &graph) {
  auto &nodes = *graph.mutable_node();
  llvm::StringMap<int> producers;
  for (int i = 0; i < nodes.size(); ++i)
    for (const std::string &output : nodes[i].output())
      producers.try_emplace(output, i);

  // Depth first, on a stack of our own, since chains can be long.
  enum State : uint8_t { New, Open, Done };
  std::vector<State> states(nodes.size(), New);
  std::vector<NodeProto *> sorted;
  auto stack = llvm::to_vector(llvm::reverse(llvm::seq(nodes.size())));
  while (!stack.empty()) {
    int i = stack.back();
    if (states[i] != New) {
      if (std::exchange(states[i], Done) == Open)
        sorted.push_back(&nodes[i]);
      stack.pop_back();
      continue;
    }
    states[i] = Open;
    forEachUse(nodes[i], [&](std::string &name) {
      auto found = producers.find(name);
      if (found == producers.end())
        return;
      if (states[found->second] == Open)
        throw ModelError("the graph has a cycle, through " + quote(name));
      if (states[found->second] == New)
        stack.push_back(found->second);
    });
  }
  llvm::copy(sorted, nodes.pointer_begin());
}

std::optional<Dimensions> resize::getDimensions(const onnx::TypeProto &type) {
  if (!type.tensor_type().has_shape())
    return std::nullopt;
  Dimensions shape;
  for (const auto &dim : type.tensor_type().shape().dim()) {
    if (dim.has_dim_value() && dim.dim_value() >= 0)
      shape.emplace_back(dim.dim_value());
    else if (dim.dim_param() == "?" || dim.dim_param() == "-1")
      shape.emplace_back("");
    else
      shape.emplace_back(dim.dim_param());
  }
  return shape;
}
