//===- ResizeCompile.cpp - Compiles or folds a model ----------------------===//

#include "Commands.h"
#include "NetworkFiles.h"
#include "Tool.h"

#include "lib/Link/Link.h"
#include "resize/Driver/Layouts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::resize;
namespace cl = llvm::cl;
namespace path = llvm::sys::path;

/// Takes an option's name from the part of LLVM that has registered it.
static StringRef reclaim(StringRef name) {
  if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
    option->removeArgument();
  return name;
}

namespace {
enum class Emit { Shared, Object, LLVM, PTX, MLIR, Linalg, ONNX, Network };
enum class Report { None, Text, JSON };

class CompileCommand {
public:
  LogicalResult run(Session &session, Model &model) const;

private:
  Emit getEmit() const;
  std::string getPrefix() const;
  LogicalResult review(Session &session, ArrayRef<ResizeSummary> all,
                       ArrayRef<ResizeSummary> kept) const;
  LogicalResult parsePlan(Session &session, PipelineOptions &options) const;
  LogicalResult parseStrides(Session &session, ModuleOp module) const;
  std::optional<std::string> emitCode(Session &session, Compiler &compiler,
                                      ModuleOp module) const;
  LogicalResult compile(Session &session, const Model &model,
                        ModuleOp module) const;
  LogicalResult split(Session &session, Model &model) const;

  cl::opt<std::string> output{"o", cl::value_desc("file"),
                              cl::desc("Where to write; - is standard output"),
                              cl::cat(getToolCategory())};

  cl::opt<Emit> emitOption{
      "emit", cl::desc("What to write (default: by the output's extension)"),
      cl::values(
          clEnumValN(Emit::Shared, "shared",
                     "a shared library, and its C header"),
          clEnumValN(Emit::Object, "obj", "an object file, and its C header"),
          clEnumValN(Emit::LLVM, "llvm", "LLVM IR"),
          clEnumValN(Emit::PTX, "ptx", "the GPU kernels"),
          clEnumValN(Emit::MLIR, "mlir", "the vector loops or gpu.funcs"),
          clEnumValN(Emit::Linalg, "linalg",
                     "linalg in loops over rows, or over GPU threads"),
          clEnumValN(Emit::ONNX, "onnx",
                     "the model, with constant Resize sizes"),
          clEnumValN(Emit::Network, "onnxruntime",
                     "a network that calls our kernels, and their library")),
      cl::cat(getToolCategory())};

  cl::opt<std::string> node{"node", cl::value_desc("name"),
                            cl::desc("Compile only this Resize"),
                            cl::cat(getToolCategory())};

  cl::opt<bool> takeAll{
      "take-all",
      cl::desc("For onnxruntime, take each Resize even where that won't pay"),
      cl::cat(getToolCategory())};

  cl::opt<Report> report{
      "report", cl::ValueOptional,
      cl::desc("Print each Resize's shapes, and why they are dynamic"),
      cl::values(clEnumValN(Report::Text, "", ""),
                 clEnumValN(Report::Text, "text", "a line for each (default)"),
                 clEnumValN(Report::JSON, "json", "a JSON array")),
      cl::cat(getToolCategory())};

  cl::opt<bool> requireStatic{
      "require-static",
      cl::desc("Fail if the size of a Resize is still computed"),
      cl::cat(getToolCategory())};

  cl::opt<Target> target{
      "target", cl::desc("Where the code runs"),
      cl::values(clEnumValN(Target::CPU, "cpu", "the CPU (default)"),
                 clEnumValN(Target::CUDA, "cuda", "an NVIDIA GPU"),
                 clEnumValN(Target::EmulatedCUDA, "cuda-emulated",
                            "the GPU's kernels on the CPU, to check them")),
      cl::cat(getToolCategory())};

  cl::opt<std::string> cpu{
      "cpu", cl::init("native"), cl::value_desc("name,..."),
      cl::desc("native (default), x86-64, x86-64-v2 to -v4, or aarch64; of "
               "a list, the best is picked at run time"),
      cl::cat(getToolCategory())};

  cl::opt<std::string> gpuArch{
      "gpu-arch", cl::init("sm_80"), cl::value_desc("sm_XX"),
      cl::desc("The oldest GPU (default: sm_80)"), cl::cat(getToolCategory())};

  cl::opt<int> threads{
      reclaim("threads"), cl::init(1), cl::value_desc("count"),
      cl::desc("Most threads (default: 1); 0 for all that may be used"),
      cl::cat(getToolCategory())};

  cl::opt<int> vectorBits{"vector-bits", cl::Hidden,
                          cl::desc("Vector width, if not the CPU's own"),
                          cl::cat(getToolCategory())};

