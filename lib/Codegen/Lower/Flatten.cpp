//===- Flatten.cpp - To loops on flat memrefs -----------------------------===//

#include "Steps.h"

#include "resize/Codegen/Buffer.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::resize;

LogicalResult resize::lowerLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  auto lower = [&](linalg::LinalgOp op) -> WalkResult {
    rewriter.setInsertionPoint(op);
    if (!op.hasPureBufferSemantics() ||
        failed(linalg::linalgOpToLoops(rewriter, op)))
      return op.emitOpError("isn't on memrefs; run --resize-tile first");
    rewriter.eraseOp(op);
    return success();
  };
  if (module.walk(lower).wasInterrupted())
    return failure();
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  walkAndApplyPatterns(module, std::move(patterns));
  return success();
}

void resize::flattenAccesses(ModuleOp module) {
  auto flatten = [](auto op) {
    if (isFlatMemRef(op.getMemRefType()))
      return;
    Emitter e(op);
    if (std::optional<View> view = View::get(e, op.getMemRef())) {
      Expr position = view->buffer.getOffset() +
                      view->getPosition(e.wrapAll(op.getIndices()));
      op.getIndicesMutable().assign(e.materialize(position));
      op.getMemrefMutable().assign(view->buffer.getMemRef());
    }
  };
  module.walk([&](memref::LoadOp op) { flatten(op); });
  module.walk([&](memref::StoreOp op) { flatten(op); });
  // A pointer has no length, so a copy takes it from a view.
  module.walk([](memref::CopyOp op) {
    Emitter e(op);
    std::optional<View> view = View::get(e, op.getSource());
    if (view && view->sizes.size() == 1)
      op.getSourceMutable().assign(e.create<memref::SubViewOp>(
          op.getSource(), e.getMixed({0}), e.getMixed(view->sizes),
          e.getMixed({1})));
  });
}
