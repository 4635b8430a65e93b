//===- Kernel.cpp - A generic as a GPU kernel -----------------------------===//
//
// A resize is bound by memory, so each thread computes neighbouring elements of
// one row and writes them with one aligned store of up to 16 bytes. They share
// their outer indices, and so those axes' taps. Neighbouring threads read
// neighbouring samples, and the caches see to the reuse.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "resize/Codegen/Lanes.h"
#include "resize/Codegen/Outline.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static constexpr int64_t blockSize = 256;
/// More elements than this in one thread need too many registers.
static constexpr int64_t mostLanes = 8;

namespace {
/// How the output divides into chunks, one for each thread.
struct Chunks {
  Chunks(ArrayRef<Expr> shape, Scalar type) {
    lanes = isComplex(type) ? 1 : std::min(16 / sizeOf(type), mostLanes);
    // A few channels don't fill a chunk, so they join the axis before them.
    size_t split = shape.empty() ? 0 : shape.size() - 1;
    auto isShort = [&](Expr n) {
      return ((n % lanes != 0) & (n < 4 * lanes)).is(true);
    };
    while (split > 0 && isShort(product(shape.drop_front(split))))
      --split;
    outer = shape.take_front(split);
    row = shape.drop_front(split);
    length = product(row);
    isEven = lanes == 1 || (length % lanes).is(0);
    // Uneven rows start anywhere within a chunk.
    perRow = ceilDiv(isEven ? length : length + (lanes - 1), lanes);
    count = product(outer) * perRow;
  }

  ArrayRef<Expr> outer, row;
  int64_t lanes;
  bool isEven;
  Expr length, perRow, count;
};
} // namespace

static void emitChunk(Emitter &e, const Chunks &chunks,
                      const RowProgram &program, Buffer target, Expr number) {
  int64_t lanes = chunks.lanes;
  int64_t size = sizeOf(target.getType());
  Expr rowNumber = number / chunks.perRow;
  Exprs outer = delinearize(rowNumber, chunks.outer);
  auto element = [&](Expr position) {
    Exprs index = outer;
    index.append(delinearize(position, chunks.row));
    return program.evaluate(index);
  };
  Buffer row = target + rowNumber * chunks.length;
  Expr start = number % chunks.perRow * lanes;
  if (lanes == 1)
    return row.store(start, element(start));

  Expr misalignment = (row.getAddress() & (lanes * size - 1)) / size;
  if (!chunks.isEven)
    start = start - misalignment;
  auto emitWhole = [&] {
    Exprs values;
    for (int64_t lane = 0; lane < lanes; ++lane)
      values.push_back(element(start + lane));
    e.when(
        !chunks.isEven | (misalignment == 0),
        [&] {
          row.store(start, concatLanes(e, values), lanes,
                    {lanes * size, false});
        },
        [&] {
          Buffer chunk = (row + start).slice(lanes);
          for (auto [lane, value] : llvm::enumerate(values))
            chunk.store(lane, value);
        });
  };
  auto emitPart = [&] {
    e.loop(max(start, 0), min(start + lanes, chunks.length), 1,
           [&](Expr position) { row.store(position, element(position)); });
  };
  e.when(chunks.isEven | ((start >= 0) & (start + lanes <= chunks.length)),
         emitWhole, emitPart);
}

gpu::GPUFuncOp resize::launchKernel(Emitter &e, gpu::GPUModuleOp kernels,
                                    const RowProgram &program,
                                    ArrayRef<Expr> shape, Buffer target) {
  Chunks chunks(shape, target.getType());
  Expr blocks = min(ceilDiv(chunks.count, blockSize), blockLimit);
  Region body;
  SmallVector<Value> arguments = outline(e, body, {}, [&](ArrayRef<Expr>) {
    Expr first =
        e.wrap(e.create<gpu::BlockIdOp>(gpu::Dimension::x)) * blockSize +
        e.wrap(e.create<gpu::ThreadIdOp>(gpu::Dimension::x));
    auto emit = [&](Expr number) {
      emitChunk(e, chunks, program, target, number);
    };
    if ((blocks < blockLimit).is(true))
      e.when(first < chunks.count, [&] { emit(first); });
    else
      e.loop(first, chunks.count, blocks * blockSize, emit);
    e.create<gpu::ReturnOp>();
  });

  auto kernel =
      OpBuilder::atBlockEnd(kernels.getBody())
          .create<gpu::GPUFuncOp>(
              e.getLoc(),
              "kernel_" +
                  std::to_string(kernels.getBody()->getOperations().size()),
              e.getFunctionType(body.getArgumentTypes(), {}));
  kernel.getBody().takeBody(body);
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), e.getUnitAttr());

  // Tables go into the module, and so reach the device once, with the code.
  kernel.walk([&](memref::GetGlobalOp op) {
    if (!kernels.lookupSymbol(op.getName()))
      kernels.push_back(kernels->getParentOfType<ModuleOp>()
                            .lookupSymbol(op.getName())
                            ->clone());
  });
  Value one = e.materialize(1);
  e.create<gpu::LaunchFuncOp>(
      kernel, gpu::KernelDim3{e.materialize(blocks), one, one},
      gpu::KernelDim3{e.materialize(blockSize), one, one},
      /*dynamicSharedMemorySize=*/Value(), arguments);
  return kernel;
}
