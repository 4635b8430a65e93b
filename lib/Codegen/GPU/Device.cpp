//===- Device.cpp - What is in the memory of a GPU ------------------------===//

#include "Schedules.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

/// The most elements that reach the device as the arguments of a kernel.
static constexpr int64_t mostArguments = 64;

Value Device::getBytes(Value tensor) {
  Tensor known(e, tensor);
  return e.materialize(known.size() * sizeOf(known.getType()));
}

void Device::call(StringRef callee, ValueRange arguments) {
  e.create<CallOp>(Type(), callee, arguments);
}

void Device::when(Expr condition, function_ref<void()> then,
                  function_ref<void()> otherwise) {
  if (condition.isConstant())
    return e.when(condition, then, otherwise);
  auto scoped = [&](function_ref<void()> build) {
    size_t known = deviceBuffers.size();
    inBranch(build);
    while (deviceBuffers.size() > known)
      deviceBuffers.pop_back();
  };
  auto buildOther = [&] { scoped(otherwise); };
  e.when(
      condition, [&] { scoped(then); },
      otherwise ? function_ref<void()>(buildOther) : nullptr);
}

void Device::computeOnHost(Operation *op, const Array &target) {
  auto generic = dyn_cast<GenericOp>(op);
  if (auto resample = dyn_cast<ResampleOp>(op))
    generic =
        createSums(e, getEpilogueOrCopy(e, op), getSummedAxes(e, resample));
  RowProgram program(e, generic, nullptr,
                     [&](Value tensor) { return onHost(tensor); });
  Exprs shape(Tensor(e, op->getResult(0)).getShape());
  e.loopOverBox(Exprs(shape.size(), 0), shape, [&](ArrayRef<Expr> index) {
    target.first.store(linearize(index, shape), program.evaluate(index));
  });
}

DeviceProgram Device::load(GenericOp generic, tensor::ExtractOp fused) {
  // A constant goes into the module, and so reaches the device with the code.
  auto lookUp = [&](Value tensor) -> Array {
    return getStorage(tensor).getDefiningOp<arith::ConstantOp>()
               ? onHost(tensor)
               : onDevice(tensor);
  };
  return {RowProgram(e, generic, fused, lookUp), hasNarrowIndices(e, generic)};
}

Buffer Device::allocateOnDevice(Value tensor) {
  Scalar type = *getScalar(tensor.getType());
  return {e,
          e.create<CallOp>(getFlatType(e, type), "resize_gpu_allocate",
                           getBytes(tensor))
              .getResult(),
          type};
}

/// A graph can capture a kernel's arguments, but not a copy from the host.
void Device::transfer(Value tensor, Buffer target) {
  Buffer source = onHost(tensor);
  Expr size = Tensor(e, tensor).size();
  if (!(size <= mostArguments).is(true))
    return call("resize_gpu_upload",
                {target.getMemRef(), source.getMemRef(), getBytes(tensor)});
  Exprs values;
  for (int64_t i : llvm::seq(size.getInt()))
    values.push_back(source.load(i));
  forGrid(e, min(size, 1), /*isNarrow=*/true, [&](Expr) {
    for (auto [i, value] : llvm::enumerate(values))
      target.store(i, value);
  });
}

Buffer Device::onDevice(Value tensor, Buffer target) {
  tensor = getStorage(tensor);
  if (Buffer known = deviceBuffers.lookup(tensor))
    return known;
  if (inputs.contains(tensor) && !isOnHost(tensor)) {
    Buffer input = inputs[tensor].second;
    call("resize_gpu_declare", {input.getMemRef(), getBytes(tensor)});
    return deviceBuffers[tensor] = input;
  }
  if (!target)
    target = allocateOnDevice(tensor);
  GenericOp generic = getIndexFunction(tensor);
  if (generic ? bool(getFusedRead(generic))
              : bool(tensor.getDefiningOp<ResampleOp>()))
    emitResample(*this, tensor.getDefiningOp(), target);
  else if (generic)
    emitDirect(*this, generic, target);
  else
    transfer(tensor, target);
  return deviceBuffers[tensor] = target;
}

bool resize::hasShortLoops(GenericOp generic) {
  auto visit = [](scf::ForOp loop) {
    std::optional<int64_t> end = getConstantIntValue(loop.getUpperBound());
    return WalkResult(success(end && *end <= 8));
  };
  return !generic.walk(visit).wasInterrupted();
}

