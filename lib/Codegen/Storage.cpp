//===- Storage.cpp - Where tensors and tables are -------------------------===//

#include "resize/Codegen/Storage.h"
#include "resize/Codegen/RowOp.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;

Buffer Storage::allocate(Expr count, Scalar type) {
  return {e,
          e.create<memref::AllocOp>(getFlatType(e, type), e.materialize(count),
                                    e.getI64IntegerAttr(64)),
          type};
}

Buffer Storage::tabulate(ArrayRef<Expr> shape, Scalar type, ElementFn element) {
  if (DenseElementsAttr known = evaluate(e, shape, type, element))
    return getConstant(known, type);
  Buffer table = allocate(product(shape), type);
  RowOp op(e, shape);
  op.write(table, getStrides(shape), element(op.getIndex()));
  op.finish(std::nullopt);
  return table;
}
