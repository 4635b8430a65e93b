//===- Tool.cpp - What the tools that read a model share ------------------===//

#include "Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace mlir;
using namespace mlir::resize;
namespace cl = llvm::cl;

cl::OptionCategory &resize::getToolCategory() {
  static cl::OptionCategory category("Options");
  return category;
}

namespace {
enum class Corners { Integer, Fractional };

struct ModelFlags {
  cl::opt<std::string> modelPath{cl::Positional, cl::Required,
                                 cl::desc("<.onnx or .onnxtxt file, or ->"),
                                 cl::cat(getToolCategory())};

  cl::list<std::string> inputShapes{
      "input-shape", cl::value_desc("name=1x3x?x?"),
      cl::desc("Pin an input's extents; ? keeps one as it is"),
      cl::cat(getToolCategory())};

  cl::list<std::string> inputValues{
      "input-value", cl::value_desc("name=0.25,0.5"),
      cl::desc("Pin an input's values, in row-major order"),
      cl::cat(getToolCategory())};

  cl::opt<Corners> corners{
      "align-corners", cl::desc("What align_corners divides by"),
      cl::values(clEnumValN(Corners::Integer, "integer",
                            "the output length (default)"),
                 clEnumValN(Corners::Fractional, "fractional",
                            "the input length times the scale")),
      cl::cat(getToolCategory())};
};
} // namespace

/// Reads each `NAME=LIST` of `option` into `pins`, an item at a time.
template <typename Item>
static bool parsePins(Session &session, const cl::list<std::string> &option,
                      char separator, StringRef example,
                      bool (*parseItem)(StringRef, Item &),
                      std::map<std::string, std::vector<Item>> &pins) {
  for (StringRef text : option) {
    auto [name, list] = text.rsplit('=');
    auto [entry, isNew] = pins.try_emplace(name.str());
    bool isValid = isNew && text.contains('=');
    if (!list.empty())
      for (StringRef item : llvm::split(list, separator))
        isValid &= parseItem(item, entry->second.emplace_back());
    if (isValid)
      continue;
    session.errors.push_back("--" + option.ArgStr.str() + " " + quote(text) +
                             (isNew ? " must look like " + example.str()
                                    : " names an input a second time"));
    return false;
  }
  return true;
}

static bool parseExtent(StringRef text, std::optional<int64_t> &extent) {
  return text == "?" || llvm::to_integer(text, extent.emplace(), 10);
}

/// Only the model can tell whether it is a number of the input's type.
static bool parseValue(StringRef text, std::string &value) {
  value = text;
  return true;
}

int resize::runTool(int argc, char **argv, StringRef overview,
                    function_ref<LogicalResult(Session &, Model &)> body) {
  llvm::InitLLVM init(argc, argv);
  // A file that grows past its limit is then a failed write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  ModelFlags flags;
  cl::HideUnrelatedOptions(getToolCategory());
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "resize-mlir " RESIZE_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, overview);
  // Linking resets the options.
  std::string modelPath = flags.modelPath;

  Session session;
  ModelOptions options;
  options.fractionalCorners = flags.corners == Corners::Fractional;
  std::optional<Model> model;
  if (parsePins(session, flags.inputShapes, 'x', "x=1x3x?x?", parseExtent,
                options.inputShapes) &&
      parsePins(session, flags.inputValues, ',', "ratio=0.25,0.5", parseValue,
                options.inputValues))
    model = Model::open(&session.context, modelPath, options);
  bool isDone = model && succeeded(body(session, *model));
  for (const std::string &warning : session.warnings)
    llvm::WithColor::warning(llvm::errs(), modelPath) << warning << "\n";
  for (const std::string &error : session.errors)
    llvm::WithColor::error(llvm::errs(), modelPath) << error << "\n";
  return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
}

LogicalResult resize::check(Session &session, llvm::Error error) {
  return error ? refuse(session, toString(std::move(error))) : success();
}

LogicalResult resize::refuse(Session &session, const Twine &message) {
  session.errors.push_back(message.str());
  return failure();
}

LogicalResult resize::checkReplaceable(Session &session, StringRef what,
                                       StringRef path,
                                       function_ref<bool(StringRef)> isOurs) {
  if (!llvm::sys::fs::exists(path))
    return success();
  if (!isStream(path))
    if (auto file = llvm::MemoryBuffer::getFile(path);
        file && isOurs((*file)->getBuffer()))
      return success();
  return refuse(session,
                "the " + what + " would replace " + quote(path) +
                    ", which resize-compile didn't write as one; move "
                    "that file, or choose another name for the output");
}
