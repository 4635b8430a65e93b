//===- RowModel.cpp - What the vectorizer knows of a generic --------------===//

#include "RowModel.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using linalg::GenericOp;

std::unique_ptr<RowModel> RowModel::get(Emitter &e, const CPUTarget &target,
                                        GenericOp generic) {
  std::optional<RowHints> hints = RowHints::get(generic);
  unsigned reductions = generic.getNumReductionLoops();
  if (!hints || !generic.hasPureBufferSemantics() || reductions > 1 ||
      generic.getNumParallelLoops() == 0 || generic.getNumDpsInits() == 0 ||
      (reductions == 1 && generic.getIteratorTypesArray().back() !=
                              utils::IteratorType::reduction))
    return nullptr;
  std::unique_ptr<RowModel> model(new RowModel(e, target, generic));
  model->hints = *hints;
  model->reduces = reductions == 1;
  model->laneDim = generic.getNumParallelLoops() - 1;
  e.moveTo(generic);
  if (!model->locateOperands() || !model->locateLoads() ||
      !model->hasVectorOutputs() || !model->classify())
    return nullptr;
  return model;
}

bool RowModel::locateOperands() {
  extents.resize(generic.getNumLoops());
  for (OpOperand &operand : generic->getOpOperands()) {
    std::optional<View> view = View::get(e, operand.get());
    if (!view || isComplex(view->buffer.getType()))
      return false;
    AffineMap map = generic.getMatchingIndexingMap(&operand);
    for (auto [result, size] : llvm::zip_equal(map.getResults(), view->sizes))
      if (auto dim = dyn_cast<AffineDimExpr>(result);
          dim && !extents[dim.getPosition()].isConstant())
        extents[dim.getPosition()] = size;
    operands.push_back({*view, map});
  }
  return llvm::all_of(operands, [&](const Operand &operand) {
    return hasVectorMap(operand.map);
  });
}

/// Whether `subscript` is `dim`, or a quotient or remainder of such a one by a
/// constant.
static bool dividesOnly(AffineExpr subscript, unsigned dim) {
  if (subscript.getKind() != AffineExprKind::FloorDiv &&
      subscript.getKind() != AffineExprKind::Mod)
    return subscript == getAffineDimExpr(dim, subscript.getContext());
  auto binary = cast<AffineBinaryOpExpr>(subscript);
  auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  return divisor && divisor.getValue() > 0 && dividesOnly(binary.getLHS(), dim);
}

/// Whether the lanes lie the same way in memory for each vector.
bool RowModel::hasVectorMap(AffineMap map) const {
  return llvm::all_of(map.getResults(), [&](AffineExpr result) {
    if (isa<AffineDimExpr, AffineConstantExpr>(result))
      return true;
    auto binary = dyn_cast<AffineBinaryOpExpr>(result);
    if (!binary || (result.getKind() != AffineExprKind::FloorDiv &&
                    result.getKind() != AffineExprKind::Mod))
      return false;
    // In a row of one vector, each lane's index is a constant.
    bool isOneVector =
        hints.overrun && !reduces && (extents[laneDim] <= hints.lanes).is(true);
    if (isOneVector && dividesOnly(result, laneDim))
      return true;
    auto dim = dyn_cast<AffineDimExpr>(binary.getLHS());
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    if (!dim || !divisor || !llvm::isPowerOf2_64(divisor.getValue()))
      return false;
    if (dim.getPosition() > laneDim)
      return divisor.getValue() <= reductionLanes;
    // With overrun, each vector starts at a multiple of its lanes.
    return dim.getPosition() < laneDim || extents[laneDim].is(hints.lanes) ||
           (hints.overrun && divisor.getValue() <= hints.lanes);
  });
}

memref::SubViewOp RowModel::getWindow(memref::LoadOp load) const {
  return isInBody(load.getMemRef())
             ? load.getMemRef().getDefiningOp<memref::SubViewOp>()
             : nullptr;
}

