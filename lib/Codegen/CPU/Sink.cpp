//===- Sink.cpp - Where a kernel's output rows go -------------------------===//

#include "Sink.h"
#include "Epilogue.h"
#include "Generic.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;
using linalg::GenericOp;

using Indices = ArrayRef<Expr>;

Sink::Sink(const Machine &m, GenericOp generic, const Array &target)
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
  Expr bytes = product(extents) * sizeOf(getTarget().getType());
  Tensor input(e, op.getInput());
  jobBytes = bytes + min(bytes, input.size() * sizeOf(input.getType()));
  if (tryContiguous(0, nullptr))
    style = Flat;
}

Sink Sink::getStandIn(const Machine &m, ResampleOp op, Buffer target) {
  Sink sink(m, getEpilogueOrCopy(m.e, op), target);
  sink.jobBytes = 0;
  return sink;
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
  return dims && isContiguousRow(target.getStrides(extents), extents, *dims) &&
         program.flatten(*dims, storage);
}

bool Sink::interleaves(int64_t pixelAxis, int64_t axis) const {
  const Subscript &pixel = subscripts[pixelAxis];
  const Subscript &channel = subscripts[axis];
  Expr count = shape[axis];
  if (pixel.kind != Subscript::Linear || channel.kind != Subscript::Linear ||
      !((count > 1) & (count <= fewChannels)).is(true) ||
      !channel.offset.isConstant() || !extents[channel.dim].isSame(count))
    return false;
  Exprs strides = target.getStrides(extents);
  return strides[channel.dim].is(1) &&
         (strides[pixel.dim] * pixel.step).isSame(count);
}

int64_t Sink::chooseBundle(Expr rowAxis, ArrayRef<KernelAxis> axes) {
  int64_t last = shape.size() - 1;
  if ((reduced < rowAxis).is(true))
    bundle = reduced;
  if (style != Flat && reduced < 0 && last >= 2 && rowAxis.is(last) &&
      axes[last - 2].copied.is(true) && interleaves(last, last - 2))
    bundle = last - 2;
  return bundle;
}

void Sink::setRows(Expr rowAxis, const Layout &layout) {
  length = layout.getOutputLength();
  channels = layout.channels;
  if (style != Flat) {
    outerRank = rowAxis.getInt();
    std::optional<SmallVector<unsigned>> x =
        mapRowDims(outerRank, outerRank + 1);
    if ((bundle < 0 || bundle == reduced) &&
        tryContiguous(outerRank, &m.storage))
      style = Rows;
    else if (x && program.flatten(*x, nullptr))
      style = Channels;
  }

  // Nearest has no ring to stream from, and is quicker without one.
  auto op = getFusedRead(generic).getTensor().getDefiningOp<ResampleOp>();
  streams =
      (style != Elements && !(isPlain() && op.getMode() == Mode::nearest)) &
      m.shouldStream(jobBytes, style == Channels ? layout.x.output : length,
                     getTarget().getType());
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
  return target.at(mapIndex(Exprs(shape.size(), 0)), extents);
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
    op.write(target.first + (target.getPosition(index, extents) + offset), {1},
             value);
    op.finish(hints);
  });
}

Expr Sink::computeChannel(RowOp &op, Exprs index, RowReader read) const {
  Expr pixel = index[outerRank];
  auto readFused = [&](Indices at) {
    Exprs own = index;
    Expr member = 0;
    if (reduced > int64_t(outerRank))
      own[reduced] = at[reduced];
    else if (reduced >= 0)
      member = at[reduced];
    else if (bundle >= 0)
      member = index[bundle];
    Expr channel = linearize(Indices(own).drop_front(outerRank + 1),
                             Indices(shape).drop_front(outerRank + 1));
    return read(op, {member, pixel, channel, channels});
  };
  if (style == Channels)
    return program.evaluate(op, mapIndex(index), 0, readFused);
  Exprs moved = index;
  moved[outerRank] = pixel + op.getIndex(0);
  return program.evaluate(mapIndex(moved), readFused);
}

void Sink::addChannels(RowOp &op, ArrayRef<Exprs> indices,
                       RowReader read) const {
  int64_t axis = bundle != reduced && bundle >= 0 ? bundle : shape.size() - 1;
  if (axis != int64_t(outerRank) && shape[axis].is(indices.size()) &&
      interleaves(outerRank, axis)) {
    unsigned dim = subscripts[axis].dim;
    Exprs values(indices.size());
    for (const Exprs &index : indices)
      values[mapIndex(index)[dim].getInt()] = computeChannel(op, index, read);
    Exprs first = mapIndex(indices[0]);
    first[dim] = 0;
    return op.writeInterleaved(target.at(first, extents), values);
  }
  const Subscript &x = subscripts[outerRank];
  for (const Exprs &index : indices) {
    Expr value = computeChannel(op, index, read);
    op.write(target.at(mapIndex(index), extents),
             x.kind == Subscript::Linear
                 ? target.getStrides(extents)[x.dim] * x.step
                 : 1,
             value);
  }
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
      addChannels(op, locate(pixel, channel), read);
      op.finish(hints);
    });
  };

  RowHints hints = {.lanes = style == Elements ? 1 : lanes};
  auto emitTogether = [&](ArrayRef<Exprs> channels) {
    RowOp op(e, width);
    addChannels(op, channels, read);
    op.finish(hints);
  };
  SmallVector<Exprs, fewChannels> few;
  if (bundle >= 0 && bundle != reduced) {
    for (int64_t c : llvm::seq(shape[bundle].getInt()))
      few.emplace_back(locate(0, {}))[bundle] = c;
    return emitTogether(few);
  }
  Expr count = product(visited);
  if (channelsApart)
    return forStreaming(reader,
                        [&](RowHints own) { emitApart(0, width, own); });
  // A few channels share their loads.
  if ((count <= fewChannels).is(true)) {
    for (int64_t c : llvm::seq(count.getInt()))
      few.push_back(locate(0, delinearize(c, visited)));
    return emitTogether(few);
  }
  // Many take turns on a few pixels, which stay in the cache meanwhile.
  Expr block = min(width, lanes);
  e.loop(0, width, lanes, [&](Expr pixel) {
    emitApart(min(pixel, width - block), block, hints);
  });
}

void Sink::emitRow(Expr number, Reader reader) const {
  // Enough lanes to fill a vector of a narrow output.
  reader.lanes = std::clamp(m.getLanes(getTarget().getType()), reader.lanes,
                            4 * reader.lanes);
  if (style == Flat)
    return emitContiguous(mapIndex(Exprs(shape.size(), 0)), number * length,
                          reader);
  Exprs outer(Indices(shape).take_front(outerRank));
  if (bundle >= 0)
    outer[bundle] = 1;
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
