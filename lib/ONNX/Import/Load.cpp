//===- Load.cpp - From bytes to a model ready for import ------------------===//

#include "Load.h"
#include "lib/ONNX/Infer.h"

#include "google/protobuf/io/coded_stream.h"
#include "onnx/defs/parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::ModelProto;
using onnx::NodeProto;

void resize::refuseNesting() {
  throw ModelError(
      "subgraphs and functions are nested deeper than the limit, " +
      Twine(nestingLimit));
}

/// libonnx's parser recurses without a limit of its own.
static void checkTextNesting(StringRef text) {
  int64_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '#')
      i = std::min(text.find('\n', i), text.size());
    else if (text[i] == '"')
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\';
    else if (StringRef("({[").contains(text[i]) && ++depth > 8 * nestingLimit)
      refuseNesting();
    else if (StringRef(")}]").contains(text[i]))
      depth = std::max<int64_t>(depth - 1, 0);
  }
}

/// The parser reads `float = -1` into two fields, which makes it invalid.
static void mendAttribute(onnx::AttributeProto &attr) {
  if (attr.type() == onnx::AttributeProto::FLOAT)
    attr.clear_i();
}

static void mendAttributes(NodeProto &node) {
  llvm::for_each(*node.mutable_attribute(), mendAttribute);
  forEachSubgraph(node, [](GraphProto &graph) {
    llvm::for_each(*graph.mutable_node(), mendAttributes);
  });
}

static void parseText(StringRef text, ModelProto &model) {
  if (text.starts_with("version https://git-lfs"))
    throw ModelError("this is a Git LFS pointer, not the model; run "
                     "'git lfs pull' to fetch it");
  checkTextNesting(text);
  std::string terminated = text.str();
  onnx::OnnxParser parser(terminated.c_str());
  onnx::Common::Status status;
  try {
    status = parser.Parse(model);
  } catch (const std::logic_error &) {
    throw ModelError("the number before " + parser.GetCurrentPos() +
                     " is too large or too small for ONNX's text syntax");
  }
  if (status.IsOK() && !parser.EndOfInput())
    throw ModelError("there is more text after the model, at " +
                     parser.GetCurrentPos());
  if (!status.IsOK())
    throw ModelError("not an ONNX model: it is text, but not ONNX's syntax: " +
                     StringRef(status.ErrorMessage()).take_front(500));
  for (onnx::FunctionProto &function : *model.mutable_functions()) {
    llvm::for_each(*function.mutable_attribute_proto(), mendAttribute);
    llvm::for_each(*function.mutable_node(), mendAttributes);
  }
  if (model.has_graph())
    llvm::for_each(*model.mutable_graph()->mutable_node(), mendAttributes);
}

static void parseBytes(StringRef bytes, ModelProto &model) {
  if (bytes.empty())
    throw ModelError("not an ONNX model: the file is empty");
  if (bytes.size() > INT32_MAX)
    throw ModelError("the model is past Protobuf's limit of 2 GiB; save its "
                     "weights as external data");
  std::string converted;
  ArrayRef<char> raw(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(raw) &&
      llvm::convertUTF16ToUTF8String(raw, converted))
    bytes = converted;
  // A binary model begins with field tags, which are control characters.
  if (llvm::none_of(bytes.take_front(64), [](unsigned char c) {
        return c < ' ' && !llvm::isSpace(c);
      })) {
    bytes.consume_front("\xEF\xBB\xBF");
    return parseText(bytes, model);
  }
  google::protobuf::io::CodedInputStream stream(bytes.bytes_begin(),
                                                bytes.size());
  stream.SetRecursionLimit(40 * nestingLimit);
  if (!model.ParseFromCodedStream(&stream) || !stream.ConsumedEntireMessage())
    throw ModelError("the file is truncated, corrupt, nested far past the "
                     "limit, or not an ONNX model");
}

static void requireComplete(const ModelProto &model) {
  if (!model.has_graph() || model.opset_import().empty())
    throw ModelError("the file is truncated or not an ONNX model: it has no " +
                     Twine(model.has_graph() ? "opset" : "graph"));
}

std::optional<Model> Model::load(MLIRContext *context, StringRef bytes,
                                 StringRef path, const ModelOptions &options) {
  auto state = std::make_shared<ModelState>();
  state->path = path;
  state->hash = llvm::xxh3_64bits(bytes);
  state->fractionalCorners = options.fractionalCorners;
  if (failed(guard(UnknownLoc::get(context), [&] {
        parseBytes(bytes, state->proto);
        requireComplete(state->proto);
        inlineFunctions(state->proto);
        readExternalData(*state);
        state->storedInputs = pinInputs(state->proto, options);
        forEachGraph(*state->proto.mutable_graph(), sortNodes);
      })))
    return std::nullopt;
  return Model(context, state);
}

std::optional<Model> Model::open(MLIRContext *context, StringRef path,
                                 const ModelOptions &options) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) {
    emitError(UnknownLoc::get(context), "can't read ")
        << quote(path) << ": " << file.getError().message();
    return std::nullopt;
  }
  return load(context, (*file)->getBuffer(), path == "-" ? "" : path, options);
}

std::optional<Model> Model::parse(MLIRContext *context, StringRef bytes,
                                  const ModelOptions &options) {
  return load(context, bytes, "", options);
}

std::vector<std::string> Model::getConstantInputs() const {
  llvm::StringSet<> constants = getInitializerNames(state->proto.graph());
  std::vector<std::string> names;
  for (const onnx::ValueInfoProto &input : state->proto.graph().input())
    if (constants.contains(input.name()))
      names.push_back(toUTF8(input.name()));
  return names;
}

std::vector<std::string> Model::getFiles() const {
  std::vector<std::string> files;
  if (!state->path.empty())
    files.push_back(state->path);
  for (StringRef file : state->dataFiles.keys())
    files.push_back(file.str());
  return files;
}

int64_t Model::getOpset() const { return resize::getOpset(state->proto, ""); }

bool Model::hasKnownOpset() const { return getOpset() <= getLatestOpset(); }

bool Model::usesDomain(StringRef prefix) const {
  return llvm::any_of(state->proto.graph().node(), [&](const NodeProto &node) {
    return node.domain().starts_with(prefix);
  });
}

uint64_t Model::getHash() const { return state->hash; }
