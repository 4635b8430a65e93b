//===- Movement.cpp - Transposes, slices and padding ----------------------===//

#include "Structured.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

static Value castTo(Emitter &e, Value value, Type type) {
  return value.getType() == type ? value
                                 : e.create<tensor::CastOp>(type, value);
}

static Value createSlice(Emitter &e, Value source, ArrayRef<Expr> starts,
                         ArrayRef<Expr> sizes, ArrayRef<Expr> steps) {
  return e.create<tensor::ExtractSliceOp>(source, e.getMixed(starts),
                                          e.getMixed(sizes), e.getMixed(steps));
}

/// A slice as the result of a node. Where that is passed on as a dense memref
/// of a dynamic shape, upstream's bufferization would forget its strides.
static Value createDenseSlice(Emitter &e, const Tensor &source,
                              ArrayRef<Expr> starts, ArrayRef<Expr> sizes,
                              ArrayRef<Expr> steps) {
  Value slice = createSlice(e, source.getValue(), starts, sizes, steps);
  if (steps[0].is(1) &&
      isSameShape(sizes.drop_front(), source.getShape().drop_front()))
    return slice;
  return e
      .create<linalg::CopyOp>(slice, createEmpty(e, sizes, source.getType()))
      .getResult(0);
}

static Value createPad(Emitter &e, const Tensor &input,
                       const Definition &output) {
  Exprs starts;
  Exprs kept;
  Exprs low;
  Exprs high;
  for (auto [before, old, padded] :
       llvm::zip_equal(output.before, input.getShape(), output.shape)) {
    Expr after = padded - old - before;
    bool onlyGrows = ((before >= 0) & (after >= 0)).is(true);
    starts.push_back(onlyGrows ? 0 : clamp(-before, 0, old));
    low.push_back(onlyGrows ? before : clamp(before, 0, padded));
    Expr rest = old - starts.back();
    kept.push_back(onlyGrows || rest.is(0) ? rest
                                           : min(rest, padded - low.back()));
    high.push_back(onlyGrows ? after : padded - low.back() - kept.back());
  }
  Value inside = input.getValue();
  Exprs steps(kept.size(), 1);
  if (isSameShape(input.getShape(), kept) && isSameShape(kept, output.shape))
    return inside;
  if (isSameShape(kept, output.shape))
    return createDenseSlice(e, input, starts, kept, steps);
  if (product(kept).is(0))
    inside = createEmpty(e, kept, input.getType());
  else if (!isSameShape(kept, input.getShape()))
    inside = createSlice(e, inside, starts, kept, steps);
  return e.create<tensor::PadOp>(Type(), inside, e.getMixed(low),
                                 e.getMixed(high),
                                 e.materialize(output.fill().to(output.type)));
}

static Value createConcat(Emitter &e, ArrayRef<Tensor> parts, int64_t axis,
                          const Definition &output) {
  Value joined = createEmpty(e, output.shape, output.type);
  Exprs starts(output.shape.size(), 0);
  for (const Tensor &part : parts) {
    if (part.size().is(0))
      continue;
    Value exact =
        castTo(e, part.getValue(),
               getTensorType(part.getShape(), e.getType(output.type)));
    joined = e.create<tensor::InsertSliceOp>(
        exact, joined, e.getMixed(starts), e.getMixed(part.getShape()),
        e.getMixed(Exprs(starts.size(), 1)));
    starts[axis] = starts[axis] + part.dim(axis);
  }
  return joined;
}

Tensor StructuredExpander::lower(NodeOp node, const Definition &output,
                                 ArrayRef<Tensor> operands) {
  bool joins = node.is("Concat");
  if ((!output.fill && !joins) || product(output.shape).is(0) ||
      evaluate(e, output.shape, output.type, output.element))
    return Expander::lower(node, output, operands);
  int64_t rank = output.shape.size();
  Value value =
      joins ? createConcat(e, operands,
                           (node.lookupInt("axis", 1) + rank) % rank, output)
            : createPad(e, operands[0], output);
  return {e, value, output.type, output.shape};
}

/// Whether `subscript` runs over the whole of an axis of `length`.
static bool isWholeAxis(const Subscript &subscript, Expr length,
                        const Tensor &result) {
  return subscript.kind == Subscript::Linear && subscript.step == 1 &&
         subscript.offset.is(0) && length.isSame(result.dim(subscript.dim));
}

