//===- InferCorrections.cpp - Where libonnx and runtimes differ -----------===//
//
// test/python/test_shape_rules.py compares each rule with ONNX Runtime.
//
//===----------------------------------------------------------------------===//

#include "Infer.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::TypeProto;

using Extent = std::optional<int64_t>;

/// Nothing for a number so large that the arithmetic here could overflow.
static Extent ifModerate(int64_t number) {
  return number >= 0 && number <= INT32_MAX ? Extent(number) : std::nullopt;
}

static Extent getExtent(ArrayRef<TypeProto> types, size_t number, int axis) {
  if (number >= types.size())
    return std::nullopt;
  const onnx::TensorShapeProto &shape = types[number].tensor_type().shape();
  return axis < shape.dim_size() && shape.dim(axis).has_dim_value()
             ? ifModerate(shape.dim(axis).dim_value())
             : std::nullopt;
}

static void setExtent(TypeProto &type, int axis, Extent extent) {
  onnx::TensorShapeProto *shape = findShape(type);
  if (!shape || axis >= shape->dim_size())
    return;
  shape->mutable_dim(axis)->Clear();
  if (extent)
    shape->mutable_dim(axis)->set_dim_value(*extent);
}

/// Entry `i` of a list attribute.
static Extent getEntry(NodeOp op, StringRef name, int64_t i, Extent otherwise) {
  auto list = op.lookup<DenseI64ArrayAttr>(name);
  if (!list)
    return otherwise;
  return i < list.size() ? ifModerate(list[i]) : std::nullopt;
}

namespace {
/// One spatial axis of a pooling or a convolution.
struct Window {
  /// The input's length, and that of the kernel with its dilation.
  int64_t length, span;
  int64_t stride, before, after;
  bool isDilated;
  StringRef autoPad;

  bool keepsSize() const { return autoPad.starts_with("SAME_"); }
};
} // namespace

static std::optional<Window> getWindow(NodeOp op, ArrayRef<TypeProto> inputs,
                                       size_t weights, int axis) {
  int axes = inputs[0].tensor_type().shape().dim_size() - 2;
  Extent length = getExtent(inputs, 0, axis + 2);
  Extent kernel =
      getEntry(op, "kernel_shape", axis, getExtent(inputs, weights, axis + 2));
  Extent dilation = getEntry(op, "dilations", axis, 1);
  Extent stride = getEntry(op, "strides", axis, 1);
  Extent before = getEntry(op, "pads", axis, 0);
  Extent after = getEntry(op, "pads", axis + axes, 0);
  auto attr = op.lookup<StringAttr>("auto_pad");
  StringRef autoPad = attr && attr != "NOTSET" ? attr.getValue() : "";
  // Given both, some runtimes follow `auto_pad` and some `pads`.
  if (!length || !before || !after || kernel < 1 || dilation < 1 ||
      stride < 1 || (!autoPad.empty() && *before + *after > 0))
    return std::nullopt;
  int64_t span = (*kernel - 1) * *dilation + 1;
  return Window{*length, span,           *stride, *before,
                *after,  span != kernel, autoPad};
}

static Extent countWindows(NodeOp op, const Window &w, bool isPool) {
  // ONNX Runtime pads a pooling as if it weren't dilated.
  if (w.keepsSize())
    return isPool && w.isDilated ? Extent()
                                 : llvm::divideCeil(w.length, w.stride);
  // Runtimes round a negative quotient in either direction.
  int64_t room = w.length + w.before + w.after - w.span;
  Extent whole = room < 0 ? Extent() : room / w.stride + 1;
  if (op.lookupInt("ceil_mode", 0) == 0)
    return whole;
  int64_t count = llvm::divideCeilSigned(room, w.stride) + 1;
  // No window starts in the padding at the end.
  count -= (count - 1) * w.stride >= w.length + w.before;
  // Under VALID, ONNX Runtime heeds `ceil_mode` and the specification doesn't.
  return count < 1 || (!w.autoPad.empty() && count != whole) ? Extent() : count;
}

static Extent getTransposedLength(NodeOp op, const Window &w, int axis) {
  Extent extra = getEntry(op, "output_padding", axis, 0);
  if (!extra)
    return std::nullopt;
  int64_t full = (w.length - 1) * w.stride + w.span + *extra;
  if (!w.keepsSize())
    return ifModerate(full - w.before - w.after);
  // ONNX Runtime only ever crops to that size; others pad to it.
  return full < w.length * w.stride ? Extent() : w.length * w.stride;
}

