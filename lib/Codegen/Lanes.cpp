//===- Lanes.cpp - Staged vectors -----------------------------------------===//

#include "resize/Codegen/Lanes.h"
#include "resize/Staging/Tensor.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::resize;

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
  if (first == 0 && count == vector.getLanes())
    return vector;
  Emitter &e = *vector.getEmitter();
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
  if (llvm::all_of(parts, std::mem_fn(&Expr::isConstant))) {
    DenseElementsAttr values = getDenseAttr(
        RankedTensorType::get(parts.size(), e.getType(type)), parts);
    return {e,
            e.create<arith::ConstantOp>(values.reshape(
                cast<VectorType>(e.getType(type, parts.size())))),
            type};
  }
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
  if (vector.getType() == type)
    return vector;
  Emitter &e = *vector.getEmitter();
  int64_t lanes = vector.getLanes() * sizeOf(vector.getType()) / sizeOf(type);
  return {
      e, e.create<vector::BitCastOp>(e.getType(type, lanes), vector.getValue()),
      type};
}