/// The slice that `subscripts` read, if that is what they do.
static Value raiseSlice(Emitter &e, const Tensor &source, const Tensor &result,
                        ArrayRef<Subscript> subscripts) {
  Exprs starts;
  Exprs steps;
  for (auto [axis, subscript] : llvm::enumerate(subscripts)) {
    bool isSingle =
        subscript.kind == Subscript::Fixed && result.dim(axis).is(1);
    if (!isSingle && (subscript.kind != Subscript::Linear ||
                      subscript.dim != axis || subscript.step < 1))
      return nullptr;
    // Even an empty slice must start inside its source.
    if ((subscript.offset >= source.dim(axis)).is(true))
      return nullptr;
    starts.push_back(subscript.offset);
    steps.push_back(isSingle ? 1 : subscript.step);
  }
  return starts.empty()
             ? source.getValue()
             : createDenseSlice(e, source, starts, result.getShape(), steps);
}

static Value raiseTranspose(Emitter &e, const Tensor &source,
                            const Tensor &result,
                            ArrayRef<Subscript> subscripts, Value init) {
  // An axis of length one has no index, and goes wherever there is room.
  SmallVector<int64_t> order(result.getRank(), -1);
  SmallVector<int64_t> units;
  for (auto [axis, subscript] : llvm::enumerate(subscripts)) {
    if (source.dim(axis).is(1) && subscript.kind == Subscript::Fixed)
      units.push_back(axis);
    else if (isWholeAxis(subscript, source.dim(axis), result) &&
             order[subscript.dim] < 0)
      order[subscript.dim] = axis;
    else
      return nullptr;
  }
  for (auto [dim, axis] : llvm::enumerate(order)) {
    if (axis >= 0)
      continue;
    if (!result.dim(dim).is(1))
      return nullptr;
    axis = units.front();
    units.erase(units.begin());
  }
  auto type = cast<RankedTensorType>(init.getType());
  Value input = castTo(e, source.getValue(),
                       type.clone(applyPermutation(
                           type.getShape(), invertPermutationVector(order))));
  return e.create<linalg::TransposeOp>(input, init, order)->getResult(0);
}

/// The op for a generic that only copies, or null.
static Value raiseCopy(Emitter &e, GenericOp generic) {
  auto read = generic.getBody()
                  ->back()
                  .getOperand(0)
                  .getDefiningOp<tensor::ExtractOp>();
  Tensor result(e, generic.getResult(0));
  if (!read || !generic->isAncestor(read) ||
      int64_t(read.getIndices().size()) != result.getRank())
    return nullptr;
  Tensor source(e, read.getTensor());
  SmallVector<Subscript> subscripts = getSubscripts(e, generic, read);
  Value raised = raiseSlice(e, source, result, subscripts);
  if (!raised)
    raised =
        raiseTranspose(e, source, result, subscripts, generic.getOutputs()[0]);
  return raised ? castTo(e, raised, generic.getType(0)) : Value();
}

/// The indexing map of a read of whole axes, which may broadcast; or null.
static AffineMap getIndexingMap(Emitter &e, GenericOp generic,
                                tensor::ExtractOp read) {
  Tensor source(e, read.getTensor());
  Tensor result(e, generic.getResult(0));
  SmallVector<AffineExpr> results;
  for (auto [axis, subscript, length] :
       llvm::enumerate(getSubscripts(e, generic, read), source.getShape())) {
    // An axis of length one has no index. ONNX lines those up from the end.
    int64_t facing = axis + result.getRank() - source.getRank();
    if (isWholeAxis(subscript, length, result))
      results.push_back(e.getAffineDimExpr(subscript.dim));
    else if (subscript.kind != Subscript::Fixed || !length.is(1))
      return AffineMap();
    else if (facing >= 0 && result.dim(facing).is(1))
      results.push_back(e.getAffineDimExpr(facing));
    else
      results.push_back(e.getAffineConstantExpr(0));
  }
  return AffineMap::get(result.getRank(), 0, results, e.getContext());
}

void resize::raiseGeneric(Emitter &e, GenericOp generic) {
  e.moveTo(generic);
  if (Value raised = raiseCopy(e, generic))
    return generic.getResult(0).replaceAllUsesWith(raised);

  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  Block *body = generic.getBody();
  for (auto read : llvm::to_vector(body->getOps<tensor::ExtractOp>())) {
    AffineMap map = getIndexingMap(e, generic, read);
    if (!map)
      continue;
    unsigned number = generic.getNumDpsInputs();
    maps.insert(maps.begin() + number, map);
    generic.getInputsMutable().append(read.getTensor());
    read.replaceAllUsesWith(
        body->insertArgument(number, read.getType(), read.getLoc()));
  }
  generic.setIndexingMapsAttr(e.getAffineMapArrayAttr(maps));
}
