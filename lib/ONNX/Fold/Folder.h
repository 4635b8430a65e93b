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

#include "Parameters.h"

#include "resize/Operators/Operators.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

class FoldListener;

struct FoldedResize {
  /// Empty if the rank is unknown.
  AxisGeometries axes;
  /// What to write into the model.
  ConstantParameters parameters;
  ResizeSummary summary;
};

struct FoldOptions {
  /// The opset that a Resize's parameters are to be written in.
  int64_t opset = 0;
  /// Whether other runtimes will compute the sizes, and so must agree on them.
  bool isForExport = false;
  ArrayRef<FoldListener *> listeners = {};
};

/// Hears what is learned about each node, while its op still exists.
class FoldListener {
public:
  virtual ~FoldListener() = default;
  /// The node has a rule, which gave this.
  virtual void defined(NodeOp op, const NodeDefinition &definition) {}
  /// The outputs' types. A dimension shared with an input has its name.
  virtual void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) {}
  /// ONNX's checker finds other extents than those, which runtimes compute,
  /// unless the node is given the attributes `restated`. Those may be null.
  virtual void contradicted(NodeOp op, DictionaryAttr restated) {}
  /// The types of the inputs of the op's one subgraph.
  virtual void bound(Operation *op, ArrayRef<onnx::TypeProto> types) {}
  /// The node has been evaluated. `values` is empty unless all its outputs are
  /// constant.
  virtual void folded(Operation *op, ArrayRef<DenseElementsAttr> values) {}
  /// An If is replaced by the subgraph of that name.
  virtual void inlined(Operation *op, StringRef branch) {}
  virtual void resized(Emitter &e, ResizeOp op, const FoldedResize &found) {}
};

class Folder {
public:
  Folder(func::FuncOp function, const FoldOptions &options)
      : function(function), e(function), options(options) {}

  LogicalResult run();

  /// For a listener: the extents of a value that has been folded.
  Exprs getShape(Value value) { return getFact(value).shape; }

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
  LogicalResult foldNode(NodeOp op);
  bool shouldScalarize(NodeOp op, ArrayRef<Tensor> operands,
                       const NodeDefinition &definition);
  LogicalResult scalarize(NodeOp op, ArrayRef<Tensor> operands);
  void replace(Operation *op, ValueRange values);
  /// None during a trial run.
  ArrayRef<FoldListener *> getListeners() const {
    return trials > 0 ? ArrayRef<FoldListener *>() : options.listeners;
  }

  // FolderResize.cpp
  LogicalResult foldResize(ResizeOp op);
  Exprs getEntries(Value parameter);
  void withholdDisputed(ResizeOp op, const FoldedResize &found, Exprs &shape);
  Value findObstacle(ResizeOp op, const FoldedResize &found);
  void summarize(ResizeOp op, FoldedResize &found);

  // FolderOpaque.cpp
  void inferOpaque(NodeOp op);
  SmallVector<onnx::TypeProto> describeOperands(NodeOp op, Exprs &symbols);

  // FolderControlFlow.cpp
  /// The branch that the condition picks, or null if it isn't known.
  Region *getTakenBranch(NodeOp op);
  LogicalResult inlineBranch(NodeOp op, Region &branch);
  LogicalResult foldRegions(NodeOp op);
  LogicalResult foldLoop(NodeOp op);
  LogicalResult foldScan(NodeOp op, size_t states);
  LogicalResult foldSequenceMap(NodeOp op);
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
  onnx::TypeProto describe(Value value,
                           const DenseMap<Value, StringRef> &named);
  Expr unknown() { return {e, Value(), Scalar::Index}; }

  // FolderCauses.cpp
  /// A value and what is unknown of it: an axis, `anyAxis` or `contents`.
  using Unknown = std::pair<Value, int64_t>;
  static constexpr int64_t anyAxis = -1, contents = -2;
  static Unknown valueOf(Value value) { return {value, contents}; }
  Cause getCause(Unknown unknown);
  std::variant<Unknown, Cause> traceValue(Value value);
  std::variant<Unknown, Cause> traceShape(Value tensor, int64_t axis);
  std::variant<Unknown, Cause> traceResize(ResizeOp op, int64_t axis);

  func::FuncOp function;
  Emitter e;
  FoldOptions options;
  /// The extents of the ranked values that aren't static.
  DenseMap<Value, Exprs> shapes;
  /// The input dimension that an extent is: its name, if that stands for this
  /// extent alone, and the name to show.
  DenseMap<Value, StringRef> names, labels;
  /// They are traced only through ops that have been folded, and so stay.
  DenseMap<Unknown, Cause> causes;
  /// Values that a shape depends on, and values that depend on a shape.
  DenseSet<Value> demanded, derived;
  /// The depth of trial runs, which report nothing.
  int trials = 0;
  /// Whether the code may never run, so that a clash of shapes is no error.
  bool isConditional = false;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_FOLD_FOLDER_H
