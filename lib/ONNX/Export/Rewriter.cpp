//===- Rewriter.cpp - Applying what folding found to a ModelProto ---------===//

#include "Rewriter.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::NodeProto;
using onnx::ValueInfoProto;

void ModelRewriter::inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {
  getFinding(op).types.assign(types.begin(), types.end());
  const NodeProto *node = imported.nodes.lookup(op);
  if (!node || !isa<NodeOp>(op))
    return;
  for (auto [name, operand] : llvm::zip(node->input(), op->getOpOperands()))
    if (isShapeParameter(operand) ||
        getScalar(operand.get().getType()) == Scalar::I64)
      relied.insert(name);
}

void ModelRewriter::folded(Operation *op, ArrayRef<DenseElementsAttr> values) {
  getFinding(op).constants.assign(values.begin(), values.end());
  relied.insert_range(imported.nodes.lookup(op)->input());
}

void ModelRewriter::inlined(Operation *op, StringRef branch) {
  getFinding(op).branch = branch;
}

void ModelRewriter::resized(Emitter &e, ResizeOp op,
                            ArrayRef<AxisGeometry> axes,
                            const ResizeSummary &) {
  getFinding(op).given = getConstantParameters(e, op);
  getFinding(op).parameters =
      findConstantParameters(e, op, axes, getOpset(model, ""));
  relied.insert_range(llvm::drop_begin(imported.nodes.lookup(op)->input()));
}

std::string ModelRewriter::getFreshName(const std::string &base) {
  std::string name = base;
  for (int number = 1; !definitions.try_emplace(name, 1).second; ++number)
    name = base + "_" + std::to_string(number);
  return name;
}

void ModelRewriter::addConstant(GraphProto &graph, const std::string &name,
                                onnx::TensorProto value, bool asNode) {
  constants.insert(name);
  // Before IR version 4, an initializer had to be an input as well.
  if (!asNode && model.ir_version() >= 4) {
    value.set_name(name);
    *graph.add_initializer() = std::move(value);
    return;
  }
  NodeProto &node = *graph.add_node();
  node.set_op_type("Constant");
  node.add_output(name);
  onnx::AttributeProto &attr = *node.add_attribute();
  attr.set_name("value");
  attr.set_type(onnx::AttributeProto::TENSOR);
  *attr.mutable_t() = std::move(value);
}

void ModelRewriter::setParameters(GraphProto &graph, NodeProto &node,
                                  const ConstantParameters &parameters) {
  int64_t opset = getOpset(model, "");
  const ConstantParameters &old = *findings[&node].given;
  auto set = [&](int slot, StringRef role, DenseElementsAttr value,
                 DenseElementsAttr given) {
    while (node.input_size() <= slot)
      node.add_input();
    std::string &input = *node.mutable_input(slot);
    // Until opset 13, roi and scales can be empty but can't be omitted.
    bool omit = value && value.empty() && (opset >= 13 || slot == 3);
    if (omit)
      input.clear();
    if (!value || omit || (value == given && constants.contains(input)))
      return;
    input = getFreshName(node.output(0) + "_" + role.str());
    addConstant(graph, input, exportTensor(value), false);
  };

  if (opset < 9) {
    for (onnx::AttributeProto &attr : *node.mutable_attribute())
      if (attr.name() == "scales")
        llvm::copy(parameters.scales.getValues<float>(),
                   attr.mutable_floats()->begin());
  } else if (opset < 11 || node.op_type() == "Upsample") {
    set(1, "scales", parameters.scales, old.scales);
  } else {
    set(1, "roi", parameters.roi, old.roi);
    set(2, "scales", parameters.scales, old.scales);
    set(3, "sizes", parameters.sizes, old.sizes);
  }
  while (node.input().rbegin()->empty())
    node.mutable_input()->RemoveLast();

  if (parameters.axes.empty())
    return;
  eraseIf(*node.mutable_attribute(),
          [](onnx::AttributeProto &attr) { return attr.name() == "axes"; });
  onnx::AttributeProto &axes = *node.add_attribute();
  axes.set_name("axes");
  axes.set_type(onnx::AttributeProto::INTS);
  axes.mutable_ints()->Add(parameters.axes.begin(), parameters.axes.end());
}

