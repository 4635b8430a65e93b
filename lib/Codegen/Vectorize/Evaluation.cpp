//===- Evaluation.cpp - The body of a generic, for one vector -------------===//

#include "Evaluation.h"
#include "Idioms.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::resize;

int64_t Evaluation::getDistance(int64_t lane, unsigned dim) const {
  int64_t step = model.reduces ? lane % reductionLanes : 0;
  return dim < model.laneDim ? 0 : dim == model.laneDim ? lane - step : step;
}

void Evaluation::loadUniformInputs() {
  for (BlockArgument input : model.generic.getRegionInputArgs())
    if (!model.varies(input) && !input.use_empty())
      getLane(input, 0);
}

Value Evaluation::getLane(Value value, int64_t lane) {
  if (!model.isInBody(value))
    return value;
  bool varies = model.varies(value);
  lane = varies ? lane : 0;
  if (Value found = known.scalars.lookup({value, lane}))
    return found;

  Operation *op = value.getDefiningOp();
  const RowModel::Operand *input = model.getOperand(value);
  Value result;
  if (auto dim = dyn_cast_if_present<linalg::IndexOp>(op)) {
    result =
        e.materialize(index[dim.getDim()] + getDistance(lane, dim.getDim()));
  } else if (input && !readInput && !known.vectors.contains(value) &&
             !model.getFusedResult(input->buffer)) {
    result = e.materialize((input->buffer + getFirstPosition(*input))
                               .load(getOffsets(*input, input->map)[lane]));
  } else if (!op ||
             (varies && (op->getNumRegions() > 0 || isa<memref::LoadOp>(op)))) {
    result = e.materialize(sliceLanes(getVector(value), lane, 1));
  } else {
    IRMapping mapping;
    for (Value operand : op->getOperands())
      mapping.map(operand, getLane(operand, lane));
    result = e.clone(*op, mapping)
                 ->getResult(cast<OpResult>(value).getResultNumber());
  }
  return known.scalars[{value, lane}] = result;
}

Expr Evaluation::getVector(Value value) {
  if (auto found = known.vectors.find(value); found != known.vectors.end())
    return found->second;
  Expr built = model.varies(value) ? build(value) : e.wrap(getLane(value, 0));
  // Whatever it is, it must stay an op's result.
  return known.vectors[value] = {e, e.materialize(built, lanes),
                                 *getScalar(value.getType())};
}

Expr Evaluation::build(Value value) {
  if (const RowModel::Operand *input = model.getOperand(value))
    return readInput ? readInput(input->buffer) : readOperand(value);
  Operation *op = value.getDefiningOp();
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return read(load);
  if (isa<linalg::IndexOp>(op)) {
    Exprs distances = *getOffsets(value);
    return e.wrap(getLane(value, 0)) + concatLanes(e, distances);
  }
  if (op->getNumRegions() > 0) {
    buildRegionOp(op);
    return known.vectors.at(value);
  }
  if (std::optional<Expr> idiom = buildIdiom(*this, value))
    return *idiom;

  OperationState state(op->getLoc(), op->getName());
  for (Value operand : op->getOperands())
    state.addOperands(getVector(operand).getValue());
  for (Type type : op->getResultTypes())
    state.addTypes(e.getType(*getScalar(type), lanes));
  state.addAttributes(op->getAttrs());
  return e.wrap(
      e.create(state)->getResult(cast<OpResult>(value).getResultNumber()));
}

/// Copies a loop or a branch, with vectors for its results.
void Evaluation::buildRegionOp(Operation *op) {
  // What is built in a region is lost after it, so shared values come first.
  // Addresses are cheap, and only the reads know in which form they need them.
  visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
    Value value = use->get();
    if (!model.varies(value))
      getLane(value, 0);
    else if (value.getType().isIntOrFloat())
      getVector(value);
  });

  size_t uniform = isa<scf::ForOp>(op) ? 3 : 1;
  OperationState state(op->getLoc(), op->getName());
  for (auto [i, operand] : llvm::enumerate(op->getOperands()))
    state.addOperands(i < uniform ? getLane(operand, 0)
                                  : getVector(operand).getValue());
  for (Type type : op->getResultTypes())
    state.addTypes(e.getType(*getScalar(type), lanes));
  for (unsigned i = 0; i < op->getNumRegions(); ++i)
    state.addRegion();
  Operation *copy = e.create(state);

  for (auto [from, to] :
       llvm::zip_equal(op->getRegions(), copy->getRegions())) {
    OpBuilder::InsertionGuard guard(e);
    llvm::SaveAndRestore scope(known);
    Block *block = e.createBlock(&to);
    for (BlockArgument old : from.getArguments()) {
      Scalar type = *getScalar(old.getType());
      bool varies = model.varies(old);
      Value argument =
          block->addArgument(e.getType(type, varies ? lanes : 1), old.getLoc());
      if (varies)
        known.vectors[old] = {e, argument, type};
      else
        known.scalars[{old, 0}] = argument;
    }
    e.create<scf::YieldOp>(
        llvm::map_to_vector(from.front().back().getOperands(),
                            [&](Value x) { return getVector(x).getValue(); }));
  }
  for (auto [old, result] :
       llvm::zip_equal(op->getResults(), copy->getResults()))
    known.vectors[old] = e.wrap(result);
}

Expr Evaluation::getInterleaved(ArrayRef<Value> parts) {
  if (parts.size() == 1)
    return getVector(parts[0]);
  if (Value whole = getJoinedHalves(parts))
    return bitcastLanes(getVector(whole), *getScalar(parts[0].getType()));
  if (std::optional<Expr> products = buildPairProducts(*this, parts))
    return *products;
  if (std::optional<Expr> loaded = readInterleaved(parts))
    return *loaded;
  Expr all = concatLanes(
      e, llvm::map_to_vector(parts, [&](Value x) { return getVector(x); }));
  SmallVector<int64_t> mask;
  for (int64_t lane = 0; lane < lanes; ++lane)
    for (size_t part = 0; part < parts.size(); ++part)
      mask.push_back(part * lanes + lane);
  return shuffleLanes(all, all, mask);
}
