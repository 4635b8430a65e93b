//===- Storage.h - Where tensors and tables are ---------------------------===//

#ifndef RESIZE_CODEGEN_STORAGE_H
#define RESIZE_CODEGEN_STORAGE_H

#include "resize/Codegen/Buffer.h"
#include "resize/Dialect/RowHints.h"

namespace mlir::resize {

/// The memory of one function. It lasts until that returns.
class Storage {
public:
  explicit Storage(Operation *op) : e(op) {}
  virtual ~Storage() = default;

  /// The tensor in host memory, computed now if it isn't yet. The insertion
  /// point must be outside any loop or branch, unless it is known to be there.
  virtual Buffer onHost(Value tensor) = 0;
  /// The same, but an input that has strides stays where it is.
  Array locate(Value tensor);
  virtual Buffer getConstant(ElementsAttr value, Scalar type) = 0;

  /// Looks through the ops that only rename memory.
  static Value getStorage(Value tensor);

  Buffer allocate(Expr count, Scalar type);
  /// An array of `element(index)`: a constant if they all are, and filled at
  /// each call otherwise, in vectors if there are `hints`.
  Buffer tabulate(ArrayRef<Expr> shape, Scalar type, ElementFn element,
                  std::optional<RowHints> hints = std::nullopt);
  /// One number, as a table of its own, so that it is kept as tables are.
  /// Unless it `isWanted`, it is `otherwise`, and costs nothing.
  Expr summarize(Expr isWanted, Scalar type, Expr otherwise,
                 function_ref<Expr()> compute);

  Emitter e;

protected:
  /// Null unless `tensor` is an input that has strides.
  virtual std::optional<Array> findStridedInput(Value tensor) = 0;
};

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_STORAGE_H
