//===- Strides.cpp - Inputs and outputs that aren't dense -----------------===//

#include "resize/Codegen/Strides.h"
#include "resize/Codegen/RowProgram.h"
#include "resize/Dialect/Checker.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;

Exprs resize::completeStrides(ArrayRef<Expr> shape, ArrayRef<int64_t> axes,
                              function_ref<Expr(int64_t)> getOwn) {
  Exprs strides(shape.size(), 1);
  for (int64_t axis = shape.size(); axis-- > 0;) {
    if (llvm::is_contained(axes, axis))
      strides[axis] = getOwn(axis);
    else if (axis + 1 < int64_t(shape.size()))
      strides[axis] = strides[axis + 1] * shape[axis + 1];
  }
  return strides;
}

MemRefType resize::getStridedType(MemRefType dense, ArrayRef<int64_t> axes) {
  SmallVector<int64_t> strides = dense.getStridesAndOffset().first;
  std::fill_n(strides.begin(), axes.back() + 1, ShapedType::kDynamic);
  return MemRefType::Builder(dense).setLayout(
      StridedLayoutAttr::get(dense.getContext(), 0, strides));
}

Array resize::bindStridedMemRef(Emitter &e, Value memref, Scalar type,
                                ArrayRef<Expr> shape, ArrayRef<int64_t> axes) {
  auto parts = e.create<memref::ExtractStridedMetadataOp>(memref);
  Exprs strides = completeStrides(shape, axes, [&](int64_t axis) {
    return e.wrap(parts.getStrides()[axis]);
  });
  Checker checker(e);
  Expr isEmpty = product(shape) == 0;
  Expr span = 1;
  for (int64_t axis = shape.size(); axis-- > 0;) {
    Expr bytes = strides[axis] * sizeOf(type);
    if (llvm::is_contained(axes, axis)) {
      Expr count = product(shape.take_front(axis + 1));
      // In float64, as the product may overflow.
      Expr reach = abs(bytes.to(Scalar::F64)) * count.to(Scalar::F64);
      checker.require(reach < 0x1p60,
                      "the stride of axis {} is {} bytes, so the tensor would "
                      "span 2^60 or more",
                      {axis, bytes});
      checker.require(
          isEmpty | (count == 1) |
              ((shape[axis] == 1) & llvm::is_contained(axes, axis - 1)) |
              (abs(strides[axis]) >= span),
          "the stride of axis {} is {} bytes; it must be at least "
          "{}, of either sign",
          {axis, bytes, span * sizeOf(type)});
    }
    span = span + abs(strides[axis]) * (shape[axis] - 1);
  }
  return {Buffer(e, flattenMemRef(e, parts.getBaseBuffer(), span), type),
          strides};
}

std::optional<Exprs> resize::reshapeStrides(ArrayRef<Expr> strides,
                                            ArrayRef<Expr> from,
                                            ArrayRef<Expr> to) {
  SmallVector<unsigned> before = getRowDims(from, 0);
  SmallVector<unsigned> after = getRowDims(to, 0);
  if (!llvm::all_of_zip(before, after, [&](unsigned a, unsigned b) {
        return from[a].isSame(to[b]);
      }))
    return std::nullopt;
  Exprs moved(to.size(), 0);
  for (auto [a, b] : llvm::zip_equal(before, after))
    moved[b] = strides[a];
  return moved;
}