static void correctWindows(NodeOp op, StringRef type,
                           ArrayRef<TypeProto> inputs, TypeProtos &outputs) {
  size_t weights = type == "QLinearConv" ? 3 : 1;
  for (int axis = 2; axis < inputs[0].tensor_type().shape().dim_size();
       ++axis) {
    Extent extent;
    if (std::optional<Window> window = getWindow(op, inputs, weights, axis - 2))
      extent = type == "ConvTranspose"
                   ? getTransposedLength(op, *window, axis - 2)
                   : countWindows(op, *window, type.ends_with("Pool"));
    for (TypeProto &output : outputs)
      setExtent(output, axis, extent);
  }
}

/// libonnx gives up halfway through an `output_shape` that is below the
/// input's.
static void correctGivenShape(NodeOp op, const TypeProto &input,
                              TypeProto &output) {
  int rank = input.tensor_type().shape().dim_size();
  int64_t count = op.lookup<DenseI64ArrayAttr>("output_shape").size();
  onnx::TensorShapeProto *shape = findShape(output);
  for (int axis = 2; shape && axis < rank; ++axis) {
    while (shape->dim_size() <= axis)
      shape->add_dim();
    int64_t entry = axis - rank + count;
    setExtent(output, axis,
              entry < 0 ? Extent() : getEntry(op, "output_shape", entry, {}));
  }
}

static Extent getScalarOperand(NodeOp op, unsigned number) {
  auto value = dyn_cast_if_present<DenseIntElementsAttr>(
      number < op.getNumOperands() ? getConstantValue(op.getOperand(number))
                                   : nullptr);
  return value && value.size() == 1
             ? ifModerate(value.getSplatValue<APInt>().getSExtValue())
             : std::nullopt;
}

/// libonnx has the wrong default for `onesided`, and counts frames in float32.
static void correctSTFT(NodeOp op, ArrayRef<TypeProto> inputs,
                        TypeProto &output) {
  Extent length = getExtent(inputs, 0, 1);
  Extent step = getScalarOperand(op, 1);
  Extent frame = getScalarOperand(op, 3);
  frame = frame ? frame : getExtent(inputs, 2, 0);
  bool isKnown = frame && length >= frame && step > 0;
  setExtent(output, 1, isKnown ? (*length - *frame) / *step + 1 : Extent());
  setExtent(output, 2,
            frame && op.lookupInt("onesided", 1) != 0 ? *frame / 2 + 1 : frame);
}

/// The letter of each axis of an Einsum's term; 0 for those of its ellipsis.
static std::string getLetters(StringRef term, int64_t rank) {
  auto [front, back] = term.split("...");
  int64_t hidden = rank - int64_t(front.size() + back.size());
  return front.str() + std::string(std::max<int64_t>(hidden, 0), 0) +
         back.str();
}

/// libonnx takes a letter's first extent, though a 1 is broadcast to the
/// others.
static void correctEinsum(NodeOp op, ArrayRef<TypeProto> inputs,
                          TypeProto &output) {
  std::string equation = op.lookup<StringAttr>("equation").str();
  llvm::erase(equation, ' ');
  auto [left, right] = StringRef(equation).split("->");
  SmallVector<StringRef> terms;
  left.split(terms, ',');
  std::map<char, onnx::TensorShapeProto::Dimension> extents;
  for (auto [term, input] : llvm::zip(terms, inputs)) {
    const auto &dims = input.tensor_type().shape().dim();
    for (auto [letter, dim] : llvm::zip(getLetters(term, dims.size()), dims)) {
      auto &joint = extents.try_emplace(letter, dim).first->second;
      if (dim.dim_value() == 1)
        continue;
      if (dim.has_dim_value() || joint.dim_value() == 1)
        joint = dim;
      else if (!joint.has_dim_value() && joint.dim_param() != dim.dim_param())
        joint.Clear();
    }
  }
  std::string term = right.str();
  if (!StringRef(equation).contains("->")) {
    term = "...";
    for (char letter : llvm::make_first_range(extents))
      if (left.count(letter) == 1)
        term += letter;
  }
  if (onnx::TensorShapeProto *shape = findShape(output))
    for (auto [letter, dim] :
         llvm::zip(getLetters(term, shape->dim_size()), *shape->mutable_dim()))
      if (letter != 0)
        dim = extents[letter];
}

/// Whether a Squeeze has a list of axes that may be empty, which ONNX Runtime
/// takes for all of them.
static bool maySqueezeAll(NodeOp op, ArrayRef<TypeProto> inputs) {
  if (auto axes = op.lookup<DenseI64ArrayAttr>("axes"))
    return axes.empty();
  return getExtent(inputs, 1, 0) == 0;
}

