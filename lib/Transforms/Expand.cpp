//===- Expand.cpp - From the graph to resample and linalg -----------------===//

#include "resize/Passes.h"
#include "resize/Transforms/Expander.h"
#include "resize/Transforms/Rewrites.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::resize {
#define GEN_PASS_DEF_EXPANDPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

/// Refuses, in one message, all the operators that have no lowering.
static LogicalResult checkOperators(func::FuncOp function) {
  llvm::SetVector<StringAttr> missing;
  function.walk([&](NodeOp op) {
    if (!isDefined(op))
      missing.insert(StringAttr::get(op.getContext(), op.getFullName()));
  });
  if (missing.empty())
    return success();
  return emitError(function.getLoc(), "these operators can't be compiled: ")
         << llvm::join(llvm::map_range(missing, quote), ", ")
         << ". Use --emit=onnxruntime to run the rest in ONNX Runtime, --node "
            "NAME to compile one Resize by itself, or --emit=onnx to fold the "
            "sizes for another back end (in Python, resize_mlir.session, node= "
            "and resize_mlir.fold)";
}

/// Generated code holds every element of a constant.
static LogicalResult densifyConstants(func::FuncOp function) {
  int64_t bytesLeft = int64_t(1) << 31;
  auto visit = [&](arith::ConstantOp op) -> WalkResult {
    auto sparse = dyn_cast<SparseElementsAttr>(op.getValue());
    std::optional<Scalar> type = getScalar(op.getType());
    if (!sparse || !type || op->use_empty())
      return success();
    if (sparse.getNumElements() >= bytesLeft / sizeOf(*type))
      return emitError(op.getLoc(), "the sparse constants would take 2 GiB or "
                                    "more as dense ones, which is the limit");
    bytesLeft -= sparse.getNumElements() * sizeOf(*type);
    op.setValueAttr(densify(sparse));
    return success();
  };
  return failure(function.walk(visit).wasInterrupted());
}

DenseMap<Value, Tensor> resize::bindArguments(Emitter &e,
                                              func::FuncOp function) {
  e.setInsertionPointToStart(&function.front());
  Checker checker(e);
  llvm::StringMap<Expr> named;
  DenseMap<Value, Tensor> bound;
  for (BlockArgument argument : function.getArguments()) {
    if (!isa<RankedTensorType>(argument.getType()) ||
        !getScalar(argument.getType()))
      continue;
    e.setLoc(argument.getLoc());
    Tensor tensor = getSignless(e, argument);
    Exprs shape(tensor.getShape());
    for (auto [axis, extent] : llvm::enumerate(shape)) {
      StringRef name =
          getDimensionName(function, argument.getArgNumber(), axis);
      if (name.empty() || extent.isConstant())
        continue;
      Expr first = named.try_emplace(name, extent).first->second;
      checker.require(extent == first,
                      "dimension {} is {}, but an earlier input dimension of "
                      "the same name is {}; they must be equal",
                      {axis, extent, first});
      extent = first;
    }
    bound[argument] = {e, tensor.getValue(), tensor.getType(), shape};
  }
  return bound;
}

static LogicalResult expandFunction(func::FuncOp function, int64_t tableLimit) {
  if (failed(checkOperators(function)) || failed(densifyConstants(function)))
    return failure();
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) {
    if (isa<ResizeOp, NodeOp, tensor::DimOp>(op))
      ops.push_back(op);
  });
  Emitter e(function);
  e.tableLimit = tableLimit;
  Expander expander(e);
  expander.tensors = bindArguments(e, function);
  auto refuse = [&] {
    return emitError(expander.getRefusal().loc, expander.getRefusal().message);
  };
  for (Operation *op : ops) {
    e.moveTo(op);
    if (auto dim = dyn_cast<tensor::DimOp>(op)) {
      Tensor source = expander.tensors.lookup(dim.getSource());
      if (std::optional<int64_t> axis = dim.getConstantIndex(); source && axis)
        dim.replaceAllUsesWith(e.materialize(source.dim(*axis)));
      continue;
    }
    FailureOr<SmallVector<Value>> values = expander.expand(op);
    if (failed(values))
      return refuse();
    op->replaceAllUsesWith(*values);
  }
  eraseDeadOps(function);
  // A result whose element type was unknown has one now.
  function.walk([&](func::ReturnOp op) {
    function.setType(
        e.getFunctionType(function.getArgumentTypes(), op.getOperandTypes()));
  });
  dropSignedness(function);
  eraseDeadOps(function);
  for (Value argument : function.getArguments())
    if (isa<TensorType, OnnxType>(argument.getType()) &&
        failed(expander.checkType(argument)))
      return refuse();
  return success();
}

namespace {
struct ExpandPass : resize::impl::ExpandPassBase<ExpandPass> {
  using Base::Base;

  void runOnOperation() override {
    if (tableLimit < 1024 || tableLimit > Emitter::evaluationLimit) {
      emitError(getOperation().getLoc(), "table-limit is ")
          << int(tableLimit) << "; it must be from 1024 to "
          << Emitter::evaluationLimit;
      return signalPassFailure();
    }
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function.isExternal() &&
          failed(expandFunction(function, tableLimit)))
        return signalPassFailure();
  }
};
} // namespace
