//===- RowHints.h - What tiling tells the vectorizer ----------------------===//

#ifndef RESIZE_DIALECT_ROWHINTS_H
#define RESIZE_DIALECT_ROWHINTS_H

#include "mlir/IR/Operation.h"

namespace mlir::resize {

/// The `resize.row` attribute of a `linalg.generic` on memrefs. It promises
/// that the op writes no memory that it reads, and says how to vectorize it.
/// The op means the same without it. It is a dictionary, so that tools without
/// this dialect can read it.
struct RowHints {
  static constexpr StringLiteral attrName = "resize.row";

  /// Null unless `op` has the attribute.
  static std::optional<RowHints> get(Operation *op);
  static LogicalResult verify(Operation *op, Attribute attr);
  void attachTo(Operation *op) const;

  /// The lanes of a vector, along the last parallel dimension.
  int64_t lanes = 1;
  /// The copies of the body in a loop over the dimension before that.
  int64_t unroll = 1;
  /// Promises that a vector may reach past the end of the last dimension, in
  /// all that the op reads and writes. In an op of one dimension, what it
  /// reaches may be a later output.
  bool overrun = false;
  /// Asks for stores that bypass the cache.
  bool streams = false;
  /// Asks that the next op compute these results where it reads them.
  bool fused = false;
};

} // namespace mlir::resize

#endif // RESIZE_DIALECT_ROWHINTS_H
