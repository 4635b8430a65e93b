//===- Load.cpp - From bytes to a model ready for import ------------------===//

#include "lib/ONNX/Graphs.h"

#include "google/protobuf/io/coded_stream.h"
#include "onnx/checker.h"
#include "onnx/defs/parser.h"
#include "onnx/inliner/inliner.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::resize;
using onnx::GraphProto;
using onnx::ModelProto;
using onnx::NodeProto;

[[noreturn]] static void refuseNesting() {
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

static void parseText(StringRef text, ModelProto &model) {
  if (text.starts_with("version https://git-lfs"))
    throw ModelError("this is a Git LFS pointer, not the model; run "
                     "'git lfs pull' to fetch it");
  checkTextNesting(text);
  std::string terminated = text.str();
  onnx::OnnxParser parser(terminated.c_str());
  onnx::Common::Status status = parser.Parse(model);
  if (status.IsOK() && !parser.EndOfInput())
    throw ModelError("there is more text after the model, at " +
                     parser.GetCurrentPos());
  if (!status.IsOK())
    throw ModelError("not an ONNX model: it is text, but not ONNX's syntax: " +
                     StringRef(status.ErrorMessage()).take_front(500));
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

namespace {
/// Measures what inlining would make, before it is made.
class SizeCheck {
public:
  explicit SizeCheck(ModelProto &model) {
    for (onnx::FunctionProto &function : *model.mutable_functions())
      functions[{function.domain(), function.name(), function.overload()}] =
          &function;
    visit(*model.mutable_graph()->mutable_node(), 0);
  }

private:
  void visit(google::protobuf::RepeatedPtrField<NodeProto> &nodes, int depth) {
    if (depth > nestingLimit)
      refuseNesting();
    for (NodeProto &node : nodes) {
      if (++count > nodeLimit)
        throw ModelError("the model has more nodes than the limit, " +
                         Twine(nodeLimit));
      forEachSubgraph(node, [&](GraphProto &graph) {
        visit(*graph.mutable_node(), depth + 1);
      });
      auto callee =
          functions.find({node.domain(), node.op_type(), node.overload()});
      if (callee != functions.end())
        visit(*callee->second->mutable_node(), depth + 1);
    }
  }

  std::map<std::array<StringRef, 3>, onnx::FunctionProto *> functions;
  int64_t count = 0;
};
} // namespace

static void inlineFunctions(ModelProto &model) {
  onnx::checker::check_function_call_cycles(model);
  SizeCheck check(model);
  if (model.functions().empty())
    return;
  // The inliner leaves a function alone unless the model imports its opsets.
  for (const onnx::FunctionProto &function : model.functions())
    for (const onnx::OperatorSetIdProto &opset : function.opset_import())
      if (getOpset(model, opset.domain()) == 0)
        *model.add_opset_import() = opset;
  onnx::inliner::InlineLocalFunctions(model);
}

/// Reads the tensor's data. It stays marked as external, for `save`.
static void readExternalData(onnx::TensorProto &tensor,
                             std::optional<StringRef> modelPath) {
  std::string location;
  uint64_t offset = 0;
  std::optional<uint64_t> length;
  std::string subject = "the external data of " + quote(tensor.name());
  for (const onnx::StringStringEntryProto &entry : tensor.external_data()) {
    if (entry.key() == "location")
      location = entry.value();
    else if ((entry.key() == "offset" || entry.key() == "length") &&
             !llvm::to_integer(
                 entry.value(),
                 entry.key() == "offset" ? offset : length.emplace(), 10))
      throw ModelError(subject + " has the " + entry.key() + " " +
                       quote(entry.value()));
  }
  subject += ", " + quote(location) + ",";
  if (!modelPath)
    throw ModelError(subject + " can be found only if the model is given as "
                               "a path");
  StringRef folder = llvm::sys::path::parent_path(*modelPath);
  int file = -1;
  try {
    file = onnx::checker::open_external_data(
        folder.empty() ? "." : folder.str(), location, tensor.name(), true);
  } catch (const std::exception &error) {
    throw ModelError(subject +
                     " is missing, or isn't a plain file inside the "
                     "model's folder: " +
                     error.what());
  }
  auto close =
      llvm::make_scope_exit([&] { (void)llvm::sys::fs::closeFile(file); });

  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(file, status) || offset > status.getSize() ||
      length.value_or(0) > status.getSize() - offset)
    throw ModelError(subject + " is truncated: it has " +
                     Twine(status.getSize()) + " bytes");
  std::string &data = *tensor.mutable_raw_data();
  data.resize(length.value_or(status.getSize() - offset));
  for (size_t done = 0; done < data.size();) {
    std::optional<size_t> read =
        llvm::expectedToOptional(llvm::sys::fs::readNativeFileSlice(
            file, {data.data() + done, data.size() - done}, offset + done));
    if (read.value_or(0) == 0)
      throw ModelError(subject + " can't be read");
    done += *read;
  }
}

static llvm::StringSet<> getInitializerNames(const GraphProto &graph) {
  llvm::StringSet<> names;
  for (const onnx::TensorProto &tensor : graph.initializer())
    names.insert(tensor.name());
  return names;
}

static void pinInputs(GraphProto &graph, const ModelOptions &options) {
  llvm::StringSet<> constants = getInitializerNames(graph);
  llvm::StringMap<onnx::TypeProto *> inputs;
  SmallVector<std::string> listing;
  for (onnx::ValueInfoProto &input : *graph.mutable_input()) {
    if (constants.contains(input.name()))
      continue;
    inputs[input.name()] = input.mutable_type();
    std::optional<Dimensions> shape = getDimensions(input.type());
    listing.push_back(quote(input.name()) + " (" +
                      (shape ? formatShape(*shape) : "any shape") + ")");
  }
  auto refuse = [&](const Twine &reason) {
    throw ModelError(reason + "; the model's inputs are " +
                     llvm::join(listing, ", "));
  };

  for (const auto &[name, extents] : options.inputShapes) {
    onnx::TypeProto *type = inputs.lookup(name);
    if (!type || !type->has_tensor_type())
      refuse("a shape is given for " + quote(name) + ", which is " +
             (constants.contains(name) ? "a constant" : "not a tensor input"));
    Dimensions old =
        getDimensions(*type).value_or(Dimensions(extents.size(), ""));
    std::string subject = "the shape given for " + quote(name);
    if (old.size() != extents.size())
      refuse(subject + " has rank " + Twine(extents.size()) + ", not " +
             Twine(old.size()));
    auto &dims = *type->mutable_tensor_type()->mutable_shape()->mutable_dim();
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
}

std::optional<Model> Model::load(MLIRContext *context, StringRef bytes,
                                 std::optional<StringRef> path,
                                 const ModelOptions &options) {
  auto proto = std::make_shared<ModelProto>();
  if (failed(guard(UnknownLoc::get(context), [&] {
        parseBytes(bytes, *proto);
        requireComplete(*proto);
        inlineFunctions(*proto);
        GraphProto &graph = *proto->mutable_graph();
        forEachGraph(graph, sortNodes);
        pinInputs(graph, options);
        forEachTensor(graph, [&](onnx::TensorProto &tensor) {
          if (tensor.data_location() == onnx::TensorProto::EXTERNAL)
            readExternalData(tensor, path);
        });
      })))
    return std::nullopt;
  return Model(context, proto, options.fractionalCorners);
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
  return load(context, (*file)->getBuffer(),
              path == "-" ? std::nullopt : std::optional(path), options);
}

std::optional<Model> Model::parse(MLIRContext *context, StringRef bytes,
                                  const ModelOptions &options) {
  return load(context, bytes, std::nullopt, options);
}

std::vector<std::string> Model::getConstantInputs() const {
  llvm::StringSet<> constants = getInitializerNames(proto->graph());
  std::vector<std::string> names;
  for (const onnx::ValueInfoProto &input : proto->graph().input())
    if (constants.contains(input.name()))
      names.push_back(toUTF8(input.name()));
  return names;
}
