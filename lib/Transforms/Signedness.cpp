//===- Signedness.cpp - To signless tensors, and back ---------------------===//
//
// `arith` computes only on signless integers. Casts around an expanded op keep
// the types that other ops see.
//
//===----------------------------------------------------------------------===//

#include "resize/Transforms/Rewrites.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlir::resize;

static bool hasSignedness(Type type) {
  return isa<TensorType>(type) && getScalar(type) &&
         getElementTypeOrSelf(type).isInteger() &&
         !getElementTypeOrSelf(type).isSignlessInteger();
}

static ShapedType toSignless(Type type) {
  return cast<ShapedType>(type).clone(
      getSignlessType(type.getContext(), *getScalar(type)));
}

/// Null for the kinds of constant that don't keep their bits in a row.
static TypedAttr toSignless(Attribute value) {
  if (auto dense = dyn_cast<DenseElementsAttr>(value))
    return dense.bitcast(toSignless(dense.getType()).getElementType());
  if (auto blob = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(toSignless(blob.getType()),
                                          blob.getRawHandle());
  return nullptr;
}

/// Casts each element. Upstream can't bufferize `tensor.bitcast`, but these
/// casts vanish on the way to LLVM.
static Value createSignCast(Emitter &e, const Tensor &tensor, Type element) {
  Value init =
      e.create<tensor::EmptyOp>(e.getMixed(tensor.getShape()), element);
  return e
      .create<linalg::MapOp>(
          tensor.getValue(), init,
          [&](OpBuilder &b, Location loc, ValueRange x) {
            b.create<linalg::YieldOp>(
                loc, b.create<UnrealizedConversionCastOp>(loc, element, x[0])
                         .getResult(0));
          })
      ->getResult(0);
}

/// The input of such a cast, or null.
static Value getSignCastInput(Operation *op) {
  auto map = dyn_cast_if_present<linalg::MapOp>(op);
  if (!map || map.getInputs().size() != 1 || map->getNumResults() != 1 ||
      !llvm::hasNItems(*map.getBody(), 2) ||
      !isa<UnrealizedConversionCastOp>(map.getBody()->front()))
    return nullptr;
  Type from = map.getInputs()[0].getType();
  Type to = map->getResult(0).getType();
  bool isCast = (hasSignedness(from) && toSignless(from) == to) ||
                (hasSignedness(to) && toSignless(to) == from);
  return isCast ? map.getInputs()[0] : Value();
}

/// `tensor` in the type that its extents give it.
static Tensor withExactType(Emitter &e, const Tensor &tensor) {
  Value value = tensor.getValue();
  Type type = getTensorType(tensor.getShape(), getElementTypeOrSelf(value));
  if (type != value.getType())
    value = e.create<tensor::CastOp>(type, value);
  return {e, value, tensor.getType(), tensor.getShape()};
}

Tensor resize::getSignless(Emitter &e, Value value) {
  Tensor tensor(e, value);
  if (!hasSignedness(value.getType()))
    return tensor;
  Value signless = getSignCastInput(tensor.getValue().getDefiningOp());
  if (auto op = tensor.getValue().getDefiningOp<arith::ConstantOp>())
    if (TypedAttr bits = toSignless(op.getValue()))
      signless = e.create<arith::ConstantOp>(bits);
  if (!signless)
    signless = createSignCast(e, withExactType(e, tensor),
                              e.getType(tensor.getType()));
  return {e, signless, tensor.getType(), tensor.getShape()};
}

Value resize::castToModelType(Emitter &e, const Tensor &tensor, Type type) {
  Value value = tensor.getValue();
  if (!getScalar(type))
    return value;
  if (hasSignedness(type))
    value =
        createSignCast(e, withExactType(e, tensor), getElementTypeOrSelf(type));
  return value.getType() == type ? value
                                 : e.create<tensor::CastOp>(type, value);
}

/// Whether `op` means the same on signless tensors.
static bool ignoresSignedness(Operation *op) {
  if (llvm::none_of(op->getOperandTypes(), hasSignedness) &&
      llvm::none_of(op->getResultTypes(), hasSignedness))
    return true;
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return bool(toSignless(constant.getValue()));
  return isa<func::ReturnOp, tensor::CastOp, tensor::DimOp, tensor::EmptyOp,
             tensor::ExtractSliceOp>(op) ||
         getSignCastInput(op);
}

void resize::dropSignedness(func::FuncOp function) {
  SmallVector<Operation *> casts;
  auto values = llvm::to_vector_of<Value>(function.getArguments());
  auto visit = [&](Operation *op) {
    if (getSignCastInput(op))
      casts.push_back(op);
    llvm::append_range(values, op->getResults());
    return WalkResult(success(ignoresSignedness(op)));
  };
  if (function.walk(visit).wasInterrupted())
    return;
  llvm::erase_if(values, [](Value x) { return !hasSignedness(x.getType()); });
  if (values.empty() || !function.symbolKnownUseEmpty(function->getParentOp()))
    return;

  for (Value value : values) {
    value.setType(toSignless(value.getType()));
    if (auto op = value.getDefiningOp<arith::ConstantOp>())
      op.setValueAttr(toSignless(op.getValue()));
  }
  for (Operation *op : casts) {
    op->replaceAllUsesWith(op->getOperands().take_front());
    op->erase();
  }
  auto results = llvm::map_to_vector(function.getResultTypes(), [](Type type) {
    return hasSignedness(type) ? toSignless(type) : type;
  });
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
}
