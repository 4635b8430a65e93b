//===- Outline.h - Code that becomes a function ---------------------------===//

#ifndef RESIZE_CODEGEN_OUTLINE_H
#define RESIZE_CODEGEN_OUTLINE_H

#include "resize/Staging/Emitter.h"

namespace mlir::resize {

/// Builds `body` into `region`, whose arguments are `arguments` and then the
/// values it uses from outside, which are returned. Constants are copied in.
SmallVector<Value> outline(Emitter &e, Region &region,
                           ArrayRef<Scalar> arguments,
                           function_ref<void(ArrayRef<Expr>)> body);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_OUTLINE_H
