//===- Expand.cpp - From the graph to resample and linalg -----------------===//

#include "resize/Operators/Operators.h"
#include "resize/Passes.h"
#include "resize/Transforms/Rewrites.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::resize {
#define GEN_PASS_DEF_EXPANDPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

/// Refuses, in one message, all the operators that have no lowering.
static LogicalResult checkOperators(func::FuncOp function) {
  llvm::SetVector<StringAttr> missing;
  function.walk([&](NodeOp op) {
    if (!isDefined(op))
      missing.insert(StringAttr::get(op.getContext(), op.getFullName()));
  });
  if (missing.empty())
    return success();
  return emitError(function.getLoc(), "these operators can't be compiled: ")
         << llvm::join(llvm::map_range(missing, quote), ", ")
         << ". Use --node NAME to compile one Resize by itself, or --emit=onnx "
            "to fold the sizes for another back end (in Python, node= and "
            "resize_mlir.fold)";
}

static LogicalResult checkType(Value value) {
  Type type = value.getType();
  if (isa<NoneType>(type) || (isa<RankedTensorType>(type) && getScalar(type)))
    return success();
  if (isa<UnrankedTensorType>(type) && getScalar(type))
    return emitError(value.getLoc(),
                     "the rank of this tensor is unknown, so it can't be "
                     "compiled; give the input's shape with --input-shape (in "
                     "Python, input_shapes=)");
  auto other = dyn_cast<OnnxType>(getElementTypeOrSelf(type));
  return emitError(value.getLoc(), "can't generate code for the type ")
         << (other ? quote(other.getText()) : "of this value");
}

/// Generated code holds every element of a constant.
static LogicalResult densifyConstants(func::FuncOp function) {
  int64_t bytesLeft = int64_t(1) << 31;
  auto visit = [&](arith::ConstantOp op) -> WalkResult {
    auto sparse = dyn_cast<SparseElementsAttr>(op.getValue());
    std::optional<Scalar> type = getScalar(op.getType());
    if (!sparse || !type || op->use_empty())
      return success();
    if (sparse.getNumElements() >= bytesLeft / sizeOf(*type))
      return emitError(op.getLoc(), "the sparse constants would take 2 GiB or "
                                    "more as dense ones, which is the limit");
    bytesLeft -= sparse.getNumElements() * sizeOf(*type);
    op.setValueAttr(densify(sparse));
    return success();
  };
  return failure(function.walk(visit).wasInterrupted());
}

namespace {
class Expander {
public:
  explicit Expander(func::FuncOp function) : function(function), e(function) {}
  LogicalResult run();

private:
  void dropSignedness(Value value);
  void bindArguments();
  LogicalResult expandOp(Operation *op);
  LogicalResult getOperands(ArrayRef<Value> values,
                            SmallVector<Tensor> &tensors);
  Tensor getTensor(Value value);
  Tensor lower(const Definition &output, const Tensor &first);

  func::FuncOp function;
  Emitter e;
  /// What the signless values were, and the extents of those already lowered.
  DenseMap<Value, Scalar> types;
  DenseMap<Value, Tensor> lowered;
};
} // namespace

void Expander::dropSignedness(Value value) {
  auto type = dyn_cast<TensorType>(value.getType());
  std::optional<Scalar> scalar = getScalar(value.getType());
  if (!type || !scalar || !type.getElementType().isUnsignedInteger())
    return;
  types[value] = *scalar;
  auto signless = cast<ShapedType>(type).clone(e.getType(*scalar));
  value.setType(signless);
  if (auto op = value.getDefiningOp<arith::ConstantOp>()) {
    if (auto dense = dyn_cast<DenseElementsAttr>(op.getValue()))
      op.setValueAttr(dense.bitcast(signless.getElementType()));
    else if (auto blob = dyn_cast<DenseResourceElementsAttr>(op.getValue()))
      op.setValueAttr(
          DenseResourceElementsAttr::get(signless, blob.getRawHandle()));
  }
}

Tensor Expander::getTensor(Value value) {
  if (Tensor known = lowered.lookup(value))
    return known;
  return {e, value, types.lookup_or(value, *getScalar(value.getType()))};
}

