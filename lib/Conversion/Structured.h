//===- Structured.h - Ops in the forms that upstream transforms -----------===//

#ifndef RESIZE_LIB_CONVERSION_STRUCTURED_H
#define RESIZE_LIB_CONVERSION_STRUCTURED_H

#include "resize/Transforms/Expander.h"
#include "resize/Transforms/Reads.h"

namespace mlir::resize {

/// Builds one structured op for each resampled axis, on tensors or on memrefs.
/// Returns the result, if `op` has one.
Value buildStructuredResample(Emitter &e, ResampleOp op);

/// Replaces a generic that reads with `tensor.extract` by the op that it means,
/// or else gives it what it can as `ins`.
void raiseGeneric(Emitter &e, linalg::GenericOp generic);

/// Expands padding and concatenation to tensor ops, and not to branches.
class StructuredExpander : public Expander {
public:
  using Expander::Expander;

private:
  Tensor lower(NodeOp node, const Definition &output,
               ArrayRef<Tensor> operands) override;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CONVERSION_STRUCTURED_H
