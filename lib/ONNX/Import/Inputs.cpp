//===- Inputs.cpp - Pinning the shapes and values of inputs ---------------===//

#include "Load.h"
#include "lib/ONNX/Protos.h"

#include "resize/Operators/Operators.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::TypeProto;

llvm::StringSet<> resize::getInitializerNames(const GraphProto &graph) {
  llvm::StringSet<> names;
  for (const onnx::TensorProto &tensor : graph.initializer())
    names.insert(tensor.name());
  return names;
}

static bool isZero(const onnx::TensorShapeProto::Dimension &dim) {
  return dim.has_dim_value() && dim.dim_value() == 0;
}

/// Old exporters write 0 for an extent that they don't know. That shows in a
/// batch of 0, or in a pin of another length.
static void forgetZeros(TypeProto &type,
                        ArrayRef<std::optional<int64_t>> pins) {
  onnx::TensorShapeProto *shape = findShape(type);
  if (!shape)
    return;
  bool hasNoBatch = shape->dim_size() > 1 && isZero(shape->dim(0));
  for (auto [axis, dim] : llvm::enumerate(*shape->mutable_dim()))
    if (isZero(dim) && (hasNoBatch || (axis < pins.size() && pins[axis] > 0)))
      dim.clear_dim_value();
}

/// The constant of `type` that `text` spells, if it spells one.
static std::optional<Expr> parseNumber(StringRef text, Scalar type) {
  text = text.trim();
  text.consume_front("+");
  if (type == Scalar::Bool &&
      (text.equals_insensitive("true") || text.equals_insensitive("false")))
    return Expr(text.equals_insensitive("true"));
  // Every 64-bit integer is exact in this format.
  APFloat number(APFloat::IEEEquad());
  if (llvm::errorToBool(
          number.convertFromString(text, APFloat::rmNearestTiesToEven)
              .takeError()))
    return std::nullopt;
  bool flag = false;
  if (isFloat(type)) {
    bool isFinite = number.isFinite();
    number.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &flag);
    Expr real = Expr(number.convertToDouble()).to(type);
    return isFinite && std::isinf(real.getFloat()) ? std::optional<Expr>()
                                                   : real;
  }
  APSInt integer(type == Scalar::Bool ? 1 : 8 * sizeOf(type), isUnsigned(type));
  if (number.convertToInteger(integer, APFloat::rmTowardZero, &flag) !=
      APFloat::opOK)
    return std::nullopt;
  return Expr(integer.extend(128).trunc(64).getSExtValue()).to(type);
}

namespace {
class Pinner {
public:
  explicit Pinner(GraphProto &graph);

  void pinShape(StringRef name, ArrayRef<std::optional<int64_t>> extents,
                bool hasValues);
  onnx::TensorProto readValues(StringRef name, ArrayRef<std::string> values);

  llvm::StringSet<> constants;

private:
  TypeProto &getTensorInput(StringRef name, StringRef what);
  [[noreturn]] void refuse(const Twine &reason) const {
    throw ModelError(reason + "; the model's inputs are " +
                     llvm::join(listing, ", "));
  }

  llvm::StringMap<TypeProto *> inputs;
  SmallVector<std::string> listing;
};
} // namespace

Pinner::Pinner(GraphProto &graph) : constants(getInitializerNames(graph)) {
  for (onnx::ValueInfoProto &input : *graph.mutable_input()) {
    inputs[input.name()] = input.mutable_type();
    std::optional<Dimensions> shape = getDimensions(input.type());
    if (!constants.contains(input.name()))
      listing.push_back(quote(input.name()) + " (" +
                        (shape ? formatShape(*shape) : "any shape") + ")");
  }
}

TypeProto &Pinner::getTensorInput(StringRef name, StringRef what) {
  TypeProto *type = inputs.lookup(name);
  if (!type || !type->has_tensor_type())
    refuse(what + " is given for " + quote(name) + ", which is " +
           (constants.contains(name) ? "a constant" : "not a tensor input"));
  return *type;
}

