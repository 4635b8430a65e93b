//===- Fuse.cpp - Gathering the graph around each resample ----------------===//

#include "resize/Passes.h"
#include "resize/Transforms/Rewrites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

namespace mlir::resize {
#define GEN_PASS_DEF_FUSEPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;
using tensor::ExtractOp;

using Indices = ArrayRef<Expr>;

/// The most ops in a body that is inlined: if it has one reader, and if not.
static constexpr int64_t moveLimit = 256;
static constexpr int64_t copyLimit = 24;

static int64_t countOps(GenericOp generic) {
  int64_t count = 0;
  generic.walk([&](Operation *op) {
    count += !isa<arith::ConstantOp, linalg::IndexOp>(op);
  });
  return count;
}

/// Erases the op that made `value`, and so on upwards, while they are unused.
static void eraseIfUnused(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_nonnull<GenericOp, ResampleOp>(op) && op->use_empty()) {
    Value input = op->getOperand(0);
    op->erase();
    eraseIfUnused(input);
  }
}

namespace {
/// The part of an axis that is kept: `count` elements, `step` apart.
struct Window {
  Expr start, count;
  int64_t step = 1;
};

class Fuser {
public:
  explicit Fuser(func::FuncOp function) : e(function) {}
  void fuse(GenericOp generic);
  void runInMemoryOrder(ResampleOp op);

private:
  bool shouldInline(GenericOp consumer, ExtractOp read);
  void claim(GenericOp generic, ExtractOp read, bool trustGuards);
  Value narrow(ResampleOp op, ArrayRef<std::optional<Window>> windows);

  Emitter e;
};
} // namespace

/// A resample that computes only `windows` of what `op` does.
Value Fuser::narrow(ResampleOp op, ArrayRef<std::optional<Window>> windows) {
  Tensor input(e, op.getInput());
  Exprs inputShape(input.getShape());
  Exprs shape(Tensor(e, op.getResult()).getShape());
  SmallVector<Value> firsts = op.getFirsts();
  SmallVector<Value> weights = op.getWeights();
  SmallVector<Value> copied = op.getCopied();
  SmallVector<std::optional<Window>> untouched(windows);
  for (auto [extent, window] : llvm::zip_equal(shape, windows))
    extent = window ? window->count : extent;
  for (auto [i, axis] : llvm::enumerate(op.getAxes())) {
    std::optional<Window> window = std::exchange(untouched[axis], std::nullopt);
    if (!window)
      continue;
    // If the axis turns out to be copied, it is the input that is narrowed.
    Expr isCopied = e.wrap(copied[i]);
    if (!isCopied.is(false))
      untouched[axis] = {select(isCopied, window->start, 0),
                         select(isCopied, window->count, input.dim(axis))};
    auto old = [&](Expr index) {
      return select(isCopied, 0, window->start + index * window->step);
    };
    Expr count = select(Tensor(e, firsts[i]).dim(0) == 0, 0, window->count);
    auto slice = [&](Value &value) {
      Tensor table(e, value);
      Exprs extents(table.getShape());
      extents[0] = count;
      value = tabulate(e, extents, table.getType(), [&](Indices index) {
                Exprs source(index);
                source[0] = old(index[0]);
                return table.at(source);
              }).getValue();
    };
    slice(firsts[i]);
    if (!weights.empty())
      slice(weights[i]);
  }

  Value source = op.getInput();
  if (llvm::any_of(untouched,
                   [](auto &window) { return window.has_value(); })) {
    for (auto [axis, window] : llvm::enumerate(untouched))
      if (window)
        inputShape[axis] = window->count;
    source = generate(e, inputShape, input.getType(), [&](Indices index) {
               Exprs old(index);
               for (auto [i, window] : llvm::zip_equal(old, untouched))
                 i = window ? window->start + i * window->step : i;
               return input.at(old);
             }).getValue();
    OpBuilder::InsertionGuard guard(e);
    fuse(source.getDefiningOp<GenericOp>());
  }
  Value init = createEmpty(e, shape, input.getType());
  return e
      .create<ResampleOp>(init.getType(), source, firsts, weights, copied, init,
                          op.getMode(), op.getAxes(), op.getIsUnsigned())
      .getResult();
}

