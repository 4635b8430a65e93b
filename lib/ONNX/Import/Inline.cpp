//===- Inline.cpp - Inlining the functions of a model ---------------------===//
//
// libonnx's inliner drops the defaults of attributes, and skips a function
// whose opset isn't the model's.
//
//===----------------------------------------------------------------------===//

#include "Load.h"
#include "lib/ONNX/Infer.h"

#include "onnx/checker.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::AttributeProto;
using onnx::FunctionProto;
using onnx::GraphProto;
using onnx::NodeProto;

namespace {
class Inliner {
public:
  explicit Inliner(onnx::ModelProto &model);
  void run();

private:
  FunctionProto *findCallee(const NodeProto &node) const;
  void countNode(int depth);
  void measure(google::protobuf::RepeatedPtrField<NodeProto> &nodes, int depth);
  void append(GraphProto &graph, Nodes nodes, int depth);
  GraphProto instantiate(const FunctionProto &function, const NodeProto &call);
  void rename(GraphProto &body, const FunctionProto &function,
              const NodeProto &call);
  void adaptOpset(GraphProto &graph, NodeProto &node,
                  const FunctionProto &function);

  onnx::ModelProto &model;
  Names names;
  std::map<std::array<StringRef, 3>, FunctionProto *> functions;
  int64_t nodeCount = 0, callCount = 0;
};
} // namespace

static std::array<StringRef, 3> getKey(StringRef domain, StringRef name,
                                       StringRef overload) {
  return {isStandardDomain(domain) ? "" : domain, name, overload};
}

Inliner::Inliner(onnx::ModelProto &model)
    : model(model), names(*model.mutable_graph()) {
  for (FunctionProto &function : *model.mutable_functions())
    functions[getKey(function.domain(), function.name(), function.overload())] =
        &function;
}

FunctionProto *Inliner::findCallee(const NodeProto &node) const {
  auto found =
      functions.find(getKey(node.domain(), node.op_type(), node.overload()));
  return found == functions.end() ? nullptr : found->second;
}

void Inliner::countNode(int depth) {
  if (depth > nestingLimit)
    refuseNesting();
  if (++nodeCount > nodeLimit)
    throw ModelError("the model has more nodes than the limit, " +
                     Twine(nodeLimit));
}

/// Counts what inlining would make, which is much quicker than making it.
void Inliner::measure(google::protobuf::RepeatedPtrField<NodeProto> &nodes,
                      int depth) {
  if (depth > nestingLimit)
    refuseNesting();
  for (NodeProto &node : nodes) {
    countNode(depth);
    forEachSubgraph(node, [&](GraphProto &graph) {
      measure(*graph.mutable_node(), depth + 1);
    });
    if (FunctionProto *callee = findCallee(node))
      measure(*callee->mutable_node(), depth + 1);
  }
}

/// Gives parameters the names of the call's arguments, and the rest new ones.
void Inliner::rename(GraphProto &body, const FunctionProto &function,
                     const NodeProto &call) {
  if (call.input_size() > function.input_size() ||
      call.output_size() > function.output_size())
    throw ModelError("node " + quote(getName(call)) +
                     " has more inputs or "
                     "outputs than the function " +
                     quote(function.name()));
  llvm::StringMap<std::string> renamed = {{"", ""}};
  for (auto [i, input] : llvm::enumerate(function.input()))
    renamed[input] = int(i) < call.input_size() ? call.input(i) : "";
  SmallVector<std::pair<std::string, std::string>> copies;
  for (auto [output, actual] : llvm::zip(function.output(), call.output()))
    if (!actual.empty() && !renamed.try_emplace(output, actual).second)
      copies.emplace_back(renamed[output], actual);
  // The types of its arguments are for the caller to say.
  for (const onnx::ValueInfoProto &info : function.value_info())
    if (!renamed.contains(info.name()))
      *body.add_value_info() = info;

  std::string suffix = "__" + std::to_string(++callCount);
  auto apply = [&](std::string &name) {
    auto [entry, isNew] = renamed.try_emplace(name);
    if (isNew)
      entry->second = names.getFresh(name + suffix);
    name = entry->second;
  };
  forEachGraph(body, [&](GraphProto &graph) {
    forEachDefinition(graph, apply);
    for (auto *infos : {graph.mutable_output(), graph.mutable_value_info()})
      for (onnx::ValueInfoProto &info : *infos)
        apply(*info.mutable_name());
    for (NodeProto &node : *graph.mutable_node()) {
      llvm::for_each(*node.mutable_input(), apply);
      if (!node.name().empty())
        node.mutable_name()->append(suffix);
    }
  });
  for (const auto &[from, to] : copies)
    addNode(body, "Identity", from, to);
}

/// Whether the operator means something else in those two opsets, even where it
/// can be written alike.
static bool changesMeaning(const NodeProto &node, int64_t a, int64_t b) {
  static const llvm::StringMap<int64_t> changes = {
      {"DFT", 20},      {"GridSample", 20}, {"GroupNormalization", 21},
      {"Hardmax", 13},  {"LogSoftmax", 13}, {"Resize", 11},
      {"RoiAlign", 16}, {"Scan", 9},        {"Softmax", 13}};
  int64_t since = changes.lookup(node.op_type());
  bool isOnLastAxis = llvm::any_of(node.attribute(), [](const auto &attr) {
    return attr.name() == "axis" && attr.i() == -1;
  });
  return (a < since) != (b < since) && !(since == 13 && isOnLastAxis);
}

