//===- Epilogue.cpp - A generic inside and outside its resample -----------===//

#include "Epilogue.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;
using tensor::ExtractOp;

/// Replaces an `scf.if` with one of its branches.
static void take(Region &branch) {
  Operation *op = branch.getParentOp();
  Operation *yield = branch.front().getTerminator();
  op->replaceAllUsesWith(yield->getOperands());
  IRRewriter(op->getContext()).inlineBlockBefore(&branch.front(), op);
  yield->erase();
  op->erase();
}

/// The branches that the read lies in, innermost first.
static SmallVector<Region *> getBranches(ExtractOp read) {
  SmallVector<Region *> branches;
  for (Region *region = read->getParentRegion();
       !isa<GenericOp>(region->getParentOp());
       region = region->getParentRegion())
    if (isa<scf::IfOp>(region->getParentOp()))
      branches.push_back(region);
  return branches;
}

/// `1 / divisor`, if that is a constant, or read from one, of a safe magnitude.
static Value invert(Emitter &e, Value divisor) {
  auto isSafe = [](Expr x) { return (abs(x) > 0x1p-100) & (abs(x) < 0x1p100); };
  if (Expr known = e.wrap(divisor); known.isConstant())
    return isSafe(known).is(true) ? e.materialize(1.0 / known) : nullptr;
  auto read = divisor.getDefiningOp<ExtractOp>();
  DenseElementsAttr contents;
  if (!read || !matchPattern(read.getTensor(), m_Constant(&contents)))
    return nullptr;
  Exprs inverses;
  for (int64_t i = 0; i < contents.size(); ++i) {
    Expr x = readElement(contents, Scalar::F32, i);
    if (!isSafe(x).is(true))
      return nullptr;
    inverses.push_back(1.0 / x);
  }
  Value table = OpBuilder(read->getParentOfType<GenericOp>())
                    .create<arith::ConstantOp>(
                        read.getLoc(),
                        getDenseAttr(cast<RankedTensorType>(contents.getType()),
                                     inverses));
  return e.create<ExtractOp>(table, read.getIndices());
}

static bool isArithmetic(Operation *op) {
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>(op);
}

/// Whether only arithmetic lies between `value` and an output of the model.
static bool flowsSmoothlyOut(Value value) {
  if (!value.hasOneUse())
    return false;
  Operation *user = *value.user_begin();
  return isa<linalg::YieldOp>(user) ||
         (isArithmetic(user) && flowsSmoothlyOut(user->getResult(0)));
}

/// Multiplying by a reciprocal is off by one rounding more than dividing. That
/// is far below the error allowed to a filter, as long as nothing rounds or
/// compares the result.
static void avoidDivision(Emitter &e, Value filtered) {
  Operation *user = *filtered.user_begin();
  if (!isArithmetic(user))
    return;
  Value result = user->getResult(0);
  if (isa<arith::DivFOp>(user) && user->getOperand(0) == filtered) {
    e.setInsertionPoint(user);
    if (Value inverse = invert(e, user->getOperand(1))) {
      result = e.create<arith::MulFOp>(filtered, inverse);
      user->replaceAllUsesWith(ValueRange(result));
    }
  }
  avoidDivision(e, result);
}

GenericOp resize::createInterior(Emitter &e, GenericOp generic) {
  auto copy = cast<GenericOp>(e.clone(*generic));
  ExtractOp read = getFusedRead(copy);
  for (Region *branch : getBranches(read))
    take(*branch);
  if (read.getType().isF32() && flowsSmoothlyOut(read) &&
      llvm::all_of(generic->getUsers(), llvm::IsaPred<func::ReturnOp>) &&
      read.getTensor().getDefiningOp<ResampleOp>().getMode() != Mode::nearest) {
    OpBuilder::InsertionGuard guard(e);
    avoidDivision(e, read);
  }
  eraseDeadOps(copy);
  return copy;
}

GenericOp resize::createExterior(Emitter &e, GenericOp generic) {
  if (getBranches(getFusedRead(generic)).empty())
    return nullptr;
  auto copy = cast<GenericOp>(e.clone(*generic));
  // Out here, a path that has come as far as the read's branch doesn't take it.
  Region *branch = getBranches(getFusedRead(copy)).front();
  take(branch->getParentOp()->getRegion(1 - branch->getRegionNumber()));
  eraseDeadOps(copy);
  return copy;
}
