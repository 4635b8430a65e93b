//===- Sink.h - Where a kernel's output rows go ---------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_SINK_H
#define RESIZE_LIB_CODEGEN_CPU_SINK_H

#include "Source.h"

namespace mlir::resize {

/// The generic that reads a resample, computed as each row of that appears.
class Sink {
public:
  /// Elements of the current row, `stride` apart from
  /// `pixel * stride + channel`. `member` picks one of a bundle of rows.
  struct Run {
    Expr member, pixel, channel, stride;
  };
  /// Gives the element of the run that the op computes.
  using RowReader = function_ref<Expr(RowOp &, const Run &)>;

  /// `generic` has a fused read, and its result goes to `target`.
  Sink(const Machine &m, linalg::GenericOp generic, const Array &target);
  /// A plain sink for rows that stay in the cache. Nothing goes to `target`.
  static Sink getStandIn(const Machine &m, ResampleOp op, Buffer target);

  /// Whether the target has the resample's own layout, so that it doesn't
  /// matter where rows end.
  bool isFlat() const { return style == Flat; }

  /// Rows are the axes from `rowAxis` on. Only a flat sink can take one that
  /// isn't constant.
  void setRows(Expr rowAxis, const Layout &layout);
  bool reducesOver(Expr axis) const { return axis.is(reduced); }
  /// Picks the axis before `rowAxis` whose rows it takes all at once, or -1:
  /// one that the generic reduces over, or whose few planes it interleaves.
  int64_t chooseBundle(Expr rowAxis, ArrayRef<KernelAxis> axes);

  Expr isStreaming() const { return streams; }
  Expr isLarge() const { return jobBytes >= m.getLargeBytes(); }
  const Buffer &getTarget() const { return target.first; }
  /// Whether it reads one channel at a time.
  bool readsChannels() const { return style == Channels; }
  /// Whether the rows lie one after another, and the generic does nothing to
  /// them; and where they then go.
  bool isPlain() const;
  Buffer getPlainOutput() const;

  /// How the kernel gives a row.
  struct Reader {
    RowReader read;
    /// The lanes in a vector of what that reads.
    int64_t lanes;
    /// Whether it is no cheaper to read a pixel's channels together.
    bool channelsApart;
    /// Whether the stores bypass the cache, which needs `isStreaming`.
    Expr streams;
  };
  /// Computes the outputs of one row, numbered in row-major order.
  void emitRow(Expr number, Reader reader) const;

  /// Computes the outputs that don't come from the resample, such as padding.
  void emitBorder() const;

private:
  enum Style {
    Flat,
    /// Rows are contiguous in the target.
    Rows,
    /// Vectors run along X, one channel at a time.
    Channels,
    Elements
  };

  /// The generic's dimensions for the axes from `first` on, if they run
  /// forwards and all but the first are whole.
  std::optional<SmallVector<unsigned>> mapRowDims(size_t first,
                                                  size_t end) const;
  bool tryContiguous(size_t first, Storage *storage);
  /// The generic's index for an index of the resample.
  Exprs mapIndex(ArrayRef<Expr> index) const;
  void emitContiguous(ArrayRef<Expr> index, Expr offset,
                      const Reader &reader) const;
  void emitChannels(ArrayRef<Expr> index, const Reader &reader) const;
  /// In `op`, the outputs of one channel from the pixel at `index` on.
  Expr computeChannel(RowOp &op, Exprs index, RowReader read) const;
  /// Adds those of a few channels to `op`.
  void addChannels(RowOp &op, ArrayRef<Exprs> indices, RowReader read) const;
  /// Whether the target holds the resample's `axis` as a few channels of each
  /// element of its `pixelAxis`.
  bool interleaves(int64_t pixelAxis, int64_t axis) const;
  /// Calls `emit` with the hints for streamed rows, and for the others.
  void forStreaming(const Reader &reader,
                    function_ref<void(RowHints)> emit) const;

  const Machine &m;
  Emitter &e;
  mutable linalg::GenericOp generic;
  Array target;
  /// The generic with the branches that lead to the read taken.
  linalg::GenericOp interior;
  RowProgram program;
  SmallVector<Subscript> subscripts;
  /// The shapes of the resample and of the generic.
  Exprs shape, extents;
  int64_t reduced = -1, bundle = -1;

  Style style = Elements;
  size_t outerRank = 0;
  Expr length, channels, jobBytes, streams = false;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SINK_H
