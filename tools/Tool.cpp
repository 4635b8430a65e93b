//===- Tool.cpp - What the tools that read a model share ------------------===//

#include "Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace mlir;
using namespace mlir::resize;
namespace cl = llvm::cl;

cl::OptionCategory &resize::getToolCategory() {
  static cl::OptionCategory category("Options");
  return category;
}

static cl::opt<std::string>
    modelPath(cl::Positional, cl::Required,
              cl::desc("<.onnx or .onnxtxt file, or ->"),
              cl::cat(getToolCategory()));

static cl::list<std::string>
    inputShapes("input-shape", cl::value_desc("name=1x3x?x?"),
                cl::desc("Pin an input's extents; ? keeps one as it is"),
                cl::cat(getToolCategory()));

static cl::list<std::string>
    inputValues("input-value", cl::value_desc("name=0.25,0.5"),
                cl::desc("Pin an input's values, in row-major order"),
                cl::cat(getToolCategory()));

namespace {
enum class Corners { Integer, Fractional };
} // namespace

static cl::opt<Corners>
    corners("align-corners", cl::desc("What align_corners divides by"),
            cl::values(clEnumValN(Corners::Integer, "integer",
                                  "the output length (default)"),
                       clEnumValN(Corners::Fractional, "fractional",
                                  "the input length times the scale")),
            cl::cat(getToolCategory()));

static LogicalResult parseInputShape(Session &session, StringRef text,
                                     ModelOptions &options) {
  auto [name, shape] = text.rsplit('=');
  auto [entry, isNew] = options.inputShapes.try_emplace(name.str());
  bool isValid = isNew && text.contains('=');
  if (!shape.empty())
    for (StringRef extent : llvm::split(shape, 'x'))
      if (std::optional<int64_t> &pinned = entry->second.emplace_back();
          extent != "?")
        isValid &= llvm::to_integer(extent, pinned.emplace(), 10);
  if (!isValid)
    session.errors.push_back("--input-shape " + quote(text) +
                             (isNew ? " must look like x=1x3x?x?"
                                    : " names an input a second time"));
  return success(isValid);
}

static LogicalResult parseInputValue(Session &session, StringRef text,
                                     ModelOptions &options) {
  auto [name, values] = text.rsplit('=');
  auto [entry, isNew] = options.inputValues.try_emplace(name.str());
  if (!values.empty())
    for (StringRef value : llvm::split(values, ','))
      entry->second.push_back(value.str());
  if (isNew && text.contains('='))
    return success();
  session.errors.push_back("--input-value " + quote(text) +
                           (isNew ? " must look like ratio=0.25,0.5"
                                  : " names an input a second time"));
  return failure();
}

int resize::runTool(int argc, char **argv, StringRef overview,
                    function_ref<LogicalResult(Session &, Model &)> body) {
  llvm::InitLLVM init(argc, argv);
  // A file that grows past its limit is then a failed write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  cl::HideUnrelatedOptions(getToolCategory());
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "resize-mlir " RESIZE_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, overview);

  Session session;
  ModelOptions options;
  options.fractionalCorners = corners == Corners::Fractional;
  std::optional<Model> model;
  if (llvm::all_of(inputShapes,
                   [&](StringRef text) {
                     return succeeded(parseInputShape(session, text, options));
                   }) &&
      llvm::all_of(inputValues, [&](StringRef text) {
        return succeeded(parseInputValue(session, text, options));
      }))
    model = Model::open(&session.context, modelPath, options);
  bool isDone = model && succeeded(body(session, *model));
  for (const std::string &warning : session.warnings)
    llvm::WithColor::warning(llvm::errs(), modelPath) << warning << "\n";
  for (const std::string &error : session.errors)
    llvm::WithColor::error(llvm::errs(), modelPath) << error << "\n";
  return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
}

LogicalResult resize::check(Session &session, llvm::Error error) {
  if (!error)
    return success();
  session.errors.push_back(toString(std::move(error)));
  return failure();
}
