//===- TableRuns.h - Tables that can be filled together -------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_TABLERUNS_H
#define RESIZE_LIB_CODEGEN_CPU_TABLERUNS_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::resize {

/// The memory for tables whose size isn't known, and the most for all.
constexpr int64_t unknownTableBytes = 256 << 10;
constexpr int64_t mostTableBytes = 64 << 20;

/// Tables of one block, that depend only on numbers, constants and earlier
/// tables. Nothing else uses them before the last is filled, so all these ops
/// can move there.
struct TableRun {
  SmallVector<memref::AllocOp> tables;
  /// The ops up to there that give them other names, in order.
  SmallVector<Operation *> aliases;
  /// In order, each table's generic, or the branch that holds only that.
  SmallVector<Operation *> fills;
  /// The numbers.
  SetVector<Value> key;
  /// The most that those tables take whose sizes have a bound.
  int64_t knownBytes = 0;
};

/// The runs outside any loop of a function with a C interface, in the order in
/// which a call comes to them.
std::vector<TableRun> findTableRuns(ModuleOp module);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_TABLERUNS_H