/// Marks `read` as fused if it can be, after narrowing its resample to what it
/// reads. The guards around a read keep it in bounds, but only those of the
/// resample's direct reader, or of one already marked, keep it nowhere else.
void Fuser::claim(GenericOp generic, ExtractOp read, bool trustGuards) {
  trustGuards |= bool(read->removeAttr(fusedAttrName));
  auto op = read.getTensor().getDefiningOp<ResampleOp>();
  if (!op || !op->hasOneUse() || op->getBlock() != generic->getBlock())
    return;
  bool isGuarded = false;
  int64_t loops = 0;
  for (Operation *parent = read->getParentOp(); parent != generic;
       parent = parent->getParentOp()) {
    loops += isa<scf::ForOp>(parent);
    isGuarded |= !isa<scf::ForOp>(parent);
    if (!isa<scf::ForOp>(parent) &&
        !(trustGuards && parent->hasAttr(boundsAttrName)))
      return;
  }
  e.moveTo(generic);
  SmallVector<Subscript> subscripts = getSubscripts(e, generic, read);
  if (!readsEachOnce(generic, subscripts) || loops > 1)
    return;

  Tensor result(e, op.getResult());
  Tensor output(e, generic.getResult(0));
  SmallVector<std::optional<Window>> windows;
  for (auto [axis, subscript] : llvm::enumerate(subscripts)) {
    Expr length = result.dim(axis);
    const int64_t *table = llvm::find(op.getAxes(), axis);
    bool isResampled = table != op.getAxes().end();
    Expr span =
        subscript.kind == Subscript::Linear ? output.dim(subscript.dim) : 1;
    Window window = {subscript.offset, span, subscript.step};
    if (subscript.kind == Subscript::Loop) {
      if (isResampled || !subscript.offset.isSame(length) || loops-- != 1)
        return;
      window = {0, length};
    } else if (std::abs(subscript.step) <= 1) {
      Expr low =
          subscript.step < 0 ? subscript.offset - (span - 1) : subscript.offset;
      window = {low, span};
      if (isGuarded && !(low.is(0) && span.isSame(length))) {
        window.start = (low <= 0).is(true) ? 0 : clamp(low, 0, length);
        window.count = clamp(low + span, window.start, length) - window.start;
      }
    } else if (isGuarded) {
      return;
    }
    if (window.start.is(0) && window.step == 1 && window.count.isSame(length)) {
      windows.emplace_back();
      continue;
    }
    if (isResampled && window.step != 1 &&
        !e.wrap(op.getCopied()[table - op.getAxes().begin()]).is(false))
      return;
    windows.push_back(window);
  }
  if (loops != 0)
    return;

  read->setAttr(fusedAttrName, e.getUnitAttr());
  if (llvm::none_of(windows, [](auto &window) { return window.has_value(); }))
    return;
  read.getTensorMutable().assign(narrow(op, windows));
  eraseIfUnused(op.getResult());
  e.setInsertionPoint(read);
  for (auto [i, window] : llvm::enumerate(windows)) {
    if (!window)
      continue;
    Expr index = e.wrap(read.getIndices()[i]) - window->start;
    if (window->step != 1) {
      OpBuilder::InsertionGuard guard(e);
      e.setInsertionPointToStart(generic.getBody());
      index = e.wrap(e.create<linalg::IndexOp>(subscripts[i].dim));
    }
    read.getIndicesMutable()[i].assign(e.materialize(index));
  }
}

bool Fuser::shouldInline(GenericOp consumer, ExtractOp read) {
  Value value = read.getTensor();
  GenericOp producer = getIndexFunction(value);
  if (!producer || producer->hasAttr(storedAttrName) ||
      producer->getBlock() != consumer->getBlock() ||
      countOps(consumer) > moveLimit)
    return false;
  auto isRead = [](Operation *user) { return !isa<func::ReturnOp>(user); };
  if (value.hasOneUse() ? countOps(producer) > moveLimit
                        : countOps(producer) > copyLimit ||
                              !llvm::all_of(value.getUsers(), isRead))
    return false;
  e.moveTo(consumer);
  return readsEachOnce(consumer, getSubscripts(e, consumer, read));
}

void Fuser::fuse(GenericOp generic) {
  for (ExtractOp read : getReads(generic))
    claim(generic, read, /*trustGuards=*/true);

  // A producer has been through here already, so one round is enough.
  SetVector<Value> producers;
  for (ExtractOp read : getReads(generic)) {
    if (!shouldInline(generic, read))
      continue;
    producers.insert(read.getTensor());
    inlineRead(e, read);
  }
  if (producers.empty())
    return;
  for (Value producer : producers) {
    // A copy of a read ends the claim of the original.
    for (ExtractOp read : getReads(producer.getDefiningOp()))
      read->removeAttr(fusedAttrName);
    eraseIfUnused(producer);
  }

  IRRewriter rewriter(e.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, generic);
  for (ExtractOp read : getReads(generic))
    claim(generic, read, /*trustGuards=*/false);
}

