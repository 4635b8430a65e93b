//===- RowOp.cpp - Building a linalg.generic on buffers -------------------===//

#include "resize/Codegen/RowOp.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;

RowOp::RowOp(Emitter &e, ArrayRef<Expr> extents, bool reduces)
    : e(e), extents(extents), reduces(reduces),
      holder(e.create<scf::ExecuteRegionOp>(TypeRange())),
      body(e.createBlock(&holder->getRegion(0))) {
  for (auto [dim, extent] : llvm::enumerate(extents))
    index.push_back(extent.is(1) ? 0 : e.wrap(e.create<linalg::IndexOp>(dim)));
}

Expr RowOp::addInput(Value view, ArrayRef<AffineExpr> subscripts, Scalar type) {
  Scalar stored = getStoredType(type);
  Value element =
      body->insertArgument(inputs.size(), e.getType(stored), e.getLoc());
  inputs.push_back(
      {view, AffineMap::get(extents.size(), 0, subscripts, e.getContext())});
  return Expr(e, element, stored).to(type);
}

Expr RowOp::read(const Buffer &first, ArrayRef<Expr> strides) {
  Exprs sizes;
  Exprs steps;
  SmallVector<AffineExpr> dims;
  for (auto [dim, stride] : llvm::enumerate(strides)) {
    if (stride.is(0))
      continue;
    sizes.push_back(extents[dim]);
    steps.push_back(stride);
    dims.push_back(getDim(dim));
  }
  if (e.getBlock() != body || dims.empty())
    return first.load(View{first, extents, Exprs(strides)}.getPosition(index));
  return addInput(first.getView(sizes, steps), dims, first.getType());
}

Expr RowOp::readTable(const Buffer &table, ArrayRef<Expr> shape,
                      ArrayRef<AffineExpr> subscripts) {
  return addInput(table.getView(shape, getStrides(shape)), subscripts,
                  table.getType());
}

Value RowOp::addOutput(const Buffer &first, ArrayRef<Expr> strides) {
  size_t rank = extents.size() - reduces;
  outputs.push_back(
      {first.getView(ArrayRef(extents).take_front(rank), strides),
       e.getMultiDimIdentityMap(extents.size()).getMajorSubMap(rank)});
  if (rank == 0)
    outputs.back().map = AffineMap::get(e.getContext());
  return body->addArgument(e.getType(getStoredType(first.getType())),
                           e.getLoc());
}

void RowOp::write(const Buffer &first, ArrayRef<Expr> strides, Expr value) {
  addOutput(first, strides);
  Scalar type = first.getType();
  results.push_back(e.materialize(value.to(type).to(getStoredType(type))));
}

void RowOp::writeInterleaved(const Buffer &first, ArrayRef<Expr> values) {
  Scalar type = first.getType();
  Value view = first.getView({extents[0], values.size()}, {values.size(), 1});
  for (auto [i, value] : llvm::enumerate(values)) {
    outputs.push_back(
        {view, AffineMap::get(1, 0, {getDim(0), getFixed(i)}, e.getContext())});
    body->addArgument(e.getType(getStoredType(type)), e.getLoc());
    results.push_back(e.materialize(value.to(type).to(getStoredType(type))));
  }
}

void RowOp::accumulate(const Buffer &first, ArrayRef<Expr> strides,
                       Expr initial, function_ref<Expr(Expr)> step) {
  Expr partial(e, addOutput(first, strides), first.getType());
  fills.emplace_back(outputs.back().view, initial.to(first.getType()));
  results.push_back(e.materialize(step(partial)));
}

void RowOp::hoistInvariants(bool loadsToo) {
  auto usesBody = [&](Operation *op) {
    return WalkResult(failure(llvm::any_of(op->getOperands(), [&](Value x) {
      return x.getParentBlock() == body;
    })));
  };
  // A division may trap, so it leaves only an op that is sure to run it.
  bool runs =
      llvm::all_of(extents, [](Expr n) { return n.isConstant() && !n.is(0); });
  for (Operation &op : llvm::make_early_inc_range(body->without_terminator()))
    if (!isa<linalg::IndexOp>(op) &&
        (loadsToo || (runs ? isMemoryEffectFree(&op) : isPure(&op))) &&
        !op.walk(usesBody).wasInterrupted())
      op.moveBefore(holder);
}

void RowOp::finish(std::optional<RowHints> hints) {
  e.create<linalg::YieldOp>(results);
  hoistInvariants(hints.has_value());
  e.setInsertionPointAfter(holder);
  for (auto [view, initial] : fills)
    e.create<linalg::FillOp>(e.materialize(initial), view);

  SmallVector<Value> views;
  SmallVector<AffineMap> maps;
  for (const Operand &operand : llvm::concat<Operand>(inputs, outputs)) {
    views.push_back(operand.view);
    maps.push_back(operand.map);
  }
  SmallVector<utils::IteratorType> iterators(extents.size(),
                                             utils::IteratorType::parallel);
  if (reduces)
    iterators.back() = utils::IteratorType::reduction;
  auto op = e.create<linalg::GenericOp>(
      ArrayRef(views).take_front(inputs.size()),
      ArrayRef(views).drop_front(inputs.size()), maps, iterators);
  op.getRegion().takeBody(holder->getRegion(0));
  holder->erase();
  eraseDeadOps(op);
  if (hints)
    hints->attachTo(op);
}
