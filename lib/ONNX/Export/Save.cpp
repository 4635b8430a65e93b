//===- Save.cpp - Writing a model -----------------------------------------===//

#include "lib/ONNX/Graphs.h"

#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "onnx/defs/parser.h"
#include "onnx/defs/printer.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Path.h"

#include <sstream>

using namespace mlir;
using namespace mlir::resize;
using onnx::TensorProto;

static std::vector<TensorProto *> getExternalTensors(onnx::ModelProto &model) {
  std::vector<TensorProto *> tensors;
  forEachTensor(*model.mutable_graph(), [&](TensorProto &tensor) {
    if (tensor.data_location() == TensorProto::EXTERNAL)
      tensors.push_back(&tensor);
  });
  return tensors;
}

static void embedExternalData(onnx::ModelProto &model) {
  for (TensorProto *tensor : getExternalTensors(model)) {
    tensor->clear_data_location();
    tensor->clear_external_data();
  }
}

/// Moves the tensors' data to `os`, which is the file `location`.
static void moveOut(ArrayRef<TensorProto *> tensors, StringRef location,
                    raw_ostream &os) {
  for (TensorProto *tensor : tensors) {
    // Runtimes map large tensors, which needs whole pages.
    size_t length = tensor->raw_data().size();
    os.write_zeros(llvm::offsetToAlignment(
        os.tell(), llvm::Align(length > 65536 ? 4096 : 16)));
    tensor->clear_external_data();
    for (auto [key, value] : {std::pair("location", location.str()),
                              {"offset", std::to_string(os.tell())},
                              {"length", std::to_string(length)}}) {
      onnx::StringStringEntryProto &entry = *tensor->add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    }
    os << tensor->raw_data();
    tensor->clear_raw_data();
  }
}

namespace {
/// Lets Protobuf write a model without a second copy of it in memory.
struct StreamAdaptor : google::protobuf::io::CopyingOutputStream {
  explicit StreamAdaptor(raw_ostream &os) : os(os) {}
  bool Write(const void *buffer, int size) override {
    os.write(static_cast<const char *>(buffer), size);
    return true;
  }
  raw_ostream &os;
};
} // namespace

static constexpr StringLiteral tooLarge =
    "the model is past Protobuf's limit of 2 GiB with its data inside; write "
    "it to an .onnx file with resize-compile --emit=onnx";

static llvm::Error writeText(const onnx::ModelProto &model, raw_ostream &os) {
  // The default, six digits, would change weights and scales.
  std::ostringstream stream;
  stream.precision(std::numeric_limits<double>::max_digits10);
  stream << model << "\n";
  std::string text = std::move(stream).str();
  // libonnx prints "..." for the data of most types.
  onnx::ModelProto parsed;
  if (!onnx::OnnxParser::Parse(parsed, text.c_str()).IsOK())
    return llvm::createStringError("ONNX's text syntax can't hold all of its "
                                   "data; write it to an .onnx file");
  os << text;
  return llvm::Error::success();
}

static llvm::Error write(const onnx::ModelProto &model, bool asText,
                         raw_ostream &os) {
  if (model.ByteSizeLong() > INT32_MAX)
    return llvm::createStringError(tooLarge);
  if (asText)
    return writeText(model, os);
  StreamAdaptor adaptor(os);
  google::protobuf::io::CopyingOutputStreamAdaptor stream(&adaptor);
  if (!model.SerializeToZeroCopyStream(&stream))
    return llvm::createStringError("the model can't be serialized");
  return llvm::Error::success();
}

LogicalResult Model::save(StringRef path) {
  return guard(UnknownLoc::get(context), [&] {
    bool asText = path.ends_with(".onnxtxt");
    if (asText || path == "-")
      embedExternalData(*proto);
    std::vector<TensorProto *> external = getExternalTensors(*proto);
    std::string dataPath = (path + ".data").str();
    // Both files are temporary until both are complete.
    llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &os) {
      if (external.empty())
        return write(*proto, asText, os);
      return llvm::writeToOutput(dataPath, [&](raw_ostream &data) {
        moveOut(external, llvm::sys::path::filename(dataPath), data);
        return write(*proto, asText, os);
      });
    });
    if (error)
      throw ModelError("can't write the model: " + toString(std::move(error)));
  });
}

LogicalResult Model::serialize(function_ref<char *(size_t)> allocate) {
  embedExternalData(*proto);
  size_t size = proto->ByteSizeLong();
  if (size > INT32_MAX || !proto->SerializeToArray(allocate(size), size))
    return emitError(UnknownLoc::get(context), tooLarge);
  return success();
}
