//===- Machine.cpp - The processor's instructions, as Exprs ---------------===//

#include "Machine.h"

#include "resize/Dialect/Taps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static Expr callIntrinsic(Emitter &e, StringRef name, Expr a, Expr b) {
  auto op = e.create<LLVM::CallIntrinsicOp>(
      a.getValue().getType(), e.getStringAttr(name),
      ValueRange({a.getValue(), b.getValue()}));
  return {e, op.getResult(0), a.getType()};
}

namespace {
/// One instruction's intrinsic for each register size.
struct Intrinsics {
  StringLiteral neon, sse, avx2, avx512;
};
} // namespace

/// Applies the instruction to vectors of any length, a register at a time.
static Expr applyByRegister(const Machine &m, const Intrinsics &names, Expr a,
                            Expr b) {
  int64_t size = sizeOf(a.getType());
  int64_t lanes = std::max(a.getLanes(), b.getLanes());
  int64_t bytes = std::clamp<int64_t>(lanes * size, 16, m.target.registerBytes);
  StringRef name = !m.target.isX86() ? names.neon
                   : bytes == 16     ? names.sse
                   : bytes == 32     ? names.avx2
                                     : names.avx512;
  auto part = [&](Expr x, int64_t first) {
    return x.getLanes() == 1 ? splat(m.e, x, bytes / size)
                             : sliceLanes(x, first, bytes / size);
  };
  Exprs parts;
  for (int64_t first = 0; first < lanes; first += bytes / size)
    parts.push_back(callIntrinsic(m.e, name, part(a, first), part(b, first)));
  return sliceLanes(concatLanes(m.e, parts), 0, lanes);
}

Expr Machine::shuffleBytes(Expr table, Expr control) const {
  static constexpr Intrinsics names = {
      "llvm.aarch64.neon.tbl1", "llvm.x86.ssse3.pshuf.b.128",
      "llvm.x86.avx2.pshuf.b", "llvm.x86.avx512.pshuf.b.512"};
  return bitcastLanes(applyByRegister(*this, names, bitcastLanes(table, I8),
                                      bitcastLanes(control, I8)),
                      table.getType());
}

Expr Machine::permuteLanes(Expr table, Expr control) const {
  int64_t lanes = table.getLanes();
  if (target.registerBytes == 64) {
    StringRef name = lanes == 32   ? "llvm.x86.avx512.permvar.hi.512"
                     : lanes == 16 ? "llvm.x86.avx512.permvar.si.512"
                                   : "llvm.x86.avx512.permvar.di.512";
    return callIntrinsic(e, name, table.bitcast(control.getType()), control)
        .bitcast(table.getType());
  }
  // The same, slowly, so that AVX-512's schedules can be tested anywhere.
  Exprs picked;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    Expr index = (sliceLanes(control, lane, 1) & (lanes - 1)).to(Index);
    picked.push_back(e.wrap(e.create<vector::ExtractOp>(
        table.getValue(), OpFoldResult(index.getValue()))));
  }
  return concatLanes(e, picked);
}

Expr Machine::multiplyFixed(Expr a, Expr b) const {
  static constexpr Intrinsics names = {
      "llvm.aarch64.neon.sqrdmulh", "llvm.x86.ssse3.pmul.hr.sw.128",
      "llvm.x86.avx2.pmul.hr.sw", "llvm.x86.avx512.pmul.hr.sw.512"};
  if (a.getLanes() == 1 && b.getLanes() == 1)
    return ((a.to(I32) * b.to(I32) + (1 << 14)) >> 15).to(I16);
  return applyByRegister(*this, names, a, b.to(I16));
}

Expr Machine::multiplyAdd(Expr a, Expr b, Expr c) const {
  int64_t lanes = std::max({a.getLanes(), b.getLanes(), c.getLanes()});
  return e.wrap(e.create<LLVM::FMulAddOp>(e.materialize(a, lanes),
                                          e.materialize(b, lanes),
                                          e.materialize(c, lanes)));
}

