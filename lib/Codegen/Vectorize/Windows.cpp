//===- Windows.cpp - Reading lanes from short windows ---------------------===//
//
// A load from a `memref.subview` in the body stays within that window. So the
// window can be loaded whole, and the lanes picked from registers, where
// upstream's vectorizer would gather them from memory.
//
//===----------------------------------------------------------------------===//

#include "Evaluation.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The bytes that `resize.shuffle_bytes` picks among, and those of the widest
/// vector.
static constexpr int64_t shuffleBytes = 16;
static constexpr int64_t mostBytes = 64;
/// The bytes of a pixel that one load gets.
static constexpr int64_t pixelBytes = 8;

int64_t Evaluation::getGroupLanes(Value value) const {
  if (!model.varies(value))
    return lanes;
  int64_t size = lanes;
  if (isa<BlockArgument>(value)) {
    const RowModel::Operand *input = model.getOperand(value);
    if (!input || readInput)
      return 1;
    Exprs offsets = getOffsets(*input, input->map);
    for (int64_t lane = 1; lane < lanes; ++lane)
      if (!offsets[lane].isSame(offsets[lane - 1]))
        size = std::gcd(size, lane);
    return size;
  }
  Operation *op = value.getDefiningOp();
  if (isa<linalg::IndexOp>(op) || op->getNumRegions() > 0)
    return 1;
  for (Value operand : op->getOperands())
    size = size == 1 ? 1 : std::min(size, getGroupLanes(operand));
  return size;
}

Buffer Evaluation::getStart(memref::SubViewOp window, int64_t lane) {
  OpFoldResult offset = window.getMixedOffsets()[0];
  if (auto value = dyn_cast<Value>(offset))
    offset = getLane(value, lane);
  return model.memory.at(window.getSource()) + e.wrapMixed(offset)[0];
}

Expr Evaluation::readGroups(memref::SubViewOp window, int64_t groupLanes,
                            Expr offset, int64_t count) {
  Exprs runs;
  for (int64_t lane = 0; lane < lanes; lane += groupLanes)
    runs.push_back(readRun(getStart(window, lane) + offset, count));
  return concatLanes(e, runs);
}

std::optional<Expr> Evaluation::readWindows(ArrayRef<memref::LoadOp> loads) {
  if (lanes == 1)
    return std::nullopt;
  if (loads.size() == 1)
    if (std::optional<Expr> runs = readRuns(loads[0]))
      return runs;
  if (std::optional<Expr> picked = permuteWindow(loads))
    return picked;
  if (std::optional<Expr> pairs = gatherPairs(loads))
    return pairs;
  return gatherPixelBytes(loads);
}

/// If each lane reads both bytes of a window of two, which one load gets.
std::optional<Expr> Evaluation::gatherPairs(ArrayRef<memref::LoadOp> loads) {
  memref::SubViewOp window = model.getWindow(loads[0]);
  if (loads.size() != 2 || window.getStaticSize(0) != 2 ||
      getScalar(window.getType()) != I8 ||
      model.getFusedResult(getStart(window, 0)) ||
      !llvm::all_of_zip(loads, llvm::seq(2), [&](memref::LoadOp load, int i) {
        return model.getWindow(load) == window &&
               getConstantIntValue(load.getIndices()[0]) == i;
      }))
    return std::nullopt;
  Exprs words;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    Value word = e.create<vector::BitCastOp>(
        VectorType::get(1, e.getI16Type()),
        getStart(window, lane).load(0, 2).getValue());
    words.push_back(e.wrap(e.create<vector::ExtractOp>(word, 0)));
  }
  return bitcastLanes(concatLanes(e, words), I8);
}

/// If the lanes of each group are neighbours in their window.
std::optional<Expr> Evaluation::readRuns(memref::LoadOp load) {
  memref::SubViewOp window = model.getWindow(load);
  Value position = load.getIndices()[0];
  int64_t group = getGroupLanes(window);
  std::optional<Exprs> offsets = getOffsets(position);
  if (group == 1 || !offsets ||
      !llvm::all_of(llvm::seq(lanes), [&](int64_t lane) {
        return (*offsets)[lane].is(lane % group);
      }))
    return std::nullopt;

  // All the reads of a small window share one load, which CSE sees to.
  Expr first = e.wrap(getLane(position, 0));
  int64_t size = window.getStaticSize(0);
  if (group == lanes && first.isConstant() && size >= lanes &&
      size * sizeOf(*getScalar(load.getType())) == shuffleBytes)
    return sliceLanes(readGroups(window, group, 0, size), first.getInt(),
                      lanes);
  return readGroups(window, group, first, group);
}

