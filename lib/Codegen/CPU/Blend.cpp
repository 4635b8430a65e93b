//===- Blend.cpp - Blending input rows, before X is resampled -------------===//

#include "Blend.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

static void listPlaneTaps(Emitter &e, const Layout &layout, Indices plane,
                          const Scratch &scratch) {
  Exprs taps;
  Exprs inputShape;
  Exprs firsts;
  for (auto [axis, i] : llvm::zip_equal(layout.outer, plane)) {
    taps.push_back(axis.getTaps());
    inputShape.push_back(axis.input);
    firsts.push_back(axis.getFirst(e, i));
  }
  e.loopOverBox(Exprs(taps.size(), 0), taps, [&](Indices tap) {
    Exprs sample;
    Expr weight = 1.0;
    for (auto [axis, i, first, k] :
         llvm::zip_equal(layout.outer, plane, firsts, tap)) {
      sample.push_back(axis.clampSample(first + k));
      weight = weight * axis.getWeight(e, i, k).to(F64);
    }
    Expr entry = linearize(tap, taps);
    scratch.planes.store(entry, linearize(sample, inputShape) * layout.y.input);
    scratch.planeWeights.store(entry, weight);
  });
}

Blend::Blend(const Job &job, const Choices &choices, const Stack &stack,
             const ScratchSizes &sizes, const Scratch &scratch, Indices plane)
    : job(job), e(job.m.e), choices(choices), arithmetic(choices.arithmetic),
      source(job.source), y(job.layout->y), stack(stack), sizes(sizes),
      scratch(scratch), sums(job, arithmetic, scratch),
      planeTaps(arithmetic.isWide() ? 1 : job.layout->getPlaneTaps()),
      keysAreInputs(choices.blendsLast | y.copied),
      isOneRow(keysAreInputs & (planeTaps == 1)) {
  listPlaneTaps(e, *job.layout, plane, scratch);
  base = scratch.planes.load(0).to(Index);
  for (auto [number, axis] : llvm::enumerate(job.layout->outer))
    memberRows =
        int64_t(number) == job.bundle ? y.input : memberRows * axis.input;
}

void Blend::forTaps(Keys keys, function_ref<void(FewTaps)> few,
                    function_ref<void()> many) const {
  int64_t taps = getNaturalTaps(job.resample.getMode());
  auto alongY = [&](Expr key) {
    Exprs parts = stack.getParts(key);
    return llvm::map_to_vector<4>(llvm::seq(taps), [&](int64_t k) {
      return Tap{getBase(keys) + stack.getRow(key, k),
                 taps == 1 ? 1 : parts[k / choices.yWeights.getTapsPerPart()]};
    });
  };
  auto acrossPlanes = [&] {
    auto planes = llvm::map_to_vector<4>(llvm::seq(taps), [&](int64_t k) {
      return Tap{scratch.planes.load(k).to(Index) + keys.member * memberRows,
                 arithmetic.getWeight(scratch.planeWeights.load(k))};
    });
    few([&](Expr key) {
      return llvm::map_to_vector<4>(
          planes, [&](Tap tap) { return Tap{tap.row + key, tap.weight}; });
    });
  };
  e.when(
      stack.hasTables & (planeTaps == 1), [&] { few(alongY); },
      [&] { e.when(keysAreInputs & (planeTaps == taps), acrossPlanes, many); });
}

void Blend::emitMany(Expr key, Expr member, const Buffer &target) const {
  Expr firstY = e.choose(
      choices.blendsLast, [&] { return key; },
      [&] { return y.getFirst(e, key); });
  Expr tapsY = select(choices.blendsLast, 1, y.getTaps());
  auto next = [&](Exprs &counters) {
    Expr entry = planeTaps.is(1) ? 0 : counters[0];
    Expr k = tapsY.is(1) ? 0 : counters[1];
    Expr row = scratch.planes.load(entry).to(Index) + member * memberRows;
    Expr weight = e.choose(
        choices.blendsLast, [] { return 1.0; },
        [&] { return y.getWeight(e, key, k).to(F64); });
    Expr wraps = k + 1 == tapsY;
    counters = {entry + wraps.to(Index), select(wraps, 0, k + 1)};
    return Tap{row + y.clampSample(firstY + k),
               planeTaps.is(1) ? weight
                               : weight * scratch.planeWeights.load(entry)};
  };
  sums.emit(planeTaps * tapsY, next, target);
}

