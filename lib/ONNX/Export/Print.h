//===- Print.h - A model in ONNX's text syntax ----------------------------===//

#ifndef RESIZE_LIB_ONNX_EXPORT_PRINT_H
#define RESIZE_LIB_ONNX_EXPORT_PRINT_H

#include "lib/ONNX/Graphs.h"

#include "llvm/Support/Error.h"

namespace mlir::resize {

/// The text, if reading it gives the same model. Only the notes on graphs,
/// nodes and tensors are left out. `model` is changed to suit the syntax.
llvm::Expected<std::string> printModel(onnx::ModelProto &model);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_EXPORT_PRINT_H
