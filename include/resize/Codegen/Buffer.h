//===- Buffer.h - Staged memory -------------------------------------------===//

#ifndef RESIZE_CODEGEN_BUFFER_H
#define RESIZE_CODEGEN_BUFFER_H

#include "resize/Staging/Tensor.h"

namespace mlir::resize {

/// The elements of a flat memref from some offset on. Loads from a constant one
/// fold. A bool takes a byte.
class Buffer {
public:
  Buffer() = default;
  Buffer(Emitter &e, Value memref, Scalar type,
         DenseElementsAttr contents = nullptr)
      : e(&e), memref(memref), type(type), contents(contents) {}

  explicit operator bool() const { return e; }
  Value getMemRef() const { return memref; }
  Expr getOffset() const { return offset; }
  Scalar getType() const { return type; }
  /// Null unless the memref is a constant.
  DenseElementsAttr getContents() const { return contents; }
  /// The address as a number. Only if the memref's own layout has no offset.
  Expr getAddress() const;

  /// The rest of the array from element `distance`.
  Buffer operator+(Expr distance) const;
  /// The next `count` elements, as a memref of their own.
  Buffer slice(Expr count) const;
  /// A memref of elements that are `strides` apart along each dimension. One of
  /// several dimensions needs what `getAddress` does.
  Value getView(ArrayRef<Expr> sizes, ArrayRef<Expr> strides) const;

  Expr load(Expr position, int64_t lanes = 1) const;

  void copyTo(const Buffer &target, Expr count) const;

  /// Asks for the cache line of the first element, or for those of `count`.
  /// They need not exist.
  void prefetch(bool toWrite) const;
  void prefetchLines(Expr count, bool toWrite) const;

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

  /// Both memrefs must have the identity layout.
  friend Buffer select(Expr condition, const Buffer &a, const Buffer &b);

private:
  Emitter *e = nullptr;
  Value memref;
  Expr offset = 0;
  Scalar type = Scalar::I8;
  DenseElementsAttr contents;
};

Buffer select(Expr condition, const Buffer &a, const Buffer &b);

/// What memory holds for a `type`.
constexpr Scalar getStoredType(Scalar type) {
  return type == Scalar::Bool ? Scalar::I8 : type;
}

/// Whether the elements lie side by side along one axis.
bool isFlatMemRef(MemRefType type);

/// `memref<?x type>`.
MemRefType getFlatType(Emitter &e, Scalar type);

/// The first `size` elements of a dense memref, in that type.
Value flattenMemRef(Emitter &e, Value memref, Expr size);

/// The strides of a dense, row-major array.
Exprs getStrides(ArrayRef<Expr> shape);

/// The memory of a tensor, whose shape its user knows.
struct Array {
  Array() = default;
  Array(Buffer first, ArrayRef<Expr> strides = {})
      : first(first), strides(strides) {}

  bool isDense() const { return strides.empty(); }
  Exprs getStrides(ArrayRef<Expr> shape) const {
    return isDense() ? resize::getStrides(shape) : strides;
  }
  Expr getPosition(ArrayRef<Expr> index, ArrayRef<Expr> shape) const;
  Buffer at(ArrayRef<Expr> index, ArrayRef<Expr> shape) const {
    return first + getPosition(index, shape);
  }

  Buffer first;
  /// Of either sign. Empty if it is dense and row-major.
  Exprs strides;
};

/// A memref, as a part of the flat one that it is a view of.
struct View {
  /// Null if the layout can't be told, or a buffer can't hold its elements.
  static std::optional<View> get(Emitter &e, Value memref);

  Expr getPosition(ArrayRef<Expr> index) const;

  Buffer buffer;
  Exprs sizes, strides;
};

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_BUFFER_H
