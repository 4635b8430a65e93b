//===- Compile.h - Reading, folding and compiling, for Python -------------===//

#ifndef RESIZE_PYTHON_NATIVE_COMPILE_H
#define RESIZE_PYTHON_NATIVE_COMPILE_H

#include "Executable.h"

namespace mlir::resize {

/// A path or the model itself, as bytes, and how to read it.
struct Source {
  std::string toMLIR();
  /// The folded IR, and the inputs that are constants.
  std::pair<std::string, std::vector<std::string>>
  foldToMLIR(const std::string &node);
  /// The folded model. This uses up `data`.
  nb::bytes fold();
  std::string report();
  /// The same, with what would be taken from ONNX Runtime.
  std::string reportNetwork(bool takeAll);
  /// The model that calls our kernels, and their library. This uses up `data`.
  std::pair<nb::bytes, nb::bytes> splitNetwork(bool takeAll, std::string cpu,
                                               int threads);

  nb::bytes data;
  bool isPath;
  ModelOptions options;
  /// The files that were read for it.
  std::vector<nb::bytes> files = {};
};

/// If it `isLazy`, CPU code is compiled only once a call shows the layout.
std::unique_ptr<Executable> compileIR(std::string ir,
                                      std::vector<std::string> constants,
                                      Target target, std::string cpu,
                                      int threads, int vectorBits, bool isLazy);

} // namespace mlir::resize

#endif // RESIZE_PYTHON_NATIVE_COMPILE_H
