//===- KeepTables.cpp - The pass that keeps tables between calls ----------===//

#include "resize/Codegen/Buffer.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::resize {
#define GEN_PASS_DEF_KEEPTABLESPASS
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;
using linalg::GenericOp;

/// The memory for tables whose size isn't known, and the most for all.
static constexpr int64_t unknownBytes = 256 << 10;
static constexpr int64_t mostBytes = 64 << 20;

/// Whether `op` gives only other names to the memrefs that it takes.
static bool isAlias(Operation *op) {
  return isa_and_nonnull<arith::SelectOp, memref::CastOp,
                         memref::ReinterpretCastOp, memref::SubViewOp>(op);
}

/// Collects the ops that may write `memref`, or let others do so.
static void findWriters(Value memref, SmallPtrSetImpl<Operation *> &seen,
                        SmallVectorImpl<Operation *> &writers) {
  for (OpOperand &use : memref.getUses()) {
    Operation *user = use.getOwner();
    auto generic = dyn_cast<GenericOp>(user);
    if (!isAlias(user)) {
      if (generic ? generic.isDpsInit(&use)
                  : !isa<memref::LoadOp, memref::DimOp>(user))
        writers.push_back(user);
    } else if (seen.insert(user).second) {
      findWriters(user->getResult(0), seen, writers);
    }
  }
}

/// Whether `op` runs at most once in a call of a function with a C interface.
static bool runsOnce(Operation *op) {
  do
    op = op->getParentOp();
  while (isa<scf::IfOp>(op));
  return isa<func::FuncOp>(op) && op->hasAttr(entryAttrName);
}

/// The one generic that writes `table`, without reading what it held; or null.
static GenericOp getFill(memref::AllocOp table) {
  SmallPtrSet<Operation *, 8> seen;
  SmallVector<Operation *> writers;
  findWriters(table, seen, writers);
  auto fill = writers.size() == 1 ? dyn_cast<GenericOp>(writers[0]) : nullptr;
  if (!fill || !runsOnce(table) || !runsOnce(fill) ||
      !getScalar(table.getType()) || !isFlatMemRef(table.getType()) ||
      table.getType().hasStaticShape() ||
      !table.getType().getLayout().isIdentity() ||
      !fill.getRegionOutputArgs()[0].use_empty())
    return nullptr;
  auto writes = [](Operation *op) {
    return WalkResult(
        failure(!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
                !isMemoryEffectFree(op) && !isa<memref::LoadOp>(op)));
  };
  return fill.getBody()->walk(writes).wasInterrupted() ? nullptr : fill;
}

/// The most that a size can be, or none. It is a product or the like of
/// constants, and of choices between them.
static std::optional<int64_t> getBound(Value size, int depth = 8) {
  if (std::optional<int64_t> known = getConstantIntValue(size))
    return known;
  Operation *op = size.getDefiningOp();
  if (depth == 0 ||
      !isa_and_nonnull<arith::AddIOp, arith::MulIOp, arith::SelectOp>(op))
    return std::nullopt;
  std::optional<int64_t> a =
      getBound(op->getOperands().take_back(2)[0], depth - 1);
  std::optional<int64_t> b =
      a ? getBound(op->getOperands().back(), depth - 1) : std::nullopt;
  if (!b || uint64_t(*a | *b) > mostBytes)
    return std::nullopt;
  return isa<arith::AddIOp>(op)   ? *a + *b
         : isa<arith::MulIOp>(op) ? *a * *b
                                  : std::max(*a, *b);
}

/// The memory for tables, which no call has to clear.
static memref::GlobalOp createMemory(ModuleOp module,
                                     ArrayRef<memref::AllocOp> tables) {
  int64_t bytes = unknownBytes;
  for (memref::AllocOp table : tables)
    if (std::optional<int64_t> size = getBound(table.getDynamicSizes()[0]))
      bytes += llvm::alignTo(
          std::min(*size, mostBytes) * sizeOf(*getScalar(table.getType())), 64);
  OpBuilder b(module.getContext());
  auto memory = b.create<memref::GlobalOp>(
      module.getLoc(), "tables", b.getStringAttr("private"),
      MemRefType::get(std::min(bytes, mostBytes), b.getI8Type()),
      b.getUnitAttr(), /*constant=*/false, b.getI64IntegerAttr(64));
  SymbolTable(module).insert(memory);
  return memory;
}