/// Whether `axis` is a few channels, and only the call tells if it is copied.
/// Reordered in the kernel, they would be its rows.
static bool mayResampleChannels(Emitter &e, ResampleOp op, int64_t axis) {
  size_t i = llvm::find(op.getAxes(), axis) - op.getAxes().begin();
  return i < op.getAxes().size() && !e.wrap(op.getCopied()[i]).isConstant() &&
         (Tensor(e, op.getInput()).dim(axis) <= fewChannels).is(true);
}

static bool isCopy(GenericOp generic) {
  return generic.getBody()->back().getOperand(0).getDefiningOp<ExtractOp>();
}

/// If the input is read transposed, or with an untouched axis reversed, does
/// that to the result instead.
void Fuser::runInMemoryOrder(ResampleOp op) {
  GenericOp prologue = getPrologue(op.getInput());
  if (!prologue)
    return;
  e.moveTo(op);
  Tensor input(e, op.getInput());
  SmallVector<Subscript> subscripts;
  for (ExtractOp read : getReads(prologue))
    if (subscripts.empty() || !readsEachOnce(prologue, subscripts))
      subscripts = getSubscripts(e, prologue, read);
  if (!readsEachOnce(prologue, subscripts))
    return;

  SmallVector<int64_t> order;
  SmallVector<bool> reversed(input.getRank());
  for (const Subscript &subscript : subscripts) {
    if (subscript.kind != Subscript::Linear)
      continue;
    order.push_back(subscript.dim);
    reversed[subscript.dim] =
        subscript.step < 0 && !llvm::is_contained(op.getAxes(), subscript.dim);
  }
  bool isReordered =
      !llvm::is_sorted(order) || (!order.empty() && subscripts.back().step < 0);
  if (isReordered && isCopy(prologue) &&
      (mayResampleChannels(e, op, order.back()) ||
       mayResampleChannels(e, op, input.getRank() - 1)))
    return prologue->setAttr(storedAttrName, e.getUnitAttr());
  if (llvm::is_sorted(order) && !llvm::is_contained(reversed, true))
    return;
  for (int64_t axis : llvm::reverse(llvm::seq(input.getRank())))
    if (!llvm::is_contained(order, axis))
      order.insert(order.begin(), axis);
  SmallVector<int64_t> inverse = invertPermutationVector(order);
  auto reverse = [&](Indices index) {
    Exprs mirrored(index);
    for (auto [axis, i] : llvm::enumerate(mirrored))
      i = reversed[axis] ? input.dim(axis) - 1 - i : i;
    return mirrored;
  };

  Tensor stored =
      generate(e, applyPermutation(input.getShape(), order), input.getType(),
               [&](Indices index) {
                 return e.wrap(inlineAt(
                     e, prologue,
                     e.materialize(reverse(applyPermutation(index, inverse)))));
               });
  SmallVector<int64_t> axes;
  SmallVector<Value> firsts;
  SmallVector<Value> weights;
  SmallVector<Value> copied;
  for (auto [position, axis] : llvm::enumerate(order)) {
    size_t i = llvm::find(op.getAxes(), axis) - op.getAxes().begin();
    if (i == op.getAxes().size())
      continue;
    axes.push_back(position);
    firsts.push_back(op.getFirsts()[i]);
    copied.push_back(op.getCopied()[i]);
    if (op.getMode() != Mode::nearest)
      weights.push_back(op.getWeights()[i]);
  }
  Tensor old(e, op.getResult());
  Value init =
      createEmpty(e, applyPermutation(old.getShape(), order), old.getType());
  Tensor moved(e, e.create<ResampleOp>(init.getType(), stored.getValue(),
                                       firsts, weights, copied, init,
                                       op.getMode(), axes, op.getIsUnsigned())
                      .getResult());
  Tensor result =
      generate(e, old.getShape(), old.getType(), [&](Indices index) {
        return moved.at(applyPermutation(ArrayRef(reverse(index)), order));
      });
  op.getResult().replaceAllUsesWith(result.getValue());
  eraseIfUnused(op.getResult());
  fuse(result.getValue().getDefiningOp<GenericOp>());
}

namespace {
struct FusePass : resize::impl::FusePassBase<FusePass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (function.isExternal())
        continue;
      mergeEqualOps(function);
      Fuser fuser(function);
      for (Operation &op : llvm::make_early_inc_range(function.front())) {
        if (auto resample = dyn_cast<ResampleOp>(op))
          fuser.runInMemoryOrder(resample);
        else if (op.getNumResults() == 1 && getIndexFunction(op.getResult(0)))
          fuser.fuse(cast<GenericOp>(op));
      }
      eraseDeadOps(function);
    }
  }
};
} // namespace
