//===- Network.h - A network with our kernels inside ----------------------===//

#ifndef RESIZE_DRIVER_NETWORK_H
#define RESIZE_DRIVER_NETWORK_H

#include "resize/Driver/Compiler.h"

namespace mlir::resize {

/// The regions of a network that become custom operators of ONNX Runtime.
class Network {
public:
  /// Folds `model`, and puts a call of an operator in each region's place. Two
  /// splits of one model take each other's libraries, unless their `variant`s
  /// differ.
  static std::optional<Network> split(Model &model, bool takeAll,
                                      StringRef variant = {});

  /// Of each Resize, with its placement.
  ArrayRef<ResizeSummary> getSummaries() const { return summaries; }

  /// The objects that make the library. `options.threads` is the most tasks of
  /// a call. See `Compiler` for `stop`.
  std::optional<std::vector<std::string>>
  compile(const PipelineOptions &options, std::stop_token stop = {}) const;

private:
  explicit Network(MLIRContext *context) : context(context) {}

  LogicalResult takeRegions(Model &model, bool takeAll, StringRef variant);

  MLIRContext *context;
  std::vector<ResizeSummary> summaries;
  std::string domain;
  /// Each has a function `main`.
  std::vector<OwningOpRef<ModuleOp>> regions;
};

/// Whether `bytes` are a library that was made of such objects.
bool isNetworkLibrary(StringRef bytes);

} // namespace mlir::resize

#endif // RESIZE_DRIVER_NETWORK_H
