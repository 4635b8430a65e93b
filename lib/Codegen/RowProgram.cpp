//===- RowProgram.cpp - A generic on tensors, a row at a time -------------===//

#include "resize/Codegen/RowProgram.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::resize;
using tensor::ExtractOp;

SmallVector<unsigned> resize::getRowDims(ArrayRef<Expr> shape, size_t first) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(first, shape.size()),
      [&](unsigned dim) { return !shape[dim].is(1); });
}

std::optional<Expr> resize::getRowStride(ArrayRef<Expr> strides,
                                         ArrayRef<Expr> extents,
                                         ArrayRef<unsigned> rowDims) {
  if (rowDims.empty())
    return Expr(1);
  for (auto [outer, inner] : llvm::zip(rowDims, rowDims.drop_front()))
    if (!strides[outer].isSame(strides[inner] * extents[inner]))
      return std::nullopt;
  return strides[rowDims.back()];
}

bool resize::isContiguousRow(ArrayRef<Expr> strides, ArrayRef<Expr> extents,
                             ArrayRef<unsigned> rowDims) {
  std::optional<Expr> stride = getRowStride(strides, extents, rowDims);
  return stride && stride->is(1);
}

RowProgram::RowProgram(Emitter &e, linalg::GenericOp generic, ExtractOp fused,
                       Lookup lookup)
    : e(e), generic(generic), fused(fused) {
  for (ExtractOp read : getReads(generic)) {
    if (read == fused)
      continue;
    Array array = lookup(read.getTensor());
    reads[read] = {array, Exprs(Tensor(e, read.getTensor()).getShape())};
  }
}

/// The reads that move along `dims`. Null if the body has another use for an
/// index along them, which a flat row doesn't have.
static std::optional<SmallVector<ExtractOp>>
findMovingReads(linalg::GenericOp generic, ArrayRef<unsigned> dims) {
  DenseSet<Value> indices;
  SmallVector<ExtractOp> moving;
  auto visit = [&](Operation *op) -> WalkResult {
    bool moves = llvm::any_of(op->getOperands(),
                              [&](Value x) { return indices.contains(x); });
    if (auto index = dyn_cast<linalg::IndexOp>(op))
      moves = llvm::is_contained(dims, index.getDim());
    if (!moves)
      return success();
    if (auto read = dyn_cast<ExtractOp>(op))
      moving.push_back(read);
    else if (isa<linalg::IndexOp, arith::AddIOp, arith::SubIOp, arith::MulIOp>(
                 op))
      indices.insert(op->getResult(0));
    else
      return failure();
    return success();
  };
  if (generic.getBody()->walk<WalkOrder::PreOrder>(visit).wasInterrupted())
    return std::nullopt;
  return moving;
}

std::optional<Exprs>
RowProgram::getSteps(ExtractOp op, ArrayRef<Subscript> subscripts) const {
  const Read &read = reads.at(op);
  Exprs steps(generic.getNumLoops(), 0);
  for (auto [subscript, stride] :
       llvm::zip_equal(subscripts, read.array.getStrides(read.shape))) {
    if (subscript.kind == Subscript::Other)
      return std::nullopt;
    if (subscript.kind == Subscript::Linear)
      steps[subscript.dim] = steps[subscript.dim] + stride * subscript.step;
  }
  return steps;
}

std::optional<std::pair<Exprs, Scalar>> RowProgram::getSharedStrides() const {
  std::optional<SmallVector<ExtractOp>> moving = findMovingReads(
      generic, getRowDims(Tensor(e, generic.getResult(0)).getShape(), 0));
  std::optional<std::pair<Exprs, Scalar>> shared;
  for (ExtractOp op : moving.value_or(SmallVector<ExtractOp>())) {
    std::optional<Exprs> steps = getSteps(op, getSubscripts(e, generic, op));
    if (!steps || (shared && !isSameShape(*steps, shared->first)))
      return std::nullopt;
    Scalar type = reads.at(op).array.first.getType();
    if (!shared || sizeOf(type) > sizeOf(shared->second))
      shared = {*steps, type};
  }
  return shared;
}

