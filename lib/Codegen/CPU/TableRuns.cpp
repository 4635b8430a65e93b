//===- TableRuns.cpp - Tables that can be filled together -----------------===//

#include "TableRuns.h"

#include "resize/Codegen/Buffer.h"
#include "resize/Codegen/Scheduler.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

/// Whether `op` gives only other names to the memrefs that it takes.
static bool isAlias(Operation *op) {
  return isa_and_nonnull<arith::SelectOp, memref::CastOp,
                         memref::ReinterpretCastOp, memref::SubViewOp>(op);
}

namespace {
/// The ops that use a memref, by any of its names.
struct Users {
  explicit Users(Value memref) { add(memref); }
  void add(Value memref);

  SetVector<Operation *> aliases;
  SmallVector<Operation *> readers;
  /// Those that may write it, or let others do so.
  SmallVector<Operation *> writers;
};

class RunFinder {
public:
  void scan(Block &block);

  std::vector<TableRun> runs;

private:
  /// Adds the table that `op` fills, if there is one, to the open run.
  bool addTable(Operation *op);
  /// Adds the numbers that `value` depends on. False if it depends on memory
  /// that may differ between calls.
  bool addToKey(Value value, SetVector<Value> &key);
  void closeRun();

  TableRun open;
  /// The ops of its block that read its tables, and that rename them.
  DenseSet<Operation *> readers;
  SetVector<Operation *> aliases;
  DenseSet<Value> kept;
  SymbolTableCollection symbols;
};
} // namespace

void Users::add(Value memref) {
  for (OpOperand &use : memref.getUses()) {
    Operation *user = use.getOwner();
    auto generic = dyn_cast<GenericOp>(user);
    if (isAlias(user)) {
      if (aliases.insert(user))
        add(user->getResult(0));
    } else if (generic ? generic.isDpsInit(&use)
                       : !isa<memref::LoadOp, memref::DimOp>(user)) {
      writers.push_back(user);
    } else {
      readers.push_back(user);
    }
  }
}

/// The one generic in `op`, if that is in no loop, nothing does more than load,
/// and it doesn't read what its output held.
static GenericOp getOnlyFill(Operation *op) {
  GenericOp fill;
  auto check = [&](Operation *nested) {
    if (auto generic = dyn_cast<GenericOp>(nested))
      return WalkResult(success(!std::exchange(fill, generic)));
    return WalkResult(
        success(nested->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
                isMemoryEffectFree(nested) || isa<memref::LoadOp>(nested)));
  };
  if (op->getNumResults() > 0 || op->walk(check).wasInterrupted() || !fill ||
      fill.getNumDpsInits() != 1 || !fill.getRegionOutputArgs()[0].use_empty())
    return nullptr;
  for (Operation *inner = fill; inner != op; inner = inner->getParentOp())
    if (!isa<scf::IfOp>(inner->getParentOp()))
      return nullptr;
  return fill;
}

/// The allocation that `fill` writes, if it could be a part of a flat one.
static memref::AllocOp getTable(GenericOp fill) {
  Value memory = fill.getDpsInits()[0];
  while (isAlias(memory.getDefiningOp()))
    memory = memory.getDefiningOp()->getOperand(0);
  auto table = memory.getDefiningOp<memref::AllocOp>();
  if (!table || !getScalar(table.getType()) || !isFlatMemRef(table.getType()) ||
      table.getType().hasStaticShape() ||
      !table.getType().getLayout().isIdentity())
    return nullptr;
  return table;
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
  if (!b || uint64_t(*a | *b) > mostTableBytes)
    return std::nullopt;
  return isa<arith::AddIOp>(op)   ? *a + *b
         : isa<arith::MulIOp>(op) ? *a * *b
                                  : std::max(*a, *b);
}

