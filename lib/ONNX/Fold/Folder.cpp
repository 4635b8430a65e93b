//===- Folder.cpp - Folding shape code and inferring shapes ---------------===//

#include "Folder.h"

#include "resize/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

namespace mlir::resize {
#define GEN_PASS_DEF_FOLDSHAPESPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

static bool readsOnlyShape(NodeOp op) {
  return op.is("Shape") || op.is("Size");
}

void Folder::markShapeCode(Operation *root) {
  auto isDemanded = [&](Value value) { return demanded.contains(value); };
  root->walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    auto node = dyn_cast<NodeOp>(isa<YieldOp>(op) ? op->getParentOp() : op);
    bool passesOn = node && (isDefined(node) || node.is("If")) &&
                    !readsOnlyShape(node) &&
                    llvm::any_of(node.getResults(), isDemanded);
    for (OpOperand &operand : op->getOpOperands())
      if (isShapeParameter(operand) ||
          (passesOn && !(node.is("CastLike") && operand.getOperandNumber())))
        demanded.insert(operand.get());
  });
}

void Folder::replace(Operation *op, ValueRange values) {
  op->replaceAllUsesWith(values);
  forget(op);
}

bool Folder::shouldScalarize(NodeOp op, ArrayRef<Tensor> operands,
                             const NodeDefinition &definition) {
  auto isSmall = [](ArrayRef<Expr> shape, Scalar type) {
    return (product(shape) <= foldLimit).is(true) && !isComplex(type) &&
           llvm::all_of(shape, [](Expr n) { return n.isConstant(); });
  };
  bool isDemanded = llvm::any_of(
      op.getResults(), [&](Value value) { return demanded.contains(value); });
  // Back ends find quantized layers by these ops, so only shape code may go.
  if (!definition.isFoldable() || (isQuantized(op) && !isDemanded) ||
      !llvm::all_of(definition.outputs, [&](const Definition &output) {
        return isSmall(output.shape, output.type);
      }))
    return false;
  if (readsOnlyShape(op))
    return true;

  // `arith` has no unsigned types, so only constants of them fold.
  auto isModelUnsigned = [](Scalar type) {
    return isUnsigned(type) && type != Scalar::Bool;
  };
  Scalar result = definition.outputs[0].type;
  bool allListed = true;
  bool isShapeCode = result == Scalar::I64 || result == Scalar::Bool;
  for (const Tensor &operand :
       operands.take_front(op.is("CastLike") ? 1 : operands.size())) {
    if (!operand)
      continue;
    if (!isSmall(operand.getShape(), operand.getType()) ||
        ((isModelUnsigned(operand.getType()) || isModelUnsigned(result)) &&
         !getConstantValue(operand.getValue())))
      return false;
    allListed &= operand.isListed();
    isShapeCode |= derived.contains(operand.getValue());
  }
  return (allListed && isShapeCode) || isDemanded;
}

LogicalResult Folder::scalarize(NodeOp op, ArrayRef<Tensor> operands) {
  Checker checker(e);
  NodeDefinition definition = define(e, checker, op, operands);
  SmallVector<Value> values;
  SmallVector<DenseElementsAttr> constants;
  for (const Definition &output : definition.outputs) {
    RankedTensorType type =
        getTensorType(output.shape, getModelType(e.getContext(), output.type));
    Exprs elements;
    forEachIndex(type.getShape(), [&](ArrayRef<Expr> index) {
      elements.push_back(output.element(index).to(output.type));
      return true;
    });
    if (llvm::all_of(elements, [](Expr x) { return x.isConstant(); })) {
      constants.push_back(getDenseAttr(type, elements));
      values.push_back(e.create<arith::ConstantOp>(constants.back()));
    } else {
      values.push_back(
          e.create<tensor::FromElementsOp>(type, e.materialize(elements)));
    }
    derived.insert(values.back());
  }
  if (failed(checker.report(op)))
    return failure();
  setFacts(op, llvm::map_to_vector(
                   values, [&](Value value) { return getFact(value); }));
  if (constants.size() < values.size())
    constants.clear();
  for (FoldListener *listener : getListeners())
    listener->folded(op, constants);
  replace(op, values);
  return success();
}

