//===- Storage.cpp - Where tensors and tables are -------------------------===//

#include "resize/Codegen/Storage.h"
#include "resize/Codegen/RowOp.h"
#include "resize/Codegen/Strides.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::resize;

Value Storage::getStorage(Value tensor) {
  while (isa_and_nonnull<tensor::CastOp, tensor::ReshapeOp>(
      tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

Array Storage::locate(Value tensor) {
  Value input = getStorage(tensor);
  if (std::optional<Array> array = findStridedInput(input))
    if (std::optional<Exprs> strides =
            reshapeStrides(array->strides, Tensor(e, input).getShape(),
                           Tensor(e, tensor).getShape()))
      return {array->first, *strides};
  return onHost(tensor);
}

Expr Storage::summarize(Expr isWanted, Scalar type, Expr otherwise,
                        function_ref<Expr()> compute) {
  if (isWanted.is(false))
    return otherwise.to(type);
  Buffer table = tabulate(isWanted.to(Scalar::Index), type,
                          [&](ArrayRef<Expr>) { return compute(); });
  return e.choose(
      isWanted, [&] { return table.load(0); },
      [&] { return otherwise.to(type); });
}

Buffer Storage::allocate(Expr count, Scalar type) {
  return {e,
          e.create<memref::AllocOp>(getFlatType(e, type), e.materialize(count),
                                    e.getI64IntegerAttr(64)),
          type};
}

Buffer Storage::tabulate(ArrayRef<Expr> shape, Scalar type, ElementFn element,
                         std::optional<RowHints> hints) {
  if (DenseElementsAttr known = evaluate(e, shape, type, element))
    return getConstant(known, type);
  Expr size = product(shape);
  Buffer table =
      allocate(size + (hints && hints->overrun ? hints->lanes : 0), type);
  e.when(size > 0, [&] {
    RowOp op(e, shape);
    op.write(table, getStrides(shape), element(op.getIndex()));
    op.finish(hints);
  });
  return table;
}
