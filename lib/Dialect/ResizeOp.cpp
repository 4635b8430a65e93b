//===- ResizeOp.cpp - Verifying and folding resize.resize -----------------===//

#include "resize/Dialect/Geometry.h"
#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Whether the type is yet to be inferred.
static bool isUndefined(Type element) {
  auto type = dyn_cast<OnnxType>(element);
  return type && type.getText() == "undefined";
}

static LogicalResult verifyParameter(ResizeOp op, StringRef name, Value value,
                                     ArrayRef<Scalar> allowed) {
  if (!value)
    return success();
  auto type = cast<TensorType>(value.getType());
  if (type.hasRank() && type.getRank() != 1)
    return emitError(op.getLoc(), name)
           << " has rank " << type.getRank() << "; it must have rank 1";
  if (isUndefined(type.getElementType()) ||
      llvm::is_contained(allowed, getScalar(type)))
    return success();
  return emitError(op.getLoc(), name)
         << " has element type " << type.getElementType() << "; it must be "
         << llvm::join(llvm::map_range(allowed, nameOf), " or ");
}

AxisGeometries resize::getGeometry(Emitter &e, Checker &checker, ResizeOp op,
                                   ArrayRef<Expr> shape) {
  auto parameter = [&](Value value, Scalar otherwise) -> Tensor {
    if (!value)
      return {};
    std::optional<Scalar> type = getScalar(value.getType());
    if (type && isa<RankedTensorType>(value.getType()))
      return {e, value, *type};
    return {e, Value(), otherwise, Expr(e, Value(), Index)};
  };
  return getGeometry(e, checker, op, shape,
                     {parameter(op.getRoi(), F32),
                      parameter(op.getScales(), F32),
                      parameter(op.getSizes(), I64)});
}

namespace {
/// What can be told of an op without building anything.
struct KnownGeometry {
  explicit KnownGeometry(ResizeOp op) : e(op), checker(e) {
    if (!op.getInput().getType().hasRank())
      return;
    e.dryRun([&] {
      AxisGeometries axes =
          getGeometry(e, checker, op, Tensor(e, op.getInput(), I8).getShape());
      if (checker.failed())
        return;
      type = getTensorType(getOutputShape(axes), op.getType().getElementType());
      copies = llvm::all_of(
          axes, [](AxisGeometry &axis) { return axis.copied.is(true); });
    });
  }

  Emitter e;
  Checker checker;
  RankedTensorType type;
  bool copies = false;
};
} // namespace

RankedTensorType resize::inferResultType(ResizeOp op) {
  return KnownGeometry(op).type;
}

/// The first attribute that says what `like` already does, or "".
static StringRef findContradiction(ResizeOp op) {
  bool hasChoices =
      op.getLibrary() == Library::pytorch &&
      (op.getMode() == Mode::linear || op.getMode() == Mode::cubic);
  bool mayAlign =
      hasChoices && !op.getAntialias() && !op.getFractionalCorners();
  std::pair<StringRef, bool> given[] = {
      {"coordinates",
       op.getCoordinates() != Coordinates::half_pixel &&
           !(mayAlign && op.getCoordinates() == Coordinates::align_corners)},
      {"rounding", op.getRounding() != Rounding::round_prefer_floor},
      {"policy", op.getPolicy() != Policy::stretch},
      {"cubic_coeff_a", op.getCubicCoeffA().convertToFloat() != -0.75F},
      {"antialias", op.getAntialias() && !hasChoices},
      {"exclude_outside", op.getExcludeOutside()},
      {"roi", bool(op.getRoi())}};
  for (auto [name, isGiven] : given)
    if (isGiven)
      return name;
  return "";
}

