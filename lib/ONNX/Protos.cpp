//===- Protos.cpp - Types, tensors and attributes, both ways --------------===//

#include "Protos.h"

#include "resize/Operators/Operators.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Matchers.h"
#include "onnx/defs/parser.h"
#include "onnx/defs/printer.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::AttributeProto;
using onnx::TensorProto;
using onnx::TypeProto;

/// Larger tensors are resources, which MLIR neither hashes nor copies.
static constexpr int64_t denseLimit = 4 * foldLimit;

static Type importElementType(MLIRContext *context, int dataType) {
  if (std::optional<Scalar> scalar = getScalarForDataType(dataType))
    return getModelType(context, *scalar);
  if (!TensorProto::DataType_IsValid(dataType))
    throw ModelError("the element type " + Twine(dataType) + " isn't known");
  return OnnxType::get(context,
                       StringRef(TensorProto::DataType_Name(dataType)).lower());
}

static int exportElementType(Type type) {
  TensorProto::DataType dataType = TensorProto::UNDEFINED;
  if (auto named = dyn_cast<OnnxType>(type))
    return TensorProto::DataType_Parse(named.getText().upper(), &dataType)
               ? dataType
               : TensorProto::UNDEFINED;
  if (std::optional<Scalar> scalar = getScalar(type))
    return getDataType(*scalar);
  return dataType;
}

Type resize::getUnknownType(MLIRContext *context) {
  return UnrankedTensorType::get(OnnxType::get(context, "undefined"));
}

Type resize::dropShape(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor ? UnrankedTensorType::get(tensor.getElementType())
                : getUnknownType(type.getContext());
}

/// MLIR counts a static type's elements in an int64.
static int64_t countElements(ArrayRef<int64_t> shape) {
  // Each node can double a rank, so a small file could fill memory.
  if (shape.size() > rankLimit)
    throw ModelError("a tensor has rank " + Twine(shape.size()) +
                     "; the limit is " + Twine(rankLimit));
  constexpr int64_t widest = 16;
  std::optional<int64_t> bytes = widest;
  for (int64_t extent : shape)
    if (bytes && extent > 0)
      bytes = llvm::checkedMul(*bytes, extent);
  if (!bytes)
    throw ModelError("a tensor is too large: its size in bytes overflows");
  return llvm::is_contained(shape, 0) ? 0 : *bytes / widest;
}

static RankedTensorType getCheckedType(ArrayRef<int64_t> shape, Type element) {
  countElements(shape);
  return RankedTensorType::get(shape, element);
}

Type resize::importType(MLIRContext *context, const TypeProto &type) {
  if (type.value_case() == TypeProto::VALUE_NOT_SET)
    return getUnknownType(context);
  if (!type.has_tensor_type())
    return OnnxType::get(context, onnx::ProtoToString(type));
  Type element = importElementType(context, type.tensor_type().elem_type());
  std::optional<Dimensions> dimensions = getDimensions(type);
  if (!dimensions)
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> shape;
  for (const Dimension &dimension : *dimensions) {
    const auto *extent = std::get_if<int64_t>(&dimension);
    shape.push_back(extent ? *extent : ShapedType::kDynamic);
  }
  return getCheckedType(shape, element);
}

TypeProto resize::exportType(Type type) {
  TypeProto proto;
  if (auto other = dyn_cast<OnnxType>(type)) {
    if (!onnx::OnnxParser::Parse(proto, other.getText().str().c_str()).IsOK())
      proto.Clear();
    return proto;
  }
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor || type == getUnknownType(type.getContext()))
    return proto;
  proto.mutable_tensor_type()->set_elem_type(
      exportElementType(tensor.getElementType()));
  if (!tensor.hasRank())
    return proto;
  auto &shape = *proto.mutable_tensor_type()->mutable_shape();
  for (int64_t extent : tensor.getShape()) {
    auto &dim = *shape.add_dim();
    if (!ShapedType::isDynamic(extent))
      dim.set_dim_value(extent);
  }
  return proto;
}

static int64_t getBitWidth(int dataType) {
  if (std::optional<Scalar> scalar = getScalarForDataType(dataType))
    return 8 * sizeOf(*scalar);
  StringRef name = TensorProto::DataType_Name(dataType);
  if (name.ends_with("INT2"))
    return 2;
  return name.ends_with("INT4") || name.starts_with("FLOAT4") ? 4 : 8;
}

