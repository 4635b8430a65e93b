//===- Accesses.cpp - Loading and storing the lanes of a vector -----------===//

#include "Evaluation.h"

using namespace mlir;
using namespace mlir::resize;

/// Elements that are spread this thinly, or less, are loaded with what lies
/// between them.
static constexpr int64_t sparsestRun = 4;

/// One of the subscripts that `RowModel` accepts.
static Expr evaluateSubscript(AffineExpr subscript, ArrayRef<Expr> index) {
  if (auto dim = dyn_cast<AffineDimExpr>(subscript))
    return index[dim.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(subscript))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(subscript);
  Expr i = evaluateSubscript(binary.getLHS(), index);
  int64_t divisor = cast<AffineConstantExpr>(binary.getRHS()).getValue();
  bool isMod = subscript.getKind() == AffineExprKind::Mod;
  if (i.isConstant())
    return isMod ? i % divisor : i / divisor;
  assert(llvm::isPowerOf2_64(divisor) && "only a known index has any divisor");
  return isMod ? i & (divisor - 1) : i >> llvm::Log2_64(divisor);
}

static Exprs evaluateMap(AffineMap map, ArrayRef<Expr> index) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr subscript) {
    return evaluateSubscript(subscript, index);
  });
}

Expr Evaluation::getFirstPosition(const RowModel::Operand &operand) const {
  return operand.getPosition(evaluateMap(operand.map, index));
}

Exprs Evaluation::getOffsets(const RowModel::Operand &operand,
                             AffineMap map) const {
  // An index that isn't known is a multiple of whatever divides it in a map.
  Exprs origin = llvm::map_to_vector<4>(
      index, [](Expr i) { return i.isConstant() ? i : 0; });
  Exprs first = evaluateMap(operand.map, origin);
  Exprs offsets;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    Exprs at = origin;
    for (auto [dim, i] : llvm::enumerate(at))
      i = i + getDistance(lane, dim);
    Exprs steps = evaluateMap(map, at);
    for (auto [step, from] : llvm::zip_equal(steps, first))
      step = step - from;
    offsets.push_back(operand.getPosition(steps));
  }
  return offsets;
}

std::optional<Exprs> Evaluation::getOffsets(Value position) {
  Exprs offsets(lanes, 0);
  if (!model.varies(position))
    return offsets;
  Operation *op = position.getDefiningOp();
  if (auto dim = dyn_cast_if_present<linalg::IndexOp>(op)) {
    for (auto [lane, offset] : llvm::enumerate(offsets))
      offset = getDistance(lane, dim.getDim());
    return offsets;
  }
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return std::nullopt;
  Value left = op->getOperand(0);
  Value right = op->getOperand(1);
  std::optional<Exprs> a = getOffsets(left);
  std::optional<Exprs> b = getOffsets(right);
  bool multiplies = isa<arith::MulIOp>(op);
  if (!a || !b || (multiplies && model.varies(left) && model.varies(right)))
    return std::nullopt;
  for (auto [offset, x, y] : llvm::zip_equal(offsets, *a, *b)) {
    if (multiplies)
      offset = (x + y) * e.wrap(getLane(model.varies(left) ? right : left, 0));
    else
      offset = isa<arith::AddIOp>(op) ? x + y : x - y;
  }
  return offsets;
}

/// `count` neighbours. Those of a fused producer are computed here.
Expr Evaluation::readRun(const Buffer &first, int64_t count) {
  std::optional<unsigned> result = model.getFusedResult(first);
  if (!result)
    return first.load(0, count);
  return Evaluation(*model.producer, first.getOffset(), count)
      .getResult(*result);
}

/// The elements at `offsets`, or one scalar if those are all the same. The
/// loads also cover those `beside` them, if that leaves no gap.
Expr Evaluation::readAt(const Buffer &first, ArrayRef<Expr> offsets,
                        ArrayRef<Expr> beside) {
  auto gather = [&] {
    return concatLanes(e, llvm::map_to_vector(offsets, [&](Expr offset) {
                         return readRun(first + offset, 1);
                       }));
  };
  if (!llvm::all_of(offsets, std::mem_fn(&Expr::isConstant)))
    return gather();
  SmallVector<int64_t> mask =
      llvm::map_to_vector(offsets, std::mem_fn(&Expr::getInt));
  int64_t count = mask.size();
  int64_t low = *llvm::min_element(mask);
  int64_t span = *llvm::max_element(mask) - low + 1;
  if (span == 1 || llvm::equal(mask, llvm::seq(low, low + count)))
    return readRun(first + low, span);
  if (span > sparsestRun * count)
    return gather();
  if (!beside.empty() && llvm::all_of(beside, std::mem_fn(&Expr::isConstant))) {
    auto all = llvm::map_to_vector(beside, std::mem_fn(&Expr::getInt));
    llvm::append_range(all, mask);
    llvm::sort(all);
    all.erase(llvm::unique(all), all.end());
    if (llvm::equal(all, llvm::seq_inclusive(all.front(), all.back())))
      std::tie(low, span) = std::pair(all.front(), all.size());
  }

  // The last load overlaps the one before it, so that none passes the span.
  int64_t width = llvm::bit_floor(uint64_t(std::min(span, count)));
  int64_t whole = span / width * width;
  Exprs loads;
  for (int64_t at = 0; at < span; at += width)
    loads.push_back(readRun(first + (low + std::min(at, span - width)), width));
  loads.resize(llvm::PowerOf2Ceil(loads.size()), Expr(loads[0]));
  for (int64_t &at : mask)
    at += (at - low < whole ? 0 : whole + width - span) - low;
  Expr all = concatLanes(e, loads);
  return shuffleLanes(all, all, mask);
}

