//===- Reordering.cpp - Output rows that only change places ---------------===//

#include "Reordering.h"

using namespace mlir;
using namespace mlir::resize;

/// A band stays in the first cache if a batch of rows does. Otherwise it stays
/// in the second, and is longer, since each starts the ring again.
static Expr chooseBand(Expr rowBytes) {
  constexpr int64_t batch = 4;
  Expr near = ((16 << 10) / rowBytes) & -batch;
  return select(near > 0, near, max((96 << 10) / rowBytes, 2 * batch));
}

std::unique_ptr<Reordering> Reordering::get(const Machine &m,
                                            linalg::GenericOp epilogue,
                                            const Array &target) {
  tensor::ExtractOp read = getFusedRead(epilogue);
  if (epilogue.getBody()->back().getOperand(0) != read.getResult())
    return nullptr;
  Tensor result(m.e, read.getTensor());
  SmallVector<unsigned> dims;
  bool reversesLast = false;
  for (auto [subscript, extent] :
       llvm::zip_equal(getSubscripts(m.e, epilogue, read), result.getShape())) {
    if (subscript.kind != Subscript::Linear || extent.is(1))
      continue;
    dims.push_back(subscript.dim);
    reversesLast = subscript.step < 0;
  }
  if (llvm::is_sorted(dims) && !reversesLast)
    return nullptr;
  return std::unique_ptr<Reordering>(new Reordering(m, epilogue, target));
}

void Reordering::setRows(Expr rowAxis, ArrayRef<KernelAxis> axes,
                         const Layout &layout) {
  if (int64_t bundle = sink.chooseBundle(rowAxis, axes); bundle >= 0)
    members = axes[bundle].output;
  sink.setRows(rowAxis, layout);
  Scalar type = sink.getTarget().getType();
  planeRows = layout.y.output;
  length = layout.getOutputLength();
  band = chooseBand(length * members * sizeOf(type));
  band = min(band, members.is(1) ? layout.getPlanes() * planeRows : planeRows);
  int64_t lanes = m.getLanes(type);
  bandPitch = (band * length + 4 * lanes) & -lanes;
  room = members * bandPitch;
}

void Reordering::emit(const Tasks &tasks, Expr begin, Expr end,
                      RowWriter write) const {
  Emitter &e = m.e;
  Buffer rows = tasks.allocate(room, sink.getTarget().getType());
  auto move = [&](Expr number, const Buffer &row) {
    auto read = [&](RowOp &op, const Sink::Run &run) {
      Buffer first = row + (run.member * bandPitch + run.pixel * run.stride);
      // The channels of a pixel share their loads.
      if (run.channel.isConstant() && run.stride.isConstant() &&
          !run.stride.is(1))
        return op.readTable(first, {op.getExtent(0), run.stride},
                            {op.getDim(0), op.getFixed(run.channel.getInt())});
      return op.read(first + run.channel, run.stride);
    };
    sink.emitRow(number, {read, m.getLanes(row.getType()), false, false});
  };
  // From here on, the members' rows count as one.
  end = end / members;
  auto step = [&](ArrayRef<Expr> state) {
    Expr number = state[0];
    Expr count = min(band, end - number);
    Expr first = number;
    if (!members.is(1)) {
      Expr within = number % planeRows;
      count = min(count, planeRows - within);
      first = (number - within) * members + within;
    }
    e.loop(members, [&](Expr member) {
      Expr own = first + member * planeRows;
      write(own, own + count, rows + (member * bandPitch - own * length));
    });
    e.loop(count, [&](Expr i) { move(number + i, rows + i * length); });
    return Exprs{number + count};
  };
  e.loopWhile(
      begin / members, [&](ArrayRef<Expr> state) { return state[0] < end; },
      step);
}
