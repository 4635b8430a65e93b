//===- Instructions.cpp - From the dialect's vector ops to intrinsics -----===//

#include "Steps.h"

#include "resize/Codegen/Lanes.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
/// One instruction's intrinsic for each register, and the x86-64 level that
/// brought it.
struct Intrinsics {
  int level;
  StringLiteral neon, sse, avx2, avx512;
};
} // namespace

static constexpr Intrinsics byteShuffles = {
    2, "llvm.aarch64.neon.tbl1", "llvm.x86.ssse3.pshuf.b.128",
    "llvm.x86.avx2.pshuf.b", "llvm.x86.avx512.pshuf.b.512"};
static constexpr Intrinsics fixedProducts = {
    2, "llvm.aarch64.neon.sqrdmulh", "llvm.x86.ssse3.pmul.hr.sw.128",
    "llvm.x86.avx2.pmul.hr.sw", "llvm.x86.avx512.pmul.hr.sw.512"};
static constexpr Intrinsics bytePairs = {
    2, "", "llvm.x86.ssse3.pmadd.ub.sw.128", "llvm.x86.avx2.pmadd.ub.sw",
    "llvm.x86.avx512.pmaddubs.w.512"};
static constexpr Intrinsics wordPairs = {1, "", "llvm.x86.sse2.pmadd.wd",
                                         "llvm.x86.avx2.pmadd.wd",
                                         "llvm.x86.avx512.pmaddw.d.512"};
static constexpr Intrinsics wordPacks = {1, "", "llvm.x86.sse2.packssdw.128",
                                         "llvm.x86.avx2.packssdw",
                                         "llvm.x86.avx512.packssdw.512"};
static constexpr Intrinsics bytePacks = {1, "", "llvm.x86.sse2.packsswb.128",
                                         "llvm.x86.avx2.packsswb",
                                         "llvm.x86.avx512.packsswb.512"};
static constexpr Intrinsics unsignedPacks = {
    1, "", "llvm.x86.sse2.packuswb.128", "llvm.x86.avx2.packuswb",
    "llvm.x86.avx512.packuswb.512"};

static Expr callIntrinsic(Emitter &e, const Twine &name, Scalar result,
                          ArrayRef<Expr> operands) {
  int64_t bytes = operands[0].getLanes() * sizeOf(operands[0].getType());
  auto op = e.create<LLVM::CallIntrinsicOp>(
      e.getType(result, bytes / sizeOf(result)), e.getStringAttr(name),
      e.materialize(operands));
  return {e, op.getResult(0), result};
}

void resize::replaceWith(Operation *op, Expr value) {
  op->replaceAllUsesWith(ValueRange(value.getValue()));
  op->erase();
}

/// Applies the instruction to vectors of any length, a register at a time.
static LogicalResult applyByRegister(Operation *op, const CPUTarget &target,
                                     const Intrinsics &names) {
  if (target.isX86() ? target.level < names.level : names.neon.empty())
    return op->emitOpError("has no instruction on ") << target.getName();
  Emitter e(op);
  Expr a = e.wrap(op->getOperand(0));
  Expr b = e.wrap(op->getOperand(1));
  Expr result = e.wrap(op->getResult(0));
  int64_t size = sizeOf(a.getType());
  int64_t bytes =
      std::clamp<int64_t>(a.getLanes() * size, 16, target.getRegisterBytes());
  StringRef name = !target.isX86() ? names.neon
                   : bytes == 16   ? names.sse
                   : bytes == 32   ? names.avx2
                                   : names.avx512;
  Exprs parts;
  for (int64_t first = 0; first < a.getLanes(); first += bytes / size) {
    parts.push_back(callIntrinsic(e, name, result.getType(),
                                  {sliceLanes(a, first, bytes / size),
                                   sliceLanes(b, first, bytes / size)}));
  }
  result = sliceLanes(concatLanes(e, parts), 0, result.getLanes());
  // LLVM merges a known shuffle with its neighbours, for the worse on AVX2.
  if (isa<ShuffleBytesOp>(op) && target.level == 3 &&
      b.getValue().getDefiningOp<arith::ConstantOp>())
    result = e.wrap(e.create<LLVM::FreezeOp>(result.getValue()));
  replaceWith(op, result);
  return success();
}

