//===- Kernel.cpp - One resample, some rows at a time ---------------------===//

#include "Kernel.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

void StackLoops::forBatches(Expr count, int64_t size,
                            function_ref<void(ArrayRef<Expr>)> body) const {
  Expr last = max(count - size, 0);
  Exprs within = llvm::map_to_vector<4>(llvm::seq(size), [&](int64_t r) {
    return r == 0 ? 0 : min(r, count - 1);
  });
  e.loop(0, count, size, [&](Expr i) {
    Expr first = size == 1 ? i : min(i, last);
    body(llvm::map_to_vector(within, [&](Expr r) { return first + r; }));
  });
}

static void prepare(const Job &job, const ScratchSizes &sizes,
                    const Scratch &scratch) {
  job.m.e.loop(sizes.slots, [&](Expr slot) {
    for (Expr i : {slot, slot + sizes.slots})
      scratch.slotStarts.store(i, slot * sizes.members * sizes.ringPitch);
  });
  // Taps outside a row have no weight, but what they read must be finite.
  const Buffer &rows = scratch.rows;
  Expr padding = job.layout->getPadding();
  job.m.e.when(isFloat(rows.getType()) & (padding > 0), [&] {
    job.m.e.loopOverBox({0, 0}, {sizes.band, padding}, [&](ArrayRef<Expr> i) {
      Buffer row = rows + i[0] * sizes.rowPitch;
      row.store(-1 - i[1], 0);
      row.store(job.layout->getInputLength() + i[1], 0);
    });
  });
}

void resize::emitKernel(const Job &job, Choices &choices, int threads) {
  Emitter &e = job.m.e;
  const Layout &layout = *job.layout;
  choices.pack();
  ScratchSizes sizes(job, choices);
  Stack stack(job, choices, select(choices.isTogether, INT32_MAX, sizes.band));
  Expr bytes = Scratch(job, choices, sizes, Buffer()).bytes;
  Exprs planeShape;
  for (auto [number, axis] : llvm::enumerate(layout.outer))
    planeShape.push_back(int64_t(number) == job.bundle ? 1 : axis.output);

  Tasks tasks(job.m, threads, product(planeShape) * layout.y.output,
              choices.planeCycles * layout.getPlanes().to(F64));
  Expr length = layout.getOutputLength();
  // Row 0 would go to `origin`.
  auto emitRows = [&](Expr begin, Expr end, const Scratch &scratch,
                      const Buffer &origin) {
    e.loop(begin / stack.outputs, ceilDiv(end, stack.outputs), 1,
           [&](Expr number) {
             Blend blend(job, choices, stack, sizes, scratch,
                         delinearize(number * stack.planes, planeShape));
             Expr first = number * stack.outputs;
             StackLoops loops = {e,       job,
                                 choices, stack,
                                 sizes,   tasks,
                                 scratch, blend,
                                 first,   {origin + first * length, length}};
             Expr from = max(begin - first, 0);
             Expr to = min(end - first, stack.outputs);
             e.when(
                 choices.isTogether, [&] { loops.emitTogether(from, to); },
                 [&] { loops.emitInBands(from, to); });
           });
  };
  tasks.run([&](Expr begin, Expr end) {
    Scratch scratch(job, choices, sizes, tasks.allocate(bytes, I8));
    prepare(job, sizes, scratch);
    if (choices.writesPlainly.is(false))
      return emitRows(begin, end, scratch, Buffer());
    if (job.reordering)
      return job.writePlainly(tasks, begin, end,
                              [&](Expr from, Expr to, Buffer origin) {
                                emitRows(from, to, scratch, origin);
                              });
    // The last rows would reach into another task's, so they take a detour.
    Buffer output = job.sink.getPlainOutput();
    Expr tail = max(end - sizes.tailRows, begin);
    e.loop(2, [&](Expr part) {
      Expr isTail = part == 1;
      emitRows(select(isTail, tail, begin), select(isTail, end, tail), scratch,
               select(isTail, scratch.tail + -tail * length, output));
    });
    e.when(sizes.tailRows > 0, [&] {
      scratch.tail.copyTo(output + tail * length, (end - tail) * length);
    });
  });
}