static int64_t getKnownBytes(memref::AllocOp table) {
  int64_t size = getBound(table.getDynamicSizes()[0]).value_or(0);
  return llvm::alignTo(
      std::min(size, mostTableBytes) * sizeOf(*getScalar(table.getType())), 64);
}

bool RunFinder::addToKey(Value value, SetVector<Value> &key) {
  Operation *op = value.getDefiningOp();
  if (kept.contains(value) || matchPattern(value, m_Constant()))
    return true;
  if (value.getType().isIntOrIndexOrFloat()) {
    key.insert(value);
    return getScalar(value.getType()).has_value();
  }
  if (auto global = dyn_cast_if_present<memref::GetGlobalOp>(op))
    return symbols
        .lookupNearestSymbolFrom<memref::GlobalOp>(op, global.getNameAttr())
        .getConstant();
  return isAlias(op) && llvm::all_of(op->getOperands(),
                                     [&](Value x) { return addToKey(x, key); });
}

bool RunFinder::addTable(Operation *op) {
  Block *block = op->getBlock();
  GenericOp fill = getOnlyFill(op);
  memref::AllocOp table = fill ? getTable(fill) : nullptr;
  if (!table || table->getBlock() != block)
    return false;
  Users users(table);
  auto getOuter = [&](Operation *user) {
    return block->findAncestorOpInBlock(*user);
  };
  auto isLater = [&](Operation *user) {
    return getOuter(user) && op->isBeforeInBlock(getOuter(user));
  };
  auto canFollow = [&](Operation *alias) {
    return alias->getBlock() == block || op->isAncestor(alias) ||
           isLater(alias);
  };
  if (users.writers.size() != 1 || !llvm::all_of(users.readers, isLater) ||
      !llvm::all_of(users.aliases, canFollow))
    return false;

  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  op->walk([&](memref::GetGlobalOp global) { used.insert(global); });
  used.insert(table.getDynamicSizes()[0]);
  SetVector<Value> key;
  kept.insert(table);
  if (!llvm::all_of(used, [&](Value x) { return addToKey(x, key); })) {
    kept.erase(table);
    return false;
  }
  // A run is kept whole or not at all, so a large table is one by itself.
  int64_t bytes = getKnownBytes(table);
  if (std::max(bytes, open.knownBytes) > unknownTableBytes)
    closeRun();
  open.knownBytes += bytes;
  open.tables.push_back(table);
  open.fills.push_back(op);
  open.key.insert_range(key);
  readers.insert_range(llvm::map_range(users.readers, getOuter));
  for (Operation *alias : users.aliases) {
    if (alias->getBlock() == block)
      aliases.insert(alias);
    else
      readers.insert(getOuter(alias));
  }
  return true;
}

void RunFinder::closeRun() {
  if (open.tables.empty())
    return;
  for (Operation *alias : aliases)
    if (alias->isBeforeInBlock(open.fills.back()))
      open.aliases.push_back(alias);
  llvm::sort(open.aliases, std::mem_fn(&Operation::isBeforeInBlock));
  runs.push_back(std::exchange(open, {}));
  readers.clear();
  aliases.clear();
}

/// A fill reads no memory that changes, so it can move past any op but one that
/// reads a table, or a branch that may hold tables.
void RunFinder::scan(Block &block) {
  for (Operation &op : block) {
    if (addTable(&op))
      continue;
    bool mayHaveTables = isa<scf::IfOp>(op) && !isMemoryEffectFree(&op);
    if (mayHaveTables || readers.contains(&op))
      closeRun();
    if (!mayHaveTables)
      continue;
    for (Region &region : op.getRegions())
      if (!region.empty())
        scan(region.front());
  }
  closeRun();
}

std::vector<TableRun> resize::findTableRuns(ModuleOp module) {
  RunFinder finder;
  module.walk([&](func::FuncOp function) {
    if (function->hasAttr(entryAttrName) && !function.isExternal())
      finder.scan(function.front());
  });
  return std::move(finder.runs);
}