/// Whether two maps differ only in constant subscripts.
static bool moveAlike(AffineMap a, AffineMap b) {
  return llvm::all_of_zip(
      a.getResults(), b.getResults(), [](AffineExpr x, AffineExpr y) {
        return x == y ||
               (isa<AffineConstantExpr>(x) && isa<AffineConstantExpr>(y));
      });
}

Expr Evaluation::readOperand(Value value) {
  const RowModel::Operand &operand = *model.getOperand(value);
  // Parts of one array that are read in turn can share their loads.
  Exprs beside;
  for (BlockArgument other : model.generic.getRegionInputArgs()) {
    AffineMap map = model.getOperand(other)->map;
    if (other != value && model.getMemRef(other) == model.getMemRef(value) &&
        moveAlike(operand.map, map))
      llvm::append_range(beside, getOffsets(operand, map));
  }
  return readAt(operand.buffer + getFirstPosition(operand),
                getOffsets(operand, operand.map), beside);
}

Expr Evaluation::read(memref::LoadOp load) {
  memref::SubViewOp window = model.getWindow(load);
  if (window)
    if (std::optional<Expr> loaded = readWindows(load))
      return *loaded;
  Value position = load.getIndices()[0];
  auto locate = [&](int64_t lane) {
    Buffer start =
        window ? getStart(window, lane) : model.memory.at(load.getMemRef());
    return start + e.wrap(getLane(position, lane));
  };
  if (!model.varies(load.getMemRef()))
    if (std::optional<Exprs> offsets = getOffsets(position))
      return readAt(locate(0), *offsets);
  return concatLanes(e,
                     llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
                       return readRun(locate(lane), 1);
                     }));
}

/// Parts that are neighbours in a table or a window need no shuffle of their
/// own.
std::optional<Expr> Evaluation::readInterleaved(ArrayRef<Value> parts) {
  auto loads = llvm::map_to_vector(
      parts, [](Value part) { return part.getDefiningOp<memref::LoadOp>(); });
  if (llvm::all_of(loads, [&](memref::LoadOp load) {
        return load && model.getWindow(load);
      }))
    return readWindows(loads);

  const RowModel::Operand *first = nullptr;
  Value table;
  Exprs offsets(lanes * parts.size());
  for (auto [part, value] : llvm::enumerate(parts)) {
    const RowModel::Operand *operand = model.getOperand(value);
    if (readInput || !operand)
      return std::nullopt;
    Value memref = model.getMemRef(value);
    if (!first)
      std::tie(first, table) = std::pair(operand, memref);
    if (memref != table || !moveAlike(first->map, operand->map) ||
        model.getFusedResult(operand->buffer))
      return std::nullopt;
    for (auto [lane, offset] :
         llvm::enumerate(getOffsets(*first, operand->map)))
      offsets[lane * parts.size() + part] = offset;
  }
  return splat(e, readAt(first->buffer + getFirstPosition(*first), offsets),
               offsets.size());
}

void Evaluation::prefetch(Block &block) {
  for (auto op : block.getOps<memref::PrefetchOp>()) {
    Expr position = e.wrap(getLane(op.getIndices()[0], 0));
    (model.memory.at(op.getMemref()) + position).prefetch(op.getIsWrite());
  }
}

Expr Evaluation::readOutput(unsigned number) {
  const RowModel::Operand &output = model.getOutput(number);
  Expr stride = output.getStride(model.laneDim);
  return readAt(output.buffer + getFirstPosition(output),
                llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
                  return stride * lane;
                }));
}

void Evaluation::writeOutput(unsigned number, Expr vector,
                             Buffer::StoreHints hints) {
  const RowModel::Operand &output = model.getOutput(number);
  Buffer first = output.buffer + getFirstPosition(output);
  Expr stride = output.getStride(model.laneDim);
  if (lanes == 1 || stride.is(1))
    return first.store(0, vector, lanes, hints);
  for (int64_t lane = 0; lane < lanes; ++lane)
    first.store(stride * lane, sliceLanes(vector, lane, 1));
}

void Evaluation::writeInterleaved() {
  auto yielded = llvm::to_vector(model.generic.getBody()->back().getOperands());
  int64_t count = yielded.size();
  // Elements that only change places take one shuffle.
  std::optional<Expr> all = readInterleaved(yielded);
  if (!all) {
    Exprs parts;
    for (int64_t part = 0; part < count; ++part)
      parts.push_back(splat(e, getResult(part), lanes));
    parts.resize(llvm::PowerOf2Ceil(count), Expr(parts[0]));
    SmallVector<int64_t> mask;
    for (int64_t i = 0; i < count * lanes; ++i)
      mask.push_back(i % count * lanes + i / count);
    Expr joined = concatLanes(e, parts);
    all = shuffleLanes(joined, joined, mask);
  }
  const RowModel::Operand &output = model.getOutput(0);
  Buffer first = output.buffer + getFirstPosition(output);
  // LLVM has its own recipe for one wide store, which suits narrow shuffles.
  if (!model.target.permutes(first.getType()))
    return first.store(0, *all, count * lanes);
  for (int64_t part = 0; part < count; ++part)
    first.store(part * lanes, sliceLanes(*all, part * lanes, lanes), lanes);
}
