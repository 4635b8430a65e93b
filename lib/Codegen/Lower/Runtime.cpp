//===- Runtime.cpp - Calls into runtime/runtime.h -------------------------===//

#include "resize/Codegen/Runtime.h"
#include "resize/Dialect/ResizeOps.h"

extern "C" {
#include "runtime/runtime.h"
}

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Operation *Runtime::findEnd(func::FuncOp function) {
  for (Block &block : function)
    for (auto call : block.getOps<LLVM::CallOp>())
      if (call.getCallee() == "resize_end")
        return call;
  return nullptr;
}

Runtime::Runtime(Emitter &e, func::FuncOp function)
    : e(e), function(function), module(function->getParentOfType<ModuleOp>()),
      symbols(module), state(findEnd(function)->getOperand(0)) {}

Runtime::Runtime(Emitter &e, func::FuncOp function, Value message)
    : e(e), function(function), module(function->getParentOfType<ModuleOp>()),
      symbols(module) {
  state = allocateLocal(sizeof(ResizeCall));
  call("resize_begin", nullptr, {state, message});
}

Value Runtime::end() { return call("resize_end", e.getI32Type(), state); }

Value Runtime::call(StringRef name, Type result, ValueRange arguments) {
  SmallVector<Value> values = llvm::map_to_vector(arguments, [&](Value x) {
    return x.getType().isIndex() ? e.materialize(e.wrap(x).to(I64)) : x;
  });
  auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    auto type = LLVM::LLVMFunctionType::get(
        result ? result : LLVM::LLVMVoidType::get(e.getContext()),
        llvm::to_vector(ValueRange(values).getTypes()));
    callee = OpBuilder(e.getContext())
                 .create<LLVM::LLVMFuncOp>(e.getLoc(), name, type);
    symbols.insert(callee, module.begin());
  }
  return e.create<LLVM::CallOp>(callee, values).getResult();
}

Value Runtime::callChecked(StringRef name, Type result, ValueRange arguments) {
  SmallVector<Value> all = {state};
  llvm::append_range(all, arguments);
  Value returned = call(name, result, all);
  Value succeeded = e.create<LLVM::ICmpOp>(
      result.isInteger() ? LLVM::ICmpPredicate::eq : LLVM::ICmpPredicate::ne,
      returned, e.create<LLVM::ZeroOp>(result));
  // The library has written the message.
  e.create<CheckOp>(succeeded, "", ValueRange());
  return returned;
}

Value Runtime::allocateLocal(int64_t bytes) {
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(&function.front());
  return e.create<LLVM::AllocaOp>(getPointerType(), e.getI8Type(),
                                  e.materialize(Expr(bytes).to(I64)),
                                  /*alignment=*/16);
}

LLVM::GlobalOp resize::createBytes(OpBuilder &b, Location loc, StringRef name,
                                   StringRef bytes, int64_t alignment) {
  return b.create<LLVM::GlobalOp>(
      loc, LLVM::LLVMArrayType::get(b.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Internal, name,
      b.getStringAttr(bytes), alignment);
}

Value Runtime::getString(StringRef text) {
  OpBuilder detached(e.getContext());
  LLVM::GlobalOp global =
      createBytes(detached, e.getLoc(), "text", text.str() + '\0', 1);
  symbols.insert(global);
  return e.create<LLVM::AddressOfOp>(global);
}
