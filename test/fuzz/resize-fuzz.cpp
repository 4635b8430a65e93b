//===- resize-fuzz.cpp - Fuzzes import, folding and partitioning ----------===//

#include "resize/ONNX/Model.h"
#include "resize/Partition/Partition.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::resize;

/// MLIR, LLVM and Protobuf aren't instrumented, so they don't undo the
/// poisoning that their inline allocators and containers do in our code.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0";
}

/// A context is slow to make and only ever grows, so each serves a few inputs.
static MLIRContext &getContext() {
  static std::optional<MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % 128 == 0)
    context.emplace(MLIRContext::Threading::DISABLED);
  return *context;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MLIRContext &context = getContext();
  std::string errors;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      errors += diagnostic.str() + "\n";
  });
  auto require = [&](bool holds, const Twine &rule) {
    if (!holds)
      llvm::reportFatalInternalError(rule + "\n" + errors);
  };

  std::optional<Model> model =
      Model::parse(&context, {reinterpret_cast<const char *>(data), size}, {});
  std::optional<Model::Folded> folded = model ? model->fold() : std::nullopt;
  require(folded.has_value() == errors.empty(), "only a refusal has errors");
  if (!folded)
    return 0;
  require(succeeded(verify(*folded->module)), "folded IR must be valid");
  printReportAsJSON(folded->summaries, llvm::nulls());

  std::string written;
  auto allocate = [&](size_t length) {
    written.resize(length);
    return written.data();
  };
  require(model->foldInPlace() && succeeded(model->serialize(allocate)),
          "a model that folds must be written");
  std::optional<Model> again = Model::parse(&context, written, {});
  require(again && again->fold(), "a written model must fold");

  OwningOpRef<ModuleOp> graph = again->importToEdit();
  require(
      graph &&
          succeeded(partition(graph->lookupSymbol<func::FuncOp>("main"),
                              {/*takeAll=*/true, int(again->getOpset())})) &&
          succeeded(verify(*graph)),
      "a written model must be partitioned");
  return 0;
}