/// A list that was an attribute in early opsets, as a tensor.
static onnx::TensorProto toTensor(const AttributeProto &list) {
  onnx::TensorProto tensor;
  tensor.set_data_type(list.type() == list.INTS ? tensor.INT64 : tensor.FLOAT);
  tensor.add_dims(list.ints_size() + list.floats_size());
  *tensor.mutable_int64_data() = list.ints();
  *tensor.mutable_float_data() = list.floats();
  return tensor;
}

/// Makes a node of `function` mean the same in the model's opset.
void Inliner::adaptOpset(GraphProto &graph, NodeProto &node,
                         const FunctionProto &function) {
  int64_t own = getOpset(function.opset_import(), node.domain());
  int64_t opset = getOpset(model, node.domain());
  const onnx::OpSchema *from = findSchema(node.domain(), node.op_type(), own);
  const onnx::OpSchema *to = findSchema(node.domain(), node.op_type(), opset);
  if (!from || from == to || findCallee(node))
    return;
  auto require = [&](bool holds) {
    if (!holds)
      throw ModelError("the function " + quote(function.name()) + " uses " +
                       quote(node.op_type()) + " of opset " + Twine(own) +
                       ", which has no like form in the model's opset, " +
                       Twine(opset) + "; export both at one opset");
  };
  require(to && (!to->Deprecated() || isResize(node)) &&
          !changesMeaning(node, own, opset));
  eraseIf(*node.mutable_attribute(), [&](const AttributeProto &attr) {
    if (to->attributes().contains(attr.name()))
      return false;
    // One that was added later, and is at its default, asks for nothing new.
    if (auto known = from->attributes().find(attr.name());
        own > opset && known != from->attributes().end() && attr.has_i() &&
        known->second.default_value.has_i() &&
        known->second.default_value.i() == attr.i())
      return true;
    auto input = llvm::find_if(to->inputs(), [&](const auto &parameter) {
      return parameter.GetName() == attr.name();
    });
    require(input != to->inputs().end() &&
            (attr.type() == attr.INTS || attr.type() == attr.FLOATS));
    int slot = input - to->inputs().begin();
    while (node.input_size() <= slot)
      node.add_input();
    node.set_input(slot, names.getFresh(getName(node) + "_" + attr.name()));
    addConstant(model, graph, node.input(slot), toTensor(attr),
                /*asNode=*/true);
    return true;
  });
  if (node.op_type() == "Split" && own < 18 && opset >= 18 &&
      node.input_size() == 1)
    setAttribute(node, "num_outputs", AttributeProto::INT)
        .set_i(node.output_size());
  require(node.input_size() >= to->min_input() &&
          node.input_size() <= to->max_input());
}

using Bindings = llvm::StringMap<const AttributeProto *>;

/// Replaces the references to attributes that have a value. With `isLast`, the
/// others are dropped.
static void bindAttributes(GraphProto &graph, const Bindings &values,
                           bool isLast) {
  for (NodeProto &node : *graph.mutable_node()) {
    forEachSubgraph(node, [&](GraphProto &inner) {
      bindAttributes(inner, values, isLast);
    });
    eraseIf(*node.mutable_attribute(), [&](AttributeProto &attr) {
      if (attr.ref_attr_name().empty())
        return false;
      const AttributeProto *value = values.lookup(attr.ref_attr_name());
      if (value) {
        std::string name = attr.name();
        attr = *value;
        attr.set_name(name);
      }
      return !value && isLast;
    });
  }
}

GraphProto Inliner::instantiate(const FunctionProto &function,
                                const NodeProto &call) {
  Bindings given;
  Bindings defaults;
  for (const AttributeProto &attr : call.attribute())
    given[attr.name()] = &attr;
  for (const AttributeProto &attr : function.attribute_proto())
    if (!given.contains(attr.name()))
      defaults[attr.name()] = &attr;
  // A graph that is a default uses the function's names, and a given one the
  // caller's.
  GraphProto body;
  *body.mutable_node() = function.node();
  bindAttributes(body, defaults, /*isLast=*/false);
  rename(body, function, call);
  bindAttributes(body, given, /*isLast=*/true);

  for (const onnx::OperatorSetIdProto &opset : function.opset_import())
    if (getOpset(model, opset.domain()) == 0)
      *model.add_opset_import() = opset;
  forEachGraph(body, [&](GraphProto &graph) {
    for (int i : llvm::seq(graph.node_size()))
      adaptOpset(graph, *graph.mutable_node(i), function);
  });
  return body;
}

void Inliner::append(GraphProto &graph, Nodes nodes, int depth) {
  for (std::unique_ptr<NodeProto> &node : nodes) {
    countNode(depth);
    if (const FunctionProto *callee = findCallee(*node)) {
      GraphProto body = instantiate(*callee, *node);
      graph.mutable_value_info()->MergeFrom(body.value_info());
      append(graph, takeNodes(body), depth + 1);
      continue;
    }
    forEachSubgraph(*node, [&](GraphProto &inner) {
      append(inner, takeNodes(inner), depth + 1);
    });
    graph.mutable_node()->AddAllocated(node.release());
  }
}

void Inliner::run() {
  GraphProto &graph = *model.mutable_graph();
  measure(*graph.mutable_node(), 0);
  // A graph that is passed as an attribute can be copied many times, so the
  // nodes are counted again as they are made.
  nodeCount = 0;
  append(graph, takeNodes(graph), 0);
  model.clear_functions();
}

void resize::inlineFunctions(onnx::ModelProto &model) {
  onnx::checker::check_function_call_cycles(model);
  Inliner(model).run();
}