int64_t resize::getDataSize(const TensorProto &tensor) {
  int64_t count =
      countElements({tensor.dims().data(), size_t(tensor.dims_size())});
  int64_t bits = getBitWidth(tensor.data_type());
  return bits < 8 ? llvm::divideCeil(count * bits, 8) : count * (bits / 8);
}

std::string resize::packFields(const TensorProto &tensor) {
  size_t size = std::max<int64_t>(getBitWidth(tensor.data_type()) / 8, 1);
  std::string bytes;
  auto append = [&](const auto &field) {
    for (auto number : field)
      bytes.append(reinterpret_cast<const char *>(&number),
                   std::min(size, sizeof(number)));
  };
  append(tensor.float_data());
  append(tensor.double_data());
  append(tensor.int32_data());
  append(tensor.int64_data());
  append(tensor.uint64_data());
  return bytes;
}

static RankedTensorType getTypeOf(MLIRContext *context, const TensorProto &data,
                                  ArrayRef<int64_t> shape) {
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 0; }))
    throw ModelError("tensor " + quote(data.name()) +
                     " has a negative dimension");
  return getCheckedType(shape, importElementType(context, data.data_type()));
}

ElementsAttr resize::importTensor(MLIRContext *context,
                                  const TensorProto &tensor,
                                  const std::shared_ptr<void> &owner) {
  RankedTensorType type = getTypeOf(
      context, tensor, {tensor.dims().data(), size_t(tensor.dims_size())});
  int64_t count = type.getNumElements();
  auto requireSize = [&](int64_t found, int64_t needed, StringRef unit) {
    if (found != needed)
      throw ModelError("the data of tensor " + quote(tensor.name()) +
                       " doesn't match its shape: it has " + Twine(found) +
                       " " + unit + ", and needs " + Twine(needed));
  };
  if (tensor.data_type() == TensorProto::STRING) {
    requireSize(tensor.string_data_size(), count, "strings");
    return DenseStringElementsAttr::get(
        type, llvm::to_vector_of<StringRef>(tensor.string_data()));
  }

  bool isShared = tensor.has_raw_data() && owner;
  std::string packed = tensor.has_raw_data() ? "" : packFields(tensor);
  const std::string &data = tensor.has_raw_data() ? tensor.raw_data() : packed;
  ArrayRef<char> bytes(data.data(), data.size());
  requireSize(bytes.size(), getDataSize(tensor), "bytes");
  if (tensor.data_type() == TensorProto::BOOL ||
      (count <= denseLimit && getScalar(type)))
    return getDenseAttr(type, data);
  return DenseResourceElementsAttr::get(
      type, "weights",
      isShared ? UnmanagedAsmResourceBlob::allocateWithAlign(
                     bytes, 8, [owner](void *, size_t, size_t) {})
               : HeapAsmResourceBlob::allocateAndCopyWithAlign(bytes, 8));
}

ElementsAttr resize::importSparseTensor(MLIRContext *context,
                                        const onnx::SparseTensorProto &sparse) {
  RankedTensorType type =
      getTypeOf(context, sparse.values(),
                {sparse.dims().data(), size_t(sparse.dims_size())});
  ElementsAttr values = importTensor(context, sparse.values(), nullptr);
  ElementsAttr given = importTensor(context, sparse.indices(), nullptr);
  if (!getScalar(type))
    return nullptr;

  // An index is either a position or a row of coordinates.
  int64_t count = type.getNumElements();
  ArrayRef<int64_t> extents =
      given.getShapedType().getRank() == 2 ? type.getShape() : ArrayRef(count);
  auto refuse = [] {
    throw ModelError("a sparse tensor's indices don't match its shape");
  };
  if (type.getRank() == 0 || values.getShapedType().getRank() != 1 ||
      given.size() != values.size() * int64_t(extents.size()) ||
      !given.getElementType().isSignlessInteger(64))
    refuse();
  DenseElementsAttr indices = densify(given);
  Exprs shape(type.getShape().begin(), type.getShape().end());
  SmallVector<int64_t> coordinates;
  for (int64_t i = 0, next = 0; i < values.size(); ++i) {
    int64_t position = 0;
    for (int64_t extent : extents) {
      int64_t index = readElement(indices, Scalar::I64, next++).getInt();
      if (index < 0 || index >= extent)
        refuse();
      position = position * extent + index;
    }
    for (Expr coordinate : delinearize(position, shape))
      coordinates.push_back(coordinate.getInt());
  }
  auto rows = RankedTensorType::get({values.size(), type.getRank()},
                                    given.getElementType());
  ElementsAttr attr = SparseElementsAttr::get(
      type, DenseIntElementsAttr::get(rows, coordinates), densify(values));
  return count > foldLimit ? attr : ElementsAttr(densify(attr));
}

