//===- ResizeToLinalg.h - From the dialect to upstream ones ---------------===//

#ifndef RESIZE_CONVERSION_RESIZETOLINALG_H
#define RESIZE_CONVERSION_RESIZETOLINALG_H

#include "mlir/Pass/Pass.h"

namespace mlir {
class RewritePatternSet;
} // namespace mlir

namespace mlir::resize {

#define GEN_PASS_DECL_CONVERTRESIZETOLINALGPASS
#include "resize/Passes.h.inc"

/// Adds the patterns of `convert-resize-to-linalg`, for any driver. Each
/// replaces one op with ops of upstream dialects, and keeps its result types.
/// One fails on an op that has no lowering, or is invalid.
///
/// The dialects that `insertResizeToLinalgDialects` names must be loaded.
void populateResizeToLinalgPatterns(RewritePatternSet &patterns);

void insertResizeToLinalgDialects(DialectRegistry &registry);

} // namespace mlir::resize

#endif // RESIZE_CONVERSION_RESIZETOLINALG_H
