//===- Compile.cpp - Reading, folding and compiling, for Python -----------===//

#include "Compile.h"
#include "GIL.h"
#include "Jobs.h"

#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::resize;

namespace {
/// What the steps of one call work on.
struct Work : Session {
  std::optional<Model> model;
  std::stop_token stop;
};
} // namespace

/// Runs `step` as a job, so it must capture by value. Its diagnostics become
/// warnings, and an exception if it gives no result. Given the last pointer to
/// `work`, the job also frees that, which takes a while for a large model.
template <typename Step>
static auto attempt(std::shared_ptr<Work> work, Step step,
                    nb::handle borrowed = {}) {
  struct Outcome {
    std::invoke_result_t<Step, Work &> result;
    std::vector<std::string> errors, warnings;
  };
  auto outcome = std::make_shared<Outcome>();
  runJob(
      [work = std::move(work), step = std::move(step),
       outcome](std::stop_token stop) {
        work->stop = std::move(stop);
        outcome->result = step(*work);
        outcome->errors = work->errors;
        outcome->warnings = std::exchange(work->warnings, {});
      },
      borrowed);
  for (const std::string &warning : outcome->warnings)
    if (callPython([&] {
          return PyErr_WarnEx(PyExc_UserWarning, warning.c_str(),
                              /*stack_level=*/2);
        }) < 0)
      throw nb::python_error();
  if (!outcome->result)
    throw PythonError(llvm::join(outcome->errors, "\n"));
  return std::move(*outcome->result);
}

static std::shared_ptr<Work> read(Source &source) {
  auto step = [data = StringRef(source.data.c_str(), source.data.size()),
               isPath = source.isPath, options = source.options](Work &work) {
    work.model = isPath ? Model::open(&work.context, data, options)
                        : Model::parse(&work.context, data, options);
    return work.model ? std::optional(work.model->getFiles()) : std::nullopt;
  };
  auto work = std::make_shared<Work>();
  for (const std::string &file : attempt(work, step, source.data))
    source.files.emplace_back(file.data(), file.size());
  return work;
}

static std::optional<std::string> print(ModuleOp module) {
  if (!module)
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(os, OpPrintingFlags().enableDebugInfo());
  return text;
}

std::string Source::toMLIR() {
  return attempt(read(*this),
                 [](Work &work) { return print(work.model->import().get()); });
}

std::pair<std::string, std::vector<std::string>>
Source::foldToMLIR(const std::string &node) {
  std::shared_ptr<Work> work = read(*this);
  std::vector<std::string> constants = work->model->getConstantInputs();
  std::string ir = attempt(std::move(work), [node](Work &work) {
    std::optional<Model::Folded> folded = work.model->fold(node);
    return folded ? print(*folded->module) : std::nullopt;
  });
  return {std::move(ir), std::move(constants)};
}

nb::bytes Source::fold() {
  std::shared_ptr<Work> work = read(*this);
  // A large model must not be in memory more often than it has to be.
  data = nb::bytes("");
  std::string folded = attempt(std::move(work), [](Work &work) {
    std::optional<std::string> bytes;
    auto allocate = [&](size_t size) { return bytes.emplace(size, 0).data(); };
    if (!work.model->foldInPlace() || failed(work.model->serialize(allocate)))
      bytes.reset();
    return bytes;
  });
  return nb::bytes(folded.data(), folded.size());
}

std::string Source::report() {
  return attempt(read(*this), [](Work &work) {
    std::optional<std::string> text;
    if (auto summaries = work.model->report()) {
      llvm::raw_string_ostream os(text.emplace());
      printReportAsJSON(*summaries, os);
    }
    return text;
  });
}

static std::optional<std::pair<Signature, std::unique_ptr<LoadedModel>>>
load(Work &work, StringRef ir, const CompileOptions &options) {
  auto module = parseSourceString<ModuleOp>(ir, &work.context);
  if (!module)
    return std::nullopt;
  Compiler compiler(*module, options, work.stop);
  if (failed(compiler.lowerTo(Stage::LLVM)))
    return std::nullopt;
  auto object = compiler.emitObject(Convention::PackedInArray);
  if (!object)
    return std::nullopt;
  auto loaded = LoadedModel::load(*object, options.name);
  if (loaded)
    return std::pair(compiler.getSignature(), std::move(*loaded));
  work.errors.push_back(toString(loaded.takeError()));
  return std::nullopt;
}

std::unique_ptr<Executable>
resize::compileIR(std::string ir, std::vector<std::string> constants,
                  Target target, std::string cpu, int threads, int vectorBits) {
  CompileOptions options = {{target, {cpu, vectorBits}, {}, threads}};
  options.linksPool = false;
  if (threads == 0)
    options.threads = LoadedModel::countThreads();
  if (cpu == "aarch64")
    throw PythonError("code for aarch64 can't run here; use resize-compile");
  auto [signature, model] = attempt(std::make_shared<Work>(),
                                    [ir = std::move(ir), options](Work &work) {
                                      return load(work, ir, options);
                                    });
  return std::make_unique<Executable>(std::move(signature), std::move(model),
                                      std::move(constants));
}
