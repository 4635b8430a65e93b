//===- Halves.cpp - 16-bit floats where x86-64 has none -------------------===//
//
// LLVM would call functions that only compiler-rt and a recent libgcc have, a
// lane at a time.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

#include "resize/Staging/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// How many more bits of fraction a float32 has, and how much more bias.
static constexpr int extraBits = 13;
static constexpr int extraBias = (127 - 15) << 23;
/// The bits of some magnitudes.
static constexpr int leastNormal16 = 0x400, infinity16 = 0x7c00, nan16 = 0x7e00;
static constexpr int infinity32 = 0x7f800000;

static Expr widenFloat16(Expr half) {
  Expr bits = half.bitcast(I16).to(I32);
  Expr magnitude = bits & 0x7fff;
  Expr shifted = magnitude << extraBits;
  Expr subnormal = (magnitude.to(F32) * 0x1p-24).bitcast(I32);
  Expr result =
      select(magnitude < leastNormal16, subnormal, shifted + extraBias);
  result = select(magnitude < infinity16, result, shifted | infinity32);
  return (result | (bits & INT32_MIN)).bitcast(F32);
}

static Expr narrowToFloat16(Expr single) {
  Expr bits = single.bitcast(I32);
  Expr magnitude = bits & INT32_MAX;
  Expr kept = magnitude >> extraBits;
  // A tie carries only into an odd last bit.
  Expr rounded = (magnitude - extraBias + 0xfff + (kept & 1)) >> extraBits;
  // The last bit of 0.5 is worth the least float16, so the addition rounds.
  Expr subnormal = (magnitude.bitcast(F32) + 0.5).bitcast(I32) & 0x7ff;
  Expr result =
      select(rounded < leastNormal16, subnormal, min(rounded, infinity16));
  result = select(magnitude <= infinity32, result, (kept & 0x3ff) | nan16);
  // With the sign extended, SSE2 narrows by a pack.
  return (result | ((bits >> 16) & INT16_MIN)).to(I16).bitcast(F16);
}

void resize::expandFloat16(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<arith::ExtFOp, arith::TruncFOp>(op))
      return;
    Value source = op->getOperand(0);
    std::optional<Scalar> from = getScalar(source.getType());
    std::optional<Scalar> to = getScalar(op->getResult(0).getType());
    if (!(from == F16 && to == F32) && !(from == F32 && to == F16))
      return;
    Emitter e(op);
    replaceWith(op,
                (to == F32 ? widenFloat16 : narrowToFloat16)(e.wrap(source)));
  });
}

static bool onlyMovesBits(Operation *op) {
  return isa<BranchOpInterface, LLVM::BitcastOp, LLVM::ExtractElementOp,
             LLVM::FreezeOp, LLVM::InsertElementOp, LLVM::LoadOp,
             LLVM::PoisonOp, LLVM::SelectOp, LLVM::ShuffleVectorOp,
             LLVM::StoreOp, LLVM::UndefOp>(op);
}

void resize::moveAsIntegers(ModuleOp module, Type half) {
  SmallVector<Value> values;
  auto gather = [&](ValueRange candidates) {
    for (Value value : candidates)
      if (getElementTypeOrSelf(value) == half)
        values.push_back(value);
  };
  module.walk([&](Block *block) {
    gather(block->getArguments());
    for (Operation &op : *block)
      gather(op.getResults());
  });

  OpBuilder b(module.getContext());
  for (Value value : values) {
    Type floats = value.getType();
    Type integers = b.getI16Type();
    if (auto vector = dyn_cast<VectorType>(floats))
      integers = vector.clone(integers);
    Operation *source = value.getDefiningOp();
    bool isMoved = source ? onlyMovesBits(source)
                          : !value.getParentBlock()->isEntryBlock();
    if (isMoved)
      value.setType(integers);
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      if (onlyMovesBits(use.getOwner()) == isMoved)
        continue;
      b.setInsertionPoint(use.getOwner());
      use.set(b.create<LLVM::BitcastOp>(value.getLoc(),
                                        isMoved ? floats : integers, value));
    }
  }
}
