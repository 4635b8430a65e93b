//===- Partition.h - What to take from ONNX Runtime -----------------------===//

#ifndef RESIZE_PARTITION_PARTITION_H
#define RESIZE_PARTITION_PARTITION_H

#include "resize/ONNX/Report.h"
#include "resize/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

/// What became of one Resize.
struct Decision {
  Location loc;
  Placement placement;
  /// The function that holds its region, or null if it was left.
  func::FuncOp callee = nullptr;
};

/// Does to one function what `resize-partition` does. The decisions are in the
/// order of the Resizes.
FailureOr<std::vector<Decision>> partition(func::FuncOp function,
                                           const PartitionPassOptions &options);

} // namespace mlir::resize

#endif // RESIZE_PARTITION_PARTITION_H
