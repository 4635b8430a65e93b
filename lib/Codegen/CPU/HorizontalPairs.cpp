//===- HorizontalPairs.cpp - Resampling a row of bytes --------------------===//
//
// One shuffle puts each output's two samples side by side,
// straight from the input, and one multiply weighs and adds them. That
// multiply's weights have only six bits after the point, so a second one adds
// the next seven. Ratios such as 2 and 4 don't need it.
//
//===----------------------------------------------------------------------===//

#include "Horizontal.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

void Horizontal::packPairs() {
  controls = runtime.tabulate({vectors, windows, lanes, 2}, I8, [&](Indices i) {
    Expr base = bases.load(i[0] * groups + i[2] / groupLanes).to(Index);
    Expr byte =
        getSource(i[0] * lanes + i[2]) + i[3] * channels - base - i[1] * 16;
    return select((byte >= 0) & (byte < 16), byte, 0x80);
  });
  auto getPart = [&](Expr element, Expr part) {
    Expr pixel = min(element, length - 1) / channels;
    Expr scaled = x.weights.load(pixel * 2 + 1) * 64.0;
    Expr high = roundSmall(scaled);
    return select(part == 0, high, roundSmall((scaled - high.to(F32)) * 128.0));
  };
  hasLowWeights = e.reduce(x.output, Expr(false), [&](Expr i, Expr any) {
                     return any | (getPart(i * channels, 1) != 0);
                   }).is(true);
  windowWeights = runtime.tabulate(
      {vectors, 1 + hasLowWeights, lanes, 2}, I8, [&](Indices i) {
        Expr second = getPart(i[0] * lanes + i[2], i[1]);
        return select(i[3] == 1, second,
                      select(i[1] == 0, 64 - second, -second));
      });
}

Exprs Horizontal::computePairs(Expr v, ArrayRef<Buffer> rows) const {
  int64_t bytes = 2 * lanes;
  int64_t count = windows.getInt();
  auto load = [&](const Buffer &table, int64_t perVector) {
    return llvm::map_to_vector(llvm::seq(perVector), [&](int64_t i) {
      return table.load((v * perVector + i) * bytes, bytes);
    });
  };
  auto control = load(controls, count);
  auto weights = load(windowWeights, 1 + hasLowWeights);
  Exprs starts = loadBases(v);
  return llvm::map_to_vector<4>(rows, [&](const Buffer &row) {
    Expr pairs = 0;
    for (int64_t w = 0; w < count; ++w)
      pairs = pairs | m.shuffleBytes(loadWindow(row.as(I8) + w * 16, starts),
                                     control[w]);
    Expr sum = arithmetic.fromSixBits(m.multiplyBytePairs(pairs, weights[0]));
    return hasLowWeights ? sum + (m.multiplyBytePairs(pairs, weights[1]) >> 6)
                         : sum;
  });
}
