//===- Scheduler.cpp - From tensors to memrefs ----------------------------===//

#include "resize/Codegen/Scheduler.h"
#include "resize/Codegen/Strides.h"
#include "resize/Support/Stack.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static bool isTensor(Type type) { return isa<TensorType>(type); }

void Scheduler::fail(Operation *op, const Twine &message) {
  if (!std::exchange(failed, true))
    emitError(op->getLoc(), message);
}

/// The same elements in one dimension, with a byte for each bool.
static ElementsAttr flattenConstant(ElementsAttr value, RankedTensorType type) {
  if (auto blob = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(type, blob.getRawHandle());
  auto dense = cast<DenseElementsAttr>(value);
  if (dense.getElementType().isInteger(1))
    dense = dense.mapValues(type.getElementType(),
                            [](const APInt &bit) { return bit.zext(8); });
  return dense.reshape(type);
}

Buffer Scheduler::getConstant(ElementsAttr value, Scalar type) {
  Type element = e.getType(getStoredType(type));
  auto flat = MemRefType::get(value.size(), element);
  auto global =
      OpBuilder(e.getContext())
          .create<memref::GlobalOp>(
              e.getLoc(), "constant", e.getStringAttr("private"), flat,
              flattenConstant(value,
                              RankedTensorType::get(value.size(), element)),
              /*constant=*/true, e.getI64IntegerAttr(64));
  return {e, e.create<memref::GetGlobalOp>(flat, symbols.insert(global)), type,
          isComplex(type) ? nullptr : dyn_cast<DenseElementsAttr>(value)};
}

Buffer Scheduler::onHost(Value value, Buffer target) {
  value = getStorage(value);
  if (Buffer known = buffers.lookup(value))
    return known;
  bool isStrided = stridedInputs.contains(value);
  if (auto input = inputs.find(value); input != inputs.end() && !isStrided) {
    hostInputs.push_back(input->second.first);
    return buffers[value] = input->second.second;
  }

  Tensor tensor(e, value);
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return buffers[value] = getConstant(cast<ElementsAttr>(constant.getValue()),
                                        tensor.getType());
  if (!target)
    target = allocate(tensor.size(), tensor.getType());
  if (auto list = dyn_cast<tensor::FromElementsOp>(op))
    for (auto [i, element] : llvm::enumerate(list.getElements()))
      target.store(i, e.wrap(element));
  else if (isStrided)
    computeOnHost(createCopy(e, value), target);
  else if (isa<ResampleOp>(op) || getIndexFunction(value))
    computeOnHost(op, target);
  else if (!isa<tensor::EmptyOp>(op))
    fail(op,
         "there is no schedule for this '" + op->getName().getStringRef() +
             "'; use --convert-resize-to-linalg and a pipeline of your own");
  return buffers[value] = target;
}

std::optional<Array> Scheduler::findStridedInput(Value tensor) {
  auto input = stridedInputs.find(tensor);
  return input == stridedInputs.end() ? std::nullopt
                                      : std::optional(input->second);
}

void Scheduler::inBranch(function_ref<void()> build) {
  size_t known = buffers.size();
  build();
  while (buffers.size() > known)
    buffers.pop_back();
}

/// A tensor that has another reader is computed dense, and then copied.
void Scheduler::writeStrided(Value tensor, const Array &target) {
  Operation *op = tensor.getDefiningOp();
  bool isComputedHere = (isa<ResampleOp>(op) || getIndexFunction(tensor)) &&
                        tensor.hasOneUse() && !isOnHost(tensor);
  computeOnHost(isComputedHere ? op : createCopy(e, tensor), target);
}

void Scheduler::writeOutputs(ArrayRef<Value> tensors, ArrayRef<Array> targets) {
  for (auto [tensor, target] : llvm::zip_equal(tensors, targets)) {
    if (!target.isDense()) {
      writeStrided(tensor, target);
      continue;
    }
    Buffer stored = onHost(tensor, target.first);
    if (stored.getMemRef() == target.first.getMemRef())
      continue;
    Expr size = Tensor(e, tensor).size();
    e.create<memref::CopyOp>(stored.slice(size).getMemRef(),
                             target.first.slice(size).getMemRef());
  }
}

Value Scheduler::addArgument(ArrayRef<int64_t> shape, Scalar type,
                             DenseI64ArrayAttr strided) {
  stridedAxes.push_back(strided);
  auto dense = MemRefType::get(shape, e.getType(getStoredType(type)));
  return function.front().addArgument(
      strided ? getStridedType(dense, strided) : dense, e.getLoc());
}

Array Scheduler::bindMemory(Value argument, Scalar type, ArrayRef<Expr> shape,
                            DenseI64ArrayAttr strided) {
  if (!strided)
    return Buffer(e, flattenMemRef(e, argument, product(shape)), type);
  if (!takesStrides())
    fail(function, "strides are for the CPU; on a GPU tensors must be dense");
  return bindStridedMemRef(e, argument, type, shape, strided);
}

/// An input becomes a memref. A `tensor.empty` of its extents stands for it
/// from here on.
void Scheduler::bindInputs() {
  auto tensors = llvm::to_vector_of<Value>(function.getArguments());
  for (auto [number, tensor] : llvm::enumerate(tensors)) {
    auto type = cast<RankedTensorType>(tensor.getType());
    Scalar element = *getScalar(type);
    e.setLoc(tensor.getLoc());
    auto strided =
        function.getArgAttrOfType<DenseI64ArrayAttr>(number, stridedAttrName);
    Value argument = addArgument(type.getShape(), element, strided);
    Exprs shape = e.wrapMixed(memref::getMixedSizes(e, e.getLoc(), argument));
    Value standIn = createEmpty(e, shape, element);
    tensor.replaceAllUsesWith(standIn);
    Array memory = bindMemory(argument, element, shape, strided);
    inputs[standIn] = {number, memory.first};
    if (strided)
      stridedInputs[standIn] = memory;
  }
  function.front().eraseArguments(0, tensors.size());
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
      Expr position = linearize(e.wrapAll(read.getIndices()),
                                Tensor(e, read.getTensor()).getShape());
      read.replaceAllUsesWith(
          e.materialize(onHost(read.getTensor()).load(position)));
      read.erase();
    }
  }
}

