//===- ImportResize.cpp - Where the opsets' differences end ---------------===//

#include "Import.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::AttributeProto;

static void requireKind(const AttributeProto &attr,
                        AttributeProto::AttributeType kind) {
  if (attr.type() != kind)
    throw ModelError(attr.name() + " has type " +
                     AttributeProto::AttributeType_Name(attr.type()) +
                     "; it must be " +
                     AttributeProto::AttributeType_Name(kind));
}

/// Reads one of the enumerators up to `last`.
template <typename Enum>
static Enum readEnum(const AttributeProto &attr, Enum last) {
  requireKind(attr, AttributeProto::STRING);
  SmallVector<std::string> valid;
  for (unsigned number = 0; number <= unsigned(last); ++number) {
    if (stringifyEnum(Enum(number)) == attr.s())
      return Enum(number);
    valid.push_back(quote(stringifyEnum(Enum(number))));
  }
  throw ModelError(attr.name() + " is " + quote(attr.s()) +
                   "; it must be one of " + llvm::join(valid, ", "));
}

static bool readFlag(const AttributeProto &attr) {
  requireKind(attr, AttributeProto::INT);
  if (attr.i() != 0 && attr.i() != 1)
    throw ModelError(attr.name() + " is " + Twine(attr.i()) +
                     "; it must be 0 or 1");
  return attr.i() == 1;
}

static APFloat readFloat(const AttributeProto &attr) {
  if (attr.type() == AttributeProto::INT)
    return APFloat(float(attr.i()));
  requireKind(attr, AttributeProto::FLOAT);
  return APFloat(attr.f());
}

/// Returns false for a name that Resize doesn't have since opset 11.
static bool readAttribute(const AttributeProto &attr, ResizeOp op) {
  const std::string &name = attr.name();
  if (name == "mode") {
    op.setMode(readEnum(attr, Mode::cubic));
  } else if (name == "coordinate_transformation_mode") {
    op.setCoordinates(readEnum(attr, Coordinates::tf_crop_and_resize));
  } else if (name == "nearest_mode") {
    op.setRounding(readEnum(attr, Rounding::ceil));
  } else if (name == "keep_aspect_ratio_policy") {
    op.setPolicy(readEnum(attr, Policy::not_smaller));
  } else if (name == "antialias") {
    op.setAntialias(readFlag(attr));
  } else if (name == "exclude_outside") {
    op.setExcludeOutside(readFlag(attr));
  } else if (name == "cubic_coeff_a") {
    op.setCubicCoeffA(readFloat(attr));
  } else if (name == "extrapolation_value") {
    op.setExtrapolationValue(readFloat(attr));
  } else if (name == "axes") {
    requireKind(attr, AttributeProto::INTS);
    if (!attr.ints().empty())
      op.setAxes(llvm::to_vector(attr.ints()));
  } else {
    return false;
  }
  return true;
}

static void setScales(ResizeOp op, ArrayRef<float> scales) {
  OpBuilder b(op);
  auto type = RankedTensorType::get(scales.size(), b.getF32Type());
  op.getScalesMutable().assign(b.create<arith::ConstantOp>(
      op.getLoc(), DenseElementsAttr::get(type, scales)));
}

/// The same for Resize-10 and Upsample.
static bool readEarlyAttribute(const AttributeProto &attr, ResizeOp op,
                               int64_t opset) {
  if (attr.name() == "mode") {
    op.setMode(opset < 7 && attr.s() == "bilinear"
                   ? Mode::linear
                   : readEnum(attr, Mode::linear));
    return true;
  }
  if (opset < 7)
    return llvm::is_contained(planeScaleNames, attr.name());
  if (attr.name() != "scales" || opset >= 9)
    return false;
  requireKind(attr, AttributeProto::FLOATS);
  setScales(op, llvm::to_vector(attr.floats()));
  return true;
}

/// Before opset 7, Upsample takes NCHW, and has an attribute for each scale.
static void readPlaneScales(const onnx::NodeProto &node, ResizeOp op) {
  SmallVector<float> scales = {1, 1};
  for (StringRef name : planeScaleNames) {
    auto attr = llvm::find_if(node.attribute(), [&](const AttributeProto &x) {
      return x.name() == name;
    });
    if (attr == node.attribute().end())
      throw ModelError("Upsample before opset 7 needs the attribute " +
                       quote(name));
    scales.push_back(readFloat(*attr).convertToFloat());
  }
  setScales(op, scales);
}

void resize::dropEmptyParameters(ResizeOp op) {
  auto isEmpty = [](TypedValue<TensorType> value) {
    return value && value.getType().hasRank() &&
           llvm::is_contained(value.getType().getShape(), 0);
  };
  if (isEmpty(op.getRoi()))
    op.getRoiMutable().clear();
  if (isEmpty(op.getScales()))
    op.getScalesMutable().clear();
  if (isEmpty(op.getSizes()))
    op.getSizesMutable().clear();
}

ResizeOp resize::importResize(ImplicitLocOpBuilder &b,
                              const onnx::NodeProto &node, int64_t opset,
                              ArrayRef<Value> inputs, bool fractionalCorners) {
  bool isUpsample = node.op_type() == "Upsample";
  bool isEarly = isUpsample || opset < 11;
  std::string subject = node.op_type() + " at opset " + std::to_string(opset);
  if (opset < (isUpsample ? 1 : 10))
    throw ModelError(subject + " isn't supported; export at opset 11 or later");
  size_t most = !isEarly ? 4 : opset < 9 ? 1 : 2;
  if (inputs.empty() || !inputs[0] || inputs.size() > most ||
      node.output_size() != 1)
    throw ModelError(subject + " takes the data and at most " +
                     Twine(most - 1) + " more inputs, and has one output");
  for (Value input : inputs)
    if (input && !isa<TensorType>(input.getType()))
      throw ModelError(subject + " takes only tensors");

  auto input = [&](size_t i) {
    return i < inputs.size() ? inputs[i] : Value();
  };
  Type type = UnrankedTensorType::get(getElementTypeOrSelf(inputs[0]));
  auto op = b.create<ResizeOp>(
      type, inputs[0], isEarly ? Value() : input(1), input(isEarly ? 1 : 2),
      input(3), Mode::nearest,
      isEarly ? Coordinates::asymmetric : Coordinates::half_pixel,
      isUpsample ? Rounding::floor
      : isEarly  ? Rounding::ceil_if_shrinking
                 : Rounding::round_prefer_floor,
      Policy::stretch, nullptr, APFloat(-0.75F), APFloat(0.0F),
      /*antialias=*/false, /*exclude_outside=*/false,
      /*fractional_corners=*/false, isUpsample, /*like=*/nullptr);
  for (const AttributeProto &attr : node.attribute())
    if (!(isEarly ? readEarlyAttribute(attr, op, opset)
                  : readAttribute(attr, op)))
      throw ModelError(subject + " has no attribute " + quote(attr.name()));
  if (opset < 7)
    readPlaneScales(node, op);

  op.setFractionalCorners(fractionalCorners &&
                          op.getCoordinates() == Coordinates::align_corners);
  if (op.getMode() != Mode::nearest)
    op.setRounding(Rounding::round_prefer_floor);
  if (op.getCoordinates() != Coordinates::tf_crop_and_resize && !op.getAxes())
    op.getRoiMutable().clear();
  dropEmptyParameters(op);
  return op;
}