static void lowerPermute(PermuteOp op, const CPUTarget &target) {
  // The intrinsics' names for lanes of 1, 2, 4 and 8 bytes.
  static constexpr StringLiteral ofOne[] = {"qi", "hi", "si", "di"};
  static constexpr StringLiteral ofTwo[] = {"qi", "hi", "d", "q"};
  Emitter e(op);
  Exprs tables = {e.wrap(op.getLhs())};
  if (op.getUpper())
    tables.push_back(e.wrap(op.getUpper()));
  Expr control = e.wrap(op.getRhs());
  Scalar type = control.getType();
  int64_t bytes = control.getLanes() * sizeOf(type);
  if (bytes == 32 && target.level >= 3 && tables.size() == 1)
    return replaceWith(op, callIntrinsic(e, "llvm.x86.avx2.permd", type,
                                         {tables[0], control}));
  if (bytes == 64 && target.getRegisterBytes() == 64 &&
      (type != I8 || target.has("avx512vbmi"))) {
    unsigned size = llvm::Log2_64(sizeOf(type));
    return replaceWith(
        op, tables.size() == 1
                ? callIntrinsic(
                      e, "llvm.x86.avx512.permvar." + ofOne[size] + ".512",
                      type, {tables[0], control})
                : callIntrinsic(
                      e, "llvm.x86.avx512.vpermi2var." + ofTwo[size] + ".512",
                      type, {tables[0], control, tables[1]}));
  }
  // The same, slowly, so that AVX-512's schedules can be tested anywhere.
  Expr table = concatLanes(e, tables);
  int64_t lanes = control.getLanes();
  Expr picks = control & (table.getLanes() - 1);
  replaceWith(op,
              e.loop(0, lanes, 1, control, [&](Expr i, ArrayRef<Expr> picked) {
                auto at = [&](Expr vector, Expr lane) -> Value {
                  return e.create<vector::ExtractOp>(
                      vector.getValue(), OpFoldResult(lane.getValue()));
                };
                Value one = at(table, e.wrap(at(picks, i)).to(Index));
                return Exprs{e.wrap(e.create<vector::InsertOp>(
                    one, picked[0].getValue(), OpFoldResult(i.getValue())))};
              })[0]);
}

/// LLVM makes NEON's widening multiplies and pairwise addition of this.
static void expandPairs(MultiplyPairsOp op) {
  Emitter e(op);
  Expr left = e.wrap(op.getLhs()).to(I32);
  Expr products = left * e.wrap(op.getRhs()).to(I32);
  auto pick = [&](int64_t first) {
    SmallVector<int64_t> mask;
    for (int64_t lane = first; lane < products.getLanes(); lane += 2)
      mask.push_back(lane);
    return shuffleLanes(products, products, mask);
  };
  Expr even = pick(0);
  replaceWith(op, even + pick(1));
}

static void lowerFence(FenceOp op, const CPUTarget &target) {
  Emitter e(op);
  if (target.isX86())
    e.create<LLVM::CallIntrinsicOp>(e.getStringAttr("llvm.x86.sse.sfence"),
                                    ValueRange());
  else
    e.create<LLVM::FenceOp>(LLVM::AtomicOrdering::release);
  op.erase();
}

/// LLVM drops the hint from the store of a scalar float.
static void keepNontemporal(LLVM::StoreOp op, const CPUTarget &target) {
  Type type = op.getValue().getType();
  if (!op.getNontemporal() || !target.isX86() ||
      !(type.isF32() || type.isF64()))
    return;
  Emitter e(op);
  Value bits =
      e.materialize(e.wrap(op.getValue()).bitcast(type.isF32() ? I32 : I64));
  e.create<LLVM::InlineAsmOp>(TypeRange(), ValueRange({op.getAddr(), bits}),
                              "movnti $1, ($0)", "r,r,~{memory}",
                              /*has_side_effects=*/true,
                              /*is_align_stack=*/false,
                              LLVM::TailCallKind::None, /*asm_dialect=*/nullptr,
                              /*operand_attrs=*/nullptr);
  op.erase();
}

LogicalResult resize::lowerInstructions(ModuleOp module,
                                        const CPUTarget &target) {
  auto lower = [&](Operation *op) -> WalkResult {
    if (isa<ShuffleBytesOp>(op))
      return applyByRegister(op, target, byteShuffles);
    if (isa<MultiplyFixedOp>(op))
      return applyByRegister(op, target, fixedProducts);
    if (auto pack = dyn_cast<PackOp>(op))
      return applyByRegister(op, target,
                             pack.getToUnsigned()              ? unsignedPacks
                             : getScalar(pack.getType()) == I8 ? bytePacks
                                                               : wordPacks);
    if (auto pairs = dyn_cast<MultiplyPairsOp>(op)) {
      bool onBytes = getScalar(pairs.getType()) == I16;
      if (onBytes || target.isX86())
        return applyByRegister(op, target, onBytes ? bytePairs : wordPairs);
      expandPairs(pairs);
    } else if (auto permute = dyn_cast<PermuteOp>(op))
      lowerPermute(permute, target);
    else if (auto fence = dyn_cast<FenceOp>(op))
      lowerFence(fence, target);
    else if (auto store = dyn_cast<LLVM::StoreOp>(op))
      keepNontemporal(store, target);
    return success();
  };
  return failure(module.walk(lower).wasInterrupted());
}