/// For each offset, the numbers of the bytes of the element that it picks.
Expr Evaluation::getByteControl(ArrayRef<Value> offsets) {
  Scalar type = *getScalar(offsets[0].getType());
  int64_t size = sizeOf(type);
  // Taps that differ by a constant share the rest. For words, LLVM sees to
  // that.
  auto sum = offsets[0].getDefiningOp<arith::AddIOp>();
  if (offsets.size() == 1 && size != 2 && sum && !model.varies(sum.getRhs()))
    return getByteControl(sum.getLhs()) +
           (e.wrap(getLane(sum.getRhs(), 0)) * size).to(I8);
  Expr control = getInterleaved(offsets);
  if (size == 1)
    return control;
  // Only words have a fast multiply that can spread a byte.
  if (size == 2)
    return bitcastLanes(control * 0x0202 + 0x0100, I8);
  Expr bytes = bitcastLanes(control * size, I8);
  SmallVector<int64_t> lowBytes;
  Exprs within;
  for (int64_t i = 0; i < bytes.getLanes(); ++i) {
    lowBytes.push_back(i - i % size);
    within.push_back(Expr(i % size).to(I8));
  }
  return shuffleLanes(bytes, bytes, lowBytes) + concatLanes(e, within);
}

/// If each group of lanes picks from one window, by offsets as wide as the
/// elements. The window is loaded a register's group at a time.
std::optional<Expr> Evaluation::permuteWindow(ArrayRef<memref::LoadOp> loads) {
  memref::SubViewOp window = model.getWindow(loads[0]);
  Scalar type = *getScalar(window.getType());
  int64_t size = sizeOf(type);
  Scalar bits = integerOfSize(size);
  SmallVector<Value> offsets;
  for (memref::LoadOp load : loads) {
    Operation *widened = load.getIndices()[0].getDefiningOp();
    if (model.getWindow(load) != window ||
        !isa_and_nonnull<arith::IndexCastOp, arith::IndexCastUIOp>(widened) ||
        widened->getOperand(0).getType() != e.getType(bits))
      return std::nullopt;
    offsets.push_back(widened->getOperand(0));
  }
  int64_t bytes = lanes * size * loads.size();
  int64_t shared = getGroupLanes(window);
  bool isWhole = bytes == model.target.vectorBytes &&
                 model.target.permutes(type) && shared == lanes;
  int64_t count = (isWhole ? bytes : shuffleBytes) / size;
  int64_t group = count / loads.size();
  int64_t length = window.getStaticSize(0);
  // An offset to a byte must fit in one.
  if (!model.target.hasShuffles() || bytes < shuffleBytes ||
      bytes > mostBytes || group == 0 || shared < group || length <= 0 ||
      length % count != 0 || length / count > (isWhole && size == 1 ? 4 : 8))
    return std::nullopt;

  Expr control = isWhole ? getInterleaved(offsets) : getByteControl(offsets);
  auto load = [&](int64_t first) {
    return bitcastLanes(readGroups(window, group, first, count),
                        isWhole ? bits : I8)
        .getValue();
  };
  Expr result;
  int64_t step = isWhole ? model.target.getPermutedVectors() * count : count;
  for (int64_t first = 0; first < length; first += step) {
    Value table = load(first);
    Value upper =
        step > count && first + count < length ? load(first + count) : Value();
    Value own =
        (isWhole || length == count ? control : control & (shuffleBytes - 1))
            .getValue();
    Expr picked = e.wrap(
        isWhole
            ? e.create<PermuteOp>(own.getType(), table, own, upper).getResult()
            : e.create<ShuffleBytesOp>(table, own).getResult());
    // A control counts lanes of the table, which may be bytes.
    Expr lane = control.getType() == I8 ? control.to(U8) : control;
    int64_t start = first * size / sizeOf(lane.getType());
    result = first == 0 ? picked : select(lane >= start, picked, result);
  }
  return bitcastLanes(result, type);
}

/// Eight bytes each of the first or the last two of every four pixels.
static Expr loadPixels(Emitter &e, ArrayRef<Buffer> pixels, int64_t half) {
  // As doubles, two load into one register without a shuffle.
  Exprs loaded;
  for (size_t lane = 2 * half; lane < pixels.size(); lane += 4)
    for (const Buffer &pixel : pixels.slice(lane, 2)) {
      Value one =
          e.create<vector::BitCastOp>(VectorType::get(1, e.getF64Type()),
                                      pixel.load(0, pixelBytes).getValue());
      loaded.push_back(e.wrap(e.create<vector::ExtractOp>(one, 0)));
    }
  return bitcastLanes(concatLanes(e, loaded), I8);
}

