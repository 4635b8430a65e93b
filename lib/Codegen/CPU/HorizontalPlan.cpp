//===- HorizontalPlan.cpp - Choosing a method, and its tables -------------===//

#include "Horizontal.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

/// Rows past this length get no table with an entry for each element.
static constexpr int64_t packingLimit = int64_t(1) << 24;

Horizontal::Horizontal(const Machine &m, const Arithmetic &arithmetic,
                       const Layout &layout, int64_t naturalTaps, int64_t batch,
                       bool mayGather)
    : m(m), e(m.e), runtime(m.scheduler.getRuntime()), arithmetic(arithmetic),
      x(layout.x), channels(layout.channels), length(layout.getOutputLength()),
      type(arithmetic.getType()), lanes(arithmetic.getLanes()),
      naturalTaps(naturalTaps), batch(batch) {
  groups = m.target.vectorBytes / 16;
  groupLanes = lanes / groups;
  vectors = ceilDiv(length, lanes);
  padding = select(x.copied | tapsStayInside(x.width, x.input), 0,
                   x.width * channels);

  if (choosePairs(layout)) {
    packPairs();
    return;
  }
  // AVX-512 permutes whole vectors, except of bytes.
  if (m.target.vectorBytes == 64 && sizeOf(type) > 1) {
    groups = 1;
    groupLanes = lanes;
  }
  measureWindows();
  choose(mayGather);
  if (getBatch().isConstant())
    this->batch = getBatch().getInt();
  packWindows();
  packDot();
  packPlanes(layout);
  if (!arithmetic.filters() || x.weights.getType() == type)
    pixelWeights = x.weights;
  else
    pixelWeights = runtime.tabulate(
        countFor(Pixels, x.output * x.width), type,
        [&](Indices i) { return arithmetic.getWeight(x.weights.load(i[0])); });
}

std::pair<Expr, Expr> Horizontal::getUsedRange() const {
  if (!x.isMonotonic)
    return {0, x.input * channels};
  Expr a = x.getFirst(e, 0);
  Expr b = x.getFirst(e, x.output - 1);
  return {max(min(a, b), 0) * channels,
          min(max(a, b) + x.getTaps(), x.input) * channels};
}

Expr Horizontal::getSource(Expr i) const {
  return sources.load(min(i, length - 1)).to(Index);
}

void Horizontal::measureWindows() {
  windows = mostWindows + 1;
  span = packingLimit;
  Expr fits = m.hasShuffles() & !x.copied & (channels < lanes) &
              (length < packingLimit) & (x.input * channels < packingLimit) &
              (x.width <= 2 * naturalTaps) &
              (x.width.isConstant() | (x.width == naturalTaps));
  if (fits.is(false))
    return;
  sources =
      channels.is(1)
          ? x.firsts
          : runtime.tabulate(
                {select(fits, x.output, 0), channels}, I32, [&](Indices i) {
                  return x.firsts.load(i[0]).to(Index) * channels + i[1];
                });
  auto extreme = [&](Expr group, Expr (*pick)(Expr, Expr)) {
    Expr first = group * groupLanes;
    return e.reduce(groupLanes, getSource(first), [&](Expr lane, Expr best) {
      return pick(best, getSource(first + lane));
    });
  };
  Expr count = select(fits, vectors * groups, 0);
  bases = runtime.tabulate(count, I32,
                           [&](Indices i) { return extreme(i[0], min); });
  span = e.reduce(count, Expr(1), [&](Expr group, Expr widest) {
    return max(widest, extreme(group, max) - bases.load(group).to(Index) + 1);
  });
  windows = select(fits, ceilDiv(span, groupLanes), windows);
}

bool Horizontal::choosePairs(const Layout &layout) {
  if (!arithmetic.pairsBytes() || !length.isConstant() || !padding.is(0) ||
      !x.copied.is(false) || !layout.y.width.is(2) ||
      !llvm::all_of(layout.outer,
                    [](auto &axis) { return axis.copied.is(true); }))
    return false;
  measureWindows();
  Expr count = ceilDiv(span + channels, 16);
  if (!(count <= mostWindows).is(true) || !(count * channels <= 16).is(true))
    return false;
  method = int(Pairs);
  candidates = {Pairs};
  windows = count;
  cost = vectors.to(F64) * (4.0 + 3.0 * count.to(F64));
  return true;
}

