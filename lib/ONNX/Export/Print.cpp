//===- Print.cpp - A model in ONNX's text syntax --------------------------===//
//
// libonnx's printer leaves out what it can't print, and prints some things that
// its parser misreads. So the text is read back, and compared with the model.
//
//===----------------------------------------------------------------------===//

#include "Print.h"
#include "lib/ONNX/Protos.h"

#include "resize/Operators/Operators.h"

#include "google/protobuf/util/message_differencer.h"
#include "onnx/defs/printer.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <sstream>

using namespace mlir;
using namespace mlir::resize;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::util::MessageDifferencer;
using onnx::TensorProto;

namespace {
/// Prints every digit that a float needs, and never as an integer: the parser
/// makes an invalid attribute of `float = -1`.
struct FloatFormat : std::num_put<char> {
  iter_type do_put(iter_type out, std::ios_base &, char,
                   double x) const override {
    char buffer[32];
    StringRef text(buffer,
                   std::to_chars(buffer, std::end(buffer), x).ptr - buffer);
    out = llvm::copy(text, out);
    return text.find_first_of(".en") == StringRef::npos
               ? llvm::copy(StringRef(".0"), out)
               : out;
  }
  using std::num_put<char>::do_put;
};

/// The fields that the syntax has no place for, and that compute nothing.
struct IgnoreNotes : MessageDifferencer::IgnoreCriteria {
  bool
  IsIgnored(const Message &, const Message &, const FieldDescriptor *field,
            const std::vector<MessageDifferencer::SpecificField> &) override {
    return llvm::is_contained<std::string_view>({"doc_string", "metadata_props",
                                                 "denotation",
                                                 "quantization_annotation"},
                                                field->name());
  }
};
} // namespace

/// The printer reads most integers only from their typed fields.
static void unpackIntegers(TensorProto &tensor) {
  std::optional<Scalar> type = getScalarForDataType(tensor.data_type());
  if (!tensor.has_raw_data() || !type || !isInteger(*type) ||
      *type == Scalar::I64)
    return;
  const std::string &bytes = tensor.raw_data();
  size_t size = sizeOf(*type);
  for (size_t at = 0; at + size <= bytes.size(); at += size) {
    int64_t bits = 0;
    std::memcpy(&bits, &bytes[at], size);
    int64_t number = Expr(bits).to(*type).getInt();
    if (*type == Scalar::U32 || *type == Scalar::U64)
      tensor.add_uint64_data(number);
    else
      tensor.add_int32_data(number);
  }
  tensor.clear_raw_data();
}

/// The parser takes only identifiers for these names, which nothing refers to.
static void simplifyNames(onnx::NodeProto &node) {
  for (onnx::AttributeProto &attr : *node.mutable_attribute())
    if (attr.has_t())
      attr.mutable_t()->clear_name();
  forEachSubgraph(node, [](onnx::GraphProto &graph) {
    std::string &name = *graph.mutable_name();
    std::replace_if(name.begin(), name.end(), std::not_fn(llvm::isAlnum), '_');
    if (name.empty() || llvm::isDigit(name[0]))
      name.insert(0, "graph");
    llvm::for_each(*graph.mutable_node(), simplifyNames);
  });
}

/// Gives all numbers one form, so that equal data compares equal.
static void packTensors(onnx::ModelProto &model) {
  forEachTensor(*model.mutable_graph(), [](TensorProto &tensor) {
    if (!tensor.has_raw_data())
      tensor.set_raw_data(packFields(tensor));
    tensor.clear_float_data();
    tensor.clear_double_data();
    tensor.clear_int32_data();
    tensor.clear_int64_data();
    tensor.clear_uint64_data();
  });
}

static bool readsBack(const std::string &text, onnx::ModelProto model) {
  onnx::ModelProto parsed;
  try {
    if (!onnx::OnnxParser::Parse(parsed, text.c_str()).IsOK())
      return false;
  } catch (const std::logic_error &) {
    // It can't read a denormal number.
    return false;
  }
  packTensors(model);
  packTensors(parsed);
  google::protobuf::util::DefaultFieldComparator comparator;
  comparator.set_treat_nan_as_equal(true);
  MessageDifferencer differencer;
  differencer.set_field_comparator(&comparator);
  differencer.set_message_field_comparison(MessageDifferencer::EQUIVALENT);
  differencer.AddIgnoreCriteria(std::make_unique<IgnoreNotes>());
  return differencer.Compare(model, parsed);
}

llvm::Expected<std::string> resize::printModel(onnx::ModelProto &model) {
  forEachTensor(*model.mutable_graph(), unpackIntegers);
  llvm::for_each(*model.mutable_graph()->mutable_node(), simplifyNames);
  std::ostringstream stream;
  stream.imbue(std::locale(std::locale::classic(), new FloatFormat));
  stream << model << "\n";
  std::string text = std::move(stream).str();
  if (!readsBack(text, model))
    return llvm::createStringError("ONNX's text syntax can't hold all of the "
                                   "model; write it to an .onnx file");
  return text;
}