void Machine::fenceStreams() const {
  e.create<LLVM::CallIntrinsicOp>(e.getStringAttr("llvm.x86.sse.sfence"),
                                  ValueRange());
}

void Machine::forEachVector(Expr length, int64_t lanes,
                            function_ref<void(Expr, int64_t)> body) const {
  if (length.isConstant()) {
    if (length.is(0))
      return;
    lanes =
        std::min<int64_t>(lanes, llvm::bit_floor(uint64_t(length.getInt())));
    Expr rest = length % lanes;
    e.loop(0, length - rest, lanes, [&](Expr i) { body(i, lanes); });
    if (!rest.is(0))
      body(length - lanes, lanes);
    return;
  }
  if (lanes == 1)
    return e.loop(length, [&](Expr i) { body(i, 1); });
  e.when(
      length >= lanes,
      [&] {
        Expr last = length - lanes;
        e.loop(0, length, lanes, [&](Expr i) { body(min(i, last), lanes); });
      },
      [&] { forEachVector(length, lanes >= 16 ? lanes / 4 : 1, body); });
}

/// Fixed-point samples have this many bits after the point; weights have 15.
/// Each tap then errs by under 1/128, and there are at most 12 in a row.
static constexpr int fractionBits = 7;

Arithmetic::Arithmetic(const Machine &machine, ResampleOp op)
    : machine(machine), mode(op.getMode()), element(getElementType(op)) {
  auto hasTwoTaps = [](Type table) {
    return cast<ShapedType>(table).getDimSize(1) == 2;
  };
  if (!filters())
    work = integerOfSize(sizeOf(element));
  else if (sizeOf(element) == 1 && machine.hasShuffles() &&
           mode == Mode::linear && op.getAxes().size() <= 4 &&
           llvm::all_of(op.getWeights().getTypes(), hasTwoTaps))
    work = I16;
  else
    work = getFilterType(element);
}

Expr Arithmetic::widen(Expr x) const {
  if (!filters())
    return x.bitcast(work);
  Expr wide = x.to(element).to(work);
  return isFixed() ? wide << fractionBits : wide;
}

Expr Arithmetic::narrow(Expr x) const {
  if (!filters())
    return x.bitcast(element);
  if (isFloat(element) || sizeOf(element) > 2)
    return saturate(x, element);
  // Clamped as integers, these become one saturating pack.
  int64_t bits = 8 * sizeOf(element);
  Expr rounded = isFixed() ? machine.multiplyFixed(x, 1 << (15 - fractionBits))
                           : roundSmall(x);
  return (isUnsigned(element)
              ? clamp(rounded, 0, llvm::maxUIntN(bits))
              : clamp(rounded, llvm::minIntN(bits), llvm::maxIntN(bits)))
      .to(element);
}

Expr Arithmetic::getWeight(Expr weight) const {
  if (!isFixed())
    return weight.to(work);
  return min(roundSmall(weight.to(F32) * 0x1p15), INT16_MAX).to(I16);
}

Expr Arithmetic::multiply(Expr x, Expr weight) const {
  return isFixed() ? machine.multiplyFixed(x, weight) : x * weight;
}

Expr Arithmetic::multiplyAdd(Expr x, Expr weight, Expr sum) const {
  return isFixed() ? sum + multiply(x, weight)
                   : machine.multiplyAdd(x, weight, sum);
}

Expr Arithmetic::blend(int64_t taps, function_ref<Expr(int64_t)> sample,
                       function_ref<Expr(int64_t)> weight) const {
  if (taps == 1)
    return sample(0);
  // Two chains hide the latency of a long sum.
  int64_t chains = taps > 8 ? 2 : 1;
  Exprs sums;
  for (int64_t k = 0; k < taps; ++k) {
    if (k < chains)
      sums.push_back(multiply(sample(k), weight(k)));
    else
      sums[k % chains] = multiplyAdd(sample(k), weight(k), sums[k % chains]);
  }
  return chains == 1 ? sums[0] : sums[0] + sums[1];
}
