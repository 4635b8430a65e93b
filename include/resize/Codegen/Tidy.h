//===- Tidy.h - Keeping generated IR short --------------------------------===//

#ifndef RESIZE_CODEGEN_TIDY_H
#define RESIZE_CODEGEN_TIDY_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::resize {

/// Moves the constants of each function to its start, merges equal ops, and
/// erases dead ones. Unlike the canonicalizer, it changes no op.
void tidyUp(ModuleOp module);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_TIDY_H