void Horizontal::choose(bool mayGather) {
  // Cycles, roughly, on a core that loads and computes 32 bytes in each.
  Expr taps = x.width.to(F64);
  Expr perVector = vectors.to(F64);
  Expr perPixel = x.output.to(F64);
  double load = 1.0 + 0.75 * groups;
  Expr costs[] = {
      perVector * 2.0,
      perVector * (2.0 + taps * (0.5 + load * windows.to(F64))),
      perVector * (6.0 + lanes * (0.5 + 1.25 * ceilDiv(x.width, 4).to(F64))),
      perPixel * (1.0 + (1.0 + taps * select(channels <= 4, 1.0, 1.5)) *
                            ceilDiv(channels, lanes).to(F64))};
  // Run-time code has a copy of the loop for each number of windows.
  Expr allowed[] = {x.copied,
                    windows <= (windows.isConstant() ? mostWindows : 2),
                    (type == F32) & (channels == 1) & (x.width > 2) &
                        (x.width <= 256) & (x.output * x.width < packingLimit)};
  method = int(Pixels);
  cost = costs[Pixels];
  candidates = {Pixels};
  for (Method other : {Dot, Windows, Copy}) {
    Expr better = allowed[other] & ((other == Copy) | (costs[other] < cost));
    method = select(better, int(other), method);
    cost = select(better, costs[other], cost);
    if (better.is(true))
      candidates.clear();
    if (!better.is(false))
      candidates.insert(candidates.begin(), other);
  }
  // Gathering also saves the sink a transpose, and the source its widening.
  if (mayGather && type == F32 && x.copied.is(false) &&
      ((x.width == 2) & (channels > 1) & (channels <= 4)).is(true) &&
      !(x.input < x.output).is(true) && !(x.input < 2).is(true)) {
    method = int(Planes);
    candidates = {Planes};
    cost = perPixel * 2.0;
  }
}

Expr Horizontal::isSparse() const {
  // A narrow load gets less done than one of the row's would.
  Expr penalty = select(channels == 1, 4 * 4, select(channels <= 4, 4, 5));
  if (method.is(Planes))
    return true;
  return (method == int(Pixels)) & (padding == 0) &
         (x.output * x.width * penalty <= x.input * 5);
}

int64_t Horizontal::getBatch(Method chosen) const {
  if (chosen == Pixels)
    return ((x.width > 4) & (x.width <= 32) & (channels <= 4)).is(true) ? batch
                                                                        : 1;
  return chosen == Windows || chosen == Pairs ? batch
         : chosen == Dot                      ? std::min<int64_t>(batch, 2)
                                              : 1;
}

Expr Horizontal::getBatch() const {
  Expr count = 1;
  for (Method candidate : {Windows, Dot, Pixels, Pairs})
    count = select(method == int(candidate), getBatch(candidate), count);
  return count;
}

void Horizontal::packWindows() {
  if (!llvm::is_contained(candidates, Windows))
    return;
  Expr count = countFor(Windows, vectors);
  int64_t size = sizeOf(type);
  bool isWhole = permutesWholeVectors();
  controls = runtime.tabulate(
      {count, isWhole ? 1 : windows, lanes}, integerOfSize(size),
      [&](Indices i) {
        Expr element = i[0] * lanes + i[2];
        Expr base = bases.load(i[0] * groups + i[2] / groupLanes).to(Index);
        Expr lane = getSource(element) - base - i[1] * groupLanes;
        if (isWhole)
          return lane;
        // The numbers of the lane's bytes, or zeros if another window has it.
        int64_t ones = 0x0101010101010101;
        return select((lane >= 0) & (lane < groupLanes),
                      lane * size * ones + 0x0706050403020100,
                      int64_t(0x8080808080808080));
      });
  if (!arithmetic.filters())
    return;
  windowWeights =
      runtime.tabulate({count, x.width, lanes}, type, [&](Indices i) {
        Expr element = min(i[0] * lanes + i[2], length - 1);
        Expr pixel = e.choose(
            channels == 1, [&] { return element; },
            [&] { return (element.to(U32) / channels.to(U32)).to(Index); });
        return arithmetic.getWeight(x.weights.load(pixel * x.width + i[1]));
      });
}

/// Four weights of one output in each group of 16 bytes, in the order of use.
void Horizontal::packDot() {
  if (!llvm::is_contained(candidates, Dot))
    return;
  dotWeights = runtime.tabulate(
      {countFor(Dot, vectors), ceilDiv(x.width, 4), 4, lanes / 4, 4}, F32,
      [&](Indices i) {
        Expr pixel = min(i[0] * lanes + i[3] * 4 + i[2], x.output - 1);
        Expr tap = i[1] * 4 + i[4];
        Expr weight = x.weights.load(pixel * x.width + min(tap, x.width - 1));
        return select(tap < x.width, weight, 0.0);
      });
}
