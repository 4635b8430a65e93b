//===- Pipelines.h - The stages that the pipelines share ------------------===//

#ifndef RESIZE_LIB_DRIVER_PIPELINES_H
#define RESIZE_LIB_DRIVER_PIPELINES_H

#include "resize/Passes.h"

namespace mlir::resize {

/// From imported IR to what the schedulers take.
void addFrontEndPasses(OpPassManager &manager);

} // namespace mlir::resize

#endif // RESIZE_LIB_DRIVER_PIPELINES_H
