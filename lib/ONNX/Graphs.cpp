//===- Graphs.cpp - Helpers on ONNX graphs --------------------------------===//

#include "Graphs.h"

#include "llvm/ADT/StringExtras.h"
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

bool resize::isStandardDomain(StringRef domain) {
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

int64_t resize::getOpset(const Opsets &opsets, StringRef domain) {
  for (const onnx::OperatorSetIdProto &entry : opsets)
    if (entry.domain() == domain ||
        (isStandardDomain(domain) && isStandardDomain(entry.domain())))
      return entry.version();
  return 0;
}

Nodes resize::takeNodes(GraphProto &graph) {
  std::vector<NodeProto *> taken(graph.node_size());
  graph.mutable_node()->ExtractSubrange(0, taken.size(), taken.data());
  return {taken.begin(), taken.end()};
}

NodeProto &resize::addNode(GraphProto &graph, StringRef type,
                           ArrayRef<std::string> inputs, StringRef output) {
  NodeProto &node = *graph.add_node();
  node.set_op_type(type.str());
  node.mutable_input()->Add(inputs.begin(), inputs.end());
  node.add_output(output.str());
  return node;
}

void resize::addConstant(onnx::ModelProto &model, GraphProto &graph,
                         StringRef name, onnx::TensorProto value, bool asNode) {
  // Before IR version 4, an initializer had to be an input as well. Before
  // opset 9, a Constant had to be a float.
  bool needsInput = model.ir_version() < 4;
  bool fitsNode = getOpset(model, "") >= 9 || value.data_type() == value.FLOAT;
  if (needsInput ? fitsNode || &graph != &model.graph() : fitsNode && asNode) {
    NodeProto &node = addNode(graph, "Constant", {}, name);
    *setAttribute(node, "value", onnx::AttributeProto::TENSOR).mutable_t() =
        std::move(value);
    return;
  }
  value.set_name(name.str());
  if (needsInput) {
    onnx::ValueInfoProto &input = *graph.add_input();
    input.set_name(value.name());
    auto &type = *input.mutable_type()->mutable_tensor_type();
    type.set_elem_type(value.data_type());
    onnx::TensorShapeProto &shape = *type.mutable_shape();
    for (int64_t extent : value.dims())
      shape.add_dim()->set_dim_value(extent);
  }
  *graph.add_initializer() = std::move(value);
}

onnx::AttributeProto &
resize::setAttribute(NodeProto &node, StringRef name,
                     onnx::AttributeProto::AttributeType type) {
  eraseIf(*node.mutable_attribute(),
          [&](onnx::AttributeProto &attr) { return attr.name() == name; });
  onnx::AttributeProto &attr = *node.add_attribute();
  attr.set_name(name.str());
  attr.set_type(type);
  return attr;
}

Names::Names(GraphProto &root) {
  forEachGraph(root, [&](GraphProto &graph) {
    forEachDefinition(graph, [&](std::string &name) { ++counts[name]; });
  });
}

std::string Names::getFresh(const Twine &base) {
  std::string name = base.str();
  for (int number = 1; !counts.try_emplace(name, 1).second; ++number)
    name = (base + "_" + Twine(number)).str();
  return name;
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

onnx::TensorShapeProto *resize::findShape(onnx::TypeProto &type) {
  if (type.has_sequence_type())
    return findShape(*type.mutable_sequence_type()->mutable_elem_type());
  if (type.has_optional_type())
    return findShape(*type.mutable_optional_type()->mutable_elem_type());
  return type.tensor_type().has_shape()
             ? type.mutable_tensor_type()->mutable_shape()
             : nullptr;
}

bool resize::isPlaceholder(StringRef name) {
  std::string word = name.trim("_-?*<>()[] 0123456789").lower();
  return llvm::is_contained<StringRef>({"", "none", "null", "nil", "unk",
                                        "unknown", "undefined", "any", "dyn",
                                        "dynamic"},
                                       word);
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

bool resize::isStatic(const onnx::TypeProto &type) {
  std::optional<Dimensions> shape = getDimensions(type);
  return shape && isStatic(*shape);
}
