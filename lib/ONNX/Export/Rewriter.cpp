//===- Rewriter.cpp - Applying what folding found to a ModelProto ---------===//

#include "Rewriter.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::NodeProto;
using onnx::ValueInfoProto;

/// Overwrites `stored` with what is known, keeping its names for the rest.
static void mergeType(onnx::TypeProto known, onnx::TypeProto &stored) {
  if (int element = known.tensor_type().elem_type())
    stored.mutable_tensor_type()->set_elem_type(element);
  onnx::TensorShapeProto *shape = findShape(known);
  if (!shape || known.value_case() != stored.value_case())
    return;
  onnx::TensorShapeProto *old = findShape(stored);
  if (!old && stored.has_tensor_type())
    old = stored.mutable_tensor_type()->mutable_shape();
  if (!old)
    return;
  if (old->dim_size() != shape->dim_size())
    *old = *shape;
  for (auto [to, from] : llvm::zip(*old->mutable_dim(), shape->dim())) {
    if (from.has_dim_value())
      to.set_dim_value(from.dim_value());
    else if (from.has_dim_param())
      to.set_dim_param(from.dim_param());
    else
      to.clear_dim_value();
  }
}

/// Whether the operand's values may have decided a shape.
static bool mayGiveShape(OpOperand &operand) {
  auto node = cast<NodeOp>(operand.getOwner());
  std::optional<Scalar> type = getScalar(operand.get().getType());
  DenseElementsAttr value = getConstantValue(operand.get());
  bool isCount =
      value && value.size() == 1 && (type == Scalar::I32 || node.is("OneHot"));
  return isShapeParameter(operand) || type == Scalar::I64 ||
         (isCount && !isDefined(node));
}

void ModelRewriter::inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {
  getFinding(op).types.assign(types.begin(), types.end());
  const NodeProto *node = imported.nodes.lookup(op);
  if (!node || !isa<NodeOp>(op))
    return;
  for (auto [name, operand] : llvm::zip(node->input(), op->getOpOperands()))
    if (mayGiveShape(operand))
      relied.insert(name);
}

/// The shape operand of a Reshape that states what is known of a shape.
static SmallVector<int64_t> getStatedShape(const onnx::TypeProto &type) {
  return llvm::map_to_vector(type.tensor_type().shape().dim(),
                             [](const auto &dim) { return dim.dim_value(); });
}

void ModelRewriter::contradicted(NodeOp op, DictionaryAttr restated) {
  Finding &finding = getFinding(op);
  finding.attributes = restated;
  if (restated)
    return;
  for (auto [i, result, type] :
       llvm::enumerate(op.getResults(), finding.types)) {
    auto states = [&](Operation *user) {
      auto node = dyn_cast<NodeOp>(user);
      auto shape = dyn_cast_if_present<DenseIntElementsAttr>(
          node && node.is("Reshape") && node.getNumOperands() == 2
              ? getConstantValue(node.getOperand(1))
              : nullptr);
      return shape && llvm::equal(shape, getStatedShape(type));
    };
    // Until opset 5, Reshape has no such operand.
    if (op.getOpset() < 5 || llvm::all_of(result.getUsers(), states))
      type.Clear();
    else
      finding.restated.push_back(i);
  }
}

void ModelRewriter::bound(Operation *op, ArrayRef<onnx::TypeProto> types) {
  getFinding(op).arguments.assign(types.begin(), types.end());
}

void ModelRewriter::folded(Operation *op, ArrayRef<DenseElementsAttr> values) {
  for (DenseElementsAttr value : values)
    getFinding(op).constants.push_back(exportTensor(value));
  relied.insert_range(imported.nodes.lookup(op)->input());
}

void ModelRewriter::inlined(Operation *op, StringRef branch) {
  getFinding(op).branch = branch;
}

void ModelRewriter::resized(Emitter &e, ResizeOp op,
                            const FoldedResize &found) {
  Finding &finding = getFinding(op);
  finding.given = getConstantParameters(e, op);
  finding.parameters = found.parameters;
  if (std::optional<onnx::TensorProto> value = evaluator.run(op, found.axes))
    finding.constants.push_back(std::move(*value));
  for (Operation *source : std::exchange(evaluator.evaluated, {}))
    relied.insert_range(imported.nodes.lookup(source)->input());
  relied.insert_range(llvm::drop_begin(imported.nodes.lookup(op)->input(),
                                       finding.constants.empty()));
}

std::string ModelRewriter::addConstant(GraphProto &graph,
                                       const std::string &name,
                                       onnx::TensorProto value, bool asNode) {
  constants.insert(name);
  resize::addConstant(model, graph, name, std::move(value), asNode);
  return name;
}

