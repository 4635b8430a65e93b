//===- Blocks.cpp - Halving both axes -------------------------------------===//
//
// This is bound by its reads, so it does nothing else: its shuffles and weights
// are constants, all planes are one run of rows, and it has no ring.
//
//===----------------------------------------------------------------------===//

#include "Blocks.h"
#include "Tasks.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The numbers of channels whose pixels the target picks well from vectors.
static SmallVector<int64_t> getChannelCounts(const Job &job) {
  Scalar element = getElementType(job.resample);
  int64_t lanes = job.m.getLanes(element);
  bool picksThrees =
      lanes >= 8 && (sizeOf(element) >= 4 || job.m.target.permutes(element));
  return llvm::filter_to_vector(llvm::seq<int64_t>(1, 5), [&](int64_t count) {
    return count == 3 ? picksThrees : count <= lanes;
  });
}

Expr resize::isInBlocks(const Job &job, const Request &request) {
  if (job.resample.getMode() != Mode::linear ||
      request.numbers == Numbers::wide || !request.allows(Order::blocks) ||
      !job.isPlain())
    return false;
  const Layout &layout = *job.layout;
  Expr may = false;
  for (int64_t count : getChannelCounts(job))
    may = may | (layout.channels == count);
  may = may & layout.copiesPlanes() & job.source.getSpacing().isUnbroken();
  for (const KernelAxis *axis : {&layout.x, &layout.y})
    may = may & (axis->input == 2 * axis->output);
  return layout.y.isHalved(job.m, layout.x.isHalved(job.m, may));
}

namespace {
class BlockKernel {
public:
  BlockKernel(const Job &job, Numbers numbers, int threads)
      : job(job), e(job.m.e), arithmetic(job.m, job.resample, numbers),
        lanes(arithmetic.getOutputLanes()),
        length(job.layout->getOutputLength()), inputReach(2 * (length + lanes)),
        rows(job.layout->getPlanes() * job.layout->y.output),
        tasks(job.m, threads, rows,
              (rows * ceilDiv(length, lanes)).to(F64) *
                  job.m.costs.blocksVector) {}

  void emit();

private:
  /// Two input rows, and the output row that they make.
  struct Rows {
    Buffer upper, lower, output;
  };
  void emitRows(Expr begin, Expr end, const Buffer &output, int64_t channels);
  Buffer copyRow(const Buffer &row);
  /// Computes `count` runs of so many `pixels`, one after another.
  void emitRuns(const Rows &row, Expr count, int64_t pixels, int64_t channels,
                RowHints hints);

  const Job &job;
  Emitter &e;
  Arithmetic arithmetic;
  int64_t lanes;
  /// The elements of an output row, and those that vectors read of an input
  /// row.
  Expr length, inputReach;
  Expr rows;
  Tasks tasks;
};
} // namespace

Buffer BlockKernel::copyRow(const Buffer &row) {
  Scalar type = row.getType();
  Buffer copy = tasks.allocateSmall(
      job.m.costs.mostNearBytes / sizeOf(type) + 4 * lanes, type);
  RowOp op(e, 2 * length);
  op.write(copy, {1}, op.read(row, {1}));
  op.finish(RowHints{.lanes = lanes, .overrun = true});
  return copy;
}

