//===- ResizeToLinalg.cpp - From the dialect to upstream ones -------------===//

#include "resize/Conversion/ResizeToLinalg.h"
#include "Structured.h"

#include "resize/Transforms/Rewrites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace mlir::resize {
#define GEN_PASS_DEF_CONVERTRESIZETOLINALGPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

static void createAssert(OpBuilder &b, CheckOp op) {
  auto print = [&](size_t i) -> std::string {
    std::optional<int64_t> known = getConstantIntValue(op.getValues()[i]);
    return known ? std::to_string(*known) : "?";
  };
  b.create<cf::AssertOp>(op.getLoc(), op.getCondition(),
                         getMessagePrefix(op.getLoc()) +
                             fillMessage(op.getMessage(), print));
}

/// Those of `resize-expand` and `resize-fuse`.
static void removeMarks(Operation *op) {
  for (StringRef name : {boundsAttrName, fusedAttrName, storedAttrName})
    op->removeAttr(name);
}

namespace {
/// The replacement of one op, built apart from the IR, so that it can be edited
/// freely and dropped on failure, whatever the driver allows.
class Draft {
public:
  explicit Draft(Operation *op)
      : e(op), op(op),
        holder(OpBuilder(op->getContext())
                   .create<scf::ExecuteRegionOp>(op->getLoc(), TypeRange())) {
    e.createBlock(&holder->getRegion());
  }

  /// Lowers what the draft has of the dialect, and replaces the op with it.
  void commit(PatternRewriter &rewriter, ValueRange results);

  Emitter e;

private:
  Operation *op;
  OwningOpRef<scf::ExecuteRegionOp> holder;
};
} // namespace

void Draft::commit(PatternRewriter &rewriter, ValueRange results) {
  auto yield = e.create<scf::YieldOp>(results);
  Block &block = *yield->getBlock();
  for (Operation *draft : llvm::to_vector(llvm::make_pointer_range(block))) {
    e.moveTo(draft);
    if (auto resample = dyn_cast<ResampleOp>(draft))
      resample.getResult().replaceAllUsesWith(
          buildStructuredResample(e, resample));
    else if (draft->getNumResults() == 1 &&
             getIndexFunction(draft->getResult(0)))
      raiseGeneric(e, cast<linalg::GenericOp>(draft));
  }
  block.walk([&](CheckOp check) {
    e.moveTo(check);
    createAssert(e, check);
    check.erase();
  });
  block.walk(removeMarks);
  eraseDeadOps(*holder);

  IRMapping mapping;
  for (Operation &draft : block.without_terminator())
    rewriter.clone(draft, mapping);
  rewriter.replaceOp(op, llvm::map_to_vector(yield.getOperands(), [&](Value x) {
                       return mapping.lookupOrDefault(x);
                     }));
}

namespace {
/// Converts a `resize.resize` or a `resize.onnx`.
template <typename Op>
struct ConvertNode : OpRewritePattern<Op> {
  using OpRewritePattern<Op>::OpRewritePattern;

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    Draft draft(op);
    StructuredExpander expander(draft.e);
    FailureOr<SmallVector<Value>> results = expander.expand(op);
    if (failed(results))
      return rewriter.notifyMatchFailure(op, expander.getRefusal().message);
    if (!llvm::equal(ValueRange(*results).getTypes(), op->getResultTypes()))
      return rewriter.notifyMatchFailure(op, "its element type is unknown");
    draft.commit(rewriter, *results);
    return success();
  }
};

struct ConvertResample : OpRewritePattern<ResampleOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(ResampleOp op,
                                PatternRewriter &rewriter) const override {
    Draft draft(op);
    Value result = buildStructuredResample(draft.e, op);
    draft.commit(rewriter, result ? ValueRange(result) : ValueRange());
    return success();
  }
};

struct ConvertCheck : OpRewritePattern<CheckOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(CheckOp op,
                                PatternRewriter &rewriter) const override {
    createAssert(rewriter, op);
    rewriter.eraseOp(op);
    return success();
  }
};

struct ConvertResizeToLinalgPass
    : resize::impl::ConvertResizeToLinalgPassBase<ConvertResizeToLinalgPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    insertResizeToLinalgDialects(registry);
  }
  void runOnOperation() override;
};
} // namespace