static LogicalResult verifyLibrary(ResizeOp op) {
  if (op.getPremultiply() && (op.getMode() == Mode::nearest ||
                              getScalar(op.getInput().getType()) != U8))
    return emitError(op.getLoc(), "premultiply is for filters on uint8");
  if (op.getLibrary() == Library::onnx)
    return verifyParameter(op, "scales", op.getScales(), F32);
  if (op.getLibrary() == Library::pytorch && op.getMode() == Mode::lanczos)
    return emitError(op.getLoc(), "like 'pytorch' has no mode 'lanczos'");
  if (StringRef name = findContradiction(op); !name.empty())
    return emitError(op.getLoc(), "like '")
           << stringifyLibrary(op.getLibrary()) << "' decides " << name
           << " for mode '" << stringifyMode(op.getMode()) << "'; leave it out";
  return verifyParameter(op, "scales", op.getScales(), {F32, F64});
}

LogicalResult ResizeOp::verify() {
  Type element = getInput().getType().getElementType();
  if (element != getType().getElementType())
    return emitOpError("has input element type ")
           << element << " but result element type "
           << getType().getElementType();
  if (getMode() != Mode::nearest && element.isInteger(1))
    return mlir::emitError(getLoc(), "mode '")
           << stringifyMode(getMode())
           << "' can't interpolate bool; use mode 'nearest'";
  if (!getCubicCoeffA().isFinite())
    return mlir::emitError(getLoc(), "cubic_coeff_a is ")
           << getCubicCoeffA().convertToFloat() << "; it must be finite";
  if (failed(verifyParameter(*this, "roi", getRoi(), {F16, BF16, F32, F64})) ||
      failed(verifyLibrary(*this)) ||
      failed(verifyParameter(*this, "sizes", getSizes(), I64)))
    return failure();

  // The geometry checks this too, but only once the rank is known.
  if (!getInput().getType().hasRank() && !getScales() && !getSizes())
    return mlir::emitError(
        getLoc(), "neither scales nor sizes is given; give exactly one");

  KnownGeometry known(*this);
  if (failed(known.checker.report(*this)))
    return failure();
  if (known.type && failed(verifyCompatibleShape(known.type, getType())))
    return emitOpError("has result type ")
           << getType() << " but its operands give " << known.type;
  return success();
}

OpFoldResult ResizeOp::fold(FoldAdaptor) {
  if (getInput().getType() == getType() && KnownGeometry(*this).copies)
    return getInput();
  return {};
}

/// Moves the extents that the operands show into the result type.
LogicalResult ResizeOp::canonicalize(ResizeOp op, PatternRewriter &rewriter) {
  RankedTensorType type = inferResultType(op);
  TensorType old = op.getType();
  if (!type || type == old ||
      (old.hasRank() && !tensor::preservesStaticInformation(old, type)))
    return failure();
  Operation *refined = rewriter.clone(*op);
  refined->getResult(0).setType(type);
  rewriter.replaceOpWithNewOp<tensor::CastOp>(op, old, refined->getResult(0));
  return success();
}

LogicalResult ResizeOp::reifyResultShapes(OpBuilder &builder,
                                          ReifiedRankedShapedTypeDims &shapes) {
  auto isKnown = [](Type type) {
    return isa<RankedTensorType>(type) &&
           !isUndefined(getElementTypeOrSelf(type));
  };
  if (!llvm::all_of(getOperandTypes(), isKnown) || !isKnown(getType()))
    return failure();
  Emitter e(*this);
  e.restoreInsertionPoint(builder.saveInsertionPoint());
  e.setListener(builder.getListener());
  Checker checker(e, Checker::Mode::CompileTimeOnly);
  Exprs extents = getOutputShape(
      getGeometry(e, checker, *this, Tensor(e, getInput(), I8).getShape()));
  SmallVector<OpFoldResult> &shape = shapes.emplace_back();
  for (auto [extent, size] : llvm::zip_equal(extents, getType().getShape())) {
    if (ShapedType::isDynamic(size))
      shape.push_back(e.materialize(extent));
    else
      shape.push_back(e.getIndexAttr(size));
  }
  return success();
}
