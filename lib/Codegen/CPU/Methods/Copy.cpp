//===- Copy.cpp - A row whose X is untouched ------------------------------===//

#include "RowMethod.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
struct CopyMethod : RowMethod {
  using RowMethod::RowMethod;

  StringRef getRequirements() const override {
    return "rows that aren't resampled along their length";
  }
  Expr applies() const override { return x.copied; }
  Expr getCost() const override { return vectors.to(F64) * costs.copyVector; }
  /// The others would read tables that aren't there.
  bool alwaysWins() const override { return true; }

  bool readsElements() const override { return true; }

  void emit(const Batches &rows, int64_t) const override {
    rows.forEach(1, [&](const Batch &batch) {
      RowOp op(e, length);
      batch.write(op, {1},
                  llvm::map_to_vector(batch.inputs, [&](const Buffer &input) {
                    return widen(op.read(input, {1}));
                  }));
      op.finish(RowHints{.lanes = arithmetic.getLanes(), .overrun = true});
    });
  }
};
} // namespace

std::unique_ptr<RowMethod> resize::createCopyMethod(const RowProblem &problem) {
  return std::make_unique<CopyMethod>(problem);
}