static std::vector<std::unique_ptr<NodeProto>> takeNodes(GraphProto &graph) {
  std::vector<NodeProto *> taken(graph.node_size());
  graph.mutable_node()->ExtractSubrange(0, taken.size(), taken.data());
  return {taken.begin(), taken.end()};
}

/// Moves the contents of an If's branch out to `graph`, and returns its nodes.
ModelRewriter::Nodes
ModelRewriter::liftBranch(GraphProto &graph, NodeProto &node, StringRef name) {
  GraphProto &branch =
      *llvm::find_if(*node.mutable_attribute(), [&](auto &attr) {
         return attr.name() == name && attr.has_g();
       })->mutable_g();
  // Sibling graphs may share names; those that move must not.
  llvm::StringMap<std::string> renamed;
  forEachDefinition(branch, [&](std::string &local) {
    renamed[local] = definitions[local] > 1 ? getFreshName(local) : local;
  });
  llvm::StringSet<> pinned;
  for (const NodeProto &inner : branch.node())
    if (isResize(inner))
      pinned.insert(inner.output(0));
  Nodes copies;
  for (auto [inner, outer, type] : llvm::zip(branch.output(), node.output(),
                                             findings.lookup(&node).types)) {
    if (renamed.contains(inner.name()) && !outer.empty() &&
        pinned.insert(inner.name()).second) {
      renamed[inner.name()] = outer;
    } else if (!outer.empty()) {
      NodeProto &copy = *copies.emplace_back(std::make_unique<NodeProto>());
      copy.set_op_type("Identity");
      copy.add_input(inner.name());
      copy.add_output(outer);
      findings[&copy].types = {type};
    }
  }

  auto rename = [&](std::string &text) {
    if (auto found = renamed.find(text); found != renamed.end())
      text = found->second;
  };
  for (NodeProto &inner : *branch.mutable_node())
    forEachUse(inner, rename);
  forEachDefinition(branch, rename);
  // These come last, as the If's outputs may have the names of locals.
  for (std::unique_ptr<NodeProto> &copy : copies) {
    rename(*copy->mutable_input(0));
    branch.mutable_node()->AddAllocated(copy.release());
  }
  graph.mutable_initializer()->MergeFrom(branch.initializer());
  graph.mutable_sparse_initializer()->MergeFrom(branch.sparse_initializer());
  for (ValueInfoProto &info : *branch.mutable_value_info()) {
    rename(*info.mutable_name());
    *graph.add_value_info() = info;
  }
  return takeNodes(branch);
}

void ModelRewriter::rewriteNodes(GraphProto &graph, Nodes nodes,
                                 const llvm::StringSet<> &outputs) {
  for (std::unique_ptr<NodeProto> &node : nodes) {
    Finding finding = findings.lookup(node.get());
    if (!finding.branch.empty()) {
      rewriteNodes(graph, liftBranch(graph, *node, finding.branch), outputs);
    } else if (!finding.constants.empty()) {
      for (auto [name, value] : llvm::zip(node->output(), finding.constants))
        if (!name.empty())
          addConstant(graph, name, exportTensor(value), outputs.contains(name));
    } else {
      if (finding.parameters)
        setParameters(graph, *node, *finding.parameters);
      forEachSubgraph(*node, [&](GraphProto &inner) { rewriteGraph(inner); });
      graph.mutable_node()->AddAllocated(node.release());
      continue;
    }
    // Its address is a key of `findings`, and so must not be reused.
    removed.push_back(std::move(node));
  }
}

/// Resize nodes stay, so that their names do, and so do nodes of unknown
/// effect. So do weights that were unused to begin with.
void ModelRewriter::removeDeadCode(GraphProto &graph,
                                   const llvm::StringSet<> &spare) {
  llvm::StringSet<> live = spare;
  for (const ValueInfoProto &output : graph.output())
    live.insert(output.name());
  DenseSet<const NodeProto *> dead;
  for (NodeProto &node : llvm::reverse(*graph.mutable_node())) {
    if (isResize(node) || !isStandard(node) ||
        llvm::any_of(node.output(),
                     [&](StringRef name) { return live.contains(name); }))
      forEachUse(node, [&](std::string &name) { live.insert(name); });
    else
      dead.insert(&node);
  }
  eraseIf(*graph.mutable_node(),
          [&](NodeProto &node) { return dead.contains(&node); });
  llvm::StringSet<> gone;
  eraseIf(*graph.mutable_initializer(), [&](onnx::TensorProto &tensor) {
    return !live.contains(tensor.name()) && gone.insert(tensor.name()).second;
  });
  eraseIf(*graph.mutable_input(),
          [&](ValueInfoProto &input) { return gone.contains(input.name()); });
}