void Pinner::pinShape(StringRef name, ArrayRef<std::optional<int64_t>> extents,
                      bool hasValues) {
  if (constants.contains(name) && !hasValues)
    refuse("a shape is given for " + quote(name) + ", which is a constant");
  TypeProto &type = getTensorInput(name, "a shape");
  Dimensions old = getDimensions(type).value_or(Dimensions(extents.size(), ""));
  std::string subject = "the shape given for " + quote(name);
  if (old.size() != extents.size())
    refuse(subject + " has rank " + Twine(extents.size()) + ", not " +
           Twine(old.size()));
  auto &dims = *type.mutable_tensor_type()->mutable_shape()->mutable_dim();
  for (auto [axis, extent] : llvm::enumerate(extents)) {
    auto *dim = int(axis) < dims.size() ? &dims[axis] : dims.Add();
    if (!extent)
      continue;
    const auto *fixed = std::get_if<int64_t>(&old[axis]);
    if (*extent < 0 || (fixed && *fixed != *extent))
      refuse(subject + " has " + Twine(*extent) + " in dimension " +
             Twine(axis) + ", which " +
             (fixed ? "the model fixes at " + std::to_string(*fixed)
                    : "can't be negative"));
    dim->set_dim_value(*extent);
  }
}

onnx::TensorProto Pinner::readValues(StringRef name,
                                     ArrayRef<std::string> values) {
  TypeProto &type = getTensorInput(name, "a value");
  onnx::TensorProto tensor;
  tensor.set_data_type(type.tensor_type().elem_type());
  std::optional<Scalar> scalar = getScalarForDataType(tensor.data_type());
  if (!scalar || isComplex(*scalar))
    refuse("a value is given for " + quote(name) +
           ", which isn't a tensor of real numbers or bools");

  // The count tells one extent that is left open.
  Dimensions shape = getDimensions(type).value_or(Dimensions(1, ""));
  SmallVector<size_t> open;
  double fixed = 1;
  for (auto [axis, dimension] : llvm::enumerate(shape)) {
    const auto *extent = std::get_if<int64_t>(&dimension);
    tensor.add_dims(extent ? *extent : 1);
    fixed *= tensor.dims(axis);
    if (!extent)
      open.push_back(axis);
  }
  double rest = fixed == 0 ? 0 : std::floor(values.size() / fixed);
  if (open.size() > 1 && rest != 1)
    refuse("the values given for " + quote(name) +
           " don't tell its shape; give that too");
  if (fixed * (open.empty() ? 1 : rest) != values.size())
    refuse(Twine(values.size()) + " values are given for " + quote(name) +
           ", which don't fit its shape");
  if (!open.empty())
    tensor.set_dims(open[0], rest);

  std::string &bytes = *tensor.mutable_raw_data();
  for (StringRef text : values) {
    std::optional<Expr> number = parseNumber(text, *scalar);
    if (!number)
      throw ModelError("the value " + quote(text) + " is given for " +
                       quote(name) + ", but " + nameOf(*scalar) +
                       " has no such number");
    appendRaw(bytes, *number);
  }
  return tensor;
}

static void noteInput(const TypeProto &type,
                      ArrayRef<std::optional<int64_t>> pins,
                      StoredInputs &stored) {
  std::optional<Dimensions> shape = getDimensions(type);
  stored.areFixed &= shape.has_value();
  for (auto [axis, dimension] : llvm::enumerate(shape.value_or(Dimensions()))) {
    const auto *name = std::get_if<std::string>(&dimension);
    if (!name)
      continue;
    (axis == 0 ? stored.hasFixedBatch : stored.areFixed) = false;
    if (axis == 0 && !pins.empty() && pins[0])
      stored.pinnedBatches.emplace_back(*name, *pins[0]);
  }
}

StoredInputs resize::pinInputs(onnx::ModelProto &model,
                               const ModelOptions &options) {
  GraphProto &graph = *model.mutable_graph();
  auto hasValues = [&](const auto &named) {
    return options.inputValues.contains(named.name());
  };
  Pinner pinner(graph);
  StoredInputs stored;
  for (onnx::ValueInfoProto &input : *graph.mutable_input()) {
    if (pinner.constants.contains(input.name()))
      continue;
    ArrayRef<std::optional<int64_t>> pins;
    if (options.inputShapes.contains(input.name()))
      pins = options.inputShapes.at(input.name());
    forgetZeros(*input.mutable_type(), pins);
    noteInput(input.type(), pins, stored);
  }
  for (const auto &[name, extents] : options.inputShapes)
    pinner.pinShape(name, extents, options.inputValues.contains(name));
  std::map<StringRef, onnx::TensorProto> tensors;
  for (const auto &[name, values] : options.inputValues)
    tensors[name] = pinner.readValues(name, values);
  // A value also replaces an input's default.
  eraseIf(*graph.mutable_input(), hasValues);
  eraseIf(*graph.mutable_initializer(), hasValues);
  for (auto &[name, tensor] : tensors)
    addConstant(model, graph, name, std::move(tensor), /*asNode=*/true);
  return stored;
}
