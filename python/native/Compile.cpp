//===- Compile.cpp - Reading, folding and compiling, for Python -----------===//

#include "Compile.h"
#include "Attempt.h"

using namespace mlir;
using namespace mlir::resize;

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

std::unique_ptr<Executable>
resize::compileIR(std::string ir, std::vector<std::string> constants,
                  Target target, std::string cpu, int threads, int vectorBits,
                  bool isLazy) {
  CompileOptions options = {{target, {cpu, vectorBits}, {}, threads}};
  options.linksPool = false;
  if (threads == 0)
    options.threads = LoadedModel::countThreads();
  if (cpu == "aarch64")
    throw PythonError("code for aarch64 can't run here; use resize-compile");
  Kernels kernels(std::move(ir), std::move(options));
  Signature signature = isLazy && target == Target::CPU
                            ? kernels.readSignature()
                            : kernels.get({})->signature;
  return std::make_unique<Executable>(std::move(signature), std::move(kernels),
                                      std::move(constants));
}
