//===- Sums.cpp - An element of a resample, by itself ---------------------===//

#include "resize/Codegen/Sums.h"
#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;

SmallVector<SummedAxis, 2> resize::getSummedAxes(Emitter &e, ResampleOp op) {
  Tensor input(e, op.getInput());
  Tensor result(e, op.getResult());
  SmallVector<SummedAxis, 2> axes;
  for (auto [i, number] : llvm::enumerate(op.getAxes()))
    axes.push_back(
        {number, input.dim(number), result.dim(number),
         e.wrap(op.getCopied()[i]), Tensor(e, op.getFirsts()[i]),
         op.getWeights().empty() ? Tensor() : Tensor(e, op.getWeights()[i])});
  return axes;
}

Expr resize::sumTaps(Emitter &e, ArrayRef<SummedAxis> axes,
                     ArrayRef<Expr> index, const Tensor &input) {
  if (axes.empty())
    return input.at(index);
  const SummedAxis &axis = axes.front();
  Expr i = index[axis.number];
  Expr entry = select(axis.copied, 0, i);
  Expr first = select(axis.copied, i, axis.firsts.at(entry).to(Scalar::Index));
  auto at = [&](Expr sample) {
    Exprs source(index);
    source[axis.number] = sample;
    return sumTaps(e, axes.drop_front(), source, input);
  };
  if (!axis.weights)
    return at(first);

  Scalar type = axis.weights.getType();
  Expr taps = axis.weights.dim(1);
  // Negative zero is the one that changes nothing it is added to.
  return e.sum(select(axis.copied, 1, taps), taps, Expr(-0.0).to(type),
               [&](Expr k) {
                 Expr sample = clampSample(first + k, taps, axis.input);
                 return select(axis.copied, 1.0, axis.weights.at({entry, k})) *
                        at(sample).to(type);
               });
}