void resize::correctExtents(NodeOp op, StringRef type,
                            ArrayRef<TypeProto> inputs, TypeProtos &outputs) {
  if (inputs.empty() || outputs.empty())
    return;
  if (type == "ConvTranspose" && op.lookup<DenseI64ArrayAttr>("output_shape"))
    correctGivenShape(op, inputs[0], outputs[0]);
  else if (llvm::is_contained<StringRef>({"MaxPool", "AveragePool", "LpPool",
                                          "Conv", "ConvInteger", "QLinearConv",
                                          "DeformConv", "ConvTranspose"},
                                         type))
    correctWindows(op, type, inputs, outputs);
  else if (type == "STFT")
    correctSTFT(op, inputs, outputs[0]);
  else if (type == "Einsum")
    correctEinsum(op, inputs, outputs[0]);
  else if (type == "Squeeze" && maySqueezeAll(op, inputs))
    outputs[0].mutable_tensor_type()->clear_shape();
  // Given `split`, ONNX Runtime heeds `keepdims` and the specification doesn't.
  else if (type == "SplitToSequence" && !op.lookupInt("keepdims", 1) &&
           inputs.size() > 1 && inputs[1].has_tensor_type())
    outputs[0]
        .mutable_sequence_type()
        ->mutable_elem_type()
        ->mutable_tensor_type()
        ->clear_shape();
  // Only newer runtimes take these two for the inverse of a real transform.
  else if (type == "DFT" && op.lookupInt("inverse", 0) &&
           op.lookupInt("onesided", 0))
    for (int axis = 1; axis < outputs[0].tensor_type().shape().dim_size();
         ++axis)
      setExtent(outputs[0], axis, std::nullopt);
}

/// A pool's last window is dropped either by padding no more than the others
/// use, or by rounding down and padding as much as they use.
static SmallVector<DictionaryAttr>
restatePool(NodeOp op, ArrayRef<TypeProto> inputs, const TypeProto &output) {
  int axes = output.tensor_type().shape().dim_size() - 2;
  SmallVector<int64_t> less(2 * axes);
  SmallVector<int64_t> used(2 * axes);
  bool mayRoundDown = true;
  bool isAutomatic = false;
  for (int axis = 0; axis < axes; ++axis) {
    less[axis] = used[axis] = getEntry(op, "pads", axis, 0).value_or(0);
    int64_t after = less[axes + axis] =
        getEntry(op, "pads", axes + axis, 0).value_or(0);
    std::optional<Window> w = getWindow(op, inputs, 1, axis);
    Extent count = getExtent(output, 0, axis + 2);
    mayRoundDown &= w && count;
    if (!w || !count)
      continue;
    isAutomatic = !w->autoPad.empty();
    int64_t reach = std::max<int64_t>(
        (*count - 1) * w->stride + w->span - w->length - w->before, 0);
    less[axes + axis] = std::min(reach, after);
    used[axes + axis] = reach;
    // More padding would be counted in a mean, or be refused as past the
    // kernel.
    mayRoundDown &= isAutomatic || reach <= after ||
                    (!w->isDilated && !op.lookupInt("count_include_pad", 0));
  }

  Builder b(op.getContext());
  NamedAttribute roundDown("ceil_mode", b.getI64IntegerAttr(0));
  auto pad = [&](ArrayRef<int64_t> pads) {
    return NamedAttribute("pads", b.getDenseI64ArrayAttr(pads));
  };
  SmallVector<DictionaryAttr> proposals;
  if (!isAutomatic)
    proposals.push_back(b.getDictionaryAttr(pad(less)));
  if (mayRoundDown && op.lookupInt("ceil_mode", 0))
    proposals.push_back(isAutomatic
                            ? b.getDictionaryAttr(roundDown)
                            : b.getDictionaryAttr({roundDown, pad(used)}));
  return proposals;
}

SmallVector<DictionaryAttr>
resize::proposeRestatements(NodeOp op, ArrayRef<TypeProto> inputs,
                            const TypeProto &output) {
  Builder b(op.getContext());
  if (op.getOpType().ends_with("Pool"))
    return restatePool(op, inputs, output);
  if (op.is("STFT") && !op.lookup<Attribute>("onesided"))
    return {b.getDictionaryAttr(
        NamedAttribute("onesided", b.getI64IntegerAttr(1)))};
  if (!op.is("ConvTranspose") || op.lookup<Attribute>("output_shape"))
    return {};
  SmallVector<int64_t> lengths;
  for (const auto &dim :
       llvm::drop_begin(output.tensor_type().shape().dim(), 2)) {
    if (!dim.has_dim_value())
      return {};
    lengths.push_back(dim.dim_value());
  }
  return {b.getDictionaryAttr(
      NamedAttribute("output_shape", b.getDenseI64ArrayAttr(lengths)))};
}