LogicalResult Folder::foldNode(NodeOp op) {
  if (op->getNumRegions() > 0)
    return foldRegions(op);
  SmallVector<Tensor> operands;
  bool hasRule = isDefined(op);
  for (Value operand : op.getInputs()) {
    operands.push_back(getTensor(operand));
    if (!isa<NoneType>(operand.getType()))
      hasRule &= operands.back() &&
                 (getScalar(operand.getType()) || readsOnlyShape(op));
  }

  Checker checker(e, Checker::Mode::CompileTimeOnly);
  NodeDefinition definition;
  if (hasRule)
    definition = define(e, checker, op, operands);
  if (!isConditional && failed(checker.report(op)))
    return failure();
  if (definition.outputs.empty()) {
    inferOpaque(op);
    return success();
  }
  for (FoldListener *listener : getListeners())
    listener->defined(op, definition);
  // Compiled code follows the definition, whatever other runtimes do.
  if (!options.isForExport && definition.unsupported.empty())
    definition.certainty = Certainty::Values;
  if (shouldScalarize(op, operands, definition))
    return scalarize(op, operands);

  SmallVector<Fact> facts;
  for (Definition &output : definition.outputs) {
    Type element = getModelType(e.getContext(), output.type);
    if (definition.certainty == Certainty::Ranks)
      llvm::fill(output.shape, unknown());
    facts.push_back(
        definition.certainty == Certainty::Types
            ? Fact{UnrankedTensorType::get(element)}
            : Fact{getTensorType(output.shape, element), output.shape});
  }
  setFacts(op, facts);
  return success();
}

LogicalResult Folder::foldBlock(Block &block) {
  for (Operation *op = &block.front(); op;) {
    Operation *next = op->getNextNode();
    e.moveTo(op);
    if (auto resize = dyn_cast<ResizeOp>(op)) {
      if (failed(foldResize(resize)))
        return failure();
    } else if (auto node = dyn_cast<NodeOp>(op)) {
      if (Region *branch = getTakenBranch(node)) {
        if (failed(inlineBranch(node, *branch)))
          return failure();
      } else if (failed(foldNode(node))) {
        return failure();
      }
    }
    op = next;
  }
  return success();
}

LogicalResult Folder::run() {
  if (function.isExternal())
    return success();
  if (!function.getBody().hasOneBlock())
    return function.emitError("shapes are folded only in a function of one "
                              "block");
  // Other ops expect the types that they were given.
  bool isCalled =
      !SymbolTable::symbolKnownUseEmpty(function, function->getParentOp());
  SmallVector<std::pair<OpOperand *, Type>> foreignUses;
  function.walk([&](Operation *op) {
    if (!isa<NodeOp, ResizeOp, YieldOp, tensor::DimOp>(op) &&
        (isCalled || !isa<func::ReturnOp>(op)))
      for (OpOperand &operand : op->getOpOperands())
        if (isa_and_nonnull<NodeOp, ResizeOp>(operand.get().getDefiningOp()) &&
            !op->getParentOfType<NodeOp>())
          foreignUses.emplace_back(&operand, operand.get().getType());
  });

  markShapeCode(function);
  nameInputs();
  Block &body = function.front();
  if (failed(foldBlock(body)))
    return failure();

  for (auto [use, type] : foreignUses) {
    e.moveTo(use->getOwner());
    if (use->get().getType() != type)
      use->set(e.create<tensor::CastOp>(type, use->get()));
  }
  eraseDeadOps(function);
  function.setType(e.getFunctionType(body.getArgumentTypes(),
                                     body.back().getOperandTypes()));
  return success();
}

namespace {
struct FoldShapesPass : resize::impl::FoldShapesPassBase<FoldShapesPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (failed(Folder(function, {}).run()))
        return signalPassFailure();
  }
};
} // namespace
