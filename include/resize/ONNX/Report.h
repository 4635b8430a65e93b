//===- Report.h - What folding found about each Resize --------------------===//

#ifndef RESIZE_ONNX_REPORT_H
#define RESIZE_ONNX_REPORT_H

#include "resize/Dialect/Text.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace mlir::resize {

/// An extent, or the name of one that isn't known: "" if it has none.
using Dimension = std::variant<int64_t, std::string>;
using Dimensions = std::vector<Dimension>;

struct ResizeSummary {
  std::string node;
  std::string mode;
  /// Nothing if even the rank is unknown.
  std::optional<Dimensions> input, output;
  /// The input dimensions and nodes that keep the output's shape dynamic.
  std::vector<std::string> causes;
};

/// Such as "Nx3x?x224".
std::string formatShape(const Dimensions &shape);

/// One line for each Resize.
void printReport(ArrayRef<ResizeSummary> summaries, raw_ostream &os);
void printReportAsJSON(ArrayRef<ResizeSummary> summaries, raw_ostream &os);

} // namespace mlir::resize

#endif // RESIZE_ONNX_REPORT_H
