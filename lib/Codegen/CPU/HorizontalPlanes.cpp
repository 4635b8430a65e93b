//===- HorizontalPlanes.cpp - From byte pixels to float planes ------------===//

#include "Horizontal.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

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

void Horizontal::packPlanes(const Layout &layout) {
  if (!method.is(Planes))
    return;
  Expr count = ceilDiv(x.output, lanes);
  auto getPixel = [&](Expr v, Expr lane) {
    return min(v * lanes + lane, x.output - 1);
  };
  bases = runtime.tabulate({count, lanes}, I64, [&](Indices i) {
    return x.firsts.load(getPixel(i[0], i[1])).to(Index) * channels;
  });
  windowWeights = runtime.tabulate({count, 2, lanes}, F32, [&](Indices i) {
    return x.weights.load(getPixel(i[0], i[2]) * 2 + i[1]);
  });
  if (m.target.level < 2 || !hasSixBitWeights(e, x) ||
      !hasSixBitWeights(e, layout.y))
    return;
  byteWeights =
      runtime.tabulate({count, 2, lanes / 4, 4, 2, 2}, I8, [&](Indices i) {
        Expr pixel = getPixel(i[0], i[2] * 4 + i[1] * 2 + i[4]);
        return x.weights.load(pixel * 2 + i[5]) * 64.0;
      });
}

Exprs Horizontal::loadStarts(Expr v) const {
  return llvm::map_to_vector<4>(llvm::seq(lanes), [&](int64_t lane) {
    return bases.load(v * lanes + lane).to(Index);
  });
}

/// Eight bytes each of the first or the last two of every four pixels.
static Expr loadPixels(Emitter &e, const Buffer &row, ArrayRef<Expr> starts,
                       int64_t half) {
  // As doubles, two load into one register without a shuffle.
  Exprs pixels;
  for (size_t lane = 2 * half; lane < starts.size(); lane += 4)
    for (Expr start : starts.slice(lane, 2))
      pixels.push_back(e.wrap(e.create<LLVM::BitcastOp>(
          e.getF64Type(), (row + start).as(I8).load(0, 8).getValue())));
  return bitcastLanes(concatLanes(e, pixels), U32);
}

/// The element `offset` past each of `starts`. Eight bytes hold both taps of a
/// pixel, so all offsets share the same loads.
static Expr gatherElements(Emitter &e, const Buffer &row, ArrayRef<Expr> starts,
                           int64_t offset) {
  if (sizeOf(row.getType()) > 1)
    return concatLanes(e, llvm::map_to_vector(starts, [&](Expr start) {
                         return row.load(start + offset);
                       }));
  int64_t word = offset / 4;
  Expr words = shuffleGroups(loadPixels(e, row, starts, 0),
                             loadPixels(e, row, starts, 1),
                             {word, word + 2, word + 4, word + 6});
  return (words >> (offset % 4 * 8)).to(U8).to(row.getType());
}

void Horizontal::emitPlanes(Gatherer gather, const Buffer &target) const {
  e.loop(ceilDiv(x.output, lanes), [&](Expr v) {
    Exprs starts = loadStarts(v);
    Exprs results;
    for (int64_t channel = 0; channel < channels.getInt(); ++channel) {
      auto sample = [&](int64_t tap) {
        return gather(lanes, [&](const Buffer &row) {
          return gatherElements(e, row, starts,
                                tap * channels.getInt() + channel);
        });
      };
      results.push_back(arithmetic.blend(2, sample, [&](int64_t tap) {
        return windowWeights.load((v * 2 + tap) * lanes, lanes);
      }));
    }
    for (auto [channel, result] : llvm::enumerate(results))
      target.store(channel * getPlanePitch() + v * lanes, result, lanes);
  });
}

void Horizontal::emitExactPlanes(ArrayRef<Buffer> rows, Expr secondWeight,
                                 const Buffer &target) const {
  int64_t bytes = 4 * lanes;
  int64_t count = channels.getInt();
  Expr second = roundSmall(secondWeight.to(F32) * 64.0);
  Expr vertical =
      bitcastLanes(splat(e, (second << 16) | (64 - second), lanes), I16);
  // For each channel, the two taps of one pixel and then of the next.
  SmallVector<int64_t> pairs;
  for (int64_t channel = 0; channel < 4; ++channel)
    pairs.append({channel, channel + count, channel + 8, channel + count + 8});

  e.loop(ceilDiv(x.output, lanes), [&](Expr v) {
    Exprs starts = loadStarts(v);
    // For each row, four int16 of two channels, and of the other two.
    SmallVector<std::array<Expr, 2>, 2> sums;
    for (const Buffer &row : rows) {
      Exprs halves;
      for (int64_t half : {0, 1}) {
        Expr pixels = bitcastLanes(loadPixels(e, row, starts, half), I8);
        halves.push_back(
            bitcastLanes(m.multiplyBytePairs(
                             shuffleGroups(pixels, pixels, pairs),
                             byteWeights.load((v * 2 + half) * bytes, bytes)),
                         I32));
      }
      sums.push_back(
          {bitcastLanes(shuffleGroups(halves[0], halves[1], {0, 4, 1, 5}), I16),
           bitcastLanes(shuffleGroups(halves[0], halves[1], {2, 6, 3, 7}),
                        I16)});
    }
    for (int64_t channel = 0; channel < count; ++channel) {
      int64_t i = channel % 2 * 4;
      Expr both =
          shuffleGroups(sums[0][channel / 2], sums[1][channel / 2],
                        {i, i + 8, i + 1, i + 9, i + 2, i + 10, i + 3, i + 11});
      target.store(channel * getPlanePitch() + v * lanes,
                   m.multiplyPairs(both, vertical).to(F32) * 0x1p-12, lanes);
    }
  });
}
