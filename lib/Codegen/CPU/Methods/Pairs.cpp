//===- Pairs.cpp - Linear on a row of bytes -------------------------------===//
//
// As in Windows.cpp, but without widening the bytes first: one shuffle puts
// each output's two samples side by side, and one multiply weighs and adds
// them. That multiply's weights have only six bits after the point, so a second
// one adds the next seven. Ratios such as 2 and 4 don't need it.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
class PairsMethod : public RowMethod {
public:
  explicit PairsMethod(const RowProblem &problem);

  StringRef getRequirements() const override {
    return "x86, fixed point on unsigned bytes, static shapes, the order "
           "x_first, no third resampled axis, and no strong shrinking";
  }
  Expr applies() const override {
    return ((windows <= mostWindows) & (windows * channels <= 16)).is(true);
  }
  Expr getCost() const override {
    return vectors.to(F64) *
           (costs.pairsVector + costs.pairsWindow * windows.to(F64));
  }
  /// It also saves widening the row.
  bool alwaysWins() const override { return true; }
  int64_t getBatch(int64_t most) const override { return most; }
  bool takesBytes() const override { return true; }

  void pack(Expr isChosen) override;
  void emit(ArrayRef<Row> rows) const override { emitOp(rows, false); }
  bool hasRandomAccess() const override { return true; }
  void emitFused(ArrayRef<Row> rows) const override { emitOp(rows, true); }

private:
  void emitOp(ArrayRef<Row> rows, bool fused) const;

  std::optional<Spans> spans;
  /// How many times 16 bytes a group reads.
  Expr windows = mostWindows + 1;
  /// The multiplies for each output: of the high bits, and perhaps the low.
  int64_t parts = 1;
  Buffer offsets, weights;
};
} // namespace

PairsMethod::PairsMethod(const RowProblem &problem) : RowMethod(problem) {
  const Layout &layout = problem.layout;
  bool readsRowsUnblended =
      layout.getPlaneTaps().is(1) && layout.y.width.is(2) &&
      (problem.mayResampleFirst || layout.y.copied.is(true));
  if (!arithmetic.pairsBytes() || !readsRowsUnblended || !length.isConstant() ||
      !layout.getPadding().is(0) || !x.copied.is(false))
    return;
  spans.emplace(problem, m.target.vectorBytes / 16);
  windows = ceilDiv(spans->widest + channels, 16);
}

void PairsMethod::pack(Expr) {
  offsets = m.storage.tabulate({vectors, lanes, 2}, I8, [&](ArrayRef<Expr> i) {
    return spans->getOffset(i[0] * lanes + i[1]) + i[2] * channels;
  });
  auto getPart = [&](Expr element, Expr part) {
    Expr pixel = min(element, length - 1) / channels;
    Expr scaled = x.weights.load(pixel * 2 + 1).to(F32) * 64.0;
    Expr high = roundSmall(scaled);
    return select(part == 0, high, roundSmall((scaled - high.to(F32)) * 128.0));
  };
  Expr hasLowBits = e.reduce(x.output, Expr(false), [&](Expr i, Expr any) {
    return any | (getPart(i * channels, 1) != 0);
  });
  parts = hasLowBits.is(false) ? 1 : 2;
  weights =
      m.storage.tabulate({vectors, parts, lanes, 2}, I8, [&](ArrayRef<Expr> i) {
        Expr second = getPart(i[0] * lanes + i[2], i[1]);
        return select(i[3] == 1, second,
                      select(i[1] == 0, 64 - second, -second));
      });
}

void PairsMethod::emitOp(ArrayRef<Row> rows, bool fused) const {
  RowOp op(e, {vectors, lanes});
  AffineExpr v = op.getDim(0);
  AffineExpr lane = op.getDim(1);
  Expr start = spans->readStart(op);
  Exprs offset;
  SmallVector<Exprs> weight(parts);
  for (int64_t k : {0, 1}) {
    offset.push_back(
        op.readTable(offsets, {vectors, lanes, 2}, {v, lane, op.getFixed(k)}));
    for (int64_t part = 0; part < parts; ++part)
      weight[part].push_back(
          op.readTable(weights, {vectors, parts, lanes, 2},
                       {v, op.getFixed(part), lane, op.getFixed(k)}));
  }
  for (const Row &row : rows) {
    Buffer window = (row.input + start).slice(windows * 16);
    Exprs samples = llvm::map_to_vector<4>(
        offset, [&](Expr i) { return window.load(i.to(Index)).to(U8); });
    Expr sum = arithmetic.fromSixBits(addProducts(e, samples, weight[0], I16));
    if (parts == 2)
      sum = sum + (addProducts(e, samples, weight[1], I16) >> 6);
    op.write(row.output, {lanes, 1}, sum);
  }
  op.finish(RowHints{.lanes = lanes, .fused = fused});
}

std::unique_ptr<RowMethod>
resize::createPairsMethod(const RowProblem &problem) {
  return std::make_unique<PairsMethod>(problem);
}
