//===- Epilogue.h - A generic inside and outside its resample -------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_EPILOGUE_H
#define RESIZE_LIB_CODEGEN_CPU_EPILOGUE_H

#include "resize/Transforms/Reads.h"

namespace mlir::resize {

/// A copy of `generic` for the elements that its fused read reaches: the
/// branches around the read are taken.
linalg::GenericOp createInterior(Emitter &e, linalg::GenericOp generic);

/// A copy for the other elements, without the read. Null if there are none.
linalg::GenericOp createExterior(Emitter &e, linalg::GenericOp generic);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_EPILOGUE_H
