//===- Rewriter.h - Applying what folding found to a ModelProto -----------===//
//
// The model is edited, not exported anew, so that nothing else in it is lost.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_ONNX_EXPORT_REWRITER_H
#define RESIZE_LIB_ONNX_EXPORT_REWRITER_H

#include "lib/ONNX/Fold/Folder.h"
#include "lib/ONNX/Fold/Parameters.h"
#include "lib/ONNX/Import/Import.h"

#include "llvm/ADT/StringSet.h"

namespace mlir::resize {

/// Notes what folding finds, and then edits the model to match.
class ModelRewriter : public FoldListener {
public:
  ModelRewriter(onnx::ModelProto &model, const Imported &imported)
      : model(model), imported(imported) {}

  void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) override;
  void folded(Operation *op, ArrayRef<DenseElementsAttr> values) override;
  void inlined(Operation *op, StringRef branch) override;
  void resized(Emitter &e, ResizeOp op, ArrayRef<AxisGeometry> axes,
               const ResizeSummary &summary) override;

  void apply();

private:
  struct Finding {
    SmallVector<onnx::TypeProto, 0> types;
    SmallVector<DenseElementsAttr, 0> constants;
    std::string branch;
    /// A Resize's parameters as they are, and as they are to be written.
    std::optional<ConstantParameters> given, parameters;
  };
  using Nodes = std::vector<std::unique_ptr<onnx::NodeProto>>;

  Finding &getFinding(Operation *op) {
    return findings[imported.nodes.lookup(op)];
  }
  std::string getFreshName(const std::string &base);
  void rewriteGraph(onnx::GraphProto &graph);
  void rewriteNodes(onnx::GraphProto &graph, Nodes nodes,
                    const llvm::StringSet<> &outputs);
  Nodes liftBranch(onnx::GraphProto &graph, onnx::NodeProto &node,
                   StringRef name);
  void setParameters(onnx::GraphProto &graph, onnx::NodeProto &node,
                     const ConstantParameters &parameters);
  void addConstant(onnx::GraphProto &graph, const std::string &name,
                   onnx::TensorProto value, bool asNode);
  void removeDeadCode(onnx::GraphProto &graph, const llvm::StringSet<> &spare);
  void recordTypes(onnx::GraphProto &graph);
  void fixInputs();

  onnx::ModelProto &model;
  const Imported &imported;
  DenseMap<const onnx::NodeProto *, Finding> findings;
  Nodes removed;
  /// How often each name is defined, in all graphs.
  llvm::StringMap<int> definitions;
  /// The names of initializers and Constant nodes.
  llvm::StringSet<> constants;
  /// The names whose values the written shapes rely on.
  llvm::StringSet<> relied;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_EXPORT_REWRITER_H