namespace {
class KeepTablesPass : public resize::impl::KeepTablesPassBase<KeepTablesPass> {
  void runOnOperation() override;
  /// Adds the numbers that `value` depends on. False if it depends on memory
  /// that may differ between calls.
  bool addToKey(Value value, SetVector<Value> &key);
  void keep(memref::AllocOp table, GenericOp fill, ArrayRef<Value> key,
            int64_t number);

  DenseSet<Value> kept;
  memref::GlobalOp memory;
  SymbolTableCollection *symbols = nullptr;
};
} // namespace

bool KeepTablesPass::addToKey(Value value, SetVector<Value> &key) {
  Operation *op = value.getDefiningOp();
  if (kept.contains(value) || matchPattern(value, m_Constant()))
    return true;
  if (value.getType().isIntOrIndexOrFloat()) {
    key.insert(value);
    return getScalar(value.getType()).has_value();
  }
  if (auto global = dyn_cast_if_present<memref::GetGlobalOp>(op))
    return symbols
        ->lookupNearestSymbolFrom<memref::GlobalOp>(op, global.getNameAttr())
        .getConstant();
  return isAlias(op) && llvm::all_of(op->getOperands(),
                                     [&](Value x) { return addToKey(x, key); });
}

void KeepTablesPass::keep(memref::AllocOp table, GenericOp fill,
                          ArrayRef<Value> key, int64_t number) {
  Emitter e(table);
  Expr size = e.wrap(table.getDynamicSizes()[0]);
  Value bytes = e.materialize(size * sizeOf(*getScalar(table.getType())));
  Value all = e.create<memref::GetGlobalOp>(memory.getType(), memory.getName());
  Value capacity = e.materialize(memory.getType().getNumElements());
  Value block = e.create<CallOp>(table.getType(), "resize_allocate_table",
                                 ValueRange({all, capacity, bytes}))
                    .getResult();
  // A pointer has no length, so the view gives it.
  table.replaceAllUsesWith(flattenMemRef(e, block, size));
  table.erase();

  e.moveTo(fill);
  int64_t length = key.size() + 1;
  Buffer words(
      e, e.create<memref::AllocaOp>(MemRefType::get(length, e.getI64Type())),
      I64);
  words.store(0, number);
  for (auto [i, value] : llvm::enumerate(key)) {
    Expr word = e.wrap(value);
    words.store(i + 1, isFloat(word.getType())
                           ? word.bitcast(integerOfSize(sizeOf(word.getType())))
                           : word);
  }
  e.create<CallOp>(Type(), "resize_recall_table",
                   ValueRange({words.getMemRef(), e.materialize(length)}));
  e.when(words.load(0) == 0,
         [&] { fill->moveBefore(e.getBlock(), e.getInsertionPoint()); });
}

void KeepTablesPass::runOnOperation() {
  struct Table {
    memref::AllocOp memory;
    GenericOp fill;
    SetVector<Value> key;
  };
  SymbolTableCollection tables;
  symbols = &tables;
  kept.clear();
  std::vector<Table> found;
  // A table may depend on those that are filled before it.
  getOperation().walk([&](GenericOp fill) {
    if (fill.getNumDpsInits() != 1 || !runsOnce(fill))
      return;
    Value memory = fill.getDpsInits()[0];
    while (isAlias(memory.getDefiningOp()))
      memory = memory.getDefiningOp()->getOperand(0);
    auto table = memory.getDefiningOp<memref::AllocOp>();
    if (!table || getFill(table) != fill)
      return;
    SetVector<Value> used(llvm::from_range, fill->getOperands());
    getUsedValuesDefinedAbove(fill.getRegion(), used);
    SetVector<Value> key;
    kept.insert(table);
    if (llvm::all_of(used, [&](Value x) { return addToKey(x, key); }))
      found.push_back({table, fill, std::move(key)});
    else
      kept.erase(table);
  });
  if (found.empty())
    return;
  memory = createMemory(getOperation(),
                        llvm::map_to_vector(found, [](const Table &table) {
                          return table.memory;
                        }));
  for (auto [number, table] : llvm::enumerate(found))
    keep(table.memory, table.fill, table.key.getArrayRef(), -1 - number);
}
