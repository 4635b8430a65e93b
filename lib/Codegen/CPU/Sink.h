//===- Sink.h - Where a kernel's output rows go ---------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_SINK_H
#define RESIZE_LIB_CODEGEN_CPU_SINK_H

#include "Source.h"

namespace mlir::resize {

/// The generic that reads a resample, computed as each row of that appears.
class Sink {
public:
  /// Elements of the current row: `lanes` of them, `stride` apart, from
  /// `position * stride + channel`. `member` picks one of a bundle of rows.
  struct Run {
    Expr member, position, channel, stride;
    int64_t lanes;
  };
  using RowReader = function_ref<Expr(const Run &)>;

  /// `generic` has a fused read, and its result goes to `target`.
  Sink(const Machine &m, linalg::GenericOp generic, Buffer target);

  /// Whether the target has the resample's own layout, so that it doesn't
  /// matter where rows end.
  bool isFlat() const { return style == Flat; }

  /// Rows are the axes from `rowAxis` on. Only a flat sink can take one that
  /// isn't constant.
  void setRows(Expr rowAxis, const Layout &layout, int64_t workLanes);
  bool reducesOver(Expr axis) const { return axis.is(reduced); }
  /// The axis before `rowAxis` that the generic reduces over, or -1.
  int64_t getBundle(Expr rowAxis) const;

  Expr isStreaming() const { return streams; }
  const Buffer &getTarget() const { return target; }
  /// Whether it reads one channel at a time.
  bool readsChannels() const { return style == Channels; }
  /// Whether every run that it reads is at a constant position, or is a whole
  /// number of vectors at a multiple of that.
  bool readsWholeVectors() const {
    return style <= Rows && reduced < 0 && length.isConstant() &&
           (streams.is(false) ||
            (length * sizeOf(target.getType()) % 16).is(0));
  }

  /// Computes the outputs of one row, numbered in row-major order. With
  /// `channelsApart`, it is no cheaper to read a pixel's channels together.
  void emitRow(Expr number, RowReader read, bool channelsApart = false) const;
  /// Ends a thread's rows.
  void finish() const;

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
  std::optional<SmallVector<unsigned>> mapLaneDims(size_t first,
                                                   size_t end) const;
  bool tryContiguous(size_t first, Runtime *runtime);
  /// The generic's index for an index of the resample.
  Exprs mapIndex(ArrayRef<Expr> index) const;
  void emitContiguous(ArrayRef<Expr> index, Expr offset, RowReader read) const;
  void emitChannels(Exprs index, RowReader read, bool channelsApart) const;

  const Machine &m;
  Emitter &e;
  mutable linalg::GenericOp generic;
  Buffer target;
  /// The generic with the branches that lead to the read taken.
  linalg::GenericOp interior;
  RowProgram program;
  SmallVector<Subscript> subscripts;
  /// The shapes of the resample and of the generic.
  Exprs shape, extents;
  int64_t reduced = -1;

  Style style = Elements;
  size_t outerRank = 0;
  Expr length, channels, jobBytes, streams = false;
  int64_t lanes = 1;
};

/// Computes the part of a generic from `begin` to `end`, with vectors if it
/// can.
void emitGeneric(const Machine &m, linalg::GenericOp generic, Buffer target,
                 ArrayRef<Expr> begin, ArrayRef<Expr> end, Expr jobBytes = 0);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_SINK_H
