//===- Rewriter.h - Applying what folding found to a ModelProto -----------===//
//
// The model is edited, not exported anew, so that nothing else in it is lost.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_ONNX_EXPORT_REWRITER_H
#define RESIZE_LIB_ONNX_EXPORT_REWRITER_H

#include "Evaluate.h"
#include "lib/ONNX/Import/Import.h"

#include "llvm/ADT/StringSet.h"

namespace mlir::resize {

/// Notes what folding finds, and then edits the model to match.
class ModelRewriter : public FoldListener {
public:
  ModelRewriter(onnx::ModelProto &model, const Imported &imported)
      : model(model), imported(imported), names(*model.mutable_graph()) {}

  void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) override;
  void contradicted(NodeOp op, DictionaryAttr restated) override;
  void bound(Operation *op, ArrayRef<onnx::TypeProto> types) override;
  void folded(Operation *op, ArrayRef<DenseElementsAttr> values) override;
  void inlined(Operation *op, StringRef branch) override;
  void resized(Emitter &e, ResizeOp op, const FoldedResize &found) override;

  void apply();

private:
  struct Finding {
    /// Of its outputs, and of the inputs of its subgraph.
    SmallVector<onnx::TypeProto, 0> types, arguments;
    SmallVector<onnx::TensorProto, 0> constants;
    std::string branch;
    /// The attributes to change, or else the outputs to give a Reshape, so that
    /// ONNX's checker finds the right shapes.
    NamedAttrList attributes;
    SmallVector<unsigned, 0> restated;
    /// A Resize's parameters as they are, and as they are to be written.
    std::optional<ConstantParameters> given, parameters;
  };

  Finding &getFinding(Operation *op) {
    return findings[imported.nodes.lookup(op)];
  }

  // Rewriter.cpp
  void rewriteGraph(onnx::GraphProto &graph);
  void rewriteNodes(onnx::GraphProto &graph, Nodes nodes,
                    const llvm::StringSet<> &outputs);
  Nodes liftBranch(onnx::GraphProto &graph, onnx::NodeProto &node,
                   StringRef name);
  void restateShape(onnx::GraphProto &graph, onnx::NodeProto &node,
                    unsigned output);
  /// Returns the name.
  std::string addConstant(onnx::GraphProto &graph, const std::string &name,
                          onnx::TensorProto value, bool asNode = false);
  void removeDeadCode(onnx::GraphProto &graph, const llvm::StringSet<> &spare);
  void recordTypes(onnx::GraphProto &graph);
  void fixInputs();

  // RewriterResize.cpp
  void setParameters(onnx::GraphProto &graph, onnx::NodeProto &node,
                     const Finding &finding);
  std::string addPassedSizes(onnx::GraphProto &graph,
                             const onnx::NodeProto &node,
                             ArrayRef<int64_t> passed);

  onnx::ModelProto &model;
  const Imported &imported;
  std::map<const onnx::NodeProto *, Finding> findings;
  /// The nodes of each graph whose results have become constants.
  DenseMap<onnx::GraphProto *, SmallVector<const onnx::NodeProto *>> replaced;
  Nodes removed;
  Names names;
  Evaluator evaluator;
  /// The names of initializers and Constant nodes.
  llvm::StringSet<> constants;
  /// The names whose values the written shapes rely on.
  llvm::StringSet<> relied;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_EXPORT_REWRITER_H
