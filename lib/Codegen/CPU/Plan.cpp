//===- Plan.cpp - The pass that plans each resample -----------------------===//

#include "Blocks.h"
#include "Periodic/PeriodicKernel.h"
#include "Untabled.h"

#include "resize/Codegen/PlanOptions.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Codegen/Strides.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::resize {
#define GEN_PASS_DEF_PLANPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

namespace {
/// Memory for code that is built only to see what it comes to, and is then
/// erased. It knows the contents of constants, and computes nothing.
class TrialStorage : public Storage {
public:
  explicit TrialStorage(Operation *op)
      : Storage(op), holder(e.create<scf::ExecuteRegionOp>(TypeRange())) {
    e.createBlock(&holder->getRegion());
  }

  Buffer onHost(Value tensor) override {
    Scalar type = *getScalar(tensor.getType());
    DenseElementsAttr contents;
    matchPattern(Tensor(e, tensor).getValue(), m_Constant(&contents));
    return contents ? getConstant(contents, type) : allocate(0, type);
  }
  Buffer getConstant(ElementsAttr value, Scalar type) override {
    return {e, allocate(0, type).getMemRef(), type,
            isComplex(type) ? nullptr : cast<DenseElementsAttr>(value)};
  }

  /// Memory of the tensor's shape, with strides of its own along `axes`.
  Array getStrided(Value tensor, ArrayRef<int64_t> axes);

private:
  std::optional<Array> findStridedInput(Value tensor) override;

  OwningOpRef<scf::ExecuteRegionOp> holder;
};

struct PlanPass : resize::impl::PlanPassBase<PlanPass> {
  using Base::Base;

  bool hasOptions() const {
    return !method.empty() || !order.empty() || !arithmetic.empty() ||
           batch != 0;
  }
  LogicalResult applyOptions(Request &request);
  LogicalResult plan(ResampleOp op, const CPUTarget &target);
  void runOnOperation() override;
};
} // namespace

Array TrialStorage::getStrided(Value tensor, ArrayRef<int64_t> axes) {
  auto getUnknown = [&](int64_t) {
    return allocate(1, Scalar::I64).load(0).to(Scalar::Index);
  };
  return {onHost(tensor),
          completeStrides(Tensor(e, tensor).getShape(), axes, getUnknown)};
}

std::optional<Array> TrialStorage::findStridedInput(Value tensor) {
  auto input = dyn_cast<BlockArgument>(tensor);
  auto function = dyn_cast_if_present<func::FuncOp>(
      input ? input.getOwner()->getParentOp() : nullptr);
  auto axes = function ? function.getArgAttrOfType<DenseI64ArrayAttr>(
                             input.getArgNumber(), stridedAttrName)
                       : nullptr;
  return axes ? std::optional(getStrided(input, axes)) : std::nullopt;
}

/// Where the scheduler will have `tensor` computed.
static Array getTrialTarget(TrialStorage &storage, Value tensor) {
  OpOperand *use = tensor.hasOneUse() ? &*tensor.use_begin() : nullptr;
  if (auto end =
          dyn_cast_if_present<func::ReturnOp>(use ? use->getOwner() : nullptr))
    if (auto axes = end.getParentOp().getResultAttrOfType<DenseI64ArrayAttr>(
            use->getOperandNumber(), stridedAttrName))
      return storage.getStrided(tensor, axes);
  return storage.onHost(tensor);
}

LogicalResult PlanPass::applyOptions(Request &request) {
  Location loc = getOperation().getLoc();
  std::optional<Method> wantedMethod;
  std::optional<Order> wantedOrder;
  if (failed(parseChoice(loc, "method", method, getMaxEnumValForMethod(),
                         wantedMethod)) ||
      failed(parseChoice(loc, "order", order, getMaxEnumValForOrder(),
                         wantedOrder)) ||
      failed(parseChoice(loc, "arithmetic", arithmetic,
                         getMaxEnumValForNumbers(), request.numbers)))
    return failure();
  if (wantedMethod) {
    request.methods = {*wantedMethod, Method::pixels};
    request.forced = true;
    // An earlier plan's own kernel leaves no room for a method.
    if (hasOwnKernel(request.order))
      request.order = Order::cheaper;
  }
  request.order = wantedOrder.value_or(request.order);
  if (batch == 0)
    return success();
  request.batch = batch;
  return PlanAttr::verify([&] { return emitError(loc); }, request.methods,
                          request.order, Numbers(), batch, request.forced);
}

LogicalResult PlanPass::plan(ResampleOp op, const CPUTarget &target) {
  auto earlier = op->getAttrOfType<PlanAttr>(planAttrName);
  Request request = earlier ? Request::get(earlier) : Request();
  if (failed(applyOptions(request)))
    return failure();
  // An empty result takes no kernel.
  if (!op.getResult() || llvm::is_contained(op.getOutputType().getShape(), 0))
    return success();

  Operation *root = getKernelRoot(op);
  TrialStorage storage(root);
  Machine machine(storage, target);
  Job job(machine, root, getTrialTarget(storage, root->getResult(0)));
  if (hasOptions() && isTooLongForTables(job).is(true))
    return emitError(op.getLoc(), "the plan can't be forced here; an axis this "
                                  "long is computed without tables");
  job.layOut();
  std::unique_ptr<Choices> choices = Choices::make(job, request);
  if (!choices)
    return failure();
  request.numbers = choices->arithmetic.getNumbers();
  Expr inBlocks = isInBlocks(job, request);
  if (request.order == Order::blocks && inBlocks.is(false))
    return emitError(op.getLoc(), "the order can't be blocks here; that needs ")
           << blocksRequirements;
  Expr isPeriodic = PeriodicKernel(job, request).applies();
  if (request.order == Order::periodic && isPeriodic.is(false))
    return emitError(op.getLoc(),
                     "the order can't be periodic here; that needs ")
           << periodicRequirements;
  op->setAttr(planAttrName, choices->getPlan(inBlocks, isPeriodic));
  return success();
}

void PlanPass::runOnOperation() {
  FailureOr<CPUTarget> target = CPUTarget::get(getOperation());
  Request unused;
  if (failed(target) || failed(applyOptions(unused)))
    return signalPassFailure();
  if (hasOptions() && isTiled(getOperation())) {
    emitError(getOperation().getLoc(),
              "the plan can't change, as the IR is already tiled");
    return signalPassFailure();
  }
  SmallVector<ResampleOp> ops;
  getOperation().walk([&](ResampleOp op) { ops.push_back(op); });
  for (ResampleOp op : ops)
    if (failed(plan(op, *target)))
      return signalPassFailure();
}