void BlockKernel::emitRuns(const Rows &row, Expr count, int64_t pixels,
                           int64_t channels, RowHints hints) {
  int64_t run = pixels * channels;
  // Floats take both halvings at once, which leaves the second pass an
  // addition.
  bool scalesOnce = isFloat(arithmetic.getType());
  auto weigh = [&](function_ref<Expr(int64_t)> sample) {
    Expr weight = arithmetic.getWeight(scalesOnce ? 0.25 : 0.5);
    return arithmetic.blend(2, sample, [&](int64_t) { return weight; });
  };
  auto readPair = [&](RowOp &op, const Buffer &input) {
    // A lane past the run repeats its first, and so needs no other load.
    AffineExpr i = run < hints.lanes ? op.getDim(1) % run : op.getDim(1);
    AffineExpr pixel = pixels == 1 ? op.getFixed(0) : i.floorDiv(channels);
    AffineExpr channel = pixels == 1 ? i : i % channels;
    return llvm::map_to_vector<4>(llvm::seq(2), [&](int64_t k) {
      return op.readTable(input, {count, pixels, 2, channels},
                          {op.getDim(0), pixel, op.getFixed(k), channel});
    });
  };
  auto emitOp = [&](function_ref<Expr(RowOp &)> getOutput) {
    RowOp op(e, {count, run});
    op.write(row.output, {run, 1}, getOutput(op));
    op.finish(hints);
  };
  if (arithmetic.pairsBytes())
    return emitOp([&](RowOp &op) {
      Expr one = Expr(1).to(I8);
      Expr sum = 0;
      for (const Buffer &input : {row.upper, row.lower}) {
        Exprs pair = readPair(op, input);
        sum = sum +
              addProducts(e, {pair[0].to(U8), pair[1].to(U8)}, {one, one}, I16);
      }
      return arithmetic.narrow(sum, /*bits=*/2);
    });

  // Blending the rows as they are loaded saves half of the shuffles.
  Buffer blended = tasks.allocate(inputReach, arithmetic.getType());
  RowOp columns(e, 2 * count * run);
  columns.write(blended, {1}, weigh([&](int64_t k) {
                  return arithmetic.widen(
                      columns.read(k == 0 ? row.upper : row.lower, {1}));
                }));
  columns.finish(RowHints{.lanes = hints.lanes, .fused = true});
  emitOp([&](RowOp &op) {
    Exprs pair = readPair(op, blended);
    return arithmetic.narrow(scalesOnce
                                 ? pair[0] + pair[1]
                                 : weigh([&](int64_t k) { return pair[k]; }));
  });
}

void BlockKernel::emitRows(Expr begin, Expr end, const Buffer &output,
                           int64_t channels) {
  Buffer input = job.source.getPlainInput();
  Expr pitch =
      job.source.isFlat() ? 2 * length : job.source.getSpacing().getPitch();
  int64_t pixels = lanes / channels;
  int64_t run = pixels * channels;
  Expr vectors = ceilDiv(length, run);
  RowHints hints = {.lanes = lanes, .overrun = true};
  auto locate = [&](Expr number, Expr done) {
    Buffer upper = input + (2 * number * pitch + 2 * done);
    return Rows{upper, upper + pitch, output + (number * length + done)};
  };

  // The vectors of the last rows must not reach into another task's.
  Expr reach = (vectors - 1) * run + lanes - length;
  Expr tail = max(end - ceilDiv(reach, length), begin);
  auto emitMost = [&](Expr count, bool copies) {
    e.loop(begin, tail, 1, [&](Expr number) {
      Rows row = locate(number, 0);
      if (copies)
        row.upper = copyRow(row.upper);
      emitRuns(row, count, pixels, channels, hints);
    });
  };
  const Costs &costs = job.m.costs;
  Expr bytes = 2 * length * sizeOf(input.getType());
  // A few vectors are less work than the loop over them.
  e.specialize(
      channels == 1 ? vectors : 0, {1, 2, 3},
      [&](int64_t count) { emitMost(count, false); },
      [&] {
        e.when((bytes >= costs.leastNearBytes) & (bytes <= costs.mostNearBytes),
               [&] { emitMost(vectors, true); },
               [&] { emitMost(vectors, false); });
      });

  Expr whole = max(length + run - lanes - 1, 0) / run;
  e.loop(tail, end, 1, [&](Expr number) {
    e.when(whole > 0, [&] {
      emitRuns(locate(number, 0), whole, pixels, channels, hints);
    });
    emitRuns(locate(number, whole * run), length / channels - whole * pixels, 1,
             channels, {});
  });
}

void BlockKernel::emit() {
  tasks.run([&](Expr begin, Expr end) {
    job.writePlainly(tasks, begin, end, [&](Expr from, Expr to, Buffer output) {
      e.specialize(
          job.layout->channels, getChannelCounts(job),
          [&](int64_t channels) { emitRows(from, to, output, channels); });
    });
  });
}

void resize::emitBlocks(const Job &job, Numbers numbers, int threads) {
  BlockKernel(job, numbers, threads).emit();
}
