//===- Runtime.h - Calls into runtime/runtime.h ---------------------------===//

#ifndef RESIZE_CODEGEN_RUNTIME_H
#define RESIZE_CODEGEN_RUNTIME_H

#include "resize/Staging/Emitter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::resize {

/// The side of a function with a C interface that faces the run-time library.
class Runtime {
public:
  /// For a function that already begins and ends a call.
  Runtime(Emitter &e, func::FuncOp function);

  /// Begins a call at the insertion point.
  Runtime(Emitter &e, func::FuncOp function, Value message);
  /// Ends it, and returns its status.
  Value end();

  /// The op that `end` made, or null.
  static Operation *findEnd(func::FuncOp function);

  /// Calls any C function; without `result`, it returns nothing.
  Value call(StringRef name, Type result, ValueRange arguments);
  /// Calls a function of the library, and returns from the generated function
  /// if it fails. `result` is i32 for a status, or a pointer.
  Value callChecked(StringRef name, Type result, ValueRange arguments);
  Value getState() const { return state; }
  Type getPointerType() const {
    return LLVM::LLVMPointerType::get(e.getContext());
  }

  /// Stack memory.
  Value allocateLocal(int64_t bytes);
  Value getString(StringRef text);
  ModuleOp getModule() const { return module; }

private:
  Emitter &e;
  func::FuncOp function;
  ModuleOp module;
  SymbolTable symbols;
  Value state;
};

/// A constant of the module or the `gpu.module` that `b` builds in.
LLVM::GlobalOp createBytes(OpBuilder &b, Location loc, StringRef name,
                           StringRef bytes, int64_t alignment);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_RUNTIME_H
