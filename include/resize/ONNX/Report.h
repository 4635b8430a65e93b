//===- Report.h - What folding found about each Resize --------------------===//

#ifndef RESIZE_ONNX_REPORT_H
#define RESIZE_ONNX_REPORT_H

#include "resize/Support/Text.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mlir::resize {

/// An extent, or the name of one that isn't known: "" if it has none.
using Dimension = std::variant<int64_t, std::string>;
using Dimensions = std::vector<Dimension>;

/// Why something isn't known.
struct Cause {
  /// An input, one of its dimensions, or a node.
  std::string subject;
  /// What the user can do about it.
  std::string remedy;
};

/// Whether a Resize was taken from ONNX Runtime.
struct Placement {
  /// The name and the operator of each node that went with it, itself included,
  /// in order. Empty if it was left.
  std::vector<std::pair<std::string, std::string>> nodes;
  std::string reason;
};

struct ResizeSummary {
  std::string node;
  std::string mode;
  /// Nothing if even the rank is unknown.
  std::optional<Dimensions> input, output;
  /// The input dimensions and nodes that keep the output's shape dynamic.
  std::vector<std::string> causes = {};
  /// Whether its roi, scales and sizes are constants in the folded model.
  bool isConstant = false;
  /// Whether its scales or sizes aren't, or an axis that it resizes has no
  /// known length.
  bool hasComputedSize = false;
  /// The first reason for either.
  std::optional<Cause> obstacle = {};
  /// What ONNX Runtime makes of the original node, where that is another shape.
  std::optional<Dimensions> runtimeOutput = {};
  /// Its number among the Resizes of a model that was folded in place, unless
  /// it is gone.
  std::optional<size_t> position = {};
  /// Only for a network that was partitioned.
  std::optional<Placement> placement = {};
};

/// Names the first Resize whose size is still computed, and says why. Nothing
/// if there is none.
std::optional<std::string>
explainComputedSizes(ArrayRef<ResizeSummary> summaries);

/// Whether every extent is known.
bool isStatic(const Dimensions &shape);

/// Such as "Nx3x?x224".
std::string formatShape(const Dimensions &shape);

/// One line for each Resize.
void printReport(ArrayRef<ResizeSummary> summaries, raw_ostream &os);
void printReportAsJSON(ArrayRef<ResizeSummary> summaries, raw_ostream &os);

} // namespace mlir::resize

#endif // RESIZE_ONNX_REPORT_H
