//===- Planes.cpp - From byte pixels to float planes ----------------------===//
//
// Each output reads eight elements, which hold both taps of every channel. The
// channels are written apart, which saves the sink a transpose.
//
//===----------------------------------------------------------------------===//

#include "RowMethod.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The elements that an output reads.
static constexpr int64_t pixelPair = 8;

namespace {
class PlanesMethod : public RowMethod {
public:
  using RowMethod::RowMethod;

  StringRef getRequirements() const override {
    return "a linear filter that doesn't enlarge, from pixels of 2 to 4 bytes "
           "to float32 planes";
  }
  Expr applies() const override {
    return problem.splitsBytePixels && type == F32 && arithmetic.filters() &&
           (!x.copied & (x.width == 2) & (channels > 1) & (channels <= 4))
               .is(true) &&
           !(x.input < x.output).is(true) && !(x.input < 2).is(true);
  }
  Expr getCost() const override { return x.output.to(F64) * costs.planesPixel; }
  /// It also saves widening the row, and that transpose.
  bool alwaysWins() const override { return true; }
  Expr getPlanePitch() const override { return getPlaneVectors() * lanes; }

  void pack(Expr isChosen) override;
  void emit(const Batches &rows, int64_t) const override {
    rows.forEach(1, [&](const Batch &one) { emitOp(one); });
  }
  bool finishes() const override { return false; }
  Expr isSparse() const override { return true; }
  void emitSparse(const SparseRow &row, const Buffer &output) const override;

private:
  void emitOp(const Batch &batch) const;
  Expr getPlaneVectors() const { return ceilDiv(x.output, lanes); }

  Buffer starts, table;
  /// The weights in 64ths, if those are exact along both axes.
  Buffer sixBitWeights;
};
} // namespace

/// Whether each weight is a multiple of 1/64, as at ratios such as 1.5, 2.25
/// or 3.
static bool hasSixBitWeights(Emitter &e, const KernelAxis &axis) {
  Expr all = false;
  if (axis.copied.is(false) && axis.width.is(2))
    e.dryRun([&] {
      all = e.reduce(axis.output * 2, Expr(true), [&](Expr i, Expr sofar) {
        Expr scaled = axis.weights.load(i) * 64.0;
        return sofar & (floor(scaled) == scaled);
      });
    });
  return all.is(true);
}

void PlanesMethod::pack(Expr) {
  Expr count = getPlaneVectors();
  auto getPixel = [&](Expr v, Expr lane) {
    return min(v * lanes + lane, x.output - 1);
  };
  starts = m.storage.tabulate({count, lanes}, I64, [&](ArrayRef<Expr> i) {
    return x.firsts.load(getPixel(i[0], i[1])).to(Index) * channels;
  });
  table = m.storage.tabulate({count, 2, lanes}, F32, [&](ArrayRef<Expr> i) {
    return x.weights.load(getPixel(i[0], i[2]) * 2 + i[1]);
  });
  // The bytes themselves are multiplied only where no third axis is blended.
  if (m.target.level < 2 || !problem.layout.getPlaneTaps().is(1) ||
      !hasSixBitWeights(e, x) || !hasSixBitWeights(e, problem.layout.y))
    return;
  sixBitWeights =
      m.storage.tabulate({count, lanes, 2}, I8, [&](ArrayRef<Expr> i) {
        return x.weights.load(getPixel(i[0], i[1]) * 2 + i[2]) * 64.0;
      });
}

void PlanesMethod::emitOp(const Batch &batch) const {
  Expr count = getPlaneVectors();
  RowOp op(e, {count, lanes});
  Expr start = op.read(starts, {lanes, 1}).to(Index);
  Buffer pixels = (batch.inputs[0] + start).slice(pixelPair);
  Exprs weight;
  for (int64_t k : {0, 1})
    weight.push_back(
        op.readTable(table, {count, 2, lanes},
                     {op.getDim(0), op.getFixed(k), op.getDim(1)}));
  for (int64_t c = 0; c < channels.getInt(); ++c)
    op.write(batch.outputs[0] + c * getPlanePitch(), {lanes, 1},
             arithmetic.blend(
                 2, [&](int64_t k) { return pixels.load(k * channels + c); },
                 [&](int64_t k) { return weight[k]; }));
  op.finish(RowHints{.lanes = lanes});
}

/// With six-bit weights, integers give both passes exactly.
void PlanesMethod::emitSparse(const SparseRow &row,
                              const Buffer &output) const {
  if (!sixBitWeights || row.bytes.empty())
    return RowMethod::emitSparse(row, output);
  Expr count = getPlaneVectors();
  Expr second = roundSmall(row.secondWeight.to(F32) * 64.0).to(I16);
  Exprs vertical = {64 - second, second};

  RowOp op(e, {count, lanes});
  Expr start = op.read(starts, {lanes, 1}).to(Index);
  Exprs weight;
  for (int64_t k : {0, 1})
    weight.push_back(
        op.readTable(sixBitWeights, {count, lanes, 2},
                     {op.getDim(0), op.getDim(1), op.getFixed(k)}));
  auto pixels = llvm::map_to_vector(row.bytes, [&](const Buffer &bytes) {
    return (bytes + start).slice(pixelPair);
  });
  for (int64_t c = 0; c < channels.getInt(); ++c) {
    Exprs sums = llvm::map_to_vector<4>(pixels, [&](const Buffer &pair) {
      return addProducts(e,
                         {pair.load(c).to(U8), pair.load(channels + c).to(U8)},
                         weight, I16);
    });
    op.write(output + c * getPlanePitch(), {lanes, 1},
             addProducts(e, sums, vertical, I32).to(F32) * 0x1p-12);
  }
  op.finish(RowHints{.lanes = lanes});
}

std::unique_ptr<RowMethod>
resize::createPlanesMethod(const RowProblem &problem) {
  return std::make_unique<PlanesMethod>(problem);
}