bool RowModel::locateLoads() {
  auto locate = [&](Operation *op) -> WalkResult {
    if (!isa<memref::LoadOp, memref::PrefetchOp>(op))
      return success();
    Value source = op->getOperand(0);
    auto load = dyn_cast<memref::LoadOp>(op);
    if (memref::SubViewOp window = load ? getWindow(load) : nullptr) {
      if (!window.hasUnitStride())
        return failure();
      source = window.getSource();
    }
    if (isInBody(source) || op->getNumOperands() != 2)
      return failure();
    if (memory.contains(source))
      return success();
    std::optional<View> view = View::get(e, source);
    if (!view || view->strides.size() != 1 || !view->strides[0].is(1))
      return failure();
    memory[source] = view->buffer;
    return success();
  };
  return !generic.walk(locate).wasInterrupted();
}

/// Whether `result` is `sum` plus what doesn't depend on it.
static bool addsTo(Value result, Value sum) {
  Operation *op = result.getDefiningOp();
  if (!sum.hasOneUse() || !result.hasOneUse() || op != *sum.user_begin())
    return false;
  return isa<arith::AddFOp>(op) ||
         (isa<math::FmaOp>(op) && op->getOperand(2) == sum);
}

bool RowModel::interleaves() const {
  int64_t count = getNumOutputs();
  return extents.size() == 1 && llvm::all_equal(generic.getDpsInits()) &&
         isSameShape(getOutput(0).strides, {count, 1}) &&
         llvm::all_of(llvm::seq(count), [&](int64_t i) {
           return getOutput(i).map.getResult(0) == e.getAffineDimExpr(0) &&
                  getOutput(i).map.getResult(1) == i;
         });
}

bool RowModel::hasVectorOutputs() const {
  if (reduces && !(hints.overrun && extents[laneDim].is(hints.lanes) &&
                   hints.lanes >= reductionLanes))
    return false;
  for (auto [number, old] : llvm::enumerate(generic.getRegionOutputArgs())) {
    AffineMap map = getOutput(number).map;
    // The last vector of a row may compute some elements a second time.
    if (!map.isPermutation() && !reduces && !interleaves())
      return false;
    if (reduces ? !addsTo(generic.getBody()->back().getOperand(number), old) ||
                      map != e.getMultiDimIdentityMap(extents.size())
                                 .getMajorSubMap(laneDim + 1)
                : !old.use_empty())
      return false;
  }
  return true;
}

bool RowModel::classify(Operation *op) {
  // A hint may be dropped.
  if (isa<memref::PrefetchOp>(op))
    return true;
  bool differs =
      llvm::any_of(op->getOperands(), [&](Value x) { return varies(x); });
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    differs = index.getDim() >= laneDim;
  // What is fused can't be left to a copy of the load.
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    memref::SubViewOp window = getWindow(load);
    differs |= getFusedResult(
                   memory.at(window ? window.getSource() : load.getMemRef()))
                   .has_value();
  } else if (isa<scf::ForOp, scf::IfOp>(op)) {
    // Bounds and conditions must be the same in every lane.
    if (llvm::any_of(op->getOperands().take_front(3),
                     [&](Value x) { return varies(x); }))
      return false;
    if (auto loop = dyn_cast<scf::ForOp>(op))
      varying.insert_range(loop.getRegionIterArgs());
    for (Region &region : op->getRegions())
      for (Operation &nested : region.getOps())
        if (!classify(&nested))
          return false;
    differs = true;
  } else if (op->getNumRegions() > 0 || !isMemoryEffectFree(op) ||
             (differs && !op->hasTrait<OpTrait::Vectorizable>() &&
              !op->hasTrait<OpTrait::IsTerminator>() &&
              !isa<linalg::IndexOp, memref::SubViewOp>(op))) {
    return false;
  }
  if (!differs)
    return true;
  varying.insert_range(op->getResults());
  auto isNumber = [](Type type) {
    return type.isSignlessIntOrIndexOrFloat() && getScalar(type);
  };
  return isa<memref::SubViewOp>(op) ||
         (llvm::all_of(op->getResultTypes(), isNumber) &&
          (isa<memref::LoadOp>(op) ||
           llvm::all_of(op->getOperandTypes(), isNumber)));
}

