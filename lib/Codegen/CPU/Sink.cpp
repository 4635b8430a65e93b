//===- Sink.cpp - Where a kernel's output rows go -------------------------===//

#include "Sink.h"
#include "Epilogue.h"
#include "Generic.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;
using linalg::GenericOp;

using Indices = ArrayRef<Expr>;

Sink::Sink(const Machine &m, GenericOp generic, Buffer target)
    : m(m), e(m.e), generic(generic), target(target),
      interior(createInterior(e, generic)),
      program(createHostProgram(m, interior, getFusedRead(interior))),
      subscripts(getSubscripts(e, generic, getFusedRead(generic))),
      shape(Tensor(e, getFusedRead(generic).getTensor()).getShape()),
      extents(Tensor(e, generic.getResult(0)).getShape()) {
  for (auto [axis, subscript] : llvm::enumerate(subscripts))
    if (subscript.kind == Subscript::Loop)
      reduced = axis;
  // An input that is larger than the output wouldn't stay cached anyway.
  auto op = getFusedRead(generic).getTensor().getDefiningOp<ResampleOp>();
  Expr bytes = product(extents) * sizeOf(target.getType());
  Tensor input(e, op.getInput());
  jobBytes = bytes + min(bytes, input.size() * sizeOf(input.getType()));
  if (tryContiguous(0, nullptr))
    style = Flat;
}

std::optional<SmallVector<unsigned>> Sink::mapRowDims(size_t first,
                                                      size_t end) const {
  SmallVector<unsigned> dims;
  for (size_t axis = first; axis < end; ++axis) {
    const Subscript &subscript = subscripts[axis];
    if (shape[axis].is(1) && subscript.kind != Subscript::Loop)
      continue;
    if (subscript.kind != Subscript::Linear || subscript.step != 1 ||
        (!dims.empty() && !extents[subscript.dim].isSame(shape[axis])))
      return std::nullopt;
    dims.push_back(subscript.dim);
  }
  return dims;
}

bool Sink::tryContiguous(size_t first, Storage *storage) {
  std::optional<SmallVector<unsigned>> dims = mapRowDims(first, shape.size());
  return dims &&
         getRowStride(getStrides(extents), extents, *dims).value_or(0).is(1) &&
         program.flatten(*dims, storage);
}

int64_t Sink::getBundle(Expr rowAxis) const {
  return (reduced < rowAxis).is(true) ? reduced : -1;
}

void Sink::setRows(Expr rowAxis, const Layout &layout) {
  length = layout.getOutputLength();
  channels = layout.channels;
  if (style != Flat) {
    outerRank = rowAxis.getInt();
    std::optional<SmallVector<unsigned>> x =
        mapRowDims(outerRank, outerRank + 1);
    if (tryContiguous(outerRank, &m.storage))
      style = Rows;
    else if (x && program.flatten(*x, nullptr))
      style = Channels;
  }

  // Nearest has no ring to stream from, and is quicker without one.
  auto op = getFusedRead(generic).getTensor().getDefiningOp<ResampleOp>();
  streams =
      (style != Elements && !(isPlain() && op.getMode() == Mode::nearest)) &
      m.shouldStream(jobBytes, style == Channels ? layout.x.output : length,
                     target.getType());
}

Exprs Sink::mapIndex(Indices index) const {
  Exprs mapped(extents.size(), 0);
  for (auto [i, subscript] : llvm::zip_equal(index, subscripts))
    if (subscript.kind == Subscript::Linear)
      mapped[subscript.dim] = (i - subscript.offset) * subscript.step;
  return mapped;
}

bool Sink::isPlain() const {
  linalg::GenericOp op = interior;
  return style == Flat && reduced < 0 &&
         op.getBody()->back().getOperand(0) == getFusedRead(op).getResult();
}

Buffer Sink::getPlainOutput() const {
  assert(isPlain() && "the rows have no place of their own");
  return target + linearize(mapIndex(Exprs(shape.size(), 0)), extents);
}

void Sink::forStreaming(const Reader &reader,
                        function_ref<void(RowHints)> emit) const {
  e.when(
      reader.streams, [&] { emit({.lanes = reader.lanes, .streams = true}); },
      [&] { emit({.lanes = reader.lanes}); });
}

void Sink::emitContiguous(Indices index, Expr offset,
                          const Reader &reader) const {
  forStreaming(reader, [&](RowHints hints) {
    RowOp op(e, length);
    Expr value = program.evaluate(op, index, offset, [&](Indices at) {
      return reader.read(op, {reduced < 0 ? 0 : at[reduced], 0, 0, 1});
    });
    op.write(target + (linearize(index, extents) + offset), {1}, value);
    op.finish(hints);
  });
}