/// Overwrites `stored` with what is known, keeping its names for the rest.
static void mergeType(const onnx::TypeProto &known, onnx::TypeProto &stored) {
  if (!known.has_tensor_type() || known.tensor_type().elem_type() == 0)
    return;
  auto &tensor = *stored.mutable_tensor_type();
  tensor.set_elem_type(known.tensor_type().elem_type());
  if (!known.tensor_type().has_shape())
    return;
  const onnx::TensorShapeProto &shape = known.tensor_type().shape();
  if (!tensor.has_shape() || tensor.shape().dim_size() != shape.dim_size())
    *tensor.mutable_shape() = shape;
  for (auto [to, from] :
       llvm::zip(*tensor.mutable_shape()->mutable_dim(), shape.dim())) {
    if (from.has_dim_value())
      to.set_dim_value(from.dim_value());
    else if (from.has_dim_param())
      to.set_dim_param(from.dim_param());
    else
      to.clear_dim_value();
  }
}

void ModelRewriter::recordTypes(GraphProto &graph) {
  llvm::StringSet<> defined;
  forEachDefinition(graph, [&](std::string &name) { defined.insert(name); });
  eraseIf(*graph.mutable_value_info(),
          [&](ValueInfoProto &info) { return !defined.contains(info.name()); });

  llvm::StringMap<SmallVector<ValueInfoProto *, 1>> infos;
  for (auto *list : {graph.mutable_value_info(), graph.mutable_output()})
    for (ValueInfoProto &info : *list)
      infos[info.name()].push_back(&info);
  for (const NodeProto &node : graph.node()) {
    auto found = findings.find(&node);
    if (found == findings.end())
      continue;
    for (auto [name, type] : llvm::zip(node.output(), found->second.types)) {
      if (name.empty() || type.tensor_type().elem_type() == 0)
        continue;
      if (!infos.contains(name)) {
        infos[name].push_back(graph.add_value_info());
        infos[name][0]->set_name(name);
      }
      for (ValueInfoProto *info : infos[name])
        mergeType(type, *info->mutable_type());
    }
  }
}

void ModelRewriter::rewriteGraph(GraphProto &graph) {
  llvm::StringSet<> outputs;
  for (const ValueInfoProto &output : graph.output())
    outputs.insert(output.name());
  llvm::StringSet<> spare;
  for (const onnx::TensorProto &tensor : graph.initializer())
    spare.insert(tensor.name());
  for (NodeProto &node : *graph.mutable_node())
    forEachUse(node, [&](std::string &name) { spare.erase(name); });

  rewriteNodes(graph, takeNodes(graph), outputs);
  removeDeadCode(graph, spare);
  recordTypes(graph);
}

/// An initializer that shapes rely on can no longer be overridden.
void ModelRewriter::fixInputs() {
  GraphProto &graph = *model.mutable_graph();
  llvm::StringSet<> fixed;
  for (const onnx::TensorProto &tensor : graph.initializer())
    if (relied.contains(tensor.name()))
      fixed.insert(tensor.name());
  int before = graph.input_size();
  eraseIf(*graph.mutable_input(),
          [&](ValueInfoProto &input) { return fixed.contains(input.name()); });
  if (graph.input_size() == before || model.ir_version() >= 4)
    return;
  eraseIf(*graph.mutable_initializer(), [&](onnx::TensorProto &tensor) {
    if (fixed.contains(tensor.name()))
      addConstant(graph, tensor.name(), tensor, true);
    return fixed.contains(tensor.name());
  });
  sortNodes(graph);
}

void ModelRewriter::apply() {
  forEachGraph(*model.mutable_graph(), [&](GraphProto &graph) {
    forEachDefinition(graph, [&](std::string &name) { ++definitions[name]; });
    for (const onnx::TensorProto &tensor : graph.initializer())
      constants.insert(tensor.name());
    for (const NodeProto &node : graph.node())
      if (isStandard(node) && node.op_type() == "Constant")
        constants.insert(node.output(0));
  });
  rewriteGraph(*model.mutable_graph());
  fixInputs();
}