TensorProto resize::makeList(ArrayRef<int64_t> numbers) {
  TensorProto tensor;
  tensor.set_data_type(TensorProto::INT64);
  tensor.add_dims(numbers.size());
  tensor.mutable_int64_data()->Add(numbers.begin(), numbers.end());
  return tensor;
}

void resize::appendRaw(std::string &bytes, Expr element) {
  int64_t size = sizeOf(element.getType());
  int64_t bits = element.bitcast(integerOfSize(size)).getInt();
  bytes.append(reinterpret_cast<const char *>(&bits), size);
}

TensorProto resize::exportTensor(ElementsAttr attr) {
  TensorProto tensor;
  tensor.set_data_type(exportElementType(attr.getElementType()));
  for (int64_t extent : attr.getShapedType().getShape())
    tensor.add_dims(extent);
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr);
  std::optional<Scalar> type = getScalar(attr.getElementType());
  if (!dense || !type || isComplex(*type) || dense.size() > denseLimit)
    return tensor;
  std::string &bytes = *tensor.mutable_raw_data();
  for (int64_t i = 0; i < dense.size(); ++i)
    appendRaw(bytes, readElement(dense, *type, i));
  return tensor;
}

Attribute resize::importAttribute(MLIRContext *context,
                                  const AttributeProto &attr,
                                  const std::shared_ptr<void> &owner) {
  Builder b(context);
  switch (attr.type()) {
  case AttributeProto::FLOAT:
    return b.getF32FloatAttr(attr.f());
  case AttributeProto::INT:
    return b.getI64IntegerAttr(attr.i());
  case AttributeProto::STRING:
    return b.getStringAttr(attr.s());
  case AttributeProto::TENSOR:
    return importTensor(context, attr.t(), owner);
  case AttributeProto::FLOATS:
    return b.getDenseF32ArrayAttr(llvm::to_vector(attr.floats()));
  case AttributeProto::INTS:
    return b.getDenseI64ArrayAttr(llvm::to_vector(attr.ints()));
  case AttributeProto::STRINGS:
    return b.getStrArrayAttr(llvm::to_vector_of<StringRef>(attr.strings()));
  default:
    // The rare kinds are kept whole, as Protobuf bytes.
    return b.getDictionaryAttr(
        b.getNamedAttr("proto", b.getStringAttr(attr.SerializeAsString())));
  }
}

AttributeProto resize::exportAttribute(NamedAttribute attr) {
  AttributeProto proto;
  TypeSwitch<Attribute>(attr.getValue())
      .Case([&](FloatAttr value) {
        proto.set_type(AttributeProto::FLOAT);
        proto.set_f(value.getValueAsDouble());
      })
      .Case([&](IntegerAttr value) {
        proto.set_type(AttributeProto::INT);
        proto.set_i(value.getValue().getSExtValue());
      })
      .Case([&](StringAttr value) {
        proto.set_type(AttributeProto::STRING);
        proto.set_s(value.str());
      })
      .Case([&](DenseF32ArrayAttr values) {
        proto.set_type(AttributeProto::FLOATS);
        for (float value : values.asArrayRef())
          proto.add_floats(value);
      })
      .Case([&](DenseI64ArrayAttr values) {
        proto.set_type(AttributeProto::INTS);
        for (int64_t value : values.asArrayRef())
          proto.add_ints(value);
      })
      .Case([&](ArrayAttr values) {
        proto.set_type(AttributeProto::STRINGS);
        for (Attribute value : values)
          if (auto text = dyn_cast<StringAttr>(value))
            proto.add_strings(text.str());
      })
      .Case([&](ElementsAttr value) {
        proto.set_type(AttributeProto::TENSOR);
        *proto.mutable_t() = exportTensor(value);
      })
      .Case([&](DictionaryAttr value) {
        auto bytes = value.getAs<StringAttr>("proto");
        if (!bytes || !proto.ParseFromString(bytes.str()))
          proto.Clear();
      });
  proto.set_name(attr.getName().str());
  return proto;
}

DenseElementsAttr resize::getConstantValue(Value value) {
  DenseIntOrFPElementsAttr attr;
  if (value && matchPattern(value, m_Constant(&attr)) &&
      attr.getElementType().isIntOrFloat() && attr.size() <= denseLimit)
    return attr;
  return nullptr;
}