void Sink::addChannel(RowOp &op, Exprs index, RowReader read) const {
  Expr pixel = index[outerRank];
  auto readFused = [&](Indices at) {
    Exprs own = index;
    Expr member = 0;
    if (reduced > int64_t(outerRank))
      own[reduced] = at[reduced];
    else if (reduced >= 0)
      member = at[reduced];
    Expr channel = linearize(Indices(own).drop_front(outerRank + 1),
                             Indices(shape).drop_front(outerRank + 1));
    return read(op, {member, pixel, channel, channels});
  };
  Exprs first = mapIndex(index);
  Expr value;
  if (style == Channels) {
    value = program.evaluate(op, first, 0, readFused);
  } else {
    Exprs moved = index;
    moved[outerRank] = pixel + op.getIndex(0);
    value = program.evaluate(mapIndex(moved), readFused);
  }
  const Subscript &x = subscripts[outerRank];
  op.write(target + linearize(first, extents),
           x.kind == Subscript::Linear ? getStrides(extents)[x.dim] * x.step
                                       : 1,
           value);
}

void Sink::emitChannels(Indices index, const Reader &reader) const {
  auto [read, lanes, channelsApart, _] = reader;
  Exprs visited(Indices(shape).drop_front(outerRank + 1));
  if (reduced > int64_t(outerRank))
    visited[reduced - outerRank - 1] = 1;
  Expr width = shape[outerRank];
  auto locate = [&](Expr pixel, Indices channel) {
    Exprs located(index.take_front(outerRank));
    located.push_back(pixel);
    llvm::append_range(located, channel);
    return located;
  };
  auto emitApart = [&](Expr pixel, Expr count, RowHints hints) {
    e.loopOverBox(Exprs(visited.size(), 0), visited, [&](Indices channel) {
      RowOp op(e, count);
      addChannel(op, locate(pixel, channel), read);
      op.finish(hints);
    });
  };

  RowHints hints = {.lanes = style == Elements ? 1 : lanes};
  Expr count = product(visited);
  if (channelsApart)
    return forStreaming(reader,
                        [&](RowHints own) { emitApart(0, width, own); });
  // A few channels share their loads.
  if ((count <= 4).is(true)) {
    RowOp op(e, width);
    for (int64_t c = 0; c < count.getInt(); ++c)
      addChannel(op, locate(0, delinearize(c, visited)), read);
    return op.finish(hints);
  }
  // Many take turns on a few pixels, which stay in the cache meanwhile.
  Expr block = min(width, lanes);
  e.loop(0, width, lanes, [&](Expr pixel) {
    emitApart(min(pixel, width - block), block, hints);
  });
}

void Sink::emitRow(Expr number, Reader reader) const {
  // Enough lanes to fill a vector of a narrow output.
  reader.lanes =
      std::clamp(m.getLanes(target.getType()), reader.lanes, 4 * reader.lanes);
  if (style == Flat)
    return emitContiguous(mapIndex(Exprs(shape.size(), 0)), number * length,
                          reader);
  Exprs outer(Indices(shape).take_front(outerRank));
  if (reduced >= 0 && reduced < int64_t(outerRank))
    outer[reduced] = 1;
  Exprs index = delinearize(number, outer);
  index.resize(shape.size(), 0);
  if (style == Rows)
    emitContiguous(mapIndex(index), 0, reader);
  else
    emitChannels(index, reader);
}

void Sink::emitBorder() const {
  GenericOp exterior = createExterior(e, generic);
  if (!exterior)
    return;
  // The border is two slabs for each dimension, around a shrinking box.
  Exprs begin(extents.size(), 0);
  Exprs end = extents;
  Expr isEmpty = product(shape) == 0;
  SmallVector<std::pair<Subscript, Expr>> axes;
  for (auto [subscript, count] : llvm::zip_equal(subscripts, shape))
    if (subscript.kind == Subscript::Linear)
      axes.emplace_back(subscript, count);
  llvm::sort(axes, [](auto &a, auto &b) { return a.first.dim < b.first.dim; });
  e.when(
      isEmpty, [&] { emitGeneric(m, exterior, target, begin, end, jobBytes); },
      [&] {
        for (auto [subscript, count] : axes) {
          unsigned dim = subscript.dim;
          if (count.isSame(extents[dim]))
            continue;
          Expr low = subscript.step > 0 ? -subscript.offset
                                        : subscript.offset - (count - 1);
          for (auto [from, to] :
               {std::pair(Expr(0), low), {low + count, extents[dim]}}) {
            begin[dim] = from;
            end[dim] = to;
            emitGeneric(m, exterior, target, begin, end, jobBytes);
          }
          begin[dim] = low;
          end[dim] = low + count;
        }
      });
}
