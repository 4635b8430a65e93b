//===- Evaluation.h - The body of a generic, for one vector ---------------===//

#ifndef RESIZE_LIB_CODEGEN_VECTORIZE_EVALUATION_H
#define RESIZE_LIB_CODEGEN_VECTORIZE_EVALUATION_H

#include "RowModel.h"

#include "resize/Codegen/Lanes.h"

namespace mlir::resize {

/// Builds the values of a generic's body for the lanes of one vector, each when
/// it is first asked for. With one lane, a vector is a scalar.
class Evaluation {
public:
  /// The first lane is at `index`, and the others follow along the lane
  /// dimension. In a reduction they take `reductionLanes` steps of that, and
  /// then move on as many along the lane dimension.
  Evaluation(const RowModel &model, ArrayRef<Expr> index, int64_t lanes)
      : model(model), e(model.e), index(index), lanes(lanes) {}

  Expr getVector(Value value);
  Value getLane(Value value, int64_t lane);
  /// The values of `parts` side by side in each lane.
  Expr getInterleaved(ArrayRef<Value> parts);

  Expr getResult(unsigned number) {
    return getVector(model.generic.getBody()->back().getOperand(number));
  }
  void setVector(Value value, Expr vector) { known.vectors[value] = vector; }
  void setUniform(Value value, Value scalar) {
    known.scalars[{value, 0}] = scalar;
  }
  /// Loads the arguments that are the same all along the row.
  void loadUniformInputs();
  /// Takes them from an evaluation of the same row that has done only that.
  void shareUniformInputs(const Evaluation &row) {
    known.scalars = row.known.scalars;
  }

  /// Builds the prefetches of a block, for the first lane alone.
  void prefetch(Block &block);

  /// The elements of an output, from `index` on along the lane dimension.
  Expr readOutput(unsigned number);
  void writeOutput(unsigned number, Expr vector, Buffer::StoreHints hints = {});
  /// Writes all the outputs of an op that `interleaves`.
  void writeInterleaved();

  const RowModel &model;
  Emitter &e;
  const Exprs index;
  const int64_t lanes;

private:
  // Evaluation.cpp
  /// How far a lane is from the first, along a dimension.
  int64_t getDistance(int64_t lane, unsigned dim) const;
  Expr build(Value value);
  void buildRegionOp(Operation *op);

  // Accesses.cpp
  Expr getFirstPosition(const RowModel::Operand &operand) const;
  /// How far each lane's element, by `map`, is from the operand's first.
  Exprs getOffsets(const RowModel::Operand &operand, AffineMap map) const;
  /// The same for an index that is linear in the lanes' own.
  std::optional<Exprs> getOffsets(Value position);
  Expr readRun(const Buffer &first, int64_t count);
  Expr readAt(const Buffer &first, ArrayRef<Expr> offsets,
              ArrayRef<Expr> beside = {});
  Expr readOperand(Value value);
  Expr read(memref::LoadOp load);
  std::optional<Expr> readInterleaved(ArrayRef<Value> parts);

  // Windows.cpp
  /// The most neighbouring lanes that are known to share `value`.
  int64_t getGroupLanes(Value value) const;
  Buffer getStart(memref::SubViewOp window, int64_t lane);
  /// `count` elements from `offset` into the window of each group, joined.
  Expr readGroups(memref::SubViewOp window, int64_t groupLanes, Expr offset,
                  int64_t count);
  std::optional<Expr> readWindows(ArrayRef<memref::LoadOp> loads);
  std::optional<Expr> readRuns(memref::LoadOp load);
  std::optional<Expr> permuteWindow(ArrayRef<memref::LoadOp> loads);
  std::optional<Expr> gatherPairs(ArrayRef<memref::LoadOp> loads);
  std::optional<Expr> gatherPixelBytes(ArrayRef<memref::LoadOp> loads);
  Expr getByteControl(ArrayRef<Value> offsets);

  struct Known {
    DenseMap<Value, Expr> vectors;
    DenseMap<std::pair<Value, int64_t>, Value> scalars;
  };
  Known known;
  /// If set, reads each input that varies, given its first element.
  function_ref<Expr(const Buffer &)> readInput;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_VECTORIZE_EVALUATION_H
