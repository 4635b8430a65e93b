//===- Buffer.cpp - Staged memory -----------------------------------------===//

#include "resize/Codegen/Buffer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

bool resize::isFlatMemRef(MemRefType type) {
  return type.getRank() == 1 && type.isLastDimUnitStride();
}

MemRefType resize::getFlatType(Emitter &e, Scalar type) {
  return MemRefType::get(ShapedType::kDynamic, e.getType(getStoredType(type)));
}

Exprs resize::getStrides(ArrayRef<Expr> shape) {
  Exprs strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Expr Buffer::getAddress() const {
  return e->wrap(e->create<memref::ExtractAlignedPointerAsIndexOp>(memref)) +
         offset * sizeOf(type);
}

Buffer Buffer::operator+(Expr distance) const {
  Buffer moved = *this;
  moved.offset = offset + distance;
  return moved;
}

Buffer Buffer::slice(Expr count) const {
  return {*e, getView(count, {1}), type};
}

Value Buffer::getView(ArrayRef<Expr> sizes, ArrayRef<Expr> strides) const {
  if (auto whole = memref.getDefiningOp<memref::AllocOp>();
      whole && offset.is(0) && isSameShape(strides, {1}) &&
      isSameShape(sizes, e->wrapMixed(whole.getMixedSizes())))
    return memref;
  SmallVector<OpFoldResult> first = e->getMixed(offset);
  if (sizes.size() != 1)
    return e->create<memref::ReinterpretCastOp>(
        memref, first[0], e->getMixed(sizes), e->getMixed(strides));
  // The verifier would refuse a view past a known end, even if it is empty or
  // in a branch that is never taken.
  Value source = memref;
  if (auto type = cast<MemRefType>(memref.getType()); type.hasStaticShape())
    source = e->create<memref::CastOp>(
        MemRefType(MemRefType::Builder(type).setShape(ShapedType::kDynamic)),
        memref);
  return e->create<memref::SubViewOp>(source, first, e->getMixed(sizes),
                                      e->getMixed(strides));
}

Expr Buffer::load(Expr position, int64_t lanes) const {
  position = offset + position;
  if (contents && lanes == 1 && position.isConstant() &&
      uint64_t(position.getInt()) < uint64_t(contents.size()))
    return readElement(contents, type, position.getInt());
  Scalar stored = getStoredType(type);
  Expr loaded = e->emit(stored, [&]() -> Value {
    Value index = e->materialize(position);
    if (lanes == 1)
      return e->create<memref::LoadOp>(memref, index);
    return e->create<vector::LoadOp>(e->getType(stored, lanes), memref, index);
  });
  return loaded.to(type);
}

void Buffer::copyTo(const Buffer &target, Expr count) const {
  Value from = slice(count).getMemRef();
  e->create<memref::CopyOp>(from, target.slice(count).getMemRef());
}

void Buffer::prefetch(bool toWrite) const {
  e->create<memref::PrefetchOp>(memref, e->materialize(offset), toWrite,
                                /*localityHint=*/3, /*isDataCache=*/true);
}

void Buffer::prefetchLines(Expr count, bool toWrite) const {
  e->loop(0, count, 64 / sizeOf(type),
          [&](Expr i) { (*this + i).prefetch(toWrite); });
}

void Buffer::store(Expr position, Expr value, int64_t lanes,
                   StoreHints hints) const {
  Value stored = e->materialize(value.to(type).to(getStoredType(type)), lanes);
  Value target = memref;
  Expr index = offset + position;
  if (hints.alignment > sizeOf(type)) {
    target = e->create<memref::AssumeAlignmentOp>(
        (*this + position).slice(lanes).memref, hints.alignment);
    index = 0;
  }
  if (lanes == 1)
    e->create<memref::StoreOp>(stored, target, e->materialize(index),
                               hints.streaming);
  else
    e->create<vector::StoreOp>(stored, target, e->materialize(index),
                               hints.streaming);
}

Buffer resize::select(Expr condition, const Buffer &a, const Buffer &b) {
  if (condition.isConstant())
    return condition.is(true) ? a : b;
  Emitter &e = *a.e;
  auto forgetSize = [&](const Buffer &buffer) {
    return e.createOrFold<memref::CastOp>(getFlatType(e, a.type),
                                          buffer.memref);
  };
  Buffer chosen(e,
                e.create<arith::SelectOp>(condition.getValue(), forgetSize(a),
                                          forgetSize(b)),
                a.type);
  return chosen + select(condition, a.offset, b.offset);
}

Expr View::getPosition(ArrayRef<Expr> index) const {
  Expr position = 0;
  for (auto [i, stride] : llvm::zip_equal(index, strides))
    position = position + i * stride;
  return position;
}

Expr Array::getPosition(ArrayRef<Expr> index, ArrayRef<Expr> shape) const {
  return isDense() ? linearize(index, shape)
                   : View{first, Exprs(shape), strides}.getPosition(index);
}

Value resize::flattenMemRef(Emitter &e, Value memref, Expr size) {
  return e.create<memref::ReinterpretCastOp>(
      getFlatType(e, *getScalar(memref.getType())), memref, e.getIndexAttr(0),
      ArrayRef<OpFoldResult>(e.materialize(size)), e.getMixed({1}));
}

/// A memref that isn't known to be a view of another.
static std::optional<View> getWholeView(Emitter &e, Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  std::optional<Scalar> element = getScalar(type);
  bool isFlat = isFlatMemRef(type);
  if (!isFlat && !type.getLayout().isIdentity())
    return std::nullopt;
  Exprs sizes = e.wrapMixed(memref::getMixedSizes(e, e.getLoc(), memref));
  if (!isFlat)
    memref = flattenMemRef(e, memref, product(sizes));
  return View{Buffer(e, memref, *element), sizes, getStrides(sizes)};
}

std::optional<View> View::get(Emitter &e, Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  std::optional<Scalar> element = type ? getScalar(type) : std::nullopt;
  if (!element || type.getMemorySpace() ||
      type.getElementType() != e.getType(getStoredType(*element)))
    return std::nullopt;
  if (auto op = memref.getDefiningOp<memref::CastOp>();
      op && isa<MemRefType>(op.getSource().getType()))
    return get(e, op.getSource());
  if (auto op = memref.getDefiningOp<memref::SubViewOp>();
      op && op.getSourceType().getRank() == type.getRank()) {
    std::optional<View> view = get(e, op.getSource());
    if (!view)
      return std::nullopt;
    view->buffer =
        view->buffer + view->getPosition(e.wrapMixed(op.getMixedOffsets()));
    view->sizes = e.wrapMixed(op.getMixedSizes());
    for (auto [stride, step] :
         llvm::zip_equal(view->strides, e.wrapMixed(op.getMixedStrides())))
      stride = stride * step;
    return view;
  }
  auto op = memref.getDefiningOp<memref::ReinterpretCastOp>();
  auto source = op ? dyn_cast<MemRefType>(op.getSource().getType()) : nullptr;
  if (!source || !source.getLayout().isIdentity() ||
      (source.getRank() != 1 && type.getRank() == 1 &&
       type.getLayout().isIdentity()))
    return getWholeView(e, memref);
  Expr offset = e.wrapMixed(op.getMixedOffsets())[0];
  View view = {Buffer(), e.wrapMixed(op.getMixedSizes()),
               e.wrapMixed(op.getMixedStrides())};
  Value flat = op.getSource();
  if (source.getRank() != 1) {
    Exprs last =
        llvm::map_to_vector<4>(view.sizes, [](Expr n) { return n - 1; });
    flat = flattenMemRef(e, flat, offset + view.getPosition(last) + 1);
  }
  view.buffer = Buffer(e, flat, *element) + offset;
  return view;
}
