//===- WindowRows.cpp - Rows whose tables stay in registers ---------------===//

#include "WindowRows.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

/// What one is in a weight that multiplies bytes.
static constexpr int64_t byteWeightUnit = 1 << Arithmetic::fractionBits;

WindowRows::WindowRows(const Job &job, const Arithmetic &arithmetic)
    : job(job), m(job.m), e(m.e), arithmetic(arithmetic), x(job.layout->x),
      element(arithmetic.getStoredElement()),
      taps(getNaturalTaps(job.resample.getMode())),
      lanes(arithmetic.getLanes()), windowSize(m.getWindowSize(element)),
      groupLanes(lanes * windowSize / m.getLanes(element)),
      channels(job.layout->channels), length(job.layout->getOutputLength()),
      factor(getFactor(x)), run(lanes - lanes % (factor * channels)),
      windows(countWindows()) {}

/// If the target can't pick from both at once, that is quick only with constant
/// offsets.
bool WindowRows::mayTakeTwo() const {
  bool isQuick =
      (m.target.permutes(element) && m.target.getPermutedVectors() == 2) ||
      (channels.isConstant() && x.firsts.getContents());
  return isQuick && !arithmetic.pairsBytes();
}

/// With short windows the loop is bound by its work, and not by its stores.
/// Then it can't afford idle lanes, nor to pair the bytes of a long row twice.
Expr WindowRows::beatsRing() const {
  constexpr int64_t shortVectors = 10;
  if (windowSize * sizeOf(element) == 64)
    return true;
  return (8 * run >= 7 * lanes) &
         (!arithmetic.pairsBytes() | (length <= shortVectors * lanes));
}

Expr WindowRows::countWindows() const {
  bool readsElements = !arithmetic.filters() || arithmetic.keepsBits() ||
                       arithmetic.pairsBytes();
  if (!readsElements || !m.target.hasShuffles() || isComplex(element))
    return 0;
  // A vector starts or ends with a pixel, but its groups need not.
  Expr pixels = groupLanes == lanes ? ceilDiv(lanes, channels)
                                    : ceilDiv(groupLanes - 1, channels) + 1;
  Expr span = (ceilDiv(pixels - 1, factor) + taps) * channels;
  Expr count = ceilDiv(span, windowSize);
  // Only rows that have all parts get code for two.
  Expr most = select(mayTakeTwo() & (length > 2 * lanes), 2, 1);
  return select((run > 0) & (count <= most) & beatsRing(), count, 0);
}

Expr WindowRows::suitsWeights(Expr may) const {
  if (!arithmetic.pairsBytes())
    return may;
  return x.holdsForAll(m, may, [&](Expr i) {
    Expr scaled = x.weights.load(2 * i + 1) * byteWeightUnit;
    return floor(scaled) == scaled;
  });
}

int64_t WindowRows::countWeights() const {
  return !arithmetic.filters() ? 0 : arithmetic.isFixed() ? 1 : taps;
}

Expr WindowRows::getElement(Expr part, Expr lane) const {
  Expr position = select(part == int(Last), max(length - lanes, 0) + lane,
                         part * run + min(lane, run - 1));
  return min(position, length - 1);
}

void WindowRows::pack() {
  if (applies().is(false))
    return;
  Expr parts = select(applies(), int(NumParts), 0);
  auto getSource = [&](Expr part, Expr lane) {
    Expr i = getElement(part, lane);
    return x.firsts.load(i / channels).to(Index) * channels + i % channels;
  };
  auto getStart = [&](Expr part, Expr group) {
    return getSource(part, group * groupLanes) / channels * channels;
  };
  tables.starts =
      m.storage.tabulate({parts, lanes / groupLanes}, I64,
                         [&](Indices i) { return getStart(i[0], i[1]); });
  Scalar entries = integerOfSize(m.target.vectorBytes / lanes);
  tables.offsets = m.storage.tabulate({parts, lanes}, entries, [&](Indices i) {
    Expr offset = getSource(i[0], i[1]) - getStart(i[0], i[1] / groupLanes);
    return arithmetic.pairsBytes() ? joinHalves(offset, offset + channels, I16)
                                   : offset;
  });
  if (!arithmetic.filters())
    return;
  auto getWeight = [&](Indices i) {
    Buffer own = x.weights + getElement(i[1], i[2]) / channels * taps;
    if (!arithmetic.isFixed())
      return own.load(i[0]);
    Expr second = (own.load(1) * byteWeightUnit).to(I32);
    return joinHalves(byteWeightUnit - second, second, I16);
  };
  tables.weights = m.storage.tabulate({countWeights(), parts, lanes},
                                      arithmetic.getType(), getWeight);
}

