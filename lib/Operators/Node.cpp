//===- Node.cpp - Finding and applying an operator's rule -----------------===//

#include "Node.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most entries in a list of extents or axes.
static constexpr int64_t listLimit = 1024;

static const Rule *findRule(NodeOp op) {
  static const Rules rules = [] {
    Rules all;
    addPointwiseRules(all);
    addQuantizationRules(all);
    addReshapeRules(all);
    addMovementRules(all);
    addReductionRules(all);
    return all;
  }();
  auto found = rules.find(op.getFullName());
  return found == rules.end() ? nullptr : &found->second;
}

bool resize::isDefined(NodeOp op) { return findRule(op); }

bool resize::isShapeParameter(OpOperand &operand) {
  size_t number = operand.getOperandNumber();
  if (isa<ResizeOp>(operand.getOwner()))
    return number > 0;
  auto op = dyn_cast<NodeOp>(operand.getOwner());
  if (!op)
    return false;
  const Rule *rule = findRule(op);
  if (op.is("Pad") && number == 2)
    return false;
  return op.is("If") || (rule && number >= rule->firstParameter);
}

/// An attribute that the rule doesn't know may change what the node means.
static void checkAttributes(Node &node) {
  // A hint about memory, from before opset 6.
  node.ignore({"consumed_inputs"});
  for (NamedAttribute attr : node.op.getAttrsAttr()) {
    if (node.understood.contains(attr.getName()))
      continue;
    node.decline("its attribute " + quote(attr.getName()) +
                 " is unknown, or has the wrong type");
    return node.doubt(node.isPointwise ? Certainty::Shapes : Certainty::Types);
  }
}

/// Whether an operand, which has been checked, is as large as `output`.
static bool fitsInOperand(const Definition &output, ArrayRef<Tensor> operands) {
  return llvm::any_of(operands, [&](const Tensor &operand) {
    return operand && sizeOf(output.type) <= sizeOf(operand.getType()) &&
           isSameShape(output.shape, operand.getShape());
  });
}

NodeDefinition resize::define(Emitter &e, Checker &checker, NodeOp op,
                              ArrayRef<Tensor> operands) {
  Node node{e, checker, op, operands};
  const Rule &rule = *findRule(op);
  for (size_t i = 0; i < rule.required; ++i)
    node.require(bool(node[i]), "input {} is missing", Expr(i));
  node.require(operands.size() <= rule.allowed,
               "has {} inputs; it takes at most {}",
               {operands.size(), rule.allowed});
  if (node.ok())
    rule.define(node);
  if (node.ok())
    node.require(node.result.outputs.size() == op.getNumResults(),
                 "has {} outputs; it computes {}",
                 {op.getNumResults(), node.result.outputs.size()});
  for (const Definition &output : node.result.outputs)
    if (node.ok() &&
        node.require(output.shape.size() <= listLimit,
                     "the output has rank {}; the limit is {}",
                     {output.shape.size(), listLimit}) &&
        !fitsInOperand(output, operands))
      checker.requireAddressable(output.shape, sizeOf(output.type));
  if (!node.ok())
    node.result.outputs.clear();
  else if (op.getAttrsAttr())
    checkAttributes(node);
  return std::move(node.result);
}

static constexpr std::optional<Scalar> dataTypes[] = {
    {},   F32, U8,  I8,  U16, I16, I32,  I64, {},
    Bool, F16, F64, U32, U64, C64, C128, BF16};

std::optional<Scalar> resize::getScalarForDataType(int64_t dataType) {
  if (dataType < 0 || dataType >= int64_t(std::size(dataTypes)))
    return std::nullopt;
  return dataTypes[dataType];
}

int64_t resize::getDataType(Scalar type) {
  return type == Index ? 0 : llvm::find(dataTypes, type) - dataTypes;
}

std::optional<Exprs> Node::getList(StringRef name, size_t operand) {
  if (auto attr = get<DenseI64ArrayAttr>(name))
    return Exprs(attr.asArrayRef().begin(), attr.asArrayRef().end());
  Tensor tensor = (*this)[operand];
  if (!tensor)
    return std::nullopt;
  Exprs list;
  Expr size = tensor.size();
  if (!size.isConstant() || size.getInt() > listLimit)
    decline("the length of " + name + " must be known, and at most " +
            Twine(listLimit));
  else if (require(isInteger(tensor.getType()), name + " must be integers"))
    for (int64_t i = 0; i < size.getInt(); ++i)
      list.push_back(tensor[i].to(Index));
  return list;
}

int64_t Node::normalizeAxis(int64_t axis, int64_t rank) {
  if (!require(axis >= -rank && axis < rank,
               "axis {} is out of range for rank {}", {axis, rank}))
    return 0;
  return axis < 0 ? axis + rank : axis;
}

std::optional<SmallVector<int64_t>> Node::getAxes(size_t operand,
                                                  int64_t rank) {
  std::optional<Exprs> list = getList("axes", operand);
  if (!list)
    return std::nullopt;
  SmallVector<int64_t> axes;
  for (Expr entry : *list) {
    if (!entry.isConstant()) {
      decline("axes must be constant");
      break;
    }
    int64_t axis = normalizeAxis(entry.getInt(), rank);
    require(!llvm::is_contained(axes, axis), "axis {} is repeated", Expr(axis));
    axes.push_back(axis);
  }
  return axes;
}

bool Node::requireSameType(ArrayRef<Tensor> tensors) {
  for (const Tensor &tensor : tensors)
    if (tensor)
      require(tensor.getType() == tensors[0].getType(),
              "inputs of " + nameOf(tensors[0].getType()) + " and " +
                  nameOf(tensor.getType()) + " must have one type");
  return ok();
}

bool Node::requireOneElement(const Tensor &tensor, StringRef name) {
  return !tensor ||
         require(tensor.size() == 1,
                 name + " has {} elements; it must have one", tensor.size());
}

Exprs Node::broadcast(ArrayRef<ArrayRef<Expr>> shapes) {
  Exprs joint;
  for (ArrayRef<Expr> shape : shapes) {
    if (shape.size() > joint.size())
      joint.insert(joint.begin(), shape.size() - joint.size(), 1);
    for (auto [a, b] : llvm::zip(llvm::reverse(joint), llvm::reverse(shape))) {
      if (b.is(1) || a.isSame(b))
        continue;
      if (!a.is(1))
        require((a == b) | (a == 1) | (b == 1),
                "extents {} and {} don't broadcast", {a, b});
      a = b.isConstant() ? b : select(a == 1, b, a);
    }
  }
  return joint;
}

Expr resize::readBroadcast(const Tensor &tensor, ArrayRef<Expr> shape,
                           ArrayRef<Expr> index) {
  size_t rank = tensor.getRank();
  Exprs own;
  for (auto [extent, full, i] : llvm::zip_equal(
           tensor.getShape(), shape.take_back(rank), index.take_back(rank)))
    own.push_back(extent.isSame(full) ? i : select(extent == 1, 0, i));
  return tensor.at(own);
}
