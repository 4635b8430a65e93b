//===- KeepTables.cpp - The pass that keeps tables between calls ----------===//

#include "TableRuns.h"

#include "resize/Codegen/Buffer.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::resize {
#define GEN_PASS_DEF_KEEPTABLESPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The memory for tables, which no call has to clear.
static memref::GlobalOp createMemory(ModuleOp module, ArrayRef<TableRun> runs) {
  int64_t bytes = unknownTableBytes;
  for (const TableRun &run : runs)
    bytes += run.knownBytes;
  OpBuilder b(module.getContext());
  auto memory = b.create<memref::GlobalOp>(
      module.getLoc(), "tables", b.getStringAttr("private"),
      MemRefType::get(std::min(bytes, mostTableBytes), b.getI8Type()),
      b.getUnitAttr(), /*constant=*/false, b.getI64IntegerAttr(64));
  SymbolTable(module).insert(memory);
  return memory;
}

static Buffer writeKey(Emitter &e, ArrayRef<Value> key, int64_t number) {
  Buffer words(e,
               e.create<memref::AllocaOp>(
                   MemRefType::get(key.size() + 1, e.getI64Type())),
               I64);
  words.store(0, number);
  for (auto [i, value] : llvm::enumerate(key)) {
    Expr word = e.wrap(value);
    words.store(i + 1, isFloat(word.getType())
                           ? word.bitcast(integerOfSize(sizeOf(word.getType())))
                           : word);
  }
  return words;
}

/// Gives the run one block of `memory`, and fills it only if the key is new.
static void keep(const TableRun &run, memref::GlobalOp memory, int64_t number) {
  Emitter e(run.fills.back());
  Exprs starts;
  Expr bytes = 0;
  for (memref::AllocOp table : run.tables) {
    starts.push_back(bytes);
    Expr size = e.wrap(table.getDynamicSizes()[0]);
    bytes = bytes + ((size * sizeOf(*getScalar(table.getType())) + 63) & -64);
  }
  Buffer key = writeKey(e, run.key.getArrayRef(), number);
  Value arguments[] = {
      e.create<memref::GetGlobalOp>(memory.getType(), memory.getName()),
      e.materialize(memory.getType().getNumElements()), e.materialize(bytes),
      key.getMemRef(), e.materialize(run.key.size() + 1)};
  Value block =
      e.create<CallOp>(getFlatType(e, I8), "resize_allocate_tables", arguments)
          .getResult();
  // A pointer has no length, so the view gives it.
  block = flattenMemRef(e, block, bytes);
  for (auto [i, start] : llvm::enumerate(starts)) {
    memref::AllocOp table = run.tables[i];
    table.replaceAllUsesWith(e.create<memref::ViewOp>(table.getType(), block,
                                                      e.materialize(start),
                                                      table.getDynamicSizes())
                                 .getResult());
  }
  for (Operation *alias : run.aliases)
    alias->moveBefore(run.fills.back());
  e.when(key.load(0) == 0, [&] {
    for (Operation *fill : run.fills)
      fill->moveBefore(e.getBlock(), e.getInsertionPoint());
  });
}

namespace {
struct KeepTablesPass : resize::impl::KeepTablesPassBase<KeepTablesPass> {
  void runOnOperation() override {
    std::vector<TableRun> runs = findTableRuns(getOperation());
    if (runs.empty())
      return;
    memref::GlobalOp memory = createMemory(getOperation(), runs);
    for (auto [number, run] : llvm::enumerate(runs)) {
      keep(run, memory, number);
      for (memref::AllocOp table : run.tables)
        table.erase();
    }
  }
};
} // namespace
