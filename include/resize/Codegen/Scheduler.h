//===- Scheduler.h - From tensors to memrefs ------------------------------===//
//
// Every tensor is written once, by one op, so there is nothing for an in-place
// analysis to find. A tensor gets memory when something first needs it: scalar
// code in its place, and outputs at the very end, after every check. One that
// is fused into its reader is never needed, and so never stored.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_CODEGEN_SCHEDULER_H
#define RESIZE_CODEGEN_SCHEDULER_H

#include "resize/Codegen/Storage.h"
#include "resize/Transforms/Reads.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::resize {

/// Marks a function that gets a C interface, and those of its arguments that it
/// writes.
constexpr StringLiteral entryAttrName = "resize.entry";
constexpr StringLiteral outputAttrName = "resize.output";
/// Marks an `scf.parallel` whose steps are each a thread's.
constexpr StringLiteral tasksAttrName = "resize.tasks";
/// A function that gives, as an i32, how many threads the call's pool has.
constexpr StringLiteral offeredThreadsName = "resize_offered_threads";
/// Lists the arguments that a GPU model takes as host pointers.
constexpr StringLiteral hostInputsAttrName = "resize.host_inputs";

/// Turns one function on tensors into one on memrefs. A target derives from it
/// to say how an op is computed.
class Scheduler : public Storage {
public:
  enum class Entry { Run, Shapes };

  Scheduler(func::FuncOp function, Entry entry, SymbolTable &symbols)
      : Storage(function), function(function), entry(entry), symbols(symbols) {}

  LogicalResult run();

  Buffer onHost(Value tensor) final { return onHost(tensor, Buffer()); }
  Buffer getConstant(ElementsAttr value, Scalar type) final;

protected:
  /// Writes the result of a generic or a resample.
  virtual void computeOnHost(Operation *op, const Array &target) = 0;
  virtual void writeOutputs(ArrayRef<Value> tensors, ArrayRef<Array> targets);
  /// Whether inputs and outputs may have `stridedAttrName`.
  virtual bool takesStrides() const { return true; }

  /// Computes the tensor in `target` if that is given and it isn't yet.
  Buffer onHost(Value tensor, Buffer target);
  /// Runs what builds a branch, and then forgets the tensors computed in it.
  void inBranch(function_ref<void()> build);
  bool isOnHost(Value tensor) const { return buffers.contains(tensor); }
  void fail(Operation *op, const Twine &message);

  func::FuncOp function;
  /// The argument that each input came from, and its memory.
  DenseMap<Value, std::pair<unsigned, Buffer>> inputs;
  SmallVector<int32_t> hostInputs;
  /// Whether an error has been reported.
  bool failed = false;

private:
  std::optional<Array> findStridedInput(Value tensor) final;
  void bindInputs();
  void lowerScalarCode();
  Value addArgument(ArrayRef<int64_t> shape, Scalar type,
                    DenseI64ArrayAttr strided = nullptr);
  Array bindMemory(Value argument, Scalar type, ArrayRef<Expr> shape,
                   DenseI64ArrayAttr strided);
  void writeStrided(Value tensor, const Array &target);

  Entry entry;
  SymbolTable &symbols;
  llvm::MapVector<Value, Buffer> buffers;
  DenseMap<Value, Array> stridedInputs;
  /// The `stridedAttrName` of each memref argument, or null.
  SmallVector<DenseI64ArrayAttr> stridedAxes;
};

/// Whether the module has a function that is marked as an entry.
bool isTiled(ModuleOp module);

/// Replaces each function `f` of the module with `f_shapes` and `f_run`, unless
/// it is already such a function.
LogicalResult scheduleFunctions(
    ModuleOp module,
    function_ref<LogicalResult(func::FuncOp, Scheduler::Entry, SymbolTable &)>
        schedule);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_SCHEDULER_H
