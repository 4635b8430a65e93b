//===- Load.h - The steps that prepare a model for import -----------------===//

#ifndef RESIZE_LIB_ONNX_IMPORT_LOAD_H
#define RESIZE_LIB_ONNX_IMPORT_LOAD_H

#include "lib/ONNX/ModelState.h"

namespace mlir::resize {

[[noreturn]] void refuseNesting();

/// Replaces each call of a local function with its body, and drops the
/// functions. The nodes may be left out of order.
void inlineFunctions(onnx::ModelProto &model);

/// Applies the shapes and values of `options` to the graph's inputs.
StoredInputs pinInputs(onnx::ModelProto &model, const ModelOptions &options);

/// The names of the initializers, which are constants even if they are inputs.
llvm::StringSet<> getInitializerNames(const onnx::GraphProto &graph);

/// Reads the data of each external tensor. It stays marked, for `save`.
void readExternalData(ModelState &state);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_IMPORT_LOAD_H
