//===- ResizeOps.h - The resize dialect -----------------------------------===//

#ifndef RESIZE_DIALECT_RESIZEOPS_H
#define RESIZE_DIALECT_RESIZEOPS_H

#include "resize/Staging/Scalar.h"
#include "resize/Support/Text.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "resize/Dialect/ResizeDialect.h.inc"
#include "resize/Dialect/ResizeEnums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "resize/Dialect/ResizeAttrs.h.inc"
#define GET_TYPEDEF_CLASSES
#include "resize/Dialect/ResizeTypes.h.inc"
#define GET_OP_CLASSES
#include "resize/Dialect/ResizeOps.h.inc"

namespace mlir::resize {

/// The ONNX name of a function's argument or result.
constexpr StringLiteral nameAttrName = "onnx.name";
/// The ONNX names of an op's results, where the import was asked for them.
constexpr StringLiteral resultsAttrName = "onnx.results";
/// The ONNX names of an argument's dimensions, "" for one that has none.
/// Dimensions of the same name are equal.
constexpr StringLiteral dimsAttrName = "onnx.dims";
/// Names to show in place of those, which say nothing of the extents.
constexpr StringLiteral labelsAttrName = "onnx.labels";

/// The axes of a function's argument or result that have strides of their own,
/// in increasing order. Each other axis follows the next without a gap.
constexpr StringLiteral stridedAttrName = "resize.strided";

/// Marks an `scf.if` that takes a branch wherever that branch's reads are in
/// bounds, as padding and concatenation do.
constexpr StringLiteral boundsAttrName = "resize.bounds";

/// The `PlanAttr` of a resample.
constexpr StringLiteral planAttrName = "resize.plan";
/// Its `GPUPlanAttr`.
constexpr StringLiteral gpuPlanAttrName = "resize.gpu_plan";

/// An axis of up to so many elements is taken for the channels of a pixel.
constexpr int64_t fewChannels = 4;

/// The type of the elements that a resample filters.
Scalar getElementType(ResampleOp op);

/// The name that `dimsAttrName` gives to a dimension of an argument, or "".
StringRef getDimensionName(FunctionOpInterface function, unsigned argument,
                           unsigned axis);

/// The name to show for that dimension, or "".
StringRef getDimensionLabel(FunctionOpInterface function, unsigned argument,
                            unsigned axis);

/// The name of the ONNX node at `loc`, or "".
StringRef getNodeName(Location loc);

/// The location of a graph's input or output; that of a node is just its name.
Location getInputLocation(StringAttr name);
Location getOutputLocation(StringAttr name);

/// Such as "node 'up': " or "input 'x': ", or "" if `loc` is neither.
std::string getMessagePrefix(Location loc);

/// Erases the unused ops under `root` that have no side effects.
void eraseDeadOps(Operation *root);

} // namespace mlir::resize

#endif // RESIZE_DIALECT_RESIZEOPS_H