/// Several short rows at once are more than the processor's own prefetching
/// follows. So `op` asks for those that the output after the next will add.
void Blend::prefetchNewRows(RowOp &op, Expr firstRow, Expr end,
                            int64_t parts) const {
  Buffer input = source.getPlainInput();
  if (!input)
    return;
  int64_t count = arithmetic.isLinear() ? parts : (parts + 1) / 2;
  Expr begin =
      source.locate(firstRow).offset + job.layout->getUsedRange(e).first;
  for (int64_t k = count; k < 2 * count; ++k)
    (input +
     (begin + (end + k) * source.getSpacing().getPitch() + op.getIndex(0)))
        .prefetch(/*toWrite=*/false);
}

/// All the taps go in one op, since the sums of a vector fit in registers.
void Blend::emitWide(Expr key, Expr firstRow, const Buffer &target) const {
  const Weights &weights = choices.yWeights;
  Expr parts = weights.getParts(y.width);
  Expr first = y.firsts.load(key).to(Index);
  Expr total = e.loop(0, parts, 1, Expr(0).to(I32), [&](Expr p, Indices sofar) {
    Expr sum = sofar[0];
    for (auto [k, weight] :
         llvm::enumerate(splitHalves(weights.load(key, p)))) {
      Expr row = firstRow + clamp(first + 2 * p + k, 0, y.input - 1);
      scratch.tapRows.store(
          2 * p + k, source.isOneArray() ? source.locate(row).offset : row);
      sum = sum + weight.to(I32);
    }
    return Exprs{sum};
  })[0];
  // The sum starts from what centres it, and what rounds it.
  Expr shift = weights.getShift() - Arithmetic::fractionBits;
  Expr start = (1 << (shift - 1)) - total * 128;

  auto [begin, used] = job.layout->getUsedRange(e);
  int64_t lanes = source.getLanes(job.m.getLanes(I8));
  auto addPart = [&](RowOp &op, Expr sum, Expr p) {
    for (auto [k, weight] :
         llvm::enumerate(splitHalves(weights.load(key, p)))) {
      Expr listed = scratch.tapRows.load(2 * p + k).to(Index);
      Expr sample = source.isOneArray()
                        ? source.read(op, source.locate(0), listed + begin)
                        : source.read(op, source.locate(listed), begin);
      sum = sum + multiplyWide(e, arithmetic.toUnsigned(sample), weight, I32);
    }
    return sum;
  };
  auto emitSum = [&](Expr length, function_ref<Expr(RowOp &)> getSum) {
    RowOp op(e, length);
    op.write(target + begin, {1}, toWord(e, getSum(op) >> shift));
    op.finish(RowHints{lanes});
  };
  // A few parts are less work than the loop over them.
  auto emitUnrolled = [&](int64_t count) {
    emitSum(max(used, lanes), [&](RowOp &op) {
      prefetchNewRows(op, firstRow, first + 2 * count, count);
      Expr sum = start;
      for (int64_t p = 0; p < count; ++p)
        sum = addPart(op, sum, p);
      return sum;
    });
  };
  auto emitLoop = [&] {
    emitSum(used, [&](RowOp &op) {
      return e.loop(0, parts, 1, start, [&](Expr p, Indices sum) {
        // So many rows are long ones. Each is asked for a few lines on.
        constexpr int64_t lead = 512;
        if (Buffer input = source.getPlainInput())
          for (int64_t k : {0, 1}) {
            Expr row = scratch.tapRows.load(2 * p + k).to(Index);
            (input + (row + (begin + lead) + op.getIndex(0)))
                .prefetch(/*toWrite=*/false);
          }
        return Exprs{addPart(op, sum[0], p)};
      })[0];
    });
  };
  if (!source.isOneArray())
    return emitLoop();
  // A short row takes one whole vector, unless that would leave the source.
  Expr fits = e.choose(
      used >= lanes, [] { return true; },
      [&] {
        Expr low = clamp(first, 0, y.input - 1);
        Expr count = clamp(first + 2 * parts - 1, 0, y.input - 1) + 1 - low;
        return source.getSpacing().countRowsWithSlack(e, firstRow + low, count,
                                                      lanes) == count;
      });
  e.specialize(select(fits, parts, 0), {2, 3, 4, 5}, emitUnrolled, emitLoop);
}

