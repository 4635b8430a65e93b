//===- Pool.cpp - From tasks to calls of a pool ---------------------------===//

#include "Steps.h"

#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::resize;

static Type getPointerType(Builder &b) {
  return b.getType<LLVM::LLVMPointerType>();
}

/// Calls a function of runtime/parallel.h.
static FailureOr<Value> callRuntime(ImplicitLocOpBuilder &b, ModuleOp module,
                                    StringRef name, Type result,
                                    ValueRange arguments) {
  FailureOr<LLVM::LLVMFuncOp> callee = LLVM::lookupOrCreateFn(
      b, module, name, llvm::to_vector(arguments.getTypes()), result);
  if (failed(callee))
    return failure();
  return Value(b.create<LLVM::CallOp>(*callee, arguments).getResult());
}

/// A `ResizeTask` that makes `call`, with the arguments in a struct.
static LLVM::LLVMFuncOp buildTask(LLVM::CallOp call, LLVM::LLVMStructType type,
                                  SymbolTable &symbols) {
  ImplicitLocOpBuilder b(call.getLoc(), call.getContext());
  auto task = b.create<LLVM::LLVMFuncOp>(
      (*call.getCallee() + ".unpack").str(),
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                  {getPointerType(b), b.getI64Type()}),
      LLVM::Linkage::Internal);
  symbols.insert(task);
  b.setInsertionPointToStart(task.addEntryBlock(b));
  Value packed = b.create<LLVM::LoadOp>(type, task.getArgument(0));
  SmallVector<Value> arguments = {task.getArgument(1)};
  for (size_t i = 0; i < type.getBody().size(); ++i)
    arguments.push_back(b.create<LLVM::ExtractValueOp>(packed, i));
  b.clone(*call)->setOperands(arguments);
  b.create<LLVM::ReturnOp>(ValueRange());
  return task;
}

static LogicalResult lowerTasks(LLVM::CallOp call, Value pool,
                                SymbolTable &symbols) {
  call->removeAttr(tasksAttrName);
  ImplicitLocOpBuilder b(call.getLoc(), call);
  ValueRange captures = call.getOperands().drop_front();
  auto type = LLVM::LLVMStructType::getLiteral(
      b.getContext(), llvm::to_vector(captures.getTypes()));
  b.setInsertionPointToStart(
      &call->getParentOfType<LLVM::LLVMFuncOp>().front());
  Value data = b.create<LLVM::AllocaOp>(
      getPointerType(b), type, b.create<LLVM::ConstantOp>(b.getI64Type(), 1));
  b.setInsertionPoint(call);
  Value packed = b.create<LLVM::PoisonOp>(type);
  for (auto [i, capture] : llvm::enumerate(captures))
    packed = b.create<LLVM::InsertValueOp>(packed, capture, i);
  b.create<LLVM::StoreOp>(packed, data);
  Value task = b.create<LLVM::AddressOfOp>(buildTask(call, type, symbols));
  if (failed(callRuntime(b, cast<ModuleOp>(symbols.getOp()),
                         "resize_parallel_for", b.getType<LLVM::LLVMVoidType>(),
                         {pool, task, data, call.getOperand(0)})))
    return failure();
  call.erase();
  return success();
}

static LogicalResult lowerQuery(LLVM::CallOp call, Value pool,
                                ModuleOp module) {
  ImplicitLocOpBuilder b(call.getLoc(), call);
  FailureOr<Value> count =
      callRuntime(b, module, "resize_count_threads", b.getI32Type(), pool);
  if (failed(count))
    return failure();
  call.getResult().replaceAllUsesWith(*count);
  call.erase();
  return success();
}

/// Moves the body of `f` to a new `f_on`, which first takes a pool. `f` calls
/// that with none.
static LLVM::LLVMFuncOp addPoolArgument(LLVM::LLVMFuncOp function) {
  ImplicitLocOpBuilder b(function.getLoc(), function);
  b.setInsertionPointAfter(function);
  auto hooked = b.cloneWithoutRegions(function);
  hooked.setName((function.getName() + "_on").str());
  hooked.getBody().takeBody(function.getBody());
  (void)hooked.insertArgument(0, getPointerType(b), {}, b.getLoc());

  b.setInsertionPointToStart(function.addEntryBlock(b));
  SmallVector<Value> arguments = {b.create<LLVM::ZeroOp>(getPointerType(b))};
  llvm::append_range(arguments, function.getArguments());
  b.create<LLVM::ReturnOp>(
      b.create<LLVM::CallOp>(hooked, arguments).getResults());
  return hooked;
}

LogicalResult resize::connectToPool(ModuleOp module,
                                    SmallVectorImpl<StringAttr> &entries,
                                    bool always) {
  SymbolTable symbols(module);
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>())) {
    SmallVector<LLVM::CallOp> loops, queries;
    function.walk([&](LLVM::CallOp call) {
      if (call->hasAttr(tasksAttrName) && call.getCallee() &&
          call.getNumOperands() > 0)
        loops.push_back(call);
      else if (call.getCallee() == offeredThreadsName && call.getResult())
        queries.push_back(call);
    });
    bool isEntry = llvm::is_contained(entries, function.getNameAttr());
    if (loops.empty() && queries.empty() &&
        !(always && isEntry && function.getName().ends_with("_run")))
      continue;
    LLVM::LLVMFuncOp hooked = addPoolArgument(function);
    if (isEntry)
      entries.push_back(hooked.getNameAttr());
    for (LLVM::CallOp call : loops)
      if (failed(lowerTasks(call, hooked.getArgument(0), symbols)))
        return failure();
    for (LLVM::CallOp call : queries)
      if (failed(lowerQuery(call, hooked.getArgument(0), module)))
        return failure();
  }
  if (Operation *query = symbols.lookup(offeredThreadsName))
    symbols.erase(query);
  return success();
}