void resize::populateResizeToLinalgPatterns(RewritePatternSet &patterns) {
  patterns.add<ConvertCheck, ConvertNode<NodeOp>, ConvertNode<ResizeOp>,
               ConvertResample>(patterns.getContext());
}

void resize::insertResizeToLinalgDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                  complex::ComplexDialect, linalg::LinalgDialect,
                  math::MathDialect, memref::MemRefDialect, ResizeDialect,
                  scf::SCFDialect, tensor::TensorDialect>();
}

/// Whether `function` is a model's, so that its types are ours to choose.
static bool isImported(func::FuncOp function) {
  return function.getNumResults() > 0 &&
         function.getResultAttr(0, nameAttrName);
}

static bool isOurs(Operation *op) {
  return isa_and_present<ResizeDialect>(op->getDialect());
}

/// Checks that dimensions of the same name are equal. The dialect's ops then
/// read each argument through a slice of those extents, and so know them to be.
static void shareNamedExtents(func::FuncOp function) {
  Emitter e(function);
  DenseMap<Value, Tensor> bound = bindArguments(e, function);
  for (Value argument : function.getArguments()) {
    Tensor tensor = bound.lookup(argument);
    if (!tensor ||
        isSameShape(tensor.getShape(), Tensor(e, argument).getShape()))
      continue;
    int64_t rank = tensor.getRank();
    Value whole = e.create<tensor::ExtractSliceOp>(
        argument, e.getMixed(Exprs(rank, 0)), e.getMixed(tensor.getShape()),
        e.getMixed(Exprs(rank, 1)));
    argument.replaceUsesWithIf(
        whole, [](OpOperand &use) { return isOurs(use.getOwner()); });
  }
}

/// Fails if an op that is left is a Resize, or is invalid.
static LogicalResult reportWhatIsLeft(ModuleOp module) {
  auto report = [](Operation *op) -> WalkResult {
    if (!isa<ResizeOp, NodeOp>(op))
      return success();
    Draft draft(op);
    StructuredExpander expander(draft.e);
    bool isExpanded = succeeded(expander.expand(op));
    const Expander::Refusal &refusal = expander.getRefusal();
    // A branch that is never taken may be invalid.
    if (refusal.isInvalid &&
        (isa<ResizeOp>(op) || !op->getParentOfType<NodeOp>()))
      return emitError(refusal.loc, refusal.message);
    if (isa<NodeOp>(op))
      return success();
    InFlightDiagnostic error =
        isExpanded ? emitError(op->getLoc(), "the element type is unknown")
                   : emitError(refusal.loc, refusal.message);
    error.attachNote(op->getLoc())
        << "--resize-fold-shapes infers the types that this Resize needs";
    return error;
  };
  return failure(module.walk(report).wasInterrupted());
}

void ConvertResizeToLinalgPass::runOnOperation() {
  ModuleOp module = getOperation();
  // Others' ops stay even if unused, but for constants that only ours used.
  DenseSet<Operation *> foreign;
  module.walk([&](Operation *op) {
    if (!isOurs(op) && (!isa<arith::ConstantOp>(op) || op->use_empty()))
      foreign.insert(op);
  });
  auto eraseOwnDeadOps = [&] {
    module.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (!foreign.contains(op) && isOpTriviallyDead(op))
        op->erase();
    });
  };

  SmallVector<func::FuncOp> functions;
  module.walk([&](func::FuncOp function) {
    auto find = [](Operation *op) { return WalkResult(failure(isOurs(op))); };
    if (function.walk(find).wasInterrupted())
      functions.push_back(function);
  });
  llvm::for_each(functions, shareNamedExtents);
  RewritePatternSet patterns(&getContext());
  populateResizeToLinalgPatterns(patterns);
  walkAndApplyPatterns(module, std::move(patterns));
  eraseOwnDeadOps();
  if (failed(reportWhatIsLeft(module)))
    return signalPassFailure();
  for (func::FuncOp function : functions)
    if (signless || isImported(function))
      dropSignedness(function);
  eraseOwnDeadOps();
  // Stored IR may have them too.
  module.walk(removeMarks);
}
