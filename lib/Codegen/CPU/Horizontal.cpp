//===- Horizontal.cpp - Resampling along a row ----------------------------===//

#include "Horizontal.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most taps that are unrolled.
static constexpr int64_t unrollLimit = 32;

Exprs Horizontal::loadBases(Expr v) const {
  return llvm::map_to_vector<4>(llvm::seq(groups), [&](int64_t group) {
    return bases.load(v * groups + group).to(Index);
  });
}

Expr Horizontal::loadWindow(const Buffer &row, ArrayRef<Expr> starts) const {
  return concatLanes(e, llvm::map_to_vector(starts, [&](Expr start) {
                       return row.load(start,
                                       m.getLanes(row.getType()) / groups);
                     }));
}

/// Each tap has the same pattern, one pixel further on. If a window has room,
/// `tapsPerLoad` of them share it.
Exprs Horizontal::computeWindows(Expr v, ArrayRef<Buffer> rows, int64_t count,
                                 int64_t tapsPerLoad) const {
  bool isWhole = permutesWholeVectors();
  int64_t taps = x.width.isConstant() ? x.width.getInt() : naturalTaps;
  int64_t controlCount = isWhole ? 1 : count;
  Scalar bits = controls.getType();
  // What moves a control on by one pixel.
  Expr advance =
      (isWhole ? channels : channels * sizeOf(type) * 0x0101010101010101)
          .to(bits);
  Exprs starts = loadBases(v);
  Exprs control;
  for (int64_t w = 0; w < controlCount; ++w)
    control.push_back(controls.load((v * controlCount + w) * lanes, lanes));
  Exprs weights;
  for (int64_t tap = 0; arithmetic.filters() && tap < taps; ++tap)
    weights.push_back(windowWeights.load((v * taps + tap) * lanes, lanes));

  auto gather = [&](const Buffer &row, int64_t tap) {
    int64_t within = tap % tapsPerLoad;
    Expr gathered;
    for (int64_t w = 0; w < count; ++w) {
      Expr window = loadWindow(
          row + (channels * (tap - within) + w * groupLanes), starts);
      Expr own = control[isWhole ? 0 : w] + advance * within;
      Expr picked =
          isWhole ? m.permuteLanes(window, own) : m.shuffleBytes(window, own);
      if (w == 0)
        gathered = picked;
      else if (isWhole)
        gathered = select(own >= w * lanes, picked, gathered);
      else
        gathered =
            (gathered.bitcast(bits) | picked.bitcast(bits)).bitcast(type);
    }
    return gathered;
  };
  return llvm::map_to_vector<4>(rows, [&](const Buffer &row) {
    return arithmetic.blend(
        taps, [&](int64_t k) { return gather(row, k); },
        [&](int64_t k) { return weights[k]; });
  });
}

Expr Horizontal::getTapsPerLoad() const {
  return select(windows == 1, (groupLanes - span) / channels + 1, 1);
}

Exprs Horizontal::compute(Expr v, ArrayRef<Buffer> rows) const {
  if (method.is(Pairs))
    return computePairs(v, rows);
  return computeWindows(v, rows, windows.getInt(), getTapsPerLoad().getInt());
}

/// The sums of each four lanes of four vectors, transposed into one.
static Expr addQuads(ArrayRef<Expr> sums) {
  auto addPairs = [](Expr a, Expr b) {
    return shuffleGroups(a, b, {0, 4, 1, 5}) +
           shuffleGroups(a, b, {2, 6, 3, 7});
  };
  Expr low = addPairs(sums[0], sums[1]);
  Expr high = addPairs(sums[2], sums[3]);
  return shuffleGroups(low, high, {0, 1, 4, 5}) +
         shuffleGroups(low, high, {2, 3, 6, 7});
}

void Horizontal::emitDot(Batch rows) const {
  Expr quads = ceilDiv(x.width, 4);
  // Past the last tap, a NaN times zero would spread too far.
  Exprs isTap;
  for (int64_t lane = 0; lane < lanes; ++lane)
    isTap.push_back((quads - 1) * 4 + lane % 4 < x.width);
  Expr mask = concatLanes(e, isTap);

  auto emitVector = [&](Expr v, bool isLast) {
    Exprs starts;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      Expr pixel = v * lanes + lane;
      starts.push_back(
          x.firsts.load(isLast ? min(pixel, x.output - 1) : pixel).to(Index));
    }
    auto addQuad = [&](Expr quad, ArrayRef<Expr> sums, bool masked) {
      Exprs next(4 * rows.size());
      for (int64_t j = 0; j < 4; ++j) {
        Expr weights =
            dotWeights.load(((v * quads + quad) * 4 + j) * lanes, lanes);
        for (auto [r, row] : llvm::enumerate(llvm::make_first_range(rows))) {
          Exprs parts;
          for (int64_t lane = j; lane < lanes; lane += 4)
            parts.push_back((row + quad * 4).load(starts[lane], 4));
          Expr samples = concatLanes(e, parts);
          samples = masked ? select(mask, samples, 0.0) : samples;
          next[4 * r + j] =
              sums.empty() ? samples * weights
                           : m.multiplyAdd(samples, weights, sums[4 * r + j]);
        }
      }
      return next;
    };
    Exprs sums = addQuad(quads - 1, {}, !(x.width % 4).is(0));
    sums =
        e.loop(0, quads - 1, 1, sums, [&](Expr quad, ArrayRef<Expr> partial) {
          return addQuad(quad, partial, false);
        });
    for (auto [r, target] : llvm::enumerate(llvm::make_second_range(rows)))
      target.store(v * lanes, addQuads(ArrayRef(sums).slice(4 * r, 4)), lanes);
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
  // Four taps at a time, so that the sum isn't one chain of additions.
  Expr zero(e, e.materialize(Expr(-0.0).to(type), width), type);
  Expr whole = x.width & -4;
  Expr total = e.sum(whole >> 2, whole >> 2, zero, [&](Expr quad) {
    return arithmetic.blend(
        4, [&](int64_t k) { return sample(quad * 4 + k); },
        [&](int64_t k) { return weight(quad * 4 + k); });
  });
  return e.loop(whole, x.width, 1, total, [&](Expr k, ArrayRef<Expr> sum) {
    return Exprs{m.multiplyAdd(sample(k), weight(k), sum[0])};
  })[0];
}

