//===- Reporter.h - Summaries and warnings from a fold --------------------===//

#ifndef RESIZE_LIB_ONNX_FOLD_REPORTER_H
#define RESIZE_LIB_ONNX_FOLD_REPORTER_H

#include "Folder.h"
#include "lib/ONNX/Import/Import.h"

namespace mlir::resize {

/// Collects the summaries, and warns where the file says something else.
class Reporter : public FoldListener {
public:
  Reporter(onnx::ModelProto &model, const Imported &imported);

  void inferred(Operation *op, ArrayRef<onnx::TypeProto> types) override;
  void resized(Emitter &, ResizeOp op, const FoldedResize &found) override {
    summaries.push_back(found.summary);
    nodes.push_back(imported.nodes.lookup(op));
  }
  /// Gives the summaries their positions in the graph as it is now.
  void locate(onnx::GraphProto &graph);

  std::vector<ResizeSummary> summaries;

private:
  const Imported &imported;
  std::vector<const onnx::NodeProto *> nodes;
  DenseMap<const std::string *, const onnx::TypeProto *> stored;
  /// One stale shape makes all that follow it stale.
  int warningsLeft = 3;
};

/// Warns of what the user of a folded model wouldn't expect: a size that isn't
/// ONNX Runtime's, or one that is computed although no input is left to pin.
void warnOfSizes(MLIRContext *context, const onnx::GraphProto &graph,
                 ArrayRef<ResizeSummary> summaries);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_FOLD_REPORTER_H
