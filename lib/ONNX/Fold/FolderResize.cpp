//===- FolderResize.cpp - What the folder finds about a Resize ------------===//

#include "Folder.h"
#include "OtherRuntimes.h"
#include "lib/ONNX/Import/Import.h"

using namespace mlir;
using namespace mlir::resize;

/// Empty unless each can be told apart from the others.
Exprs Folder::getEntries(Value parameter) {
  Exprs entries;
  if (Tensor list = getTensor(parameter); list && list.isListed())
    for (int64_t i = 0; i < list.size().getInt(); ++i)
      entries.push_back(list[i]);
  return entries;
}

static bool differ(Expr a, Expr b) {
  return a.isConstant() && b.isConstant() && !a.isSame(b);
}

/// Forgets each extent that a runtime would get wrong, even as it is written.
void Folder::withholdDisputed(ResizeOp op, const FoldedResize &found,
                              Exprs &shape) {
  DenseElementsAttr scales = found.parameters.scales;
  bool areSizes = scales && scales.empty();
  Exprs entries = getEntries(areSizes ? op.getSizes() : op.getScales());
  if (scales && !areSizes) {
    entries.clear();
    for (int64_t i = 0; i < scales.size(); ++i)
      entries.push_back(readElement(scales, Scalar::F32, i));
  }
  e.dryRun([&] {
    for (Scalar real : {Scalar::F32, Scalar::F64})
      for (auto [extent, theirs] : llvm::zip_equal(
               shape, getRuntimeShape(real, op, found.axes, entries, areSizes)))
        if (differ(extent, theirs))
          extent = unknown();
  });
}

/// The first unknown that keeps the size computed, or null.
Value Folder::findObstacle(ResizeOp op, const FoldedResize &found) {
  auto findUnknown = [&](Value tensor, bool isCopied) -> Value {
    for (auto [axis, extent] : llvm::zip(found.axes, getFact(tensor).shape))
      if (axis.copied.is(true) == isCopied && !extent.isConstant())
        return extent.getValue();
    return nullptr;
  };
  const ConstantParameters &written = found.parameters;
  if (Value length = findUnknown(op.getResult(), /*isCopied=*/false))
    return length;
  if (written.scales && written.sizes && written.passedSizes.empty())
    return nullptr;
  // The sizes hold a batch. Once the lengths are known, it may stay free.
  if (Value length = findUnknown(op.getInput(), /*isCopied=*/false);
      length && op.getPolicy() == Policy::stretch)
    return length;
  if (Value batch = findUnknown(op.getResult(), /*isCopied=*/true))
    return batch;
  return written.scales ? op.getSizes() : op.getScales();
}

void Folder::summarize(ResizeOp op, FoldedResize &found) {
  ResizeSummary &summary = found.summary;
  summary = {getNodeName(op.getLoc()).str(), stringifyMode(op.getMode()).str(),
             getDimensions(describe(op.getInput(), labels)),
             getDimensions(describe(op.getResult(), labels))};
  summary.isConstant = found.parameters.isComplete();
  if (!summary.output) {
    summary.obstacle = getCause({op.getInput(), anyAxis});
    summary.hasComputedSize = true;
    summary.causes = {summary.obstacle->subject};
    return;
  }

  for (Expr extent : getFact(op.getResult()).shape) {
    if (extent.isConstant())
      continue;
    std::string subject = getCause(valueOf(extent.getValue())).subject;
    if (!llvm::is_contained(summary.causes, subject))
      summary.causes.push_back(subject);
  }
  Value obstacle = findObstacle(op, found);
  summary.hasComputedSize = bool(obstacle);
  if (!obstacle && !found.parameters.roi)
    obstacle = op.getRoi();
  if (obstacle)
    summary.obstacle = getCause(valueOf(obstacle));

  Exprs entries = getEntries(op.getSizes() ? op.getSizes() : op.getScales());
  e.dryRun([&] {
    Exprs theirs = getRuntimeShape(Scalar::F32, op, found.axes, entries,
                                   bool(op.getSizes()));
    for (auto [axis, extent] : llvm::enumerate(getOutputShape(found.axes))) {
      if (!differ(extent, theirs[axis]))
        continue;
      summary.runtimeOutput = summary.runtimeOutput.value_or(*summary.output);
      (*summary.runtimeOutput)[axis] = theirs[axis].getInt();
    }
  });
}

LogicalResult Folder::foldResize(ResizeOp op) {
  dropEmptyParameters(op);
  Type element = op.getInput().getType().getElementType();
  op.getResult().setType(UnrankedTensorType::get(element));
  if (failed(op.verify()))
    return failure();

  // Parameters with an entry for each axis show a rank that the input doesn't.
  Fact input = getFact(op.getInput());
  bool isRanked = isa<RankedTensorType>(input.type);
  Tensor entries = getTensor(op.getSizes() ? op.getSizes() : op.getScales());
  if (!isRanked && !op.getAxes() && entries && entries.size().isConstant() &&
      entries.size().getInt() <= foldLimit) {
    input.shape.assign(entries.size().getInt(), unknown());
    isRanked = true;
  }

  FoldedResize found;
  Fact output = {op.getType()};
  Checker checker(e, Checker::Mode::CompileTimeOnly);
  if (isRanked) {
    // An extent that passes through keeps its value, and so its name.
    Exprs extents = llvm::map_to_vector<4>(input.shape, [&](Expr extent) {
      return extent.getValue() || extent.isConstant() ? extent.to(Scalar::I64)
                                                      : extent;
    });
    e.dryRun([&] {
      found.axes = getGeometry(e, checker, op, extents);
      output.shape = getOutputShape(found.axes);
    });
    if (failed(checker.report(op)))
      return failure();
    output.type = getTensorType(output.shape, element);
  }
  if (!options.listeners.empty())
    found.parameters = findConstantParameters(e, op, found.axes, options.opset);
  if (options.isForExport && isRanked)
    withholdDisputed(op, found, output.shape);
  setFacts(op, output);

  if (!getListeners().empty())
    summarize(op, found);
  for (FoldListener *listener : getListeners())
    listener->resized(e, op, found);
  return success();
}
