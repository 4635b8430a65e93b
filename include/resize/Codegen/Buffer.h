//===- Buffer.h - Staged memory and vectors -------------------------------===//

#ifndef RESIZE_CODEGEN_BUFFER_H
#define RESIZE_CODEGEN_BUFFER_H

#include "resize/Staging/Tensor.h"

namespace mlir::resize {

/// A flat array in memory. Loads from a constant one fold.
class Buffer {
public:
  Buffer() = default;
  Buffer(Expr address, Scalar type, DenseElementsAttr contents = nullptr)
      : address(address), type(type), contents(contents) {}

  explicit operator bool() const { return address.getEmitter(); }
  Expr getAddress() const { return address; }
  Scalar getType() const { return type; }
  /// The address as a number.
  Expr getAddressBits() const;

  /// The rest of the array from element `offset`.
  Buffer operator+(Expr offset) const;
  /// The same memory as another type.
  Buffer as(Scalar other) const { return {address, other}; }

  Expr load(Expr position, int64_t lanes = 1, Expr stride = 1) const;

  struct StoreHints {
    /// In bytes; 0 for that of an element.
    int64_t alignment = 0;
    /// Whether to bypass the cache.
    bool streaming = false;
  };
  void store(Expr position, Expr value, int64_t lanes, StoreHints hints) const;
  void store(Expr position, Expr value, int64_t lanes = 1) const {
    store(position, value, lanes, {});
  }
  void scatter(Expr position, Expr value, int64_t lanes, Expr stride) const;

private:
  Expr address;
  Scalar type = Scalar::I8;
  DenseElementsAttr contents;
};

Buffer select(Expr condition, const Buffer &a, const Buffer &b);

/// `value` with at least that many lanes.
Expr splat(Emitter &e, Expr value, int64_t lanes);
/// Picks from the lanes of `a` and then `b`; -1 is any value.
Expr shuffleLanes(Expr a, Expr b, ArrayRef<int64_t> mask);
/// Shuffles each group of `n` lanes by the same `n` entries, which pick from
/// that group of `a` and then of `b`.
Expr shuffleGroups(Expr a, Expr b, ArrayRef<int64_t> pattern);
/// `count` lanes from `first`; those past the end are any value.
Expr sliceLanes(Expr vector, int64_t first, int64_t count);
/// Joins scalars, or a power of two of vectors of one size.
Expr concatLanes(Emitter &e, ArrayRef<Expr> parts);
/// The same bits as lanes of another type.
Expr bitcastLanes(Expr vector, Scalar type);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_BUFFER_H