LogicalResult Scheduler::run() {
  Block &body = function.front();
  e.setInsertionPointToStart(&body);
  bindInputs();

  Operation *terminator = body.getTerminator();
  e.moveTo(terminator);
  SmallVector<Value> results = terminator->getOperands();
  SmallVector<Array, 1> targets;
  for (auto [number, result] : llvm::enumerate(results)) {
    Tensor tensor(e, result);
    if (entry == Entry::Run) {
      auto strided = function.getResultAttrOfType<DenseI64ArrayAttr>(
          number, stridedAttrName);
      auto name =
          function.getResultAttrOfType<StringAttr>(number, nameAttrName);
      e.setLoc(strided && name ? getOutputLocation(name)
                               : terminator->getLoc());
      Value argument =
          addArgument(cast<ShapedType>(result.getType()).getShape(),
                      tensor.getType(), strided);
      targets.push_back(
          bindMemory(argument, tensor.getType(), tensor.getShape(), strided));
      continue;
    }
    Buffer extents(e, addArgument(tensor.getRank(), I64), I64);
    for (auto [axis, extent] : llvm::enumerate(tensor.getShape()))
      extents.store(axis, extent);
  }

  if (entry == Entry::Shapes)
    terminator->setOperands({});
  // What goes now would otherwise be computed for nothing.
  SmallVector<Value> needed;
  for (auto [standIn, input] : inputs)
    needed.append({standIn, input.second.getMemRef()});
  for (const Array &array :
       llvm::concat<Array>(targets, llvm::make_second_range(stridedInputs))) {
    needed.push_back(array.first.getMemRef());
    needed.append(e.materialize(array.strides));
  }
  auto keep = e.create<func::ReturnOp>(needed);
  eraseDeadOps(function);
  keep.erase();

  lowerScalarCode();
  e.moveTo(terminator);
  if (entry == Entry::Run)
    writeOutputs(results, targets);
  terminator->setOperands({});
  eraseDeadOps(function);
  function.walk([&](Operation *op) {
    if (llvm::any_of(op->getOperandTypes(), isTensor))
      fail(op, "there is no schedule for this '" +
                   op->getName().getStringRef() + "'");
  });

  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(e.getFunctionType(body.getArgumentTypes(), {}));
  function->setAttr(entryAttrName, e.getUnitAttr());
  for (size_t i = 0; i < results.size(); ++i)
    function.setArgAttr(inputs.size() + i, outputAttrName, e.getUnitAttr());
  for (auto [number, axes] : llvm::enumerate(stridedAxes))
    if (axes)
      function.setArgAttr(number, stridedAttrName, axes);
  return success(!failed);
}

bool resize::isTiled(ModuleOp module) {
  return llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
    return function->hasAttr(entryAttrName);
  });
}

/// Erases the tables that served only to compute others.
static void eraseUnusedConstants(ModuleOp module) {
  DenseSet<StringAttr> used;
  module.walk(
      [&](memref::GetGlobalOp op) { used.insert(op.getNameAttr().getAttr()); });
  for (auto op : llvm::make_early_inc_range(module.getOps<memref::GlobalOp>()))
    if (op.isPrivate() && !used.contains(op.getSymNameAttr()))
      op.erase();
}

LogicalResult resize::scheduleFunctions(
    ModuleOp module,
    function_ref<LogicalResult(func::FuncOp, Scheduler::Entry, SymbolTable &)>
        schedule) {
  SymbolTable symbols(module);
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (function->hasAttr(entryAttrName) ||
        (function.isExternal() && !function.symbolKnownUseEmpty(module)))
      continue;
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
    // Computing a tensor first computes those it reads, a few frames deeper.
    constexpr uint64_t stackPerOp = 16 << 10;
    bool isDone = false;
    runOnLargerStack(stackPerOp * function.front().getOperations().size(), [&] {
      isDone = succeeded(schedule(shapes, Scheduler::Entry::Shapes, symbols)) &&
               succeeded(schedule(function, Scheduler::Entry::Run, symbols));
    });
    if (!isDone)
      return failure();
  }
  eraseUnusedConstants(module);
  return success();
}