  cl::list<std::string> plan{
      "plan", cl::CommaSeparated, cl::value_desc("choice=value,..."),
      cl::desc("Force the CPU's method, order, arithmetic or batch, or a "
               "GPU's schedule, spacing or lanes"),
      cl::cat(getToolCategory())};

  cl::list<std::string> rowStrides{
      "row-stride", cl::value_desc("name[=axis,...]"),
      cl::desc("Take the stride of an input's or output's rows as an argument"),
      cl::cat(getToolCategory())};

  cl::opt<std::string> name{
      "name", cl::value_desc("identifier"),
      cl::desc("Prefix of the C functions (default: the output's name)"),
      cl::cat(getToolCategory())};
};
} // namespace

static constexpr StringLiteral overview =
    R"(Compiles an ONNX Resize and the data ops around it, or folds a model's sizes.

  resize-compile model.onnx -o libmodel.so --cpu=x86-64-v3
  resize-compile net.onnx -o folded.onnx --input-shape 'x=?x3x480x640' --report
  resize-compile net.onnx -o fast.onnx --emit=onnxruntime --report
)";

Emit CompileCommand::getEmit() const {
  if (emitOption.getNumOccurrences() > 0)
    return emitOption;
  return llvm::StringSwitch<Emit>(path::extension(output).lower())
      .Case(".o", Emit::Object)
      .Case(".ll", Emit::LLVM)
      .Case(".ptx", Emit::PTX)
      .Case(".mlir", Emit::MLIR)
      .Cases(".onnx", ".onnxtxt", Emit::ONNX)
      .Default(Emit::Shared);
}

std::string CompileCommand::getPrefix() const {
  StringRef stem = path::stem(output);
  if (getEmit() == Emit::Shared)
    stem.consume_front("lib");
  std::string prefix = toIdentifier(name.empty() ? stem : name);
  if (prefix.empty())
    return "model";
  return llvm::isDigit(prefix[0]) ? "model_" + prefix : prefix;
}

/// Reports on `all` the Resizes, and holds the `kept` ones to --require-static.
LogicalResult CompileCommand::review(Session &session,
                                     ArrayRef<ResizeSummary> all,
                                     ArrayRef<ResizeSummary> kept) const {
  auto print = [&](raw_ostream &os) {
    if (report == Report::Text)
      printReport(all, os);
    else if (report == Report::JSON)
      printReportAsJSON(all, os);
    return llvm::Error::success();
  };
  bool isTaken =
      output == "-" || llvm::sys::fs::equivalent(output, "/proc/self/fd/1");
  if (failed(check(session,
                   isTaken ? print(llvm::errs()) : writeFile("-", print))))
    return failure();
  if (std::optional<std::string> reason = explainComputedSizes(kept);
      reason && requireStatic)
    return refuse(session, "--require-static: " + *reason);
  return success();
}

static std::optional<std::string>
emitLibrary(Session &session, Compiler &compiler, StringRef soname) {
  std::optional<std::string> object = compiler.emitObject(Convention::Plain);
  if (!object)
    return std::nullopt;
  llvm::Expected<std::string> library = linkSharedLibrary(*object, soname);
  if (library)
    return std::move(*library);
  (void)check(session, library.takeError());
  return std::nullopt;
}

std::optional<std::string> CompileCommand::emitCode(Session &session,
                                                    Compiler &compiler,
                                                    ModuleOp module) const {
  switch (getEmit()) {
  case Emit::Shared:
    return emitLibrary(session, compiler,
                       isStream(output) ? "" : path::filename(output).str());
  case Emit::Object:
    return compiler.emitObject(Convention::Plain);
  case Emit::LLVM:
    return compiler.emitLLVM();
  case Emit::PTX:
    return compiler.emitPTX();
  default:
    std::string text;
    llvm::raw_string_ostream(text) << module << "\n";
    return text;
  }
}

/// The planning passes check the values.
LogicalResult CompileCommand::parsePlan(Session &session,
                                        PipelineOptions &options) const {
  bool isCPU = target == Target::CPU;
  llvm::StringMap<std::string *> names = {
      {"schedule", &options.gpuPlan.schedule},
      {"spacing", &options.gpuPlan.spacing}};
  if (isCPU)
    names = {{"method", &options.plan.method},
             {"order", &options.plan.order},
             {"arithmetic", &options.plan.arithmetic}};
  for (StringRef entry : plan) {
    auto [choice, value] = entry.split('=');
    if (names.contains(choice) && !value.empty())
      *names[choice] = value;
    else if (choice != (isCPU ? "batch" : "lanes") ||
             !llvm::to_integer(value, isCPU ? options.plan.batch
                                            : options.gpuPlan.lanes))
      return refuse(session, "--plan has " + quote(entry) +
                                 (isCPU ? "; it takes method=NAME, order=NAME, "
                                          "arithmetic=NAME and batch=COUNT"
                                        : "; for a GPU it takes schedule=NAME, "
                                          "spacing=NAME and lanes=COUNT"));
  }
  return success();
}

