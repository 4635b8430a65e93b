//===- Machine.cpp - The processor's instructions, as Exprs ---------------===//

#include "Machine.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static Expr callIntrinsic(Emitter &e, StringRef name, Scalar result, Expr a,
                          Expr b) {
  auto op = e.create<LLVM::CallIntrinsicOp>(
      e.getType(result, a.getLanes() * sizeOf(a.getType()) / sizeOf(result)),
      e.getStringAttr(name), ValueRange({a.getValue(), b.getValue()}));
  return {e, op.getResult(0), result};
}

namespace {
/// One instruction's intrinsic for each register size.
struct Intrinsics {
  Scalar result;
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
    parts.push_back(
        callIntrinsic(m.e, name, names.result, part(a, first), part(b, first)));
  return sliceLanes(concatLanes(m.e, parts), 0,
                    lanes * size / sizeOf(names.result));
}

Expr Machine::shuffleBytes(Expr table, Expr control) const {
  static constexpr Intrinsics names = {
      I8, "llvm.aarch64.neon.tbl1", "llvm.x86.ssse3.pshuf.b.128",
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
    return callIntrinsic(e, name, control.getType(),
                         table.bitcast(control.getType()), control)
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
      I16, "llvm.aarch64.neon.sqrdmulh", "llvm.x86.ssse3.pmul.hr.sw.128",
      "llvm.x86.avx2.pmul.hr.sw", "llvm.x86.avx512.pmul.hr.sw.512"};
  if (a.getLanes() == 1 && b.getLanes() == 1)
    return ((a.to(I32) * b.to(I32) + (1 << 14)) >> 15).to(I16);
  return applyByRegister(*this, names, a, b.to(I16));
}

Expr Machine::multiplyPairs(Expr a, Expr b) const {
  static constexpr Intrinsics names = {I32, "", "llvm.x86.sse2.pmadd.wd",
                                       "llvm.x86.avx2.pmadd.wd",
                                       "llvm.x86.avx512.pmaddw.d.512"};
  return applyByRegister(*this, names, a, b);
}

Expr Machine::multiplyBytePairs(Expr a, Expr b) const {
  static constexpr Intrinsics names = {
      I16, "", "llvm.x86.ssse3.pmadd.ub.sw.128", "llvm.x86.avx2.pmadd.ub.sw",
      "llvm.x86.avx512.pmaddubs.w.512"};
  return applyByRegister(*this, names, a, b);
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

Expr Machine::shouldStream(Expr bytes, Expr length, Scalar type) const {
  // The ends of a row must be whole words, unless it is long.
  Expr rowBytes = length * sizeOf(type);
  return (target.isX86() && !isComplex(type)) &
         (bytes >= target.streamingBytes) & (rowBytes >= 64) &
         ((sizeOf(type) >= 4) | (rowBytes % 16 == 0) | (rowBytes >= 4096));
}

/// LLVM drops the hint from the store of a scalar float.
static void streamScalar(Emitter &e, const Buffer &target, Expr value) {
  int64_t size = sizeOf(target.getType());
  if (size < 4)
    return target.store(0, value);
  e.create<LLVM::InlineAsmOp>(
      TypeRange(),
      e.materialize({target.getAddress(), value.bitcast(integerOfSize(size))}),
      "movnti $1, ($0)", "r,r,~{memory}", /*has_side_effects=*/true,
      /*is_align_stack=*/false, LLVM::TailCallKind::None,
      /*asm_dialect=*/nullptr, /*operand_attrs=*/nullptr);
}

void Machine::storeRow(const Buffer &row, Expr length, int64_t lanes,
                       Expr streams,
                       function_ref<Expr(Expr, int64_t)> value) const {
  int64_t size = sizeOf(row.getType());
  bool isEven = (length * size % 16).is(0);
  auto storeCached = [&] {
    forEachVector(length, lanes, [&](Expr position, int64_t count) {
      row.store(position, value(position, count), count);
    });
  };
  // Every store of a row streams, and none overlaps, so that the processor can
  // combine them into whole cache lines.
  auto storeStreamed = [&] {
    int64_t small = 16 / size;
    Expr head = isEven ? 0 : ((-row.getAddressBits() & 15) / size).to(Index);
    Expr wide = head + ((length - head) & -lanes);
    Expr tail = head + ((length - head) & -small);
    auto stream = [&](Expr position, int64_t count) {
      if (count > 1)
        row.store(position, value(position, count), count,
                  {16, /*streaming=*/true});
      else
        streamScalar(e, row + position, value(position, count));
    };
    auto cover = [&](Expr begin, Expr end, int64_t count) {
      e.loop(begin, end, count,
             [&](Expr position) { stream(position, count); });
    };
    cover(0, head, 1);
    cover(head, wide, lanes);
    if (isEven && length.isConstant())
      for (int64_t i = wide.getInt(); i < tail.getInt(); i += small)
        stream(i, small);
    else if (small < lanes)
      cover(wide, tail, small);
    cover(tail, length, 1);
  };
  if (isEven && !streams.is(false))
    streams = streams & ((row.getAddressBits() & 15) == 0);
  e.when(streams & (lanes * size >= 16), storeStreamed, storeCached);
}
