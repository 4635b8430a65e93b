//===- Runtime.cpp - Calls into runtime/runtime.h -------------------------===//

#include "resize/Codegen/Runtime.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Transforms/RegionUtils.h"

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
      state(e.wrap(findEnd(function)->getOperand(0))) {}

Runtime::Runtime(Emitter &e, func::FuncOp function, Expr message)
    : e(e), function(function), module(function->getParentOfType<ModuleOp>()) {
  state = allocateLocal(sizeof(ResizeCall), I8).getAddress();
  call("resize_begin", std::nullopt, {state, message});
}

Expr Runtime::end() { return call("resize_end", I32, state); }

Expr Runtime::call(StringRef name, std::optional<Scalar> result,
                   ArrayRef<Expr> arguments) {
  SmallVector<Value> values;
  for (Expr argument : arguments)
    values.push_back(e.materialize(
        argument.getType() == Index ? argument.to(I64) : argument));
  auto callee = module.lookupSymbol<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPointToStart(module.getBody());
    callee = e.create<LLVM::LLVMFuncOp>(
        name, LLVM::LLVMFunctionType::get(
                  result ? e.getType(*result)
                         : LLVM::LLVMVoidType::get(e.getContext()),
                  llvm::to_vector(ValueRange(values).getTypes())));
  }
  auto op = e.create<LLVM::CallOp>(callee, values);
  return result ? e.wrap(op.getResult()) : Expr();
}

Expr Runtime::callChecked(StringRef name, Scalar result,
                          ArrayRef<Expr> arguments) {
  Exprs all = {state};
  llvm::append_range(all, arguments);
  Expr returned = call(name, result, all);
  Expr succeeded = result == Pointer
                       ? Buffer(returned, I8).getAddressBits() != 0
                       : returned == 0;
  // The library has written the message.
  e.create<CheckOp>(succeeded.getValue(), "", ValueRange());
  return returned;
}

Buffer Runtime::allocate(Expr count, Scalar type) {
  return {callChecked("resize_allocate", Pointer, count * sizeOf(type)), type};
}

Buffer Runtime::allocateLocal(int64_t count, Scalar type) {
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(&function.front());
  Value address = e.create<LLVM::AllocaOp>(
      e.getType(Pointer), e.getI8Type(),
      e.materialize(Expr(count * sizeOf(type)).to(I64)), /*alignment=*/16);
  return {e.wrap(address), type};
}

std::string Runtime::getFreshName(StringRef base) {
  // Symbols are only added, so their number is a name not yet taken.
  // Counting walks a list, so it is done once.
  if (!symbolCount)
    symbolCount = module.getBody()->getOperations().size();
  return (base + "." + Twine((*symbolCount)++)).str();
}

Expr Runtime::getGlobal(StringRef bytes, int64_t alignment) {
  LLVM::GlobalOp global;
  {
    OpBuilder::InsertionGuard guard(e);
    e.setInsertionPointToEnd(module.getBody());
    global = e.create<LLVM::GlobalOp>(
        LLVM::LLVMArrayType::get(e.getI8Type(), bytes.size()),
        /*isConstant=*/true, LLVM::Linkage::Internal, getFreshName("constant"),
        e.getStringAttr(bytes), alignment);
  }
  return e.wrap(e.create<LLVM::AddressOfOp>(global));
}

Expr Runtime::getString(StringRef text) {
  return getGlobal(text.str() + '\0', 1);
}

Buffer Runtime::getConstant(ElementsAttr value, Scalar type) {
  std::string bytes;
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (!dense) {
    ArrayRef<char> data = cast<DenseResourceElementsAttr>(value).getData();
    bytes.assign(data.begin(), data.end());
  } else if (type == Bool) {
    llvm::append_range(bytes, dense.getValues<bool>());
  } else {
    ArrayRef<char> data = dense.getRawData();
    for (int64_t i = dense.isSplat() ? dense.size() : 1; i > 0; --i)
      bytes.append(data.begin(), data.end());
  }
  bytes.resize(std::max<size_t>(value.size() * sizeOf(type), 1));
  return {getGlobal(bytes, 64), type, isComplex(type) ? nullptr : dense};
}

Buffer Runtime::tabulate(ArrayRef<Expr> shape, Scalar type, ElementFn element) {
  if (DenseElementsAttr known = evaluate(e, shape, type, element))
    return getConstant(known, type);
  Buffer table = allocate(product(shape), type);
  loopOverBox(e, Exprs(shape.size(), 0), shape, [&](ArrayRef<Expr> index) {
    table.store(linearize(index, shape), element(index));
  });
  return table;
}

void resize::loopOverBox(Emitter &e, ArrayRef<Expr> begin, ArrayRef<Expr> end,
                         function_ref<void(ArrayRef<Expr>)> body) {
  if (begin.empty())
    return body({});
  loopOverBox(e, begin.drop_back(), end.drop_back(), [&](ArrayRef<Expr> outer) {
    e.loop(begin.back(), end.back(), 1, [&](Expr i) {
      Exprs index(outer);
      index.push_back(i);
      body(index);
    });
  });
}

SmallVector<Value> resize::outline(Emitter &e, Region &region,
                                   ArrayRef<Scalar> arguments,
                                   function_ref<void(ArrayRef<Expr>)> body) {
  auto holder = e.create<scf::ExecuteRegionOp>(TypeRange());
  OpBuilder::InsertionGuard guard(e);
  Block *block = e.createBlock(&holder.getRegion());
  Exprs values;
  for (Scalar type : arguments)
    values.push_back(e.wrap(block->addArgument(e.getType(type), e.getLoc())));
  body(values);

  // Upstream's makeRegionIsolatedFromAbove misses uses in nested regions.
  SetVector<Value> outside;
  getUsedValuesDefinedAbove(holder.getRegion(), outside);
  SmallVector<Value> captures;
  e.setInsertionPointToStart(block);
  for (Value value : outside) {
    Operation *op = value.getDefiningOp();
    bool isConstant = isa_and_nonnull<arith::ConstantOp, LLVM::AddressOfOp>(op);
    if (!isConstant)
      captures.push_back(value);
    replaceAllUsesInRegionWith(
        value,
        isConstant ? Value(e.clone(*op)->getResult(0))
                   : block->addArgument(value.getType(), value.getLoc()),
        holder.getRegion());
  }
  region.takeBody(holder.getRegion());
  holder.erase();
  return captures;
}
