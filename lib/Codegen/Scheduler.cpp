//===- Scheduler.cpp - From tensors to a C function -----------------------===//

#include "resize/Codegen/Scheduler.h"
#include "resize/Dialect/Checker.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static bool isTensor(Type type) { return isa<TensorType>(type); }

void Scheduler::fail(Operation *op, const Twine &message) {
  if (!std::exchange(failed, true))
    emitError(op->getLoc(), message);
}

Value Scheduler::getStorage(Value tensor) {
  while (isa_and_nonnull<tensor::CastOp, tensor::ReshapeOp>(
      tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

Expr Scheduler::getBytes(Value value) {
  Tensor tensor(e, value);
  return tensor.size() * sizeOf(tensor.getType());
}

Buffer Scheduler::onHost(Value value, Buffer target) {
  value = getStorage(value);
  if (Buffer known = buffers.lookup(value))
    return known;
  if (auto input = inputs.find(value); input != inputs.end()) {
    hostInputs.push_back(input->second.first);
    return buffers[value] = input->second.second;
  }

  Tensor tensor(e, value);
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return buffers[value] = runtime->getConstant(
               cast<ElementsAttr>(constant.getValue()), tensor.getType());
  if (!target)
    target = runtime->allocate(tensor.size(), tensor.getType());
  if (auto list = dyn_cast<tensor::FromElementsOp>(op))
    for (auto [i, element] : llvm::enumerate(list.getElements()))
      target.store(i, e.wrap(element));
  else if (isa<ResampleOp>(op) || getIndexFunction(value))
    computeOnHost(op, target);
  else if (!isa<tensor::EmptyOp>(op))
    fail(op,
         "there is no schedule for this '" + op->getName().getStringRef() +
             "'; use --convert-resize-to-linalg and a pipeline of your own");
  return buffers[value] = target;
}

void Scheduler::writeOutputs(ArrayRef<Value> tensors,
                             ArrayRef<Buffer> targets) {
  for (auto [tensor, target] : llvm::zip_equal(tensors, targets)) {
    Value stored = onHost(tensor, target).getAddress().getValue();
    if (stored != target.getAddress().getValue())
      e.create<LLVM::MemcpyOp>(target.getAddress().getValue(), stored,
                               e.materialize(getBytes(tensor).to(I64)),
                               /*isVolatile=*/false);
  }
}

Expr Scheduler::addPointer() {
  return e.wrap(function.front().addArgument(e.getType(Pointer), e.getLoc()));
}

/// An input is a pointer and, unless its shape is static, a pointer to that. A
/// `tensor.empty` of its extents stands for it from here on.
void Scheduler::bindInputs(ArrayRef<Value> tensors) {
  Checker checker(e);
  for (auto [number, tensor] : llvm::enumerate(tensors)) {
    auto type = cast<RankedTensorType>(tensor.getType());
    Scalar element = *getScalar(type);
    Buffer data(addPointer(), element);
    Exprs shape(type.getShape().begin(), type.getShape().end());
    e.setLoc(tensor.getLoc());
    if (!type.hasStaticShape()) {
      Buffer extents(addPointer(), I64);
      for (auto [axis, extent] : llvm::enumerate(shape)) {
        Expr given = extents.load(axis).to(Index);
        if (type.isDynamicDim(axis)) {
          extent = given;
          checker.require(given >= 0,
                          "dimension {} is {}; it can't be negative",
                          {axis, given});
        } else {
          checker.require(given == extent,
                          "dimension {} is {}; the model needs {}",
                          {axis, given, extent});
        }
      }
      checker.requireAddressable(shape, sizeOf(element));
    }
    Value standIn = createEmpty(e, shape, element);
    Value(tensor).replaceAllUsesWith(standIn);
    inputs[standIn] = {number, data};
  }
}

/// Makes the code outside generics read memory instead of tensors.
void Scheduler::lowerScalarCode() {
  function.walk([&](tensor::DimOp op) {
    e.moveTo(op);
    if (std::optional<int64_t> axis = op.getConstantIndex())
      op.replaceAllUsesWith(
          e.materialize(Tensor(e, op.getSource()).dim(*axis)));
  });
  for (Operation &op : llvm::make_early_inc_range(function.front())) {
    if (llvm::any_of(op.getResultTypes(), isTensor))
      continue;
    SmallVector<tensor::ExtractOp> reads = getReads(&op);
    e.moveTo(&op);
    for (tensor::ExtractOp read : reads)
      onHost(read.getTensor());
    for (tensor::ExtractOp read : reads) {
      e.moveTo(read);
      Exprs index = llvm::map_to_vector<4>(read.getIndices(),
                                           [&](Value i) { return e.wrap(i); });
      Expr position = linearize(index, Tensor(e, read.getTensor()).getShape());
      read.replaceAllUsesWith(
          e.materialize(onHost(read.getTensor()).load(position)));
      read.erase();
    }
  }
}

LogicalResult Scheduler::run() {
  Block &body = function.front();
  auto tensors = llvm::to_vector_of<Value>(body.getArguments());
  e.setInsertionPointToStart(&body);
  // The message comes last among the arguments, but is needed first.
  Value message = e.create<LLVM::ZeroOp>(e.getType(Pointer));
  runtime.emplace(e, function, e.wrap(message));
  bindInputs(tensors);
  body.eraseArguments(0, tensors.size());

  Operation *terminator = body.getTerminator();
  e.moveTo(terminator);
  SmallVector<Value> results = terminator->getOperands();
  SmallVector<Buffer> targets;
  for (Value result : results) {
    Tensor tensor(e, result);
    targets.emplace_back(addPointer(),
                         entry == Entry::Run ? tensor.getType() : I64);
    if (entry == Entry::Shapes)
      for (auto [axis, extent] : llvm::enumerate(tensor.getShape()))
        targets.back().store(axis, extent);
  }
  if (entry == Entry::Run && hasStream())
    stream = addPointer();
  message.replaceAllUsesWith(addPointer().getValue());

  if (entry == Entry::Shapes)
    terminator->setOperands({});
  // What goes now would otherwise be computed for nothing.
  SmallVector<Value> standIns = llvm::to_vector(inputs.keys());
  auto keep = e.create<func::ReturnOp>(standIns);
  eraseDeadOps(function);
  keep.erase();

  lowerScalarCode();
  e.moveTo(terminator);
  if (entry == Entry::Run)
    writeOutputs(results, targets);
  terminator->setOperands(runtime->end().getValue());
  eraseDeadOps(function);
  function.walk([&](Operation *op) {
    if (llvm::any_of(op->getOperandTypes(), isTensor))
      fail(op, "there is no schedule for this '" +
                   op->getName().getStringRef() + "'");
  });

  function.setType(e.getFunctionType(body.getArgumentTypes(), e.getI32Type()));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  if (entry == Entry::Run && hasStream())
    function->setAttr(hostInputsAttrName, e.getDenseI32ArrayAttr(hostInputs));
  return success(!failed);
}

LogicalResult resize::scheduleFunctions(
    ModuleOp module,
    function_ref<LogicalResult(func::FuncOp, Scheduler::Entry)> schedule) {
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    auto isSupported = [](Type type) {
      return isa<RankedTensorType>(type) && getScalar(type);
    };
    if (!function.getBody().hasOneBlock() ||
        !llvm::all_of(function.getArgumentTypes(), isSupported) ||
        !llvm::all_of(function.getResultTypes(), isSupported))
      return emitError(function.getLoc(), "can't generate code for ")
             << function.getFunctionType()
             << ": a function must be one block, on ranked tensors of numbers";
    auto shapes = cast<func::FuncOp>(OpBuilder(function).clone(*function));
    shapes.setName((function.getName() + "_shapes").str());
    function.setName((function.getName() + "_run").str());
    if (mlir::failed(schedule(shapes, Scheduler::Entry::Shapes)) ||
        mlir::failed(schedule(function, Scheduler::Entry::Run)))
      return failure();
  }
  return success();
}
