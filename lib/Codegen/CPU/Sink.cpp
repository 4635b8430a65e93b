//===- Sink.cpp - Where a kernel's output rows go -------------------------===//

#include "Sink.h"
#include "Epilogue.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;
using linalg::GenericOp;

using Indices = ArrayRef<Expr>;

void resize::emitGeneric(const Machine &m, GenericOp generic, Buffer target,
                         Indices begin, Indices end, Expr jobBytes) {
  RowProgram program = createHostProgram(m, generic, nullptr);
  Exprs shape(Tensor(m.e, generic.getResult(0)).getShape());
  // Rows are as many trailing dimensions as are whole and can be vectorized.
  size_t first = shape.empty() ? 0 : shape.size() - 1;
  while (first > 0 && begin[first].is(0) && end[first].isSame(shape[first]))
    --first;
  while (first < shape.size() &&
         !program.vectorize(getLaneDims(shape, first), nullptr))
    ++first;

  loopOverBox(
      m.e, begin.take_front(first), end.take_front(first), [&](Indices outer) {
        Exprs index(outer);
        llvm::append_range(index, begin.drop_front(first));
        Buffer row = target + linearize(index, shape);
        Expr length = first == shape.size()
                          ? 1
                          : (end[first] - begin[first]) *
                                product(Indices(shape).drop_front(first + 1));
        Expr streams = first == shape.size()
                           ? false
                           : m.shouldStream(jobBytes, length, target.getType());
        m.storeRow(row, length, m.getLanes(F32), streams,
                   [&](Expr position, int64_t lanes) {
                     return program.evaluate(index, position, lanes);
                   });
      });
  m.e.when(m.target.isX86() & (jobBytes >= m.target.streamingBytes),
           [&] { m.fenceStreams(); });
}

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

std::optional<SmallVector<unsigned>> Sink::mapLaneDims(size_t first,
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

bool Sink::tryContiguous(size_t first, Runtime *runtime) {
  std::optional<SmallVector<unsigned>> dims = mapLaneDims(first, shape.size());
  return dims &&
         getLaneStride(getStrides(extents), extents, *dims).value_or(0).is(1) &&
         program.vectorize(*dims, runtime);
}

int64_t Sink::getBundle(Expr rowAxis) const {
  return (reduced < rowAxis).is(true) ? reduced : -1;
}

void Sink::setRows(Expr rowAxis, const Layout &layout, int64_t workLanes) {
  length = layout.getOutputLength();
  channels = layout.channels;
  // Enough lanes to fill a vector of a narrow output.
  lanes = std::clamp(m.getLanes(target.getType()), workLanes, 4 * workLanes);
  if (style != Flat) {
    outerRank = rowAxis.getInt();
    std::optional<SmallVector<unsigned>> x =
        mapLaneDims(outerRank, outerRank + 1);
    if (tryContiguous(outerRank, &m.scheduler.getRuntime()))
      style = Rows;
    else if (x && program.vectorize(*x, nullptr))
      style = Channels;
  }

  streams =
      (style != Elements) &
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

void Sink::emitContiguous(Indices index, Expr offset, RowReader read) const {
  Buffer row = target + (linearize(index, extents) + offset);
  m.storeRow(row, length, lanes, streams, [&](Expr position, int64_t count) {
    return program.evaluate(index, offset + position, count, [&](Indices at) {
      return read({reduced < 0 ? 0 : at[reduced], position, 0, 1, count});
    });
  });
}

void Sink::emitChannels(Exprs index, RowReader read, bool channelsApart) const {
  Indices inner = Indices(shape).drop_front(outerRank + 1);
  Exprs visited(inner);
  if (reduced > int64_t(outerRank))
    visited[reduced - outerRank - 1] = 1;
  const Subscript &x = subscripts[outerRank];
  Expr stride = x.kind == Subscript::Linear ? getStrides(extents)[x.dim] : 1;

  auto locate = [&](Expr pixel, Indices channel) {
    index[outerRank] = pixel;
    llvm::copy(channel, index.begin() + outerRank + 1);
    return mapIndex(index);
  };
  auto compute = [&](Expr pixel, int64_t count, Indices channel) {
    bool isScalar = style == Elements;
    return program.evaluate(
        locate(isScalar ? pixel : 0, channel), isScalar ? 0 : pixel, count,
        [&](Indices at) {
          Exprs own(channel);
          if (reduced > int64_t(outerRank))
            own[reduced - outerRank - 1] = at[reduced];
          Expr member =
              reduced >= 0 && reduced < int64_t(outerRank) ? at[reduced] : 0;
          return read({member, pixel, linearize(own, inner), channels, count});
        });
  };
  // A few channels are unrolled, to share their loads.
  auto forEachChannel = [&](function_ref<void(Indices)> body) {
    if (!(product(visited) <= 4).is(true))
      return loopOverBox(e, Exprs(visited.size(), 0), visited, body);
    for (int64_t c = 0; c < product(visited).getInt(); ++c)
      body(delinearize(c, visited));
  };

  if (channelsApart && stride.is(1))
    return forEachChannel([&](Indices channel) {
      m.storeRow(target + linearize(locate(0, channel), extents),
                 shape[outerRank], lanes, streams,
                 [&](Expr pixel, int64_t count) {
                   return compute(pixel, count, channel);
                 });
    });
  m.forEachVector(shape[outerRank], style == Elements ? 1 : lanes,
                  [&](Expr pixel, int64_t count) {
                    forEachChannel([&](Indices channel) {
                      Expr value = compute(pixel, count, channel);
                      target.scatter(linearize(locate(pixel, channel), extents),
                                     value, count, stride);
                    });
                  });
}

void Sink::emitRow(Expr number, RowReader read, bool channelsApart) const {
  if (style == Flat)
    return emitContiguous(mapIndex(Exprs(shape.size(), 0)), number * length,
                          read);
  Exprs outer(Indices(shape).take_front(outerRank));
  if (reduced >= 0 && reduced < int64_t(outerRank))
    outer[reduced] = 1;
  Exprs index = delinearize(number, outer);
  index.resize(shape.size(), 0);
  if (style == Rows)
    emitContiguous(mapIndex(index), 0, read);
  else
    emitChannels(index, read, channelsApart);
}

void Sink::finish() const {
  e.when(streams, [&] { m.fenceStreams(); });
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
