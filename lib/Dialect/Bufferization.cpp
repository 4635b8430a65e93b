//===- Bufferization.cpp - resize.resample on memrefs ---------------------===//

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::resize;

namespace {
struct ResampleBufferization
    : DstBufferizableOpInterfaceExternalModel<ResampleBufferization,
                                              ResampleOp> {
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    return !cast<ResampleOp>(op).isDpsInit(&operand);
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    SmallVector<Value> operands = op->getOperands();
    for (Value &operand : operands) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      operand = *buffer;
    }
    auto bufferized = rewriter.create<ResampleOp>(op->getLoc(), TypeRange(),
                                                  operands, op->getAttrs());
    replaceOpWithBufferizedValues(rewriter, op, bufferized.getInit());
    return success();
  }
};
} // namespace

void ResizeDialect::attachBufferization() {
  ResampleOp::attachInterface<ResampleBufferization>(*getContext());
}
