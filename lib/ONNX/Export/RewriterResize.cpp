//===- RewriterResize.cpp - Writing the parameters of a Resize ------------===//

#include "Rewriter.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::AttributeProto;
using onnx::GraphProto;
using onnx::NodeProto;

/// Upsample ended with opset 9, though old exporters go on writing it.
static void upgradeUpsample(NodeProto &node, int64_t opset) {
  node.set_op_type("Resize");
  if (opset < 11)
    return;
  node.add_input(std::string(node.input(1)));
  node.set_input(1, "");
  setAttribute(node, "coordinate_transformation_mode", AttributeProto::STRING)
      .set_s("asymmetric");
  setAttribute(node, "nearest_mode", AttributeProto::STRING).set_s("floor");
}

/// Until opset 9, scales are attributes.
static void setScaleAttributes(NodeProto &node, DenseElementsAttr scales) {
  auto values = llvm::to_vector(scales.getValues<float>());
  for (AttributeProto &attr : *node.mutable_attribute()) {
    const auto *plane = llvm::find(planeScaleNames, attr.name());
    if (attr.name() == "scales")
      attr.mutable_floats()->Assign(values.begin(), values.end());
    else if (plane != std::end(planeScaleNames) && attr.has_f())
      attr.set_f(values[2 + (plane - planeScaleNames)]);
  }
}

/// Adds the input's own extents, on the axes `passed`, to the node's sizes.
std::string ModelRewriter::addPassedSizes(GraphProto &graph,
                                          const NodeProto &node,
                                          ArrayRef<int64_t> passed) {
  SmallVector<int64_t> mask(findings[&node].parameters->sizes.size());
  for (int64_t axis : passed)
    mask[axis] = 1;
  auto getName = [&](StringRef role) {
    return names.getFresh(node.output(0) + "_" + role);
  };
  auto add = [&](StringRef type, ArrayRef<std::string> inputs, StringRef role) {
    NodeProto &added = addNode(graph, type, inputs, getName(role));
    onnx::TypeProto &list = findings[&added].types.emplace_back();
    list.mutable_tensor_type()->set_elem_type(onnx::TensorProto::INT64);
    list.mutable_tensor_type()->mutable_shape()->add_dim()->set_dim_value(
        mask.size());
    return added.output(0);
  };
  std::string shape = add("Shape", node.input(0), "input_shape");
  std::string factors = addConstant(graph, getName("mask"), makeList(mask));
  return add("Add", {add("Mul", {shape, factors}, "passed"), node.input(3)},
             "all_sizes");
}

void ModelRewriter::setParameters(GraphProto &graph, NodeProto &node,
                                  const Finding &finding) {
  int64_t opset = getOpset(model, "");
  const ConstantParameters &old = *finding.given;
  const ConstantParameters &parameters = *finding.parameters;
  auto set = [&](int slot, StringRef role, DenseElementsAttr value,
                 DenseElementsAttr given) {
    while (node.input_size() <= slot)
      node.add_input();
    std::string &input = *node.mutable_input(slot);
    // Until opset 13, roi and scales can be empty but can't be omitted.
    bool omit = value && value.empty() && (opset >= 13 || slot == 3);
    if (omit)
      input.clear();
    if (value && !omit && (value != given || !constants.contains(input)))
      input = addConstant(graph, names.getFresh(node.output(0) + "_" + role),
                          exportTensor(value));
  };

  if (opset >= 10 && node.op_type() == "Upsample")
    upgradeUpsample(node, opset);
  if (opset < 9) {
    setScaleAttributes(node, parameters.scales);
  } else if (opset < 11) {
    set(1, "scales", parameters.scales, old.scales);
  } else {
    set(1, "roi", parameters.roi, old.roi);
    set(2, "scales", parameters.scales, old.scales);
    set(3, "sizes", parameters.sizes, old.sizes);
  }
  if (!parameters.passedSizes.empty())
    node.set_input(3, addPassedSizes(graph, node, parameters.passedSizes));
  while (node.input().rbegin()->empty())
    node.mutable_input()->RemoveLast();
  if (!parameters.axes.empty())
    setAttribute(node, "axes", AttributeProto::INTS)
        .mutable_ints()
        ->Add(parameters.axes.begin(), parameters.axes.end());
}