/// The byte `offset` of each pixel. All offsets share the same loads.
static Expr pickByte(Emitter &e, ArrayRef<Buffer> pixels, int64_t offset) {
  auto loadWords = [&](int64_t half) {
    return bitcastLanes(loadPixels(e, pixels, half), U32);
  };
  int64_t word = offset / 4;
  Expr low = loadWords(0);
  Expr words =
      shuffleGroups(low, loadWords(1), {word, word + 2, word + 4, word + 6});
  return (words >> (offset % 4 * 8)).to(I8);
}

/// The byte `channel` and the one `distance` after it, of each pixel of one row
/// and then of another. All channels share all but the last shuffle.
static Expr pickPairs(Emitter &e, ArrayRef<Buffer> above,
                      ArrayRef<Buffer> below, int64_t channel,
                      int64_t distance) {
  Exprs pairs;
  for (size_t lane = 0; lane < above.size(); ++lane)
    for (int64_t byte :
         {int64_t(0), distance, pixelBytes, distance + pixelBytes})
      pairs.push_back(Expr(lane % 4 + byte).to(I8));
  Value control = concatLanes(e, pairs).getValue();
  // Four pairs of this channel, and four of its neighbour.
  auto pickRow = [&](ArrayRef<Buffer> pixels) {
    Exprs halves;
    for (int64_t half : {0, 1}) {
      Value loaded = loadPixels(e, pixels, half).getValue();
      halves.push_back(
          bitcastLanes(e.wrap(e.create<ShuffleBytesOp>(loaded, control)), I32));
    }
    int64_t i = channel / 2 * 2;
    return bitcastLanes(
        shuffleGroups(halves[0], halves[1], {i, i + 4, i + 1, i + 5}), I16);
  };
  int64_t i = channel % 2 * 4;
  Expr first = pickRow(above);
  return bitcastLanes(
      shuffleGroups(first, pickRow(below),
                    {i, i + 8, i + 1, i + 9, i + 2, i + 10, i + 3, i + 11}),
      I8);
}

/// If each lane reads fixed elements of a window of its own, and those are
/// bytes, or computed from bytes.
std::optional<Expr>
Evaluation::gatherPixelBytes(ArrayRef<memref::LoadOp> loads) {
  SmallVector<int64_t> offsets;
  SmallVector<SmallVector<Buffer, 0>> pixels;
  for (memref::LoadOp load : loads) {
    memref::SubViewOp window = model.getWindow(load);
    std::optional<int64_t> offset = getConstantIntValue(load.getIndices()[0]);
    if (lanes < 4 || !offset || uint64_t(*offset) >= pixelBytes ||
        window.getStaticSize(0) < pixelBytes || getGroupLanes(window) > 1)
      return std::nullopt;
    offsets.push_back(*offset);
    pixels.push_back(
        llvm::map_to_vector<0>(llvm::seq(lanes), [&](int64_t lane) {
          return getStart(window, lane);
        }));
  }
  auto isBytes = [](const Buffer &buffer) { return buffer.getType() == I8; };

  if (std::optional<unsigned> result = model.getFusedResult(pixels[0][0])) {
    const RowModel &producer = *model.producer;
    if (loads.size() > 1 || !producer.isElementwise() ||
        !llvm::all_of(producer.getInputs(),
                      [&](const View &input) { return isBytes(input.buffer); }))
      return std::nullopt;
    auto gather = [&](const Buffer &input) {
      auto moved = llvm::map_to_vector<0>(pixels[0], [&](const Buffer &pixel) {
        return input + pixel.getOffset();
      });
      return pickByte(e, moved, offsets[0]);
    };
    Evaluation gathered(producer, {0}, lanes);
    gathered.readInput = gather;
    return gathered.getResult(*result);
  }
  if (!llvm::all_of(pixels, [&](ArrayRef<Buffer> own) {
        return isBytes(own[0]) && !model.getFusedResult(own[0]);
      }))
    return std::nullopt;
  if (loads.size() == 1)
    return pickByte(e, pixels[0], offsets[0]);
  int64_t distance = offsets[1] - offsets[0];
  if (loads.size() != 4 || 4 * lanes > mostBytes ||
      !model.target.hasShuffles() || offsets[0] >= 4 ||
      uint64_t(distance) > 4 || offsets[2] != offsets[0] ||
      offsets[3] != offsets[1] ||
      model.getWindow(loads[0]) != model.getWindow(loads[1]) ||
      model.getWindow(loads[2]) != model.getWindow(loads[3]))
    return std::nullopt;
  return pickPairs(e, pixels[0], pixels[2], offsets[0], distance);
}