RowRun Blend::emit(Keys keys, bool asElements, const RowRun &band) const {
  auto forKeys = [&](function_ref<void(Expr, const Buffer &)> body) {
    e.loop(keys.count, [&](Expr i) { body(keys.first + i, band[i]); });
  };
  auto emitFew = [&](FewTaps getTaps) {
    forKeys([&](Expr key, const Buffer &row) {
      sums.emitChunk(getTaps(key), {}, row);
    });
  };
  auto emitBlends = [&] {
    if (arithmetic.isWide())
      return forKeys([&](Expr key, const Buffer &row) {
        emitWide(key, getBase(keys), row);
      });
    forTaps(keys, emitFew, [&] {
      if (arithmetic.filters())
        forKeys([&](Expr key, const Buffer &row) {
          emitMany(key, keys.member, row);
        });
    });
  };

  Buffer input = source.getPlainInput();
  Expr first = getBase(keys) + keys.first;
  Expr isInPlace = false;
  if (input && (asElements || arithmetic.keepsBits()))
    isInPlace = (asElements | isOneRow) & (job.layout->getPadding() == 0) &
                (countRowsWithSlack(keys) == keys.count);
  e.when(!isInPlace, [&] {
    e.when(
        asElements | isOneRow,
        [&] {
          emitFew([&](Expr key) {
            return SmallVector<Tap, 4>{{getBase(keys) + key, 1}};
          });
        },
        emitBlends);
  });
  if (isInPlace.is(false))
    return band;
  RowRun own = {input + source.locate(first).offset,
                source.getSpacing().getPitch()};
  return select(isInPlace, own, band);
}

Expr Blend::maySkip(Keys keys) const {
  if (choices.isSparse.is(false))
    return false;
  // The last row that any of the keys reads.
  Expr last = keys.first + keys.count - 1;
  last = e.choose(
      keysAreInputs, [&] { return last; },
      [&] {
        return stack.hasTables.is(false)
                   ? stack.inputs
                   : e.choose(
                         stack.hasTables & stack.rises,
                         [&] { return stack.getLastRow(last); },
                         [&] { return stack.inputs; });
      });
  Expr lastPlane =
      scratch.planes.load(planeTaps - 1).to(Index) + keys.member * memberRows;
  Expr isFew = isOneRow | keysAreInputs | stack.hasTables;
  Expr count = lastPlane + last + 1 - getBase(keys);
  Expr slack = getRowSlack(arithmetic.getType());
  return choices.isSparse & isFew &
         (source.getSpacing().countRowsWithSlack(e, getBase(keys), count,
                                                 slack) == count);
}

void Blend::emitSparse(Keys keys, function_ref<Buffer(Expr)> getOutput,
                       function_ref<Buffer()> allocateRow) const {
  Expr length = job.layout->getInputLength();
  auto emitFew = [&](FewTaps getTaps) {
    e.loop(keys.first, keys.first + keys.count, 1, [&](Expr key) {
      SmallVector<Tap, 4> taps = getTaps(key);
      Buffer output = getOutput(key);
      auto compute = [&] {
        Buffer row = allocateRow();
        sums.emitChunk(taps, {}, row, /*fused=*/true);
        return row.slice(length + getRowSlack(arithmetic.getType()));
      };
      RowMethod::SparseRow row = {compute, {}, taps.back().weight};
      if (Buffer bytes = source.getCastBytes(); bytes && taps.size() == 2)
        for (const Tap &tap : taps)
          row.bytes.push_back(bytes + source.locate(tap.row).offset);
      choices.horizontal->emitSparse(row, output);
    });
  };
  e.when(
      isOneRow,
      [&] {
        emitFew([&](Expr key) {
          return SmallVector<Tap, 4>{{getBase(keys) + key, 1}};
        });
      },
      [&] {
        if (getNaturalTaps(job.resample.getMode()) <= 2)
          forTaps(keys, emitFew, [] {});
      });
}
