//===- Compile.cpp - Reading, folding and compiling, for Python -----------===//

#include "Compile.h"
#include "Attempt.h"

#include "lib/Link/Link.h"
#include "resize/Driver/Network.h"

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

static std::optional<std::string> serialize(Model &model) {
  std::optional<std::string> bytes;
  auto allocate = [&](size_t size) { return bytes.emplace(size, 0).data(); };
  if (failed(model.serialize(allocate)))
    bytes.reset();
  return bytes;
}

static nb::bytes toBytes(StringRef text) {
  return nb::bytes(text.data(), text.size());
}

nb::bytes Source::fold() {
  std::shared_ptr<Work> work = read(*this);
  // A large model must not be in memory more often than it has to be.
  data = nb::bytes("");
  return toBytes(attempt(std::move(work), [](Work &work) {
    return work.model->foldInPlace() ? serialize(*work.model) : std::nullopt;
  }));
}

static std::optional<std::string> toJSON(ArrayRef<ResizeSummary> summaries) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printReportAsJSON(summaries, os);
  return text;
}

std::string Source::report() {
  return attempt(read(*this), [](Work &work) {
    auto summaries = work.model->report();
    return summaries ? toJSON(*summaries) : std::nullopt;
  });
}

std::string Source::reportNetwork(bool takeAll) {
  return attempt(read(*this), [takeAll](Work &work) {
    std::optional<Network> network = Network::split(*work.model, takeAll);
    return network ? toJSON(network->getSummaries()) : std::nullopt;
  });
}

static void requireNative(StringRef cpu) {
  if (cpu == "aarch64")
    throw PythonError("code for aarch64 can't run here; use resize-compile");
}

std::pair<nb::bytes, nb::bytes>
Source::splitNetwork(bool takeAll, std::string cpu, int threads) {
  requireNative(cpu);
  std::shared_ptr<Work> work = read(*this);
  data = nb::bytes("");
  using Pair = std::pair<std::string, std::string>;
  auto step = [=](Work &work) -> std::optional<Pair> {
    // One set of options may get several libraries of a model.
    std::optional<Network> network = Network::split(
        *work.model, takeAll, cpu + " " + std::to_string(threads));
    if (!network)
      return std::nullopt;
    auto objects =
        network->compile({Target::CPU, {cpu}, {}, threads}, work.stop);
    if (!objects)
      return std::nullopt;
    llvm::Expected<std::string> library = linkSharedLibrary(*objects, "");
    if (!library)
      throw PythonError(toString(library.takeError()));
    std::optional<std::string> model = serialize(*work.model);
    if (!model)
      return std::nullopt;
    return Pair(std::move(*model), std::move(*library));
  };
  auto [model, library] = attempt(std::move(work), step);
  return {toBytes(model), toBytes(library)};
}

std::unique_ptr<Executable>
resize::compileIR(std::string ir, std::vector<std::string> constants,
                  Target target, std::string cpu, int threads, int vectorBits,
                  bool isLazy) {
  CompileOptions options = {{target, {cpu, vectorBits}, {}, threads}};
  options.linksPool = false;
  if (threads == 0)
    options.threads = LoadedModel::countThreads();
  requireNative(cpu);
  Kernels kernels(std::move(ir), std::move(options));
  Signature signature = isLazy && target == Target::CPU
                            ? kernels.readSignature()
                            : kernels.get({})->signature;
  return std::make_unique<Executable>(std::move(signature), std::move(kernels),
                                      std::move(constants));
}
