//===- Save.cpp - Writing a model -----------------------------------------===//

#include "Print.h"
#include "lib/ONNX/ModelState.h"

#include "resize/Support/OutputFiles.h"

#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

/// Where a tensor's data begins, if that before it ends at `end`.
static uint64_t getOffset(const TensorProto &tensor, uint64_t end) {
  // Runtimes map large tensors, which needs whole pages.
  return llvm::alignTo(end, tensor.raw_data().size() > 65536 ? 4096 : 16);
}

/// Moves the tensors' data to `os`, which is the file `location`.
static void moveOut(ArrayRef<TensorProto *> tensors, StringRef location,
                    raw_ostream &os) {
  for (TensorProto *tensor : tensors) {
    os.write_zeros(getOffset(*tensor, os.tell()) - os.tell());
    tensor->clear_external_data();
    for (auto [key, value] :
         {std::pair("location", location.str()),
          {"offset", std::to_string(os.tell())},
          {"length", std::to_string(tensor->raw_data().size())}}) {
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
    "it to an .onnx file with resize-compile";

static llvm::Error write(onnx::ModelProto &model, bool asText,
                         raw_ostream &os) {
  if (model.ByteSizeLong() > INT32_MAX)
    return llvm::createStringError(tooLarge);
  if (asText) {
    llvm::Expected<std::string> text = printModel(model);
    if (text)
      os << *text;
    return text.takeError();
  }
  StreamAdaptor adaptor(os);
  google::protobuf::io::CopyingOutputStreamAdaptor stream(&adaptor);
  if (!model.SerializeToZeroCopyStream(&stream))
    return llvm::createStringError("the model can't be serialized");
  return llvm::Error::success();
}

static std::unique_ptr<llvm::MemoryBuffer> readIfPlain(StringRef path) {
  if (!llvm::sys::fs::is_regular_file(path))
    return nullptr;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return file ? std::move(*file) : nullptr;
}

/// Whether the file is already what `moveOut` would write.
static bool holds(StringRef path, ArrayRef<TensorProto *> tensors) {
  std::unique_ptr<llvm::MemoryBuffer> file = readIfPlain(path);
  uint64_t end = 0;
  return file &&
         llvm::all_of(tensors,
                      [&](const TensorProto *tensor) {
                        uint64_t offset = getOffset(*tensor, end);
                        end = offset + tensor->raw_data().size();
                        return file->getBuffer().slice(offset, end) ==
                               tensor->raw_data();
                      }) &&
         end == file->getBufferSize();
}

/// Whether there is a model at `path` that has data in the file `data`.
static bool refersTo(StringRef path, StringRef data) {
  std::unique_ptr<llvm::MemoryBuffer> file = readIfPlain(path);
  onnx::ModelProto model;
  if (!file || !model.ParseFromString(std::string_view(file->getBuffer())))
    return false;
  return llvm::any_of(
      getExternalTensors(model), [&](const TensorProto *tensor) {
        return llvm::any_of(tensor->external_data(), [&](const auto &entry) {
          return entry.key() == "location" &&
                 llvm::sys::path::remove_leading_dotslash(entry.value()) ==
                     llvm::sys::path::filename(data);
        });
      });
}

/// The usual name for the data of the model at `path`, unless another model may
/// need that file, or it is a link, which runtimes don't follow.
static std::string getDataPath(StringRef path, ArrayRef<TensorProto *> tensors,
                               const OutputFiles &files) {
  using llvm::sys::path::parent_path;
  StringRef folder = parent_path(path).empty() ? "." : parent_path(path);
  if (llvm::sys::fs::is_symlink_file(path) &&
      !llvm::sys::fs::equivalent(parent_path(getRealPath(path)), folder))
    throw ModelError("can't write " + quote(path) +
                     ": it is a link into another folder, and its data can't "
                     "lie beside both; choose another name");
  auto isFree = [&](StringRef name) {
    return !files.isInput(name) && !llvm::sys::fs::is_symlink_file(name) &&
           (!llvm::sys::fs::exists(name) || refersTo(path, name) ||
            holds(name, tensors));
  };
  std::string name = (path + ".data").str();
  for (int i = 1; !isFree(name); ++i)
    name = (path + "." + Twine(i) + ".data").str();
  return name;
}

LogicalResult Model::save(StringRef path) {
  // A model that takes the input's place may take that of its data too.
  bool isInPlace =
      !state->path.empty() && getRealPath(path) == getRealPath(state->path);
  OutputFiles files(isInPlace ? std::vector<std::string>() : getFiles());
  return save(path, files);
}

LogicalResult Model::save(StringRef path, OutputFiles &files) {
  onnx::ModelProto &proto = state->proto;
  Location loc = UnknownLoc::get(context);
  auto check = [](llvm::Error error) {
    if (error)
      throw ModelError(toString(std::move(error)));
  };
  return guard(loc, [&] {
    bool asText = path.ends_with_insensitive(".onnxtxt");
    if (asText || isStream(path))
      embedExternalData(proto);
    if (std::vector<TensorProto *> external = getExternalTensors(proto);
        !external.empty()) {
      std::string dataPath = getDataPath(path, external, files);
      if (dataPath != path.str() + ".data")
        emitWarning(loc, "the weights go to ")
            << quote(dataPath) << ", as another model may need the usual file";
      auto writeData = [&](raw_ostream &os) {
        moveOut(external, llvm::sys::path::filename(dataPath), os);
        return llvm::Error::success();
      };
      check(files.add(dataPath, writeData, /*sibling=*/path));
    }
    check(files.add(path,
                    [&](raw_ostream &os) { return write(proto, asText, os); }));
    check(files.commit());
  });
}

LogicalResult Model::serialize(function_ref<char *(size_t)> allocate) {
  embedExternalData(state->proto);
  size_t size = state->proto.ByteSizeLong();
  if (size > INT32_MAX || !state->proto.SerializeToArray(allocate(size), size))
    return emitError(UnknownLoc::get(context), tooLarge);
  return success();
}
