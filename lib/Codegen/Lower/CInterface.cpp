//===- CInterface.cpp - From functions on memrefs to C functions ----------===//

#include "Steps.h"

#include "resize/Codegen/Runtime.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Dialect/Checker.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::resize {
#define GEN_PASS_DEF_CINTERFACEPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
/// Gives one function the signature of docs/deploying.md, and a status.
class Interface {
public:
  explicit Interface(func::FuncOp function) : function(function), e(function) {}
  void build();

private:
  Value addPointer() {
    return function.front().addArgument(runtime->getPointerType(), e.getLoc());
  }
  Value asMemRef(Value pointer, Type type) {
    return e.create<UnrealizedConversionCastOp>(type, pointer).getResult(0);
  }
  void bindShape(Value input);
  void bindStrides(Value memref, ArrayRef<int64_t> axes);
  void lowerCall(CallOp op);
  void lowerAllocation(memref::AllocOp op);

  func::FuncOp function;
  Emitter e;
  std::optional<Runtime> runtime;
};
} // namespace

/// Takes the extents of a dynamic input from one more argument, and checks
/// them.
void Interface::bindShape(Value input) {
  auto type = cast<MemRefType>(input.getType());
  Buffer extents(e, asMemRef(addPointer(), getFlatType(e, I64)), I64);
  Checker checker(e);
  Exprs shape;
  for (auto [axis, extent] : llvm::enumerate(type.getShape())) {
    Expr given = extents.load(axis).to(Index);
    if (type.isDynamicDim(axis))
      checker.require(given >= 0, "dimension {} is {}; it can't be negative",
                      {axis, given});
    else
      checker.require(given == extent, "dimension {} is {}; the model needs {}",
                      {axis, given, extent});
    shape.push_back(type.isDynamicDim(axis) ? given : extent);
  }
  checker.requireAddressable(shape, sizeOf(getScalar(type).value_or(I8)));
  for (Operation *user : input.getUsers())
    if (auto dim = dyn_cast<memref::DimOp>(user))
      if (std::optional<int64_t> axis = dim.getConstantIndex())
        dim.replaceAllUsesWith(e.materialize(shape[*axis]));
}

/// Takes the stride of each of `axes`, in bytes, from an argument of its own.
void Interface::bindStrides(Value memref, ArrayRef<int64_t> axes) {
  int64_t size = sizeOf(getScalar(memref.getType()).value_or(I8));
  Checker checker(e);
  SmallVector<Value> strides;
  for (int64_t axis : axes) {
    Expr bytes =
        e.wrap(function.front().addArgument(e.getI64Type(), e.getLoc()));
    checker.require(bytes % size == 0,
                    "the stride of axis {} is {} bytes; it must be a multiple "
                    "of {}",
                    {axis, bytes, size});
    strides.push_back(e.materialize((bytes / size).to(Index)));
  }
  for (Operation *user : llvm::to_vector(memref.getUsers())) {
    auto parts = dyn_cast<memref::ExtractStridedMetadataOp>(user);
    if (!parts)
      continue;
    for (auto [axis, stride] : llvm::zip_equal(axes, strides))
      parts.getStrides()[axis].replaceAllUsesWith(stride);
    parts.getBaseBuffer().replaceAllUsesWith(
        asMemRef(memref, parts.getBaseBuffer().getType()));
  }
}

void Interface::lowerCall(CallOp op) {
  e.moveTo(op);
  Type pointer = runtime->getPointerType();
  SmallVector<Value> arguments = op.getArguments();
  for (Value &argument : arguments)
    if (isa<MemRefType>(argument.getType()))
      argument =
          e.create<UnrealizedConversionCastOp>(pointer, argument).getResult(0);
  Value result = op.getResult();
  Value returned = runtime->callChecked(
      op.getCallee(), result ? pointer : e.getI32Type(), arguments);
  if (result)
    result.replaceAllUsesWith(asMemRef(returned, result.getType()));
  op.erase();
}

void Interface::lowerAllocation(memref::AllocOp op) {
  std::optional<Scalar> type = getScalar(op.getType());
  // A thread has no way to return a status.
  if (!type || !op.getType().getLayout().isIdentity() ||
      op->getParentOfType<scf::ParallelOp>())
    return;
  e.moveTo(op);
  Expr bytes = product(e.wrapMixed(op.getMixedSizes())) * sizeOf(*type);
  Value block = runtime->callChecked(
      "resize_allocate", runtime->getPointerType(), e.materialize(bytes));
  op.replaceAllUsesWith(asMemRef(block, op.getType()));
  op.erase();
}

void Interface::build() {
  Block &body = function.front();
  auto arguments = llvm::to_vector(body.getArguments());
  e.setInsertionPointToStart(&body);
  // The message comes last among the arguments, but is needed first.
  Value message =
      e.create<LLVM::ZeroOp>(LLVM::LLVMPointerType::get(e.getContext()));
  runtime.emplace(e, function, message);
  for (BlockArgument argument : arguments) {
    e.setLoc(argument.getLoc());
    auto type = dyn_cast<MemRefType>(argument.getType());
    Value added = body.addArgument(argument.getType(), e.getLoc());
    if (type && !type.hasStaticShape() &&
        !function.getArgAttr(argument.getArgNumber(), outputAttrName))
      bindShape(argument);
    if (auto axes = function.getArgAttrOfType<DenseI64ArrayAttr>(
            argument.getArgNumber(), stridedAttrName))
      bindStrides(argument, axes);
    argument.replaceAllUsesWith(added);
  }
  body.eraseArguments(0, arguments.size());
  message.replaceAllUsesWith(addPointer());

  function.walk([&](func::ReturnOp op) {
    e.moveTo(op);
    op->setOperands(runtime->end());
  });
  // The end of the call frees everything.
  function.walk([](memref::DeallocOp op) { op.erase(); });
  eraseDeadOps(function);
  function.walk([&](CallOp op) { lowerCall(op); });
  function.walk([&](memref::AllocOp op) { lowerAllocation(op); });
  function.removeArgAttrsAttr();
  function->removeAttr(entryAttrName);
  function.setType(e.getFunctionType(body.getArgumentTypes(), e.getI32Type()));
}

namespace {
struct CInterfacePass : resize::impl::CInterfacePassBase<CInterfacePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(lowerLinalg(module)))
      return signalPassFailure();
    flattenAccesses(module);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (!function->hasAttr(entryAttrName))
        continue;
      if (!function.getBody().hasOneBlock() || function.getNumResults() > 0) {
        function.emitOpError("is a ")
            << entryAttrName << ", so it must be one block with no results";
        return signalPassFailure();
      }
      Interface(function).build();
    }
    if (failed(convertMemRefsToPointers(module)))
      signalPassFailure();
  }
};
} // namespace