bool RowProgram::flatten(ArrayRef<unsigned> dims, Storage *storage) {
  std::optional<SmallVector<ExtractOp>> moving = findMovingReads(generic, dims);
  if (!moving)
    return false;
  Exprs extents(Tensor(e, generic.getResult(0)).getShape());
  DenseMap<Operation *, Read> planned = reads;
  SmallVector<std::pair<ExtractOp, SmallVector<Subscript>>, 0> rows;
  for (ExtractOp op : *moving) {
    if (op == fused)
      continue;
    SmallVector<Subscript> subscripts = getSubscripts(e, generic, op);
    std::optional<Exprs> steps = getSteps(op, subscripts);
    if (!steps)
      return false;
    bool isSameForAllRows =
        op->getParentOp() == generic &&
        llvm::all_of(subscripts, [&](const Subscript &subscript) {
          return subscript.kind != Subscript::Linear ||
                 llvm::is_contained(dims, subscript.dim);
        });
    if (std::optional<Expr> stride = getRowStride(*steps, extents, dims))
      planned[op].stride = *stride;
    else if (isSameForAllRows && storage)
      rows.emplace_back(op, subscripts);
    else
      return false;
  }

  Exprs row =
      llvm::map_to_vector<4>(dims, [&](unsigned dim) { return extents[dim]; });
  for (auto &[op, subscripts] : rows) {
    Read &read = planned[op];
    read.array = storage->tabulate(
        row, read.array.first.getType(), [&](ArrayRef<Expr> at) {
          Exprs index;
          for (const Subscript &s : subscripts) {
            const unsigned *dim = llvm::find(dims, s.dim);
            index.push_back(s.kind == Subscript::Fixed
                                ? s.offset
                                : at[dim - dims.begin()] * s.step + s.offset);
          }
          return read.array.first.load(
              read.array.getPosition(index, read.shape));
        });
    read.isRow = true;
  }
  reads = std::move(planned);
  rowDims.assign(dims.begin(), dims.end());
  return true;
}

Expr RowProgram::copyBody(ArrayRef<Expr> index, FusedRead readFused,
                          function_ref<Expr(const Read &, Expr)> load) const {
  IRMapping mapping;
  for (Operation &op : generic.getBody()->without_terminator())
    e.clone(op, mapping);
  OpBuilder::InsertionGuard guard(e);
  generic.walk([&](Operation *op) {
    if (!isa<linalg::IndexOp, ExtractOp>(op))
      return;
    Operation *copy = mapping.lookup(op);
    e.setInsertionPoint(copy);
    Expr value;
    if (auto dim = dyn_cast<linalg::IndexOp>(op)) {
      value = index[dim.getDim()];
    } else if (Exprs at = e.wrapAll(cast<ExtractOp>(copy).getIndices());
               op == fused) {
      value = readFused(at);
    } else {
      const Read &read = reads.at(op);
      value = load(read, read.array.getPosition(at, read.shape));
    }
    Value replacement = e.materialize(value);
    copy->getResult(0).replaceAllUsesWith(replacement);
    mapping.map(op->getResult(0), replacement);
    copy->erase();
  });
  return e.wrap(
      mapping.lookupOrDefault(generic.getBody()->back().getOperand(0)));
}

Expr RowProgram::evaluate(ArrayRef<Expr> index, FusedRead readFused) const {
  return copyBody(index, readFused, [](const Read &read, Expr position) {
    return read.array.first.load(position);
  });
}

Expr RowProgram::evaluate(RowOp &op, ArrayRef<Expr> index, Expr offset,
                          FusedRead readFused) const {
  return copyBody(index, readFused, [&](const Read &read, Expr position) {
    if (!read.isRow)
      return op.read(read.array.first + (position + offset * read.stride),
                     read.stride);
    Tensor result(e, generic.getResult(0));
    Expr start = 0;
    for (unsigned dim : rowDims)
      start = start * result.dim(dim) + index[dim];
    return op.read(read.array.first + (start + offset), {1});
  });
}

bool RowProgram::readsBytes() const {
  return llvm::all_of(llvm::make_second_range(reads), [](const Read &read) {
    return read.stride.is(0) ||
           (read.array.first.getType() == Scalar::I8 && read.stride.is(1));
  });
}

Buffer RowProgram::getPlainInput() const {
  return getMemory(generic.getBody()->back().getOperand(0));
}

Value RowProgram::getCastByte(Value value) {
  auto real = value.getDefiningOp<arith::SIToFPOp>();
  auto wide = real ? real.getIn().getDefiningOp<arith::ExtUIOp>() : nullptr;
  bool isCast =
      wide && real.getType().isF32() && wide.getIn().getType().isInteger(8);
  return isCast ? wide.getIn() : Value();
}

Buffer RowProgram::getCastBytes() const {
  Value byte = getCastByte(generic.getBody()->back().getOperand(0));
  return byte ? getMemory(byte) : Buffer();
}

Buffer RowProgram::getMemory(Value value) const {
  auto op = value.getDefiningOp<ExtractOp>();
  auto read = op ? reads.find(op) : reads.end();
  if (read == reads.end() || !read->second.stride.is(1))
    return {};
  Exprs origin;
  for (const Subscript &subscript : getSubscripts(e, generic, op))
    origin.push_back(subscript.offset);
  return read->second.array.at(origin, read->second.shape);
}
