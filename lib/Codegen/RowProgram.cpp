//===- RowProgram.cpp - Evaluating a generic, a vector at a time ----------===//

#include "resize/Codegen/RowProgram.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::resize;
using tensor::ExtractOp;

Exprs resize::getStrides(ArrayRef<Expr> shape) {
  Exprs strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

std::optional<Expr> resize::getLaneStride(ArrayRef<Expr> strides,
                                          ArrayRef<Expr> extents,
                                          ArrayRef<unsigned> laneDims) {
  if (laneDims.empty())
    return Expr(1);
  for (auto [outer, inner] : llvm::zip(laneDims, laneDims.drop_front()))
    if (!strides[outer].isSame(strides[inner] * extents[inner]))
      return std::nullopt;
  return strides[laneDims.back()];
}

RowProgram::RowProgram(Emitter &e, linalg::GenericOp generic, ExtractOp fused,
                       const Lookup &lookup)
    : e(e), generic(generic), fused(fused) {
  for (ExtractOp read : getReads(generic)) {
    if (read == fused)
      continue;
    Buffer buffer = lookup(read.getTensor());
    reads[read] = {buffer, Exprs(Tensor(e, read.getTensor()).getShape())};
  }
}

/// Finds the values that differ between lanes. Returns false if one of them has
/// no vector form.
bool RowProgram::classify(ArrayRef<unsigned> laneDims,
                          DenseSet<Value> &found) const {
  // An index that differs between lanes may only be used to read.
  DenseSet<Value> indices;
  auto visit = [&](Operation *op) {
    auto usesAny = [&](const DenseSet<Value> &set) {
      return llvm::any_of(op->getOperands(),
                          [&](Value value) { return set.contains(value); });
    };
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      if (llvm::is_contained(laneDims, index.getDim()))
        indices.insert(index);
      return true;
    }
    if (usesAny(indices) &&
        isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
      return indices.insert(op->getResult(0)).second;
    if (isa<ExtractOp>(op) && (op == fused || usesAny(indices)))
      found.insert(op->getResult(0));
    else if (usesAny(indices))
      return false;

    if (auto loop = dyn_cast<scf::ForOp>(op))
      found.insert_range(loop.getRegionIterArgs());
    if (isa<scf::ForOp, scf::IfOp>(op)) {
      found.insert_range(op->getResults());
      return llvm::none_of(op->getOperands().take_front(3),
                           [&](Value bound) { return found.contains(bound); });
    }
    if (!usesAny(found) || op->hasTrait<OpTrait::IsTerminator>())
      return op->getNumRegions() == 0;
    found.insert_range(op->getResults());
    return op->hasTrait<OpTrait::Vectorizable>();
  };
  return !generic.getBody()
              ->walk<WalkOrder::PreOrder>(
                  [&](Operation *op) { return WalkResult(success(visit(op))); })
              .wasInterrupted() &&
         !isComplex(*getScalar(generic.getType(0))) &&
         llvm::all_of(
             found, [](Value value) { return value.getType().isIntOrFloat(); });
}

bool RowProgram::vectorize(ArrayRef<unsigned> laneDims, Runtime *runtime) {
  DenseSet<Value> found;
  if (!classify(laneDims, found))
    return false;
  Exprs extents(Tensor(e, generic.getResult(0)).getShape());
  DenseMap<Operation *, Read> planned = reads;
  SmallVector<std::pair<ExtractOp, SmallVector<Subscript>>, 0> rows;
  for (ExtractOp op : getReads(generic)) {
    if (op == fused || !found.contains(op))
      continue;
    SmallVector<Subscript> subscripts = getSubscripts(e, generic, op);
    Exprs strides(extents.size(), 0);
    bool isSameForAllRows = op->getParentOp() == generic;
    for (auto [subscript, stride] :
         llvm::zip_equal(subscripts, getStrides(reads[op].shape))) {
      if (subscript.kind == Subscript::Other)
        return false;
      bool isLinear = subscript.kind == Subscript::Linear;
      if (isLinear)
        strides[subscript.dim] =
            strides[subscript.dim] + stride * subscript.step;
      isSameForAllRows &=
          !isLinear || llvm::is_contained(laneDims, subscript.dim);
    }
    if (std::optional<Expr> stride = getLaneStride(strides, extents, laneDims))
      planned[op].stride = *stride;
    else if (isSameForAllRows && runtime)
      rows.emplace_back(op, subscripts);
    else
      return false;
  }

  Exprs row = llvm::map_to_vector<4>(
      laneDims, [&](unsigned dim) { return extents[dim]; });
  for (auto &[op, subscripts] : rows) {
    Read &read = planned[op];
    read.buffer =
        runtime->tabulate(row, read.buffer.getType(), [&](ArrayRef<Expr> lane) {
          Exprs index;
          for (const Subscript &s : subscripts) {
            const unsigned *dim = llvm::find(laneDims, s.dim);
            index.push_back(s.kind == Subscript::Fixed
                                ? s.offset
                                : lane[dim - laneDims.begin()] * s.step +
                                      s.offset);
          }
          return read.buffer.load(linearize(index, read.shape));
        });
    read.isRow = true;
  }
  reads = std::move(planned);
  varying = std::move(found);
  this->laneDims.assign(laneDims.begin(), laneDims.end());
  return true;
}

Buffer RowProgram::getPlainInput() const {
  return getMemory(generic.getBody()->back().getOperand(0));
}

Buffer RowProgram::getCastBytes() const {
  auto real =
      generic.getBody()->back().getOperand(0).getDefiningOp<arith::SIToFPOp>();
  auto wide = real ? real.getIn().getDefiningOp<arith::ExtUIOp>() : nullptr;
  bool isCast =
      wide && real.getType().isF32() && wide.getIn().getType().isInteger(8);
  return isCast ? getMemory(wide.getIn()) : Buffer();
}

Buffer RowProgram::getMemory(Value value) const {
  auto op = value.getDefiningOp<ExtractOp>();
  auto read = op ? reads.find(op) : reads.end();
  if (read == reads.end() || !read->second.stride.is(1))
    return {};
  Exprs origin;
  for (const Subscript &subscript : getSubscripts(e, generic, op))
    origin.push_back(subscript.offset);
  return read->second.buffer + linearize(origin, read->second.shape);
}

/// One copy of the body.
class RowProgram::Evaluation {
public:
  Evaluation(const RowProgram &program, ArrayRef<Expr> index, Expr position,
             int64_t lanes, FusedRead readFused, Loader load)
      : program(program), e(program.e), index(index), position(position),
        lanes(lanes), readFused(readFused), load(load) {}

  /// Copies all but the terminator, and returns what that yields.
  SmallVector<Value> copyBlock(Block &block, bool widenResults) {
    for (Operation &op : block.without_terminator())
      copy(&op);
    return get(block.back().getOperands(), widenResults);
  }

private:
  SmallVector<Value> get(ValueRange values, bool widen) {
    return llvm::map_to_vector(values, [&](Value old) {
      Value value = mapping.lookupOrDefault(old);
      return widen && lanes > 1 ? e.materialize(e.wrap(value), lanes) : value;
    });
  }

  Type widen(Type type) {
    return lanes == 1 ? type : VectorType::get(lanes, type);
  }

  Expr read(ExtractOp op) {
    Exprs at = llvm::map_to_vector<4>(get(op.getIndices(), false),
                                      [&](Value i) { return e.wrap(i); });
    if (op == program.fused)
      return readFused(at);
    const Read &read = program.reads.at(op);
    if (!program.varying.contains(op))
      return read.buffer.load(linearize(at, read.shape));
    if (load)
      return load(read.buffer + (linearize(at, read.shape) + position));
    if (read.isRow) {
      Exprs row;
      Exprs start;
      Tensor result(e, program.generic.getResult(0));
      for (unsigned dim : program.laneDims) {
        row.push_back(result.dim(dim));
        start.push_back(index[dim]);
      }
      return read.buffer.load(linearize(start, row) + position, lanes);
    }
    return (read.buffer + linearize(at, read.shape))
        .load(position * read.stride, lanes, read.stride);
  }

  void copy(Operation *op) {
    if (auto dim = dyn_cast<linalg::IndexOp>(op))
      return mapping.map(dim.getResult(), e.materialize(index[dim.getDim()]));
    if (auto extract = dyn_cast<ExtractOp>(op))
      return mapping.map(extract.getResult(), e.materialize(read(extract)));

    bool varies =
        op->getNumResults() > 0 && program.varying.contains(op->getResult(0));
    // A loop's bounds and a branch's condition are the same in every lane.
    size_t uniform = isa<scf::ForOp>(op) ? 3 : isa<scf::IfOp>(op);
    OperationState state(op->getLoc(), op->getName());
    state.addOperands(get(op->getOperands().take_front(uniform), false));
    state.addOperands(get(op->getOperands().drop_front(uniform), varies));
    for (Type type : op->getResultTypes())
      state.addTypes(varies ? widen(type) : type);
    state.addAttributes(op->getAttrs());
    for (unsigned i = 0; i < op->getNumRegions(); ++i)
      state.addRegion();
    Operation *clone = e.create(state);
    mapping.map(op->getResults(), clone->getResults());

    OpBuilder::InsertionGuard guard(e);
    for (auto [from, to] : llvm::zip(op->getRegions(), clone->getRegions())) {
      Block *block = e.createBlock(&to);
      for (BlockArgument argument : from.getArguments()) {
        Type type = argument.getType();
        mapping.map(argument,
                    block->addArgument(
                        program.varying.contains(argument) ? widen(type) : type,
                        argument.getLoc()));
      }
      SmallVector<Value> results = copyBlock(from.front(), varies);
      e.clone(from.front().back(), mapping)->setOperands(results);
    }
  }

  const RowProgram &program;
  Emitter &e;
  ArrayRef<Expr> index;
  Expr position;
  int64_t lanes;
  FusedRead readFused;
  Loader load;
  IRMapping mapping;
};

Expr RowProgram::evaluate(ArrayRef<Expr> index, Expr position, int64_t lanes,
                          FusedRead readFused) const {
  return e.wrap(Evaluation(*this, index, position, lanes, readFused, nullptr)
                    .copyBlock(*generic.getBody(), /*widenResults=*/true)[0]);
}

Expr RowProgram::gather(ArrayRef<Expr> index, Expr position, int64_t lanes,
                        Loader load) const {
  return e.wrap(Evaluation(*this, index, position, lanes, nullptr, load)
                    .copyBlock(*generic.getBody(), /*widenResults=*/true)[0]);
}

bool RowProgram::readsBytes() const {
  return llvm::all_of(reads, [&](const auto &entry) {
    const auto &[op, read] = entry;
    return !varying.contains(op->getResult(0)) ||
           (read.buffer.getType() == Scalar::I8 && read.stride.is(1));
  });
}
