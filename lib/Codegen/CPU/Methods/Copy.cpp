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

  void emit(ArrayRef<Row> rows) const override {
    RowOp op(e, length);
    op.write(rows[0].output, {1}, op.read(rows[0].input, {1}));
    op.finish(RowHints{.lanes = lanes, .overrun = true});
  }
};
} // namespace

std::unique_ptr<RowMethod> resize::createCopyMethod(const RowProblem &problem) {
  return std::make_unique<CopyMethod>(problem);
}
