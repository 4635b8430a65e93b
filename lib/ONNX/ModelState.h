//===- ModelState.h - What a Model holds ----------------------------------===//

#ifndef RESIZE_LIB_ONNX_MODELSTATE_H
#define RESIZE_LIB_ONNX_MODELSTATE_H

#include "Graphs.h"

#include "llvm/ADT/StringSet.h"

namespace mlir::resize {

/// What the file said of its inputs before they were pinned, which decides how
/// far the shapes that it stores still hold.
struct StoredInputs {
  /// Whether it fixes every extent but the batch, and whether that too.
  bool areFixed = true, hasFixedBatch = true;
  /// The batches that were free and are now pinned, with their names.
  SmallVector<std::pair<std::string, int64_t>, 0> pinnedBatches;
};

struct ModelState {
  onnx::ModelProto proto;
  /// Empty unless it was read from a file.
  std::string path;
  llvm::StringSet<> dataFiles;
  uint64_t hash = 0;
  StoredInputs storedInputs;
  bool fractionalCorners = false;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_MODELSTATE_H
