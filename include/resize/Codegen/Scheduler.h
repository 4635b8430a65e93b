//===- Scheduler.h - From tensors to a C function -------------------------===//
//
// Every tensor is written once, by one op, so there is nothing for an in-place
// analysis to find. A tensor gets memory when something first needs it: scalar
// code in its place, and outputs at the very end, after every check. One that
// is fused into its reader is never needed, and so never stored.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_CODEGEN_SCHEDULER_H
#define RESIZE_CODEGEN_SCHEDULER_H

#include "resize/Codegen/Runtime.h"
#include "resize/Transforms/Reads.h"

namespace mlir::resize {

/// Marks the arguments that a GPU model takes as host pointers.
constexpr StringLiteral hostInputsAttrName = "resize.host_inputs";

/// Turns one function on tensors into one on pointers. A target derives from it
/// to say how an op is computed.
class Scheduler {
public:
  enum class Entry { Run, Shapes };

  Scheduler(func::FuncOp function, Entry entry)
      : e(function), function(function), entry(entry) {}
  virtual ~Scheduler() = default;

  LogicalResult run();

  /// The tensor in host memory, computed now if it isn't yet. The insertion
  /// point must be outside any loop or branch, unless it is known to be there.
  Buffer onHost(Value tensor) { return onHost(tensor, Buffer()); }

  Emitter e;
  Runtime &getRuntime() { return *runtime; }

protected:
  /// Writes the result of a generic or a resample.
  virtual void computeOnHost(Operation *op, Buffer target) = 0;
  virtual void writeOutputs(ArrayRef<Value> tensors, ArrayRef<Buffer> targets);
  /// Whether the function takes a stream.
  virtual bool hasStream() const { return false; }

  /// Computes the tensor in `target` if that is given and it isn't yet.
  Buffer onHost(Value tensor, Buffer target);
  bool isOnHost(Value tensor) const { return buffers.contains(tensor); }
  /// Looks through the ops that only rename memory.
  static Value getStorage(Value tensor);
  Expr getBytes(Value tensor);
  void fail(Operation *op, const Twine &message);

  func::FuncOp function;
  Expr stream;
  /// The argument that each input came from, and its memory.
  DenseMap<Value, std::pair<unsigned, Buffer>> inputs;

private:
  void bindInputs(ArrayRef<Value> tensors);
  void lowerScalarCode();
  Expr addPointer();

  Entry entry;
  std::optional<Runtime> runtime;
  DenseMap<Value, Buffer> buffers;
  SmallVector<int32_t> hostInputs;
  bool failed = false;
};

/// Replaces each function `f` of the module with `f_shapes` and `f_run`.
LogicalResult scheduleFunctions(
    ModuleOp module,
    function_ref<LogicalResult(func::FuncOp, Scheduler::Entry)> schedule);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_SCHEDULER_H
