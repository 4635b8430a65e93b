//===- Report.cpp - What folding found about each Resize ------------------===//

#include "resize/ONNX/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::resize;
namespace json = llvm::json;

std::string resize::formatShape(const Dimensions &shape) {
  auto format = [](const Dimension &dimension) {
    if (const auto *name = std::get_if<std::string>(&dimension))
      return name->empty() ? "?" : escape(*name);
    return std::to_string(std::get<int64_t>(dimension));
  };
  return shape.empty() ? "scalar"
                       : llvm::join(llvm::map_range(shape, format), "x");
}

void resize::printReport(ArrayRef<ResizeSummary> summaries, raw_ostream &os) {
  auto format = [](const std::optional<Dimensions> &shape) {
    return shape ? formatShape(*shape) : "unknown rank";
  };
  for (const ResizeSummary &summary : summaries) {
    os << escape(summary.node) << ": " << summary.mode << ", "
       << format(summary.input) << " -> " << format(summary.output);
    if (!summary.causes.empty())
      os << ", dynamic because of " << llvm::join(summary.causes, " and ");
    os << "\n";
  }
}

static json::Value toJSON(const std::optional<Dimensions> &shape) {
  if (!shape)
    return nullptr;
  json::Array array;
  for (const Dimension &dimension : *shape) {
    if (const auto *name = std::get_if<std::string>(&dimension))
      array.push_back(name->empty() ? json::Value(nullptr) : toUTF8(*name));
    else
      array.push_back(std::get<int64_t>(dimension));
  }
  return array;
}

void resize::printReportAsJSON(ArrayRef<ResizeSummary> summaries,
                               raw_ostream &os) {
  json::Array array;
  for (const ResizeSummary &summary : summaries)
    array.push_back(json::Object{{"node", toUTF8(summary.node)},
                                 {"mode", summary.mode},
                                 {"input", toJSON(summary.input)},
                                 {"output", toJSON(summary.output)},
                                 {"static", summary.causes.empty()},
                                 {"causes", json::Array(summary.causes)}});
  os << json::Value(std::move(array)) << "\n";
}
