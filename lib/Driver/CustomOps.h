//===- CustomOps.h - What tells ONNX Runtime of our operators -------------===//

#ifndef RESIZE_LIB_DRIVER_CUSTOMOPS_H
#define RESIZE_LIB_DRIVER_CUSTOMOPS_H

#include "resize/Driver/Compiler.h"

namespace mlir::resize {

/// A region whose functions begin with `name`, and take an array.
struct CustomOp {
  std::string name;
  Signature signature;
};

/// The object that defines `RegisterCustomOps`. See runtime/onnxruntime.c.
std::string emitRegistration(StringRef triple, StringRef domain,
                             ArrayRef<CustomOp> ops, int threads);

} // namespace mlir::resize

#endif // RESIZE_LIB_DRIVER_CUSTOMOPS_H