/// Gives dimensions of the same name the same extent, and checks that they do.
void Expander::bindArguments() {
  e.setInsertionPointToStart(&function.front());
  Checker checker(e);
  llvm::StringMap<Expr> named;
  for (BlockArgument argument : function.getArguments()) {
    if (!isa<RankedTensorType>(argument.getType()) ||
        !getScalar(argument.getType()))
      continue;
    e.setLoc(argument.getLoc());
    Tensor tensor = getTensor(argument);
    Exprs shape(tensor.getShape());
    for (auto [axis, extent] : llvm::enumerate(shape)) {
      StringRef name =
          getDimensionName(function, argument.getArgNumber(), axis);
      if (name.empty() || extent.isConstant())
        continue;
      Expr first = named.try_emplace(name, extent).first->second;
      checker.require(extent == first,
                      "dimension {} is {}, but an earlier input dimension of "
                      "the same name is {}; they must be equal",
                      {axis, extent, first});
      extent = first;
    }
    lowered[argument] = {e, argument, tensor.getType(), shape};
  }
}

LogicalResult Expander::getOperands(ArrayRef<Value> values,
                                    SmallVector<Tensor> &tensors) {
  for (Value value : values) {
    Tensor &tensor = tensors.emplace_back(lowered.lookup(value));
    if (tensor || !value || isa<NoneType>(value.getType()))
      continue;
    if (failed(checkType(value)))
      return failure();
    tensor = getTensor(value);
  }
  return success();
}

Tensor Expander::lower(const Definition &output, const Tensor &first) {
  if (!output.keepsOrder || first.isListed())
    return tabulate(e, output.shape, output.type, output.element);
  if (isSameShape(output.shape, first.getShape()))
    return first;
  Value shape = e.create<tensor::FromElementsOp>(
      RankedTensorType::get(output.shape.size(), e.getIndexType()),
      e.materialize(output.shape));
  Value reshaped = e.create<tensor::ReshapeOp>(
      getTensorType(output.shape, e.getType(output.type)), first.getValue(),
      shape);
  return {e, reshaped, output.type, output.shape};
}

LogicalResult Expander::expandOp(Operation *op) {
  e.moveTo(op);
  if (auto dim = dyn_cast<tensor::DimOp>(op)) {
    Tensor source = lowered.lookup(dim.getSource());
    if (std::optional<int64_t> axis = dim.getConstantIndex(); source && axis)
      dim.replaceAllUsesWith(e.materialize(source.dim(*axis)));
    return success();
  }

  Checker checker(e);
  SmallVector<Tensor> operands;
  SmallVector<Tensor> results;
  if (auto resize = dyn_cast<ResizeOp>(op)) {
    if (failed(getOperands({resize.getInput(), resize.getRoi(),
                            resize.getScales(), resize.getSizes()},
                           operands)))
      return failure();
    results.push_back(expandResize(e, checker, resize, operands));
  } else {
    auto node = cast<NodeOp>(op);
    if (failed(getOperands(llvm::to_vector(node.getInputs()), operands)))
      return failure();
    NodeDefinition definition = define(e, checker, node, operands);
    if (!definition.unsupported.empty() && !checker.failed())
      return emitError(op->getLoc(), node.getOpType())
             << " can't be compiled: " << definition.unsupported;
    if (failed(checker.report(op)))
      return failure();
    for (auto &[step, tensor] : definition.steps)
      *tensor = lower(step, operands[0]);
    for (const Definition &output : definition.outputs)
      results.push_back(lower(output, operands[0]));
  }
  if (failed(checker.report(op)))
    return failure();

  for (auto [old, result] : llvm::zip_equal(op->getResults(), results)) {
    Value value = result.getValue();
    if (value.getType() != old.getType() && getScalar(old.getType()))
      value = e.create<tensor::CastOp>(old.getType(), value);
    lowered[value] = result;
    old.replaceAllUsesWith(value);
  }
  return success();
}

LogicalResult Expander::run() {
  if (failed(checkOperators(function)) || failed(densifyConstants(function)))
    return failure();
  SmallVector<Operation *> ops;
  for (Value argument : function.getArguments())
    dropSignedness(argument);
  function.walk([&](Operation *op) {
    for (Value result : op->getResults())
      dropSignedness(result);
    if (isa<ResizeOp, NodeOp, tensor::DimOp>(op))
      ops.push_back(op);
  });
  bindArguments();
  for (Operation *op : ops)
    if (failed(expandOp(op)))
      return failure();
  eraseDeadOps(function);
  function.walk([&](func::ReturnOp op) {
    function.setType(e.getFunctionType(function.front().getArgumentTypes(),
                                       op.getOperandTypes()));
  });
  return success();
}

LogicalResult resize::expand(func::FuncOp function) {
  return function.isExternal() ? success() : Expander(function).run();
}

namespace {
struct ExpandPass : resize::impl::ExpandPassBase<ExpandPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (failed(expand(function)))
        return signalPassFailure();
      for (Value argument : function.getArguments())
        if (isa<TensorType, OnnxType>(argument.getType()) &&
            failed(checkType(argument)))
          return signalPassFailure();
    }
  }
};
} // namespace
