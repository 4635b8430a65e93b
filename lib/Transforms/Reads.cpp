//===- Reads.cpp - How a linalg.generic reads its operands ----------------===//

#include "resize/Transforms/Reads.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

static Subscript analyze(Emitter &e, GenericOp generic, Value value) {
  Expr expr = e.wrap(value);
  if (expr.isConstant() ||
      !generic.getRegion().isAncestor(value.getParentRegion()))
    return {Subscript::Fixed, 0, 0, expr};
  if (auto index = value.getDefiningOp<linalg::IndexOp>())
    return {Subscript::Linear, unsigned(index.getDim()), 1, 0};
  if (scf::ForOp loop = scf::getForInductionVarOwner(value)) {
    Subscript end = analyze(e, generic, loop.getUpperBound());
    if (end.kind == Subscript::Fixed && e.wrap(loop.getLowerBound()).is(0) &&
        e.wrap(loop.getStep()).is(1))
      return {Subscript::Loop, 0, 1, end.offset};
  }

  Operation *op = value.getDefiningOp();
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return {};
  Subscript a = analyze(e, generic, op->getOperand(0));
  Subscript b = analyze(e, generic, op->getOperand(1));
  if (isa<arith::SubIOp>(op))
    b = {b.kind, b.dim, -b.step, -b.offset};
  if (a.kind == Subscript::Fixed)
    std::swap(a, b);
  if (a.kind > Subscript::Linear || b.kind != Subscript::Fixed)
    return {};
  if (!isa<arith::MulIOp>(op))
    return {a.kind, a.dim, a.step, a.offset + b.offset};
  if (a.kind == Subscript::Linear && (!b.offset.isConstant() || b.offset.is(0)))
    return {};
  return {a.kind, a.dim,
          (b.offset.isConstant() ? b.offset * a.step : 0).getInt(),
          a.offset * b.offset};
}

SmallVector<Subscript> resize::getSubscripts(Emitter &e, GenericOp generic,
                                             tensor::ExtractOp read) {
  return llvm::map_to_vector(read.getIndices(), [&](Value index) {
    return analyze(e, generic, index);
  });
}

bool resize::readsEachOnce(GenericOp generic, ArrayRef<Subscript> subscripts) {
  auto shape = cast<ShapedType>(generic.getType(0)).getShape();
  SmallVector<int> uses(shape.size());
  for (const Subscript &subscript : subscripts) {
    if (subscript.kind == Subscript::Other)
      return false;
    if (subscript.kind == Subscript::Linear)
      ++uses[subscript.dim];
  }
  return llvm::all_of_zip(uses, shape, [](int count, int64_t extent) {
    return count == 1 || (count == 0 && extent == 1);
  });
}

SmallVector<tensor::ExtractOp> resize::getReads(Operation *op) {
  SmallVector<tensor::ExtractOp> reads;
  op->walk([&](tensor::ExtractOp read) { reads.push_back(read); });
  return reads;
}

tensor::ExtractOp resize::getFusedRead(GenericOp generic) {
  for (tensor::ExtractOp read : getReads(generic))
    if (read->hasAttr(fusedAttrName) &&
        read.getTensor().getDefiningOp<ResampleOp>())
      return read;
  return nullptr;
}

GenericOp resize::getIndexFunction(Value value) {
  auto generic = value.getDefiningOp<GenericOp>();
  if (!generic || generic->getNumOperands() != 1 ||
      generic.getNumReductionLoops() != 0 ||
      !generic.getIndexingMapsArray()[0].isIdentity() ||
      !generic.getBody()->getArgument(0).use_empty())
    return nullptr;
  return generic;
}

GenericOp resize::getPrologue(Value value) {
  GenericOp generic = getIndexFunction(value);
  if (!generic || getFusedRead(generic) ||
      generic.walk([](scf::ForOp) { return WalkResult::interrupt(); })
          .wasInterrupted() ||
      generic->hasAttr(resampleAttrName) || generic->hasAttr(storedAttrName))
    return nullptr;
  return generic;
}

GenericOp resize::createCopy(Emitter &e, Value value) {
  Tensor tensor(e, value);
  // Not `at`, which would fold the one read of a tiny constant away.
  Tensor copy = generate(
      e, tensor.getShape(), tensor.getType(), [&](ArrayRef<Expr> index) {
        return e.wrap(e.create<tensor::ExtractOp>(value, e.materialize(index)));
      });
  return copy.getValue().getDefiningOp<GenericOp>();
}

Operation *resize::getKernelRoot(ResampleOp op) {
  if (!op->hasOneUse() || !op->user_begin()->hasAttr(fusedAttrName))
    return op;
  auto reader = op->user_begin()->getParentOfType<GenericOp>();
  return reader && getFusedRead(reader) == *op->user_begin()
             ? reader
             : op.getOperation();
}

GenericOp resize::getPrologueOrCopy(Emitter &e, Value input) {
  GenericOp prologue = getPrologue(input);
  return prologue ? prologue : createCopy(e, input);
}

GenericOp resize::getEpilogueOrCopy(Emitter &e, Operation *root) {
  if (auto generic = dyn_cast<GenericOp>(root))
    return generic;
  GenericOp copy = createCopy(e, root->getResult(0));
  getReads(copy)[0]->setAttr(fusedAttrName, e.getUnitAttr());
  return copy;
}

Value resize::inlineAt(Emitter &e, GenericOp generic, ValueRange index) {
  IRMapping mapping;
  generic.walk([&](linalg::IndexOp op) {
    mapping.map(op.getResult(), index[op.getDim()]);
  });
  for (Operation &op : generic.getBody()->without_terminator())
    if (!isa<linalg::IndexOp>(op))
      e.clone(op, mapping);
  return mapping.lookupOrDefault(generic.getBody()->back().getOperand(0));
}

void resize::inlineRead(Emitter &e, tensor::ExtractOp read) {
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPoint(read);
  read.replaceAllUsesWith(
      inlineAt(e, getIndexFunction(read.getTensor()), read.getIndices()));
  read.erase();
}