/// A pixel's last vector may run into the next pixel, which overwrites it.
void Horizontal::emitPixels(Reader read, ArrayRef<Buffer> targets,
                            int64_t width) const {
  bool isUnrolled = (x.width <= unrollLimit).is(true);
  // If all of a pixel's taps fit in 16 bytes, one read gets them.
  int64_t together = 16 / sizeOf(type);
  bool readsOnce = width > 1 && (x.width > 1).is(true) &&
                   (x.width * channels <= together).is(true);
  auto emitPixel = [&](Expr pixel) {
    Expr first = x.firsts.load(pixel).to(Index) * channels;
    Buffer row = pixelWeights ? pixelWeights + pixel * x.width : Buffer();
    Exprs weights;
    for (int64_t k = 0; row && isUnrolled && k < x.width.getInt(); ++k)
      weights.push_back(splat(e, row.load(k), width));
    e.loop(0, width < lanes ? Expr(1) : channels, width, [&](Expr channel) {
      Exprs results;
      for (size_t r = 0; r < targets.size(); ++r) {
        Expr all = readsOnce ? read(r, first, together) : Expr();
        auto sample = [&](Expr k) {
          return readsOnce ? sliceLanes(all, (k * channels).getInt(), width)
                           : read(r, first + channel + k * channels, width);
        };
        results.push_back(sumTaps(width, sample, [&](Expr k) {
          return isUnrolled ? weights[k.getInt()] : row.load(k);
        }));
      }
      for (auto [target, result] : llvm::zip_equal(targets, results))
        target.store(pixel * channels + channel, result, width);
    });
  };
  // A narrow pixel is hardly more work than the loop around it.
  int64_t unroll = width <= 4 && (x.width <= 2).is(true) ? 4 : 1;
  Expr whole = x.output & -unroll;
  e.loop(0, whole, unroll, [&](Expr pixel) {
    for (int64_t i = 0; i < unroll; ++i)
      emitPixel(pixel + i);
  });
  if (unroll > 1)
    e.loop(whole, x.output, 1, emitPixel);
}

void Horizontal::forPixelWidth(function_ref<void(int64_t)> body) const {
  if (channels.isConstant())
    return body(
        std::min<int64_t>(lanes, llvm::PowerOf2Ceil(channels.getInt())));
  int64_t few = std::min<int64_t>(4, lanes);
  e.specialize(select(channels == 1, 1, select(channels <= few, few, lanes)),
               {1, few, lanes}, body);
}

void Horizontal::emitSparse(Reader read, const Buffer &target) const {
  forPixelWidth([&](int64_t width) { emitPixels(read, target, width); });
}

void Horizontal::emitVectors(Batch rows) const {
  auto inputs = llvm::to_vector(llvm::make_first_range(rows));
  auto emitWith = [&](function_ref<Exprs(Expr)> computeVector) {
    e.loop(vectors, [&](Expr v) {
      for (auto [row, result] : llvm::zip_equal(rows, computeVector(v)))
        row.second.store(v * lanes, result, lanes);
    });
  };
  if (hasRandomAccess())
    return emitWith([&](Expr v) { return compute(v, inputs); });
  auto emitWindows = [&](int64_t count, int64_t tapsPerLoad) {
    emitWith(
        [&](Expr v) { return computeWindows(v, inputs, count, tapsPerLoad); });
  };
  e.when(
      arithmetic.filters() & (getTapsPerLoad() >= 2),
      [&] { emitWindows(1, 2); },
      [&] {
        if (windows.isConstant())
          return emitWindows(windows.getInt(), 1);
        e.specialize(windows, {1, 2},
                     [&](int64_t count) { emitWindows(count, 1); });
      });
}

void Horizontal::emitMethod(Method chosen, Batch rows) const {
  if (chosen == Copy)
    return e.loop(0, length, lanes, [&](Expr i) {
      rows[0].second.store(i, rows[0].first.load(i, lanes), lanes);
    });
  if (chosen == Dot)
    return emitDot(rows);
  if (chosen == Planes)
    return emitPlanes(
        [&](int64_t, RowProgram::Loader load) { return load(rows[0].first); },
        rows[0].second);
  if (chosen != Pixels)
    return emitVectors(rows);
  auto read = [&](size_t r, Expr position, int64_t count) {
    return rows[r].first.load(position, count);
  };
  forPixelWidth([&](int64_t width) {
    emitPixels(read, llvm::to_vector(llvm::make_second_range(rows)), width);
  });
}

void Horizontal::emit(function_ref<Row(int64_t)> getRow) const {
  e.specialize(method, candidates, [&](int64_t chosen) {
    emitMethod(
        Method(chosen),
        llvm::map_to_vector<4>(llvm::seq(getBatch(Method(chosen))), getRow));
  });
}