LogicalResult CompileCommand::parseStrides(Session &session,
                                           ModuleOp module) const {
  llvm::StringSet<> seen;
  for (StringRef entry : rowStrides) {
    auto [port, list] = entry.rsplit('=');
    SmallVector<int64_t> axes;
    bool isValid = seen.insert(port).second;
    if (entry.contains('='))
      for (StringRef axis : llvm::split(list, ','))
        isValid &= llvm::to_integer(axis, axes.emplace_back(), 10);
    if (!isValid)
      return refuse(session, "--row-stride has " + quote(entry) +
                                 "; it takes NAME or NAME=AXIS,..., once for "
                                 "each input or output");
    if (failed(addStrides(module, port, axes)))
      return failure();
  }
  return success();
}

LogicalResult CompileCommand::compile(Session &session, const Model &model,
                                      ModuleOp module) const {
  CompileOptions options = {{target, {cpu, vectorBits}, {}, threads, gpuArch},
                            getPrefix()};
  if (failed(parsePlan(session, options)) ||
      failed(parseStrides(session, module)))
    return failure();
  SmallString<128> header(output.getValue());
  path::replace_extension(header, "h");
  bool hasHeader = getEmit() <= Emit::Object && !isStream(output);
  if (hasHeader && header == output.getValue())
    return refuse(session, "the output can't end in .h; that is its header");
  if (hasHeader &&
      failed(checkReplaceable(session, "header", header, isGeneratedHeader)))
    return failure();

  Compiler compiler(module, options);
  if (failed(compiler.lowerTo(getEmit() == Emit::Linalg ? Stage::Tiled
                              : getEmit() == Emit::MLIR ? Stage::Scheduled
                                                        : Stage::LLVM)))
    return failure();
  // Linking resets the options.
  std::string codePath = output;
  std::optional<std::string> code = emitCode(session, compiler, module);
  OutputFiles files(model.getFiles());
  if (!code || failed(check(session, files.add(codePath, *code))) ||
      (hasHeader &&
       failed(check(
           session,
           files.add(header, getHeader(compiler.getSignature(), options))))))
    return failure();
  return check(session, files.commit());
}

LogicalResult CompileCommand::split(Session &session, Model &model) const {
  const cl::Option *others[] = {&node, &name, std::addressof(rowStrides),
                                &gpuArch};
  for (const cl::Option *option : others)
    if (option->getNumOccurrences() > 0)
      return refuse(session, "--emit=onnxruntime takes no --" + option->ArgStr);
  if (target != Target::CPU)
    return refuse(session, "--emit=onnxruntime is for --target=cpu");
  // The session has the say, so there is no limit unless one is given.
  PipelineOptions options = {
      target, {cpu, vectorBits}, {}, threads.getNumOccurrences() ? threads : 0};
  if (failed(parsePlan(session, options)))
    return failure();
  std::optional<Network> network = Network::split(model, takeAll);
  if (!network ||
      failed(review(session, network->getSummaries(), network->getSummaries())))
    return failure();
  std::string modelPath = output;
  return modelPath.empty()
             ? success()
             : writeNetwork(session, model, *network, options, modelPath);
}

LogicalResult CompileCommand::run(Session &session, Model &model) const {
  if (output.empty() && report == Report::None && !requireStatic)
    return refuse(session, "there is nothing to do; give -o FILE or --report");
  bool writesONNX = getEmit() == Emit::ONNX && !output.empty();
  if (writesONNX && !node.empty())
    return refuse(session, "--emit=onnx writes the whole model; drop --node");
  if (!plan.empty() && (writesONNX || output.empty()))
    return refuse(session, "--plan is for compiled code, and none is written");
  if (!rowStrides.empty() && (writesONNX || output.empty()))
    return refuse(session,
                  "--row-stride is for compiled code, and none is written");
  if (getEmit() == Emit::Network)
    return split(session, model);
  if (takeAll)
    return refuse(session, "--take-all is for --emit=onnxruntime");
  if (writesONNX || (output.empty() && node.empty())) {
    std::optional<std::vector<ResizeSummary>> summaries =
        writesONNX ? model.foldInPlace() : model.report();
    if (!summaries || failed(review(session, *summaries, *summaries)))
      return failure();
    return writesONNX ? model.save(output) : success();
  }
  std::optional<Model::Folded> folded = model.fold(node);
  if (!folded || failed(review(session, folded->summaries, folded->kept)))
    return failure();
  return output.empty() ? success() : compile(session, model, *folded->module);
}

int resize::resizeCompileMain(int argc, char **argv) {
  CompileCommand command;
  return runTool(argc, argv, overview, [&](Session &session, Model &model) {
    return command.run(session, model);
  });
}
