//===- Horizontal.cpp - Resampling along a row ----------------------------===//

#include "Horizontal.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most taps that are unrolled.
static constexpr int64_t unrollLimit = 32;

void Horizontal::emitWindows(const Buffer &row, const Buffer &target,
                             int64_t count) const {
  bool isWhole = permutesWholeVectors();
  int64_t taps = x.width.isConstant() ? x.width.getInt() : naturalTaps;
  int64_t controlCount = isWhole ? 1 : count;
  Scalar bits = controls.getType();
  e.loop(vectors, [&](Expr v) {
    SmallVector<Buffer> starts;
    for (int64_t group = 0; group < groups; ++group)
      starts.push_back(row + bases.load(v * groups + group).to(Index));
    Exprs control;
    for (int64_t w = 0; w < controlCount; ++w)
      control.push_back(controls.load((v * controlCount + w) * lanes, lanes));

    // Each tap has the same pattern, one pixel further on.
    auto gather = [&](int64_t tap) {
      Expr gathered;
      for (int64_t w = 0; w < count; ++w) {
        Expr window = concatLanes(
            e, llvm::map_to_vector(starts, [&](const Buffer &start) {
              return start.load(channels * tap + w * groupLanes, groupLanes);
            }));
        Expr picked = isWhole ? m.permuteLanes(window, control[0])
                              : m.shuffleBytes(window, control[w]);
        if (w == 0)
          gathered = picked;
        else if (isWhole)
          gathered = select(control[0] >= w * lanes, picked, gathered);
        else
          gathered =
              (gathered.bitcast(bits) | picked.bitcast(bits)).bitcast(type);
      }
      return gathered;
    };
    auto weight = [&](int64_t tap) {
      return windowWeights.load((v * taps + tap) * lanes, lanes);
    };
    target.store(v * lanes, arithmetic.blend(taps, gather, weight), lanes);
  });
}

void Horizontal::emitDot(const Buffer &row, const Buffer &target) const {
  Expr quads = ceilDiv(x.width, 4);
  // Past the last tap, a NaN times zero would spread too far.
  Exprs isTap;
  for (int64_t lane = 0; lane < lanes; ++lane)
    isTap.push_back((quads - 1) * 4 + lane % 4 < x.width);
  Expr mask = concatLanes(e, isTap);

  auto emitVector = [&](Expr v, bool isLast) {
    SmallVector<Buffer, 16> starts;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      Expr pixel = v * lanes + lane;
      starts.push_back(
          row +
          x.firsts.load(isLast ? min(pixel, x.output - 1) : pixel).to(Index));
    }
    auto addQuad = [&](Expr quad, ArrayRef<Expr> sums, bool masked) {
      Exprs next;
      for (int64_t j = 0; j < 4; ++j) {
        Exprs parts;
        for (int64_t lane = j; lane < lanes; lane += 4)
          parts.push_back(starts[lane].load(quad * 4, 4));
        Expr samples = concatLanes(e, parts);
        samples = masked ? select(mask, samples, 0.0) : samples;
        Expr weights =
            dotWeights.load(((v * quads + quad) * 4 + j) * lanes, lanes);
        next.push_back(sums.empty() ? samples * weights
                                    : m.multiplyAdd(samples, weights, sums[j]));
      }
      return next;
    };
    Exprs sums = addQuad(quads - 1, {}, !(x.width % 4).is(0));
    sums =
        e.loop(0, quads - 1, 1, sums, [&](Expr quad, ArrayRef<Expr> partial) {
          return addQuad(quad, partial, false);
        });
    auto addPairs = [](Expr a, Expr b) {
      return shuffleQuads(a, b, {0, 4, 1, 5}) +
             shuffleQuads(a, b, {2, 6, 3, 7});
    };
    Expr low = addPairs(sums[0], sums[1]);
    Expr high = addPairs(sums[2], sums[3]);
    target.store(v * lanes,
                 shuffleQuads(low, high, {0, 1, 4, 5}) +
                     shuffleQuads(low, high, {2, 3, 6, 7}),
                 lanes);
  };
  Expr whole = x.output / lanes;
  e.loop(whole, [&](Expr v) { emitVector(v, false); });
  e.when(whole < vectors, [&] { emitVector(whole, true); });
}

Expr Horizontal::sumTaps(int64_t width, function_ref<Expr(Expr)> sample,
                         function_ref<Expr(Expr)> weight) const {
  if ((x.width <= unrollLimit).is(true))
    return arithmetic.blend(
        x.width.getInt(), [&](int64_t k) { return sample(k); },
        [&](int64_t k) { return weight(k); });
  return e.sum(x.width, splat(e, Expr(-0.0).to(type), width),
               [&](Expr k) { return sample(k) * weight(k); });
}

/// A pixel's last vector may run into the next pixel, which overwrites it.
void Horizontal::emitPixels(Reader read, const Buffer &target,
                            int64_t width) const {
  Expr span = width < lanes ? Expr(1) : channels;
  e.loop(x.output, [&](Expr pixel) {
    Expr first = x.firsts.load(pixel).to(Index) * channels;
    Buffer out = target + pixel * channels;
    Exprs weights;
    if (arithmetic.filters() && (x.width <= naturalTaps).is(true))
      for (int64_t k = 0; k < x.width.getInt(); ++k)
        weights.push_back(
            splat(e, pixelWeights.load(pixel * x.width + k), width));
    e.loop(0, span, width, [&](Expr channel) {
      auto sample = [&](Expr k) {
        return read(first + channel + k * channels, width);
      };
      auto weight = [&](Expr k) {
        return weights.empty() ? pixelWeights.load(pixel * x.width + k)
                               : weights[k.getInt()];
      };
      out.store(channel, sumTaps(width, sample, weight), width);
    });
  });
}

void Horizontal::emitSparse(Reader read, const Buffer &target) const {
  emitPixels(read, target, 4);
}

void Horizontal::emit(const Buffer &row, const Buffer &target) const {
  auto read = [&](Expr position, int64_t width) {
    return row.load(position, width);
  };
  SmallVector<int64_t> methods;
  for (Method candidate : {Windows, Dot, Copy, Pixels})
    if (isPossible[candidate])
      methods.push_back(candidate);
  e.specialize(method, methods, [&](int64_t chosen) {
    if (chosen == Copy) {
      e.loop(0, length, lanes,
             [&](Expr i) { target.store(i, read(i, lanes), lanes); });
    } else if (chosen == Dot) {
      emitDot(row, target);
    } else if (chosen == Windows) {
      auto body = [&](int64_t count) { emitWindows(row, target, count); };
      windows.isConstant() ? body(windows.getInt())
                           : e.specialize(windows, {1, 2}, body);
    } else {
      auto body = [&](int64_t width) { emitPixels(read, target, width); };
      Expr width = select(channels == 1, 1, select(channels <= 4, 4, lanes));
      if (channels.isConstant())
        body(std::min<int64_t>(lanes, llvm::PowerOf2Ceil(channels.getInt())));
      else
        e.specialize(width, {1, 4, lanes}, body);
    }
  });
}
