//===- Folder.h - Folding shape code and inferring shapes -----------------===//
//
// Every extent that isn't known is an SSA value, shared by all tensors known to
// have it. Shape code becomes scalar arithmetic on those values, so that each
// dimension folds by itself. Facts flow only forwards, so one sweep in order
// reaches the fixed point; only what a Loop carries needs a second look.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_ONNX_FOLD_FOLDER_H
#define RESIZE_LIB_ONNX_FOLD_FOLDER_H

#include "lib/ONNX/Protos.h"

#include "resize/Dialect/Geometry.h"
#include "resize/Operators/Operators.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

/// Hears what is learned about each node, while its op still exists.
class FoldListener {
public:
  virtual ~FoldListener() = default;
  /// The outputs' types. A dimension shared with an input has its name.
  virtual void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {}
  /// All outputs are constant.
  virtual void folded(Operation *op, ArrayRef<DenseElementsAttr> values) {}
  /// An If is replaced by the subgraph of that name.
  virtual void inlined(Operation *op, StringRef branch) {}
  /// `axes` is empty if the rank is unknown.
  virtual void resized(Emitter &e, ResizeOp op, ArrayRef<AxisGeometry> axes,
                       const ResizeSummary &summary) {}
};

class Folder {
public:
  Folder(func::FuncOp function, ArrayRef<FoldListener *> listeners)
      : function(function), e(function), listeners(listeners) {}

  LogicalResult run();

private:
  /// What is known of a value: its type and, if it is ranked, its extents.
  struct Fact {
    Type type;
    /// An extent that is neither constant nor an SSA value is a new unknown.
    Exprs shape = {};
  };

  // Folder.cpp
  void markShapeCode(Operation *root);
  LogicalResult foldBlock(Block &block);
  LogicalResult foldResize(ResizeOp op);
  LogicalResult foldNode(NodeOp op);
  bool shouldScalarize(NodeOp op, ArrayRef<Tensor> operands,
                       const NodeDefinition &definition);
  LogicalResult scalarize(NodeOp op, ArrayRef<Tensor> operands);
  void replace(Operation *op, ValueRange values);

  // FolderOpaque.cpp
  void inferOpaque(NodeOp op);
  std::vector<onnx::TypeProto> infer(NodeOp op, Exprs &symbols,
                                     std::optional<int64_t> standIn);
  void blameInputs(NodeOp op, ArrayRef<Fact> facts);

  // FolderControlFlow.cpp
  /// The branch that the condition picks, or null if it isn't known.
  Region *getTakenBranch(NodeOp op);
  LogicalResult inlineBranch(NodeOp op, Region &branch);
  LogicalResult foldRegions(NodeOp op);
  LogicalResult foldLoop(NodeOp op);
  LogicalResult foldScan(NodeOp op, size_t states);
  LogicalResult foldBody(Region &body, ArrayRef<Fact> arguments);
  void widenCarried(NodeOp op, MutableArrayRef<Fact> arguments);
  Fact join(const Fact &a, const Fact &b);
  Fact stack(Value output, Region &body, int64_t axis, Expr length);

  // FolderFacts.cpp
  Fact getFact(Value value);
  Fact getFact(Type type);
  void setFact(Value value, Fact fact);
  void setFacts(Operation *op, ArrayRef<Fact> facts);
  Tensor getTensor(Value value);
  void forget(Operation *op);
  void nameInputs();
  onnx::TypeProto describe(Value value);
  std::string getCause(Expr unknown);
  std::string getCause(Value tensor);
  std::string explain(ResizeOp op, int64_t axis, ArrayRef<Expr> input);
  Expr unknown() { return {e, Value(), Scalar::Index}; }

  func::FuncOp function;
  Emitter e;
  ArrayRef<FoldListener *> listeners;
  /// The extents of the ranked values that aren't static.
  DenseMap<Value, Exprs> shapes;
  /// The input dimension that an extent is, and the reason why it is unknown.
  DenseMap<Value, std::string> names, causes;
  /// Values that a shape depends on, and values that depend on a shape.
  DenseSet<Value> demanded, derived;
  /// The depth of trial runs, which report nothing.
  int trials = 0;
  /// Whether the code may never run, so that a clash of shapes is no error.
  bool isConditional = false;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_FOLD_FOLDER_H
