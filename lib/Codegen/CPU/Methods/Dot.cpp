//===- Dot.cpp - A dot product for each output ----------------------------===//
//
// This is for wide filters on one channel. The op is a reduction over the taps,
// whose weights lie in the order that the vectorizer reads them: four taps each
// of every fourth output.
//
//===----------------------------------------------------------------------===//

#include "RowMethod.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
class DotMethod : public RowMethod {
public:
  using RowMethod::RowMethod;

  StringRef getRequirements() const override {
    return "float32 arithmetic, one channel, and 3 to 256 taps";
  }
  Expr applies() const override {
    return (type == F32) & !x.copied & (channels == 1) & (x.width > 2) &
           (x.width <= 256) & (x.output * x.width < packingLimit);
  }
  Expr getCost() const override {
    Expr output = costs.dotOutput + costs.dotQuad * getQuads().to(F64);
    return vectors.to(F64) * (costs.dotVector + lanes * output);
  }
  /// Each row takes four registers for its sums.
  int64_t getBatch(int64_t most) const override {
    return std::min<int64_t>(most, 2);
  }

  void pack(Expr isChosen) override;
  void emit(const Batches &rows, int64_t batch) const override {
    rows.forEach(batch, [&](const Batch &one) { emitOp(one); });
  }
  bool finishes() const override { return false; }

private:
  void emitOp(const Batch &batch) const;
  Expr getQuads() const { return ceilDiv(x.width, 4); }

  Buffer firsts, table;
};
} // namespace

void DotMethod::pack(Expr isChosen) {
  Expr count = select(isChosen, vectors, 0);
  firsts = m.storage.tabulate(count * lanes, I32, [&](ArrayRef<Expr> i) {
    return x.firsts.load(min(i[0], x.output - 1));
  });
  table = m.storage.tabulate(
      {count, getQuads(), 4, lanes / 4, 4}, F32, [&](ArrayRef<Expr> i) {
        Expr pixel = min(i[0] * lanes + i[3] * 4 + i[2], x.output - 1);
        Expr tap = i[1] * 4 + i[4];
        Expr weight = x.weights.load(pixel * x.width + min(tap, x.width - 1));
        return select(tap < x.width, weight, 0.0);
      });
}

void DotMethod::emitOp(const Batch &batch) const {
  RowOp op(e, {vectors, lanes, x.width}, /*reduces=*/true);
  AffineExpr lane = op.getDim(1);
  AffineExpr k = op.getDim(2);
  // As in linalg's pooling ops, this operand only gives the number of taps.
  op.read(table, {0, 0, 1});
  Expr first = op.read(firsts, {lanes, 1, 0}).to(Index);
  Expr weight = op.readTable(
      table, {vectors, getQuads(), 4, lanes / 4, 4},
      {op.getDim(0), k.floorDiv(4), lane % 4, lane.floorDiv(4), k % 4});
  for (auto [input, output] : llvm::zip_equal(batch.inputs, batch.outputs))
    op.accumulate(output, {lanes, 1}, -0.0, [&](Expr sum) {
      Expr sample = (input + first).slice(x.width).load(op.getIndex(2));
      return arithmetic.multiplyAdd(sample, weight, sum);
    });
  op.finish(RowHints{.lanes = lanes, .overrun = true});
}

std::unique_ptr<RowMethod> resize::createDotMethod(const RowProblem &problem) {
  return std::make_unique<DotMethod>(problem);
}
