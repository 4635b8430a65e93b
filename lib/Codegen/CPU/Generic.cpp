//===- Generic.cpp - A generic without a resample -------------------------===//

#include "Generic.h"
#include "Source.h"

using namespace mlir;
using namespace mlir::resize;

void resize::emitGeneric(const Machine &m, linalg::GenericOp generic,
                         Buffer target, ArrayRef<Expr> begin,
                         ArrayRef<Expr> end, Expr jobBytes) {
  Emitter &e = m.e;
  RowProgram program = createHostProgram(m, generic, nullptr);
  Exprs shape(Tensor(e, generic.getResult(0)).getShape());
  Exprs box;
  for (auto [from, to] : llvm::zip_equal(begin, end))
    box.push_back(to - from);
  // Rows are as many trailing dimensions as are whole and can be joined.
  size_t first = shape.empty() ? 0 : shape.size() - 1;
  while (first > 0 && begin[first].is(0) && end[first].isSame(shape[first]))
    --first;
  while (first < shape.size() &&
         !program.flatten(getRowDims(shape, first), nullptr))
    ++first;

  if (first == shape.size()) {
    RowOp op(e, box);
    Exprs index;
    for (auto [from, i] : llvm::zip_equal(begin, op.getIndex()))
      index.push_back(from + i);
    op.write(target + linearize(begin, shape), getStrides(shape),
             program.evaluate(index));
    return op.finish(std::nullopt);
  }

  Expr length = product(ArrayRef(box).drop_front(first));
  auto emitRows = [&](bool streams) {
    e.loopOverBox(begin.take_front(first), end.take_front(first),
                  [&](ArrayRef<Expr> outer) {
                    Exprs index(outer);
                    llvm::append_range(index, begin.drop_front(first));
                    RowOp op(e, length);
                    op.write(target + linearize(index, shape), {1},
                             program.evaluate(op, index, 0));
                    op.finish(RowHints{.lanes = m.getLanes(Scalar::F32),
                                       .streams = streams});
                  });
  };
  e.when(length > 0, [&] {
    e.when(
        m.shouldStream(jobBytes, length, target.getType()),
        [&] { emitRows(true); }, [&] { emitRows(false); });
  });
}
