//===- RowModel.h - What the vectorizer knows of a generic ----------------===//

#ifndef RESIZE_LIB_CODEGEN_VECTORIZE_ROWMODEL_H
#define RESIZE_LIB_CODEGEN_VECTORIZE_ROWMODEL_H

#include "resize/Codegen/Buffer.h"
#include "resize/Codegen/Target.h"
#include "resize/Dialect/RowHints.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::resize {

/// The steps of a reduction that lie side by side in a vector.
constexpr int64_t reductionLanes = 4;

/// A generic that can be vectorized: where its operands are, and which of its
/// values differ between lanes.
class RowModel {
public:
  /// Null if `generic` has no `RowHints`, or no vector form. Builds the ops
  /// that locate its operands before it.
  static std::unique_ptr<RowModel> get(Emitter &e, const CPUTarget &target,
                                       linalg::GenericOp generic);

  /// Has this op compute the results of `candidate` where it reads them, if
  /// that changes nothing.
  bool fuse(const RowModel &candidate);

  bool varies(Value value) const { return varying.contains(value); }
  bool isInBody(Value value) const {
    return generic.getRegion().isAncestor(value.getParentRegion());
  }
  /// The subview in the body that `load` reads, or null.
  memref::SubViewOp getWindow(memref::LoadOp load) const;
  /// Which of the producer's results `buffer` is, if any.
  std::optional<unsigned> getFusedResult(const Buffer &buffer) const;
  /// Whether an element is a function of those at its own position.
  bool isElementwise() const;
  /// Whether the outputs are the columns of one dense array, in order.
  bool interleaves() const;
  /// Whether the op's vectors can all be aligned to 16 bytes, if the first is.
  bool isEven() const {
    return (extents[laneDim] * sizeOf(getOutput(0).buffer.getType()) % 16)
        .is(0);
  }

  struct Operand : View {
    /// Along a dimension that is one of the map's results.
    Expr getStride(unsigned dim) const {
      return strides[*map.getResultPosition(
          getAffineDimExpr(dim, map.getContext()))];
    }

    AffineMap map;
  };
  /// The operand that `value` is an element of, or null.
  const Operand *getOperand(Value value) const;
  Value getMemRef(Value element) const {
    return generic->getOperand(cast<BlockArgument>(element).getArgNumber());
  }
  ArrayRef<Operand> getInputs() const {
    return ArrayRef(operands).drop_back(getNumOutputs());
  }
  unsigned getNumOutputs() const { return generic.getNumDpsInits(); }
  const Operand &getOutput(unsigned number) const {
    return operands[generic.getNumDpsInputs() + number];
  }

  Emitter &e;
  const CPUTarget &target;
  mutable linalg::GenericOp generic;
  RowHints hints;
  Exprs extents;
  /// The last parallel dimension. A reduction comes after it.
  unsigned laneDim = 0;
  bool reduces = false;
  /// One for each argument of the body.
  SmallVector<Operand, 0> operands;
  /// The memrefs from outside that the body loads or prefetches from.
  DenseMap<Value, Buffer> memory;
  const RowModel *producer = nullptr;

private:
  RowModel(Emitter &e, const CPUTarget &target, linalg::GenericOp generic)
      : e(e), target(target), generic(generic) {}

  bool locateOperands();
  bool locateLoads();
  bool hasVectorMap(AffineMap map) const;
  bool hasVectorOutputs() const;
  /// Finds `varying`. False if one of those values has no vector form.
  bool classify();
  bool classify(Operation *op);
  SmallVector<Buffer> getInputBuffers() const;
  bool followsProducer() const;

  DenseSet<Value> varying;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_VECTORIZE_ROWMODEL_H