bool RowModel::classify() {
  varying.clear();
  for (auto [argument, operand] :
       llvm::zip_equal(generic.getBody()->getArguments(), operands))
    if (operand.map.isFunctionOfDim(laneDim) ||
        (reduces && operand.map.isFunctionOfDim(laneDim + 1)) ||
        getFusedResult(operand.buffer))
      varying.insert(argument);
  return llvm::all_of(*generic.getBody(),
                      [&](Operation &op) { return classify(&op); });
}

bool RowModel::isElementwise() const {
  return extents.size() == 1 && !generic.hasIndexSemantics() &&
         llvm::all_of(operands, [](const Operand &operand) {
           return operand.map.isIdentity() && operand.strides[0].is(1);
         });
}

std::optional<unsigned> RowModel::getFusedResult(const Buffer &buffer) const {
  for (unsigned i = 0; producer && i < producer->getNumOutputs(); ++i)
    if (producer->getOutput(i).buffer.getMemRef() == buffer.getMemRef())
      return i;
  return std::nullopt;
}

/// Whether `memref` is written only by `writer`, once, and read only by
/// `reader`.
static bool isPrivateTo(Value memref, GenericOp writer, GenericOp reader,
                        int &writes) {
  return llvm::all_of(memref.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<memref::CastOp, memref::ReinterpretCastOp, memref::SubViewOp>(user))
      return isPrivateTo(user->getResult(0), writer, reader, writes);
    if (user == writer)
      return writer.isDpsInit(&use) && ++writes == 1;
    return isa<memref::DimOp>(user) ||
           (user == reader ? reader.isDpsInput(&use)
                           : reader->isAncestor(user));
  });
}

const RowModel::Operand *RowModel::getOperand(Value value) const {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != generic.getBody())
    return nullptr;
  return &operands[argument.getArgNumber()];
}

SmallVector<Buffer> RowModel::getInputBuffers() const {
  auto buffers = llvm::to_vector(llvm::make_second_range(memory));
  for (const Operand &input : getInputs())
    buffers.push_back(input.buffer);
  return buffers;
}

/// Whether this op reads the producer's results from their start, and doesn't
/// plainly overwrite what they are computed from.
bool RowModel::followsProducer() const {
  for (const Buffer &input : producer->getInputBuffers())
    for (unsigned i = 0; i < getNumOutputs(); ++i)
      if (getOutput(i).buffer.getMemRef() == input.getMemRef())
        return false;
  return llvm::all_of(getInputBuffers(), [&](const Buffer &input) {
    std::optional<unsigned> result = getFusedResult(input);
    return !result || input.getOffset().isSame(
                          producer->getOutput(*result).buffer.getOffset());
  });
}

bool RowModel::fuse(const RowModel &candidate) {
  if (candidate.reduces || candidate.producer || candidate.extents.size() > 1)
    return false;
  for (unsigned i = 0; i < candidate.getNumOutputs(); ++i) {
    const Operand &output = candidate.getOutput(i);
    Value memref = output.buffer.getMemRef();
    int writes = 0;
    if (!output.map.isIdentity() ||
        !isSameShape(output.strides, getStrides(output.sizes)) ||
        !memref.getDefiningOp<memref::AllocOp>() ||
        !isPrivateTo(memref, candidate.generic, generic, writes))
      return false;
  }
  producer = &candidate;
  if (!followsProducer() || !classify()) {
    producer = nullptr;
    classify();
    return false;
  }

  // From here on, a position in those buffers is the producer's own.
  auto rebase = [&](Buffer &buffer) {
    if (getFusedResult(buffer))
      buffer = Buffer(e, buffer.getMemRef(), buffer.getType());
  };
  for (Operand &operand : operands)
    rebase(operand.buffer);
  for (auto &[source, buffer] : memory)
    rebase(buffer);
  return true;
}
