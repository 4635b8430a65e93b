//===- Expander.cpp - From one node to resample and linalg ----------------===//

#include "resize/Transforms/Expander.h"
#include "resize/Transforms/Rewrites.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::resize;

LogicalResult Expander::refuse(Location loc, const Twine &message,
                               bool isInvalid) {
  refusal = {loc, message.str(), isInvalid};
  return failure();
}

LogicalResult Expander::checkType(Value value) {
  Type type = value.getType();
  if (isa<NoneType>(type) || (isa<RankedTensorType>(type) && getScalar(type)))
    return success();
  if (isa<UnrankedTensorType>(type) && getScalar(type))
    return refuse(value.getLoc(),
                  "the rank of this tensor is unknown, so it can't be "
                  "compiled; give the input's shape with --input-shape (in "
                  "Python, input_shapes=)");
  auto other = dyn_cast<OnnxType>(getElementTypeOrSelf(type));
  return refuse(value.getLoc(),
                "can't generate code for the type " +
                    (other ? quote(other.getText()) : "of this value"));
}

LogicalResult Expander::getOperands(ArrayRef<Value> values,
                                    SmallVector<Tensor> &operands) {
  for (Value value : values) {
    Tensor &tensor = operands.emplace_back(tensors.lookup(value));
    if (tensor || !value || isa<NoneType>(value.getType()))
      continue;
    // An op that is already expanded may know a rank that its type didn't.
    if (auto op = value.getDefiningOp<tensor::CastOp>();
        op && isa<UnrankedTensorType>(op.getType()))
      value = op.getSource();
    if (failed(checkType(value)))
      return failure();
    tensor = getSignless(e, value);
  }
  return success();
}

Tensor Expander::lower(NodeOp, const Definition &output,
                       ArrayRef<Tensor> operands) {
  if (!output.keepsOrder || operands[0].isListed())
    return tabulate(e, output.shape, output.type, output.element);
  if (isSameShape(output.shape, operands[0].getShape()))
    return operands[0];
  Value shape = e.create<tensor::FromElementsOp>(
      RankedTensorType::get(output.shape.size(), e.getIndexType()),
      e.materialize(output.shape));
  Value reshaped = e.create<tensor::ReshapeOp>(
      getTensorType(output.shape, e.getType(output.type)),
      operands[0].getValue(), shape);
  return {e, reshaped, output.type, output.shape};
}

LogicalResult Expander::expandNode(NodeOp op, SmallVector<Tensor> &results) {
  SmallVector<Tensor> operands;
  if (!isDefined(op))
    return refuse(op.getLoc(), quote(op.getFullName()) + " can't be compiled");
  if (failed(getOperands(llvm::to_vector(op.getInputs()), operands)))
    return failure();
  Checker checker(e);
  NodeDefinition definition = define(e, checker, op, operands);
  if (!definition.unsupported.empty() && !checker.failed())
    return refuse(op.getLoc(), op.getOpType() + " can't be compiled: " +
                                   definition.unsupported);
  if (!checker.failed()) {
    for (auto &[step, tensor] : definition.steps)
      *tensor = lower(op, step, operands);
    for (const Definition &output : definition.outputs)
      results.push_back(lower(op, output, operands));
  }
  return checker.failed()
             ? refuse(op.getLoc(), checker.getError(), /*isInvalid=*/true)
             : success();
}

/// The input of a Resize, with the rank that the op shows it to have.
static Value getRankedInput(Emitter &e, ResizeOp op) {
  auto type = dyn_cast<UnrankedTensorType>(op.getInput().getType());
  if (!type || op.getInput().getDefiningOp<tensor::CastOp>())
    return op.getInput();
  Value list = op.getSizes() ? op.getSizes() : op.getScales();
  auto result = dyn_cast<RankedTensorType>(op.getType());
  auto entries = list ? dyn_cast<RankedTensorType>(list.getType()) : nullptr;
  if (!result && (op.getAxes() || !entries || !entries.hasStaticShape()))
    return op.getInput();
  SmallVector<int64_t> shape(result ? result.getRank()
                                    : entries.getNumElements(),
                             ShapedType::kDynamic);
  return e.create<tensor::CastOp>(
      RankedTensorType::get(shape, type.getElementType()), op.getInput());
}

LogicalResult Expander::expandResize(ResizeOp op,
                                     SmallVector<Tensor> &results) {
  SmallVector<Tensor> operands;
  // A function's own arguments must have ranks for its callers' sake.
  Value input =
      isa<BlockArgument>(op.getInput()) || tensors.contains(op.getInput())
          ? op.getInput()
          : getRankedInput(e, op);
  if (failed(getOperands({input, op.getRoi(), op.getScales(), op.getSizes()},
                         operands)))
    return failure();
  Checker checker(e);
  results.push_back(resize::expandResize(e, checker, op, operands));
  return checker.failed()
             ? refuse(op.getLoc(), checker.getError(), /*isInvalid=*/true)
             : success();
}

FailureOr<SmallVector<Value>> Expander::expand(Operation *op) {
  SmallVector<Tensor> results;
  auto resize = dyn_cast<ResizeOp>(op);
  if (failed(resize ? expandResize(resize, results)
                    : expandNode(cast<NodeOp>(op), results)))
    return failure();
  SmallVector<Value> values;
  for (auto [type, result] : llvm::zip_equal(op->getResultTypes(), results)) {
    RankedTensorType computed = getTensorType(
        result.getShape(), getModelType(op->getContext(), result.getType()));
    std::optional<Scalar> element = getScalar(type);
    if (element && (failed(verifyCompatibleShape(type, computed)) ||
                    e.getType(*element) != e.getType(result.getType())))
      return refuse(op->getLoc(),
                    llvm::formatv("the result is declared as {0}, but is {1}",
                                  type, computed),
                    /*isInvalid=*/true);
    tensors[values.emplace_back(castToModelType(e, result, type))] = result;
  }
  return values;
}