void WindowRows::emitPart(const RowGroup &group, const Tables &own, Part part,
                          Variant variant) const {
  Expr last = max(length - lanes, 0);
  RowOp op(e, {part == Middle ? (last - 1) / run : 1,
               min(part == Last ? length : run, lanes)});
  auto read = [&](const Buffer &table, int64_t k) {
    return op.read(table + (k * NumParts + part) * lanes, {0, 1});
  };
  int64_t groups = lanes / groupLanes;
  Expr start = op.readTable(own.starts + part * groups, Expr(groups),
                            op.getDim(1).floorDiv(groupLanes));
  start = start.to(Index) + op.getIndex(0) * (run / factor);
  Expr offset = read(own.offsets, 0);
  Exprs weights;
  for (int64_t k = 0; k < countWeights(); ++k)
    weights.push_back(read(own.weights, k));
  lookAhead(group.inputs.back() + start, /*toWrite=*/false);

  auto resample = [&](const Buffer &input) {
    Buffer window = (input + start).slice(variant.windows * windowSize);
    auto pick = [&](Expr i) {
      return window.load((sizeOf(element) == 1 ? i.to(U8) : i).to(Index));
    };
    Exprs samples;
    if (arithmetic.pairsBytes()) {
      for (Expr i : splitHalves(offset))
        samples.push_back(pick(i).to(U8));
      return addProducts(e, samples, splitHalves(weights[0]), I16);
    }
    for (int64_t k = 0; k < taps; ++k)
      samples.push_back(pick(offset + (channels * k).to(offset.getType())));
    return weigh(arithmetic, samples, weights);
  };
  group.write(op, part == Last ? last : int(part) * run, run,
              llvm::map_to_vector(group.inputs, resample), variant.looksAhead);
  op.finish(RowHints{.lanes = lanes, .overrun = true});
}

void WindowRows::withMaker(const Tasks &tasks,
                           function_ref<void(GroupMaker)> body) const {
  // LLVM can tell that no store changes such a copy, so it loads it only once.
  auto copyToStack = [&](const Buffer &table, int64_t size) {
    if (!table || table.getContents())
      return table;
    Buffer copy = tasks.allocateSmall(size, table.getType());
    table.copyTo(copy, size);
    return copy;
  };
  int64_t size = NumParts * lanes;
  Tables own = {copyToStack(tables.starts, size / groupLanes),
                copyToStack(tables.offsets, size),
                copyToStack(tables.weights, countWeights() * size)};
  auto withVariant = [&](Variant variant) {
    body([&](const RowGroup &group) {
      for (int64_t part = 0; part < variant.parts - 1; ++part)
        emitPart(group, own, Part(part), variant);
      emitPart(group, own, Last, variant);
    });
  };
  auto withAllParts = [&] {
    // Nearest has time to spare for it, even within the cache.
    Expr looksAhead = job.sink.isLarge() | !arithmetic.filters();
    e.specialize(looksAhead.to(Index), {0, 1},
                 [&](bool does) { withVariant({NumParts, 1, does}); });
  };
  // A short row is less work than branches in it would be.
  auto withOneWindow = [&] {
    e.specialize(
        1 + (length > lanes).to(Index) + (length > lanes + run).to(Index),
        {1, 2}, [&](int64_t parts) { withVariant({parts, 1, false}); },
        withAllParts);
  };
  e.when(!mayTakeTwo() | (windows == 1), withOneWindow,
         [&] { withVariant({NumParts, 2, true}); });
}
