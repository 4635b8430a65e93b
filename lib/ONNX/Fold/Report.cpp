//===- Report.cpp - What folding found about each Resize ------------------===//

#include "resize/ONNX/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::resize;
namespace json = llvm::json;

bool resize::isStatic(const Dimensions &shape) {
  return llvm::all_of(shape, [](const Dimension &dimension) {
    return std::holds_alternative<int64_t>(dimension);
  });
}

std::string resize::formatShape(const Dimensions &shape) {
  auto format = [](const Dimension &dimension) {
    if (const auto *name = std::get_if<std::string>(&dimension))
      return name->empty() ? "?" : escape(*name);
    return std::to_string(std::get<int64_t>(dimension));
  };
  return shape.empty() ? "scalar"
                       : llvm::join(llvm::map_range(shape, format), "x");
}

static std::string describe(const Cause &cause) {
  return "the first cause is " + cause.subject + ": " + cause.remedy;
}

std::optional<std::string>
resize::explainComputedSizes(ArrayRef<ResizeSummary> summaries) {
  auto isComputed = std::mem_fn(&ResizeSummary::hasComputedSize);
  const ResizeSummary *first = llvm::find_if(summaries, isComputed);
  if (first == summaries.end())
    return std::nullopt;
  int64_t others = llvm::count_if(summaries, isComputed) - 1;
  return "the size of Resize " + quote(first->node) +
         (others > 0 ? " (and of " + std::to_string(others) + " more)" : "") +
         " is still computed; " + describe(*first->obstacle);
}

static std::string describe(const Placement &placement) {
  if (placement.nodes.empty())
    return "left, as " + placement.reason;
  return "taken (" +
         llvm::join(llvm::make_second_range(placement.nodes), ", ") + "), as " +
         placement.reason;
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
    if (summary.runtimeOutput)
      os << "; ONNX Runtime makes " << format(summary.runtimeOutput)
         << " of the original";
    os << "; parameters are " << (summary.isConstant ? "constant" : "computed");
    if (summary.obstacle)
      os << "; " << describe(*summary.obstacle);
    if (summary.placement)
      os << "; " << describe(*summary.placement);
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
  for (const ResizeSummary &summary : summaries) {
    const std::optional<Cause> &cause = summary.obstacle;
    array.push_back(
        json::Object{{"node", toUTF8(summary.node)},
                     {"mode", summary.mode},
                     {"input", toJSON(summary.input)},
                     {"output", toJSON(summary.output)},
                     {"static", summary.causes.empty()},
                     {"causes", json::Array(summary.causes)},
                     {"constant", summary.isConstant},
                     {"cause", cause ? json::Value(cause->subject) : nullptr},
                     {"remedy", cause ? json::Value(cause->remedy) : nullptr},
                     {"onnxruntime_output", toJSON(summary.runtimeOutput)}});
    if (const std::optional<Placement> &placement = summary.placement) {
      json::Object &entry = *array.back().getAsObject();
      entry["taken"] = !placement->nodes.empty();
      entry["nodes"] = json::Array(llvm::map_range(
          placement->nodes, [](auto &node) { return toUTF8(node.first); }));
      entry["reason"] = placement->reason;
    }
  }
  os << json::Value(std::move(array)) << "\n";
}
