//===- Windows.cpp - Short loads, shuffled into place ---------------------===//
//
// Each group of outputs reads a short window of the row, and picks its samples
// from that. This is for enlarging and mild shrinking.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
class WindowsMethod : public RowMethod {
public:
  explicit WindowsMethod(const RowProblem &problem)
      : RowMethod(problem), spans(problem, getGroups()),
        windows(select(spans.isMeasured,
                       ceilDiv(spans.widest, spans.groupLanes),
                       mostWindows + 1)) {}

  StringRef getRequirements() const override {
    return "byte shuffles, few taps and channels, and no strong shrinking";
  }
  /// Run-time code has a copy of the op for each number of windows.
  Expr applies() const override {
    return windows <= (windows.isConstant() ? mostWindows : 2);
  }
  Expr getCost() const override;
  int64_t getBatch(int64_t most) const override { return most; }

  void pack(Expr isChosen) override;
  void emit(ArrayRef<Row> rows) const override;
  bool hasRandomAccess() const override { return windows.isConstant(); }
  void emitFused(ArrayRef<Row> rows) const override {
    emitOp(rows, windows.getInt(), getTapsPerWindow().getInt(), /*fused=*/true);
  }

private:
  /// AVX-512 permutes whole vectors, except of bytes.
  int64_t getGroups() const {
    return m.target.vectorBytes == 64 && sizeOf(type) > 1
               ? 1
               : m.target.vectorBytes / 16;
  }
  /// Each tap has the same pattern, one pixel further on, so those that a
  /// window has room for share it.
  Expr getTapsPerWindow() const {
    return select(windows == 1,
                  (spans.groupLanes - spans.widest) / channels + 1, 1);
  }
  void emitOp(ArrayRef<Row> rows, int64_t count, int64_t tapsPerWindow,
              bool fused) const;

  Spans spans;
  /// How many times a group's lanes its run of inputs takes.
  Expr windows;
  Buffer offsets, weights;
};
} // namespace

Expr WindowsMethod::getCost() const {
  double window = costs.window + costs.windowGroup * spans.groups;
  Expr tap = costs.windowsTap + window * windows.to(F64);
  return vectors.to(F64) * (costs.windowsVector + x.width.to(F64) * tap);
}

void WindowsMethod::pack(Expr isChosen) {
  Expr count = select(isChosen, vectors, 0);
  offsets = m.storage.tabulate(
      {count, lanes}, integerOfSize(sizeOf(type)),
      [&](ArrayRef<Expr> i) { return spans.getOffset(i[0] * lanes + i[1]); });
  if (!arithmetic.filters())
    return;
  weights =
      m.storage.tabulate({count, x.width, lanes}, type, [&](ArrayRef<Expr> i) {
        Expr element = min(i[0] * lanes + i[2], length - 1);
        Expr pixel = e.choose(
            channels == 1, [&] { return element; },
            [&] { return (element.to(U32) / channels.to(U32)).to(Index); });
        return arithmetic.getWeight(x.weights.load(pixel * x.width + i[1]));
      });
}

void WindowsMethod::emitOp(ArrayRef<Row> rows, int64_t count,
                           int64_t tapsPerWindow, bool fused) const {
  int64_t taps = x.width.isConstant() ? x.width.getInt() : problem.naturalTaps;
  RowOp op(e, {vectors, lanes});
  Expr start = spans.readStart(op);
  Expr offset = op.read(offsets, {lanes, 1});
  Exprs weight;
  for (int64_t k = 0; arithmetic.filters() && k < taps; ++k)
    weight.push_back(
        op.readTable(weights, {vectors, taps, lanes},
                     {op.getDim(0), op.getFixed(k), op.getDim(1)}));
  for (const Row &row : rows) {
    auto sample = [&](int64_t k) {
      int64_t within = k % tapsPerWindow;
      Buffer window = (row.input + channels * (k - within) + start)
                          .slice(count * spans.groupLanes);
      return window.load(
          (offset + (channels * within).to(offset.getType())).to(Index));
    };
    op.write(
        row.output, {lanes, 1},
        arithmetic.blend(taps, sample, [&](int64_t k) { return weight[k]; }));
  }
  op.finish(RowHints{.lanes = lanes, .fused = fused});
}

void WindowsMethod::emit(ArrayRef<Row> rows) const {
  auto emitWith = [&](int64_t count, int64_t tapsPerWindow) {
    emitOp(rows, count, tapsPerWindow, /*fused=*/false);
  };
  if (windows.isConstant() && getTapsPerWindow().isConstant())
    return emitWith(windows.getInt(), getTapsPerWindow().getInt());
  e.when(
      arithmetic.filters() & (getTapsPerWindow() >= 2), [&] { emitWith(1, 2); },
      [&] {
        if (windows.isConstant())
          return emitWith(windows.getInt(), 1);
        e.specialize(windows, {1, 2},
                     [&](int64_t count) { emitWith(count, 1); });
      });
}

std::unique_ptr<RowMethod>
resize::createWindowsMethod(const RowProblem &problem) {
  return std::make_unique<WindowsMethod>(problem);
}
