//===- Tensor.h - Staged tensors ------------------------------------------===//

#ifndef RESIZE_STAGING_TENSOR_H
#define RESIZE_STAGING_TENSOR_H

#include "resize/Staging/Emitter.h"

namespace mlir::resize {

/// A ranked tensor value with its extents as Exprs. Null stands for an absent
/// operand.
class Tensor {
public:
  Tensor() = default;
  Tensor(Emitter &emitter, Value value, Scalar type, ArrayRef<Expr> shape)
      : emitter(&emitter), value(value), type(type), shape(shape) {}
  /// Takes the extents from the op that made `value`, where it knows them.
  Tensor(Emitter &emitter, Value value, Scalar type);
  Tensor(Emitter &emitter, Value value);

  explicit operator bool() const { return emitter; }
  Value getValue() const { return value; }
  Scalar getType() const { return type; }
  ArrayRef<Expr> getShape() const { return shape; }
  int64_t getRank() const { return shape.size(); }
  Expr dim(int64_t axis) const { return shape[axis]; }
  Expr size() const { return product(shape); }

  /// One element: a constant or an operand of `tensor.from_elements` if it can
  /// be, and a `tensor.extract` otherwise.
  Expr at(ArrayRef<Expr> index) const;
  /// The element at a row-major position.
  Expr operator[](Expr position) const {
    return at(delinearize(position, shape));
  }

  /// Whether reading an element at a constant index builds no op.
  bool isListed() const;

private:
  Emitter *emitter = nullptr;
  Value value;
  Scalar type = Scalar::F32;
  Exprs shape;
};

using ElementFn = function_ref<Expr(ArrayRef<Expr>)>;

/// The values of `element(index)`, or null unless they are all constant.
DenseElementsAttr evaluate(Emitter &e, ArrayRef<Expr> shape, Scalar type,
                           ElementFn element);

/// The tensor whose elements are `element(index)`: a constant if they all are,
/// and a `linalg.generic` otherwise.
Tensor tabulate(Emitter &e, ArrayRef<Expr> shape, Scalar type,
                ElementFn element);

/// The same, but always a `linalg.generic`.
Tensor generate(Emitter &e, ArrayRef<Expr> shape, Scalar type,
                ElementFn element);

/// The element of `attr` at a row-major position.
Expr readElement(DenseElementsAttr attr, Scalar type, int64_t position);

/// An attribute for elements as they lie in memory, where a bool is a byte.
DenseElementsAttr getDenseAttr(ShapedType type, StringRef bytes);

/// The numbers of a dense, sparse or resource attribute, as a dense one.
DenseElementsAttr densify(ElementsAttr attr);

/// An attribute for constant `elements`.
DenseElementsAttr getDenseAttr(RankedTensorType type, ArrayRef<Expr> elements);

RankedTensorType getTensorType(ArrayRef<Expr> shape, Type element);
Value createEmpty(Emitter &e, ArrayRef<Expr> shape, Scalar type);

/// Calls `fn` with each index of a static shape, in row-major order, until it
/// returns false.
void forEachIndex(ArrayRef<int64_t> shape,
                  function_ref<bool(ArrayRef<Expr>)> fn);

} // namespace mlir::resize

#endif // RESIZE_STAGING_TENSOR_H
