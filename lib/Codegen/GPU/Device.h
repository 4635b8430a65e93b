//===- Device.h - What is in the memory of a GPU --------------------------===//

#ifndef RESIZE_LIB_CODEGEN_GPU_DEVICE_H
#define RESIZE_LIB_CODEGEN_GPU_DEVICE_H

#include "resize/Codegen/RowProgram.h"
#include "resize/Codegen/Scheduler.h"

namespace mlir::resize {

/// The body of a generic, for a kernel.
struct DeviceProgram : RowProgram {
  /// Whether every index that it computes fits in 32 bits.
  Expr isNarrow;
};

/// The inputs that scalar code reads, such as sizes, are host memory, and the
/// others device memory. All that scalar code doesn't need is computed on the
/// device, so that a call only queues work.
class Device : public Scheduler {
public:
  using Scheduler::Scheduler;

  /// What the generic reads, but `fused`, is put on the device now.
  DeviceProgram load(linalg::GenericOp generic,
                     tensor::ExtractOp fused = nullptr);

  /// Replaces each table with one that is fit for a kernel: a constant, one
  /// that is stored now, or one that is cheap enough to compute where it is
  /// read.
  void prepareTables(MutableArrayRef<Value> tables);
  /// Whether a prepared table is of the last kind.
  bool isComputedInPlace(Value table) const;

  /// Like `Emitter::when`, but forgets the tensors computed in each branch.
  void when(Expr condition, function_ref<void()> then,
            function_ref<void()> otherwise = nullptr);

  using Scheduler::fail;

private:
  void computeOnHost(Operation *op, const Array &target) override;
  void writeOutputs(ArrayRef<Value> tensors, ArrayRef<Array> arrays) override;
  bool takesStrides() const override { return false; }

  Value getBytes(Value tensor);
  void call(StringRef callee, ValueRange arguments);
  Buffer allocateOnDevice(Value tensor);
  Buffer onDevice(Value tensor, Buffer target = {});
  void transfer(Value tensor, Buffer target);
  void storeTables(ArrayRef<linalg::GenericOp> tables);

  llvm::MapVector<Value, Buffer> deviceBuffers;
};

/// Whether each of its loops is known to take only a few steps.
bool hasShortLoops(linalg::GenericOp generic);

/// Whether every index that the generic computes fits in 32 bits, with room for
/// a kernel's own arithmetic.
Expr hasNarrowIndices(Emitter &e, linalg::GenericOp generic);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_GPU_DEVICE_H
