//===- Outline.cpp - Code that becomes a function -------------------------===//

#include "resize/Codegen/Outline.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::resize;

SmallVector<Value> resize::outline(Emitter &e, Region &region,
                                   ArrayRef<Scalar> arguments,
                                   function_ref<void(ArrayRef<Expr>)> body) {
  auto holder = e.create<scf::ExecuteRegionOp>(TypeRange());
  OpBuilder::InsertionGuard guard(e);
  Block *block = e.createBlock(&holder.getRegion());
  Exprs values;
  for (Scalar type : arguments)
    values.push_back(e.wrap(block->addArgument(e.getType(type), e.getLoc())));
  body(values);

  // Upstream's makeRegionIsolatedFromAbove misses uses in nested regions.
  SetVector<Value> outside;
  getUsedValuesDefinedAbove(holder.getRegion(), outside);
  SmallVector<Value> captures;
  e.setInsertionPointToStart(block);
  for (Value value : outside) {
    Operation *op = value.getDefiningOp();
    bool isConstant = isa_and_nonnull<arith::ConstantOp, memref::GetGlobalOp,
                                      LLVM::AddressOfOp>(op);
    if (!isConstant)
      captures.push_back(value);
    replaceAllUsesInRegionWith(
        value,
        isConstant ? Value(e.clone(*op)->getResult(0))
                   : block->addArgument(value.getType(), value.getLoc()),
        holder.getRegion());
  }
  region.takeBody(holder.getRegion());
  holder.erase();
  return captures;
}
