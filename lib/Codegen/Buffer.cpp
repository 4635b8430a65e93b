//===- Buffer.cpp - Staged memory and vectors -----------------------------===//

#include "resize/Codegen/Buffer.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Expr Buffer::getAddressBits() const {
  Emitter &e = *address.getEmitter();
  return e.wrap(e.create<LLVM::PtrToIntOp>(e.getI64Type(), address.getValue()));
}

Buffer Buffer::operator+(Expr offset) const {
  if (offset.is(0))
    return *this;
  Emitter &e = *address.getEmitter();
  Expr moved = e.emit(Pointer, [&]() -> Value {
    return e.create<LLVM::GEPOp>(
        e.getType(Pointer),
        LLVM::LLVMArrayType::get(e.getI8Type(), sizeOf(type)),
        address.getValue(), e.materialize(offset.to(I64)));
  });
  return {moved, type};
}

Expr Buffer::load(Expr position, int64_t lanes, Expr stride) const {
  Emitter &e = *address.getEmitter();
  if (contents && lanes == 1 && position.isConstant() &&
      uint64_t(position.getInt()) < uint64_t(contents.size()))
    return readElement(contents, type, position.getInt());
  if (e.isDry())
    return {e, Value(), type};
  if (type == Bool)
    return as(I8).load(position, lanes, stride) != 0;
  Buffer first = *this + position;
  if (isComplex(type)) {
    Buffer parts = first.as(getPartType(type));
    return e.wrap(e.create<complex::CreateOp>(
        e.getType(type), parts.load(0).getValue(), parts.load(1).getValue()));
  }
  if (lanes > 1 && !stride.is(1)) {
    Exprs elements;
    for (int64_t lane = 0; lane < lanes; ++lane)
      elements.push_back(first.load(stride * lane));
    return concatLanes(e, elements);
  }
  return {e,
          e.create<LLVM::LoadOp>(e.getType(type, lanes),
                                 first.address.getValue(), sizeOf(type)),
          type};
}

void Buffer::store(Expr position, Expr value, int64_t lanes,
                   StoreHints hints) const {
  Emitter &e = *address.getEmitter();
  if (type == Bool)
    return as(I8).store(position, value.to(I8), lanes, hints);
  Buffer first = *this + position;
  if (isComplex(type)) {
    Buffer parts = first.as(getPartType(type));
    parts.store(0, e.wrap(e.create<complex::ReOp>(value.getValue())));
    return parts.store(1, e.wrap(e.create<complex::ImOp>(value.getValue())));
  }
  e.create<LLVM::StoreOp>(e.materialize(value.to(type), lanes),
                          first.address.getValue(),
                          std::max(hints.alignment, sizeOf(type)),
                          /*isVolatile=*/false, hints.streaming);
}

void Buffer::scatter(Expr position, Expr value, int64_t lanes,
                     Expr stride) const {
  if (lanes == 1 || stride.is(1))
    return store(position, value, lanes);
  Expr vector = splat(*address.getEmitter(), value, lanes);
  Buffer first = *this + position;
  for (int64_t lane = 0; lane < lanes; ++lane)
    first.store(stride * lane, sliceLanes(vector, lane, 1));
}

Buffer resize::select(Expr condition, const Buffer &a, const Buffer &b) {
  if (condition.isConstant())
    return condition.is(true) ? a : b;
  return {select(condition, a.getAddress(), b.getAddress()), a.getType()};
}

Expr resize::splat(Emitter &e, Expr value, int64_t lanes) {
  return lanes == 1 ? value
                    : Expr(e, e.materialize(value, lanes), value.getType());
}

Expr resize::shuffleLanes(Expr a, Expr b, ArrayRef<int64_t> mask) {
  Emitter &e = *a.getEmitter();
  return {e, e.create<vector::ShuffleOp>(a.getValue(), b.getValue(), mask),
          a.getType()};
}

Expr resize::shuffleGroups(Expr a, Expr b, ArrayRef<int64_t> pattern) {
  int64_t size = pattern.size();
  SmallVector<int64_t> mask;
  for (int64_t first = 0; first < a.getLanes(); first += size)
    for (int64_t lane : pattern)
      mask.push_back(first + lane % size + lane / size * a.getLanes());
  return shuffleLanes(a, b, mask);
}

Expr resize::sliceLanes(Expr vector, int64_t first, int64_t count) {
  Emitter &e = *vector.getEmitter();
  if (count == vector.getLanes())
    return vector;
  if (count == 1)
    return {e, e.create<vector::ExtractOp>(vector.getValue(), first),
            vector.getType()};
  SmallVector<int64_t> mask;
  for (int64_t lane = first; lane < first + count; ++lane)
    mask.push_back(lane < vector.getLanes() ? lane : -1);
  return shuffleLanes(vector, vector, mask);
}

Expr resize::concatLanes(Emitter &e, ArrayRef<Expr> parts) {
  if (parts.size() == 1)
    return parts[0];
  Scalar type = parts[0].getType();
  if (parts[0].getLanes() == 1)
    return {e,
            e.create<vector::FromElementsOp>(e.getType(type, parts.size()),
                                             e.materialize(parts)),
            type};
  Expr low = concatLanes(e, parts.take_front(parts.size() / 2));
  Expr high = concatLanes(e, parts.drop_front(parts.size() / 2));
  return shuffleLanes(low, high,
                      llvm::to_vector(llvm::seq(2 * low.getLanes())));
}

Expr resize::bitcastLanes(Expr vector, Scalar type) {
  Emitter &e = *vector.getEmitter();
  int64_t lanes = vector.getLanes() * sizeOf(vector.getType()) / sizeOf(type);
  return {
      e, e.create<vector::BitCastOp>(e.getType(type, lanes), vector.getValue()),
      type};
}