/// ONNX's checker, and every tool that trusts its inference, would take a wrong
/// shape from `node`. A Reshape that changes nothing tells them the right one.
void ModelRewriter::restateShape(GraphProto &graph, NodeProto &node,
                                 unsigned output) {
  std::string name = node.output(output);
  onnx::TypeProto type = std::exchange(findings[&node].types[output], {});
  node.set_output(output, names.getFresh(name + "_unchecked"));
  std::string shape = addConstant(graph, names.getFresh(name + "_shape"),
                                  makeList(getStatedShape(type)));
  findings[&addNode(graph, "Reshape", {node.output(output), shape}, name)]
      .types = {type};
}

/// Moves the contents of an If's branch out to `graph`, and returns its nodes.
Nodes ModelRewriter::liftBranch(GraphProto &graph, NodeProto &node,
                                StringRef name) {
  GraphProto &branch =
      *llvm::find_if(*node.mutable_attribute(), [&](auto &attr) {
         return attr.name() == name && attr.has_g();
       })->mutable_g();
  // Sibling graphs may share names; those that move must not.
  llvm::StringMap<std::string> renamed;
  forEachDefinition(branch, [&](std::string &local) {
    renamed[local] = names.isRepeated(local) ? names.getFresh(local) : local;
  });
  llvm::StringSet<> pinned;
  for (const NodeProto &inner : branch.node())
    if (isResize(inner))
      pinned.insert(inner.output(0));
  Nodes copies;
  for (auto [inner, outer, type] :
       llvm::zip(branch.output(), node.output(), findings[&node].types)) {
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
    Finding &finding = findings[node.get()];
    if (!finding.branch.empty()) {
      rewriteNodes(graph, liftBranch(graph, *node, finding.branch), outputs);
    } else if (!finding.constants.empty()) {
      for (auto [name, value] : llvm::zip(node->output(), finding.constants))
        if (!name.empty())
          addConstant(graph, name, std::move(value), outputs.contains(name));
      replaced[&graph].push_back(node.get());
    } else {
      if (finding.parameters)
        setParameters(graph, *node, finding);
      forEachSubgraph(*node, [&](GraphProto &inner) {
        if (size_t(inner.input_size()) == finding.arguments.size())
          for (auto [type, input] :
               llvm::zip(finding.arguments, *inner.mutable_input()))
            mergeType(type, *input.mutable_type());
        rewriteGraph(inner);
      });
      NodeProto &kept = *node.release();
      graph.mutable_node()->AddAllocated(&kept);
      for (NamedAttribute attr : finding.attributes)
        setAttribute(kept, attr.getName(), {}) = exportAttribute(attr);
      for (unsigned output : finding.restated)
        restateShape(graph, kept, output);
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
  // New nodes may get their addresses.
  for (const NodeProto *node : dead)
    findings.erase(node);
  llvm::StringSet<> gone;
  eraseIf(*graph.mutable_initializer(), [&](onnx::TensorProto &tensor) {
    return !live.contains(tensor.name()) && gone.insert(tensor.name()).second;
  });
  eraseIf(*graph.mutable_input(),
          [&](ValueInfoProto &input) { return gone.contains(input.name()); });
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
  auto record = [&](StringRef name, const onnx::TypeProto &type) {
    if (!defined.contains(name))
      return;
    if (!infos.contains(name) && type.tensor_type().elem_type() != 0) {
      infos[name].push_back(graph.add_value_info());
      infos[name][0]->set_name(name.str());
    }
    for (ValueInfoProto *info : infos.lookup(name))
      mergeType(type, *info->mutable_type());
  };
  for (const NodeProto &node : graph.node())
    for (auto [name, type] : llvm::zip(node.output(), findings[&node].types))
      record(name, type);
  // Of the results that became constants, a Resize's is the one to be looked
  // up.
  for (const NodeProto *node : replaced.lookup(&graph))
    for (auto [name, type] : llvm::zip(node->output(), findings[node].types))
      if (isResize(*node) || infos.contains(name))
        record(name, type);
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
  // So old a model has no other form for a constant of integers.
  if (model.ir_version() < 4 && getOpset(model, "") < 9)
    return;
  GraphProto &graph = *model.mutable_graph();
  // The default's own shape has been taken for the input's.
  for (const ValueInfoProto &input : graph.input())
    if (!isStatic(input.type()))
      relied.insert(input.name());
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
    for (const onnx::TensorProto &tensor : graph.initializer())
      constants.insert(tensor.name());
    for (const NodeProto &node : graph.node())
      if (isStandard(node) && node.op_type() == "Constant")
        constants.insert(node.output(0));
  });
  rewriteGraph(*model.mutable_graph());
  fixInputs();
}
