//===- Runtime.h - Calls into runtime/runtime.h ---------------------------===//

#ifndef RESIZE_CODEGEN_RUNTIME_H
#define RESIZE_CODEGEN_RUNTIME_H

#include "resize/Codegen/Buffer.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::resize {

/// The side of a generated function that faces the run-time library.
class Runtime {
public:
  /// For a function that already begins and ends a call.
  Runtime(Emitter &e, func::FuncOp function);

  /// Begins a call at the insertion point.
  Runtime(Emitter &e, func::FuncOp function, Expr message);
  /// Ends it, and returns its status.
  Expr end();

  /// The op that `end` made, or null.
  static Operation *findEnd(func::FuncOp function);

  /// Calls any C function; without `result`, it returns nothing.
  Expr call(StringRef name, std::optional<Scalar> result,
            ArrayRef<Expr> arguments);
  /// Calls a function of the library, and returns from the generated function
  /// if it fails. `result` is I32 for a status, or Pointer.
  Expr callChecked(StringRef name, Scalar result, ArrayRef<Expr> arguments);
  Expr getState() const { return state; }

  /// Host memory that lasts until the end of the call.
  Buffer allocate(Expr count, Scalar type);
  /// Stack memory.
  Buffer allocateLocal(int64_t count, Scalar type);
  Buffer getConstant(ElementsAttr value, Scalar type);
  Expr getString(StringRef text);

  /// An array of `element(i)`: a constant if they all are, and filled at each
  /// call otherwise.
  Buffer tabulate(ArrayRef<Expr> shape, Scalar type, ElementFn element);

  /// A name that no symbol of the module has.
  std::string getFreshName(StringRef base);
  ModuleOp getModule() const { return module; }

private:
  Expr getGlobal(StringRef bytes, int64_t alignment);

  Emitter &e;
  func::FuncOp function;
  ModuleOp module;
  Expr state;
  std::optional<size_t> symbolCount;
};

/// Calls `body` with each index of the box from `begin` to `end`, in loops.
void loopOverBox(Emitter &e, ArrayRef<Expr> begin, ArrayRef<Expr> end,
                 function_ref<void(ArrayRef<Expr>)> body);

/// Builds `body` into `region`, whose arguments are `arguments` and then the
/// values it uses from outside, which are returned. Constants are copied in.
SmallVector<Value> outline(Emitter &e, Region &region,
                           ArrayRef<Scalar> arguments,
                           function_ref<void(ArrayRef<Expr>)> body);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_RUNTIME_H