/// A copy of a table that reads no other, but those with long loops. Such
/// a loop for each tap would make it quadratic.
static GenericOp flattenTable(Emitter &e, Value table) {
  GenericOp copy = createCopy(e, table);
  inlineTables(e, copy, table, [&](GenericOp behind) {
    return behind.getResult(0) == table || hasShortLoops(behind);
  });
  return copy;
}

/// Whether it only looks entries up, as a table with a period does. Positions
/// and weights are both worked out in float64.
static bool onlyLooksUp(GenericOp table) {
  auto visit = [](Operation *op) {
    return WalkResult(failure(isa<scf::ForOp, arith::SIToFPOp>(op)));
  };
  return !table.walk(visit).wasInterrupted();
}

/// Fills them in one launch, after one more for the sums that they divide by.
void Device::storeTables(ArrayRef<GenericOp> tables) {
  SetVector<Value> behind;
  for (GenericOp table : tables)
    for (tensor::ExtractOp read : getReads(table))
      if (isComputedInPlace(read.getTensor()))
        behind.insert(read.getTensor());
  SmallVector<GenericOp> earlier;
  for (Value table : behind)
    earlier.push_back(flattenTable(e, table));
  if (!earlier.empty())
    storeTables(earlier);
  for (auto [table, copy] : llvm::zip_equal(behind, earlier)) {
    Buffer stored = deviceBuffers.lookup(copy.getResult(0));
    deviceBuffers[table] = stored;
  }

  SmallVector<std::tuple<Tensor, RowProgram, Buffer>, 0> jobs;
  Expr count = 0;
  for (GenericOp table : tables) {
    Tensor tensor(e, table.getResult(0));
    Buffer target = allocateOnDevice(tensor.getValue());
    jobs.emplace_back(tensor, load(table), target);
    deviceBuffers[tensor.getValue()] = target;
    count = count + tensor.size();
  }
  forGrid(e, count, /*isNarrow=*/false, [&](Expr i) {
    for (auto &[tensor, program, target] : jobs) {
      e.when((i >= 0) & (i < tensor.size()), [&] {
        target.store(i, program.evaluate(delinearize(i, tensor.getShape())));
      });
      i = i - tensor.size();
    }
  });
}

void Device::prepareTables(MutableArrayRef<Value> tables) {
  SmallVector<GenericOp> dear;
  for (Value &table : tables) {
    if (!isComputedInPlace(table))
      continue;
    GenericOp copy = flattenTable(e, table);
    table = copy.getResult(0);
    if (!onlyLooksUp(copy) || llvm::any_of(getReads(copy), [&](auto read) {
          return isComputedInPlace(read.getTensor());
        }))
      dear.push_back(copy);
  }
  if (!dear.empty())
    storeTables(dear);
}

bool Device::isComputedInPlace(Value table) const {
  GenericOp generic = getIndexFunction(table);
  return generic && !getFusedRead(generic) && !deviceBuffers.contains(table);
}

void Device::writeOutputs(ArrayRef<Value> tensors, ArrayRef<Array> arrays) {
  auto targets = llvm::map_to_vector(arrays, std::mem_fn(&Array::first));
  auto pointer = LLVM::LLVMPointerType::get(e.getContext());
  Value stream = function.front().addArgument(pointer, e.getLoc());
  // An output that isn't empty tells which device to use.
  Expr output = 0;
  for (auto [tensor, target] : llvm::zip_equal(tensors, targets))
    output = select(Tensor(e, tensor).size() > 0, target.getAddress(), output);
  call("resize_gpu_begin",
       {stream, e.create<LLVM::IntToPtrOp>(
                    pointer, e.materialize(output.to(Scalar::I64)))});
  for (auto [tensor, target] : llvm::zip_equal(tensors, targets))
    call("resize_gpu_declare", {target.getMemRef(), getBytes(tensor)});
  for (auto [tensor, target] : llvm::zip_equal(tensors, targets))
    if (Value stored = onDevice(tensor, target).getMemRef();
        stored != target.getMemRef())
      call("resize_gpu_copy", {target.getMemRef(), stored, getBytes(tensor)});
  function->setAttr(hostInputsAttrName, e.getDenseI32ArrayAttr(hostInputs));
}
