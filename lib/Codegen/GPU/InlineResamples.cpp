//===- InlineResamples.cpp - A resample as sums in a generic --------------===//

#include "Kernel.h"

#include "resize/Codegen/Sums.h"
#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

using Axis = SummedAxis;
using Axes = SmallVector<Axis, 2>;

/// Splits the axes into passes. One pass needs no intermediate tensor but costs
/// the product of the taps, so wide filters get two. Neighbouring axes go to
/// different passes, which parts height from width in any layout.
static SmallVector<Axes, 2> planPasses(ArrayRef<Axis> axes, Mode mode) {
  if (axes.size() < 2 || llvm::all_of(axes, [&](const Axis &axis) {
        return !axis.weights || axis.weights.dim(1).is(getNaturalTaps(mode));
      }))
    return {Axes(axes)};
  SmallVector<Axes, 2> passes(2);
  Expr growth[2] = {1.0, 1.0};
  for (auto [i, axis] : llvm::enumerate(axes)) {
    size_t pass = (axes.size() - i) % 2;
    passes[pass].push_back(axis);
    growth[pass] =
        growth[pass] * axis.output.to(Scalar::F64) / axis.input.to(Scalar::F64);
  }
  // The last axis goes second, so that the big read is of whole rows, unless
  // that makes the intermediate much larger.
  if ((growth[0] > 2.0 * growth[1]).is(true))
    std::swap(passes[0], passes[1]);
  return passes;
}

static void inlineResample(ResampleOp op) {
  Emitter e(op);
  Scalar type = getElementType(op);
  Tensor tensor(e, op.getInput(), type);
  Tensor result(e, op.getResult());
  Axes axes = getSummedAxes(e, op);

  Value input = tensor.getValue();
  SmallVector<Axes, 2> passes = planPasses(axes, op.getMode());
  for (const Axes &pass : passes) {
    bool isLast = &pass == &passes.back();
    Exprs shape(tensor.getShape());
    for (const Axis &axis : pass)
      shape[axis.number] = axis.output;
    // An empty result has no tables, so nothing may be computed for it.
    if (!isLast && !shape[pass[0].number].isConstant())
      shape[pass[0].number] =
          select(result.size() == 0, 0, shape[pass[0].number]);
    tensor = generate(e, isLast ? result.getShape() : shape,
                      isLast ? type : getFilterType(type),
                      [&](ArrayRef<Expr> index) {
                        Expr value = sumTaps(e, pass, index, tensor);
                        return isLast && value.getType() != type
                                   ? saturate(value, type)
                                   : value;
                      });
    Operation *generic = tensor.getValue().getDefiningOp();
    generic->setAttr(resampleAttrName, e.getUnitAttr());
    for (tensor::ExtractOp read : getReads(generic))
      if (read.getTensor() == input && getPrologue(input))
        inlineRead(e, read);
  }

  auto read = op->hasOneUse() ? dyn_cast<tensor::ExtractOp>(*op->user_begin())
                              : nullptr;
  op.getResult().replaceAllUsesWith(tensor.getValue());
  op.erase();
  if (read && read->hasAttr(fusedAttrName)) {
    read->getParentOfType<GenericOp>()->setAttr(resampleAttrName,
                                                e.getUnitAttr());
    inlineRead(e, read);
  }
}

void resize::inlineResamples(func::FuncOp function) {
  SmallVector<ResampleOp> ops;
  function.walk([&](ResampleOp op) {
    if (op.getResult())
      ops.push_back(op);
  });
  for (ResampleOp op : ops)
    inlineResample(op);
  eraseDeadOps(function);
}
