//===- Network.cpp - A network with our kernels inside --------------------===//

#include "resize/Driver/Network.h"

#include "CustomOps.h"

#include "resize/Codegen/Target.h"
#include "resize/Dialect/ResizeOps.h"
#include "resize/Partition/Partition.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

extern "C" {
#include "runtime/parallel.h"
}

using namespace mlir;
using namespace mlir::resize;

/// A hash ends each model's domain, so no other's library has its operators.
/// ONNX Runtime then reports the domain, which is all that we can say there.
static constexpr StringLiteral domainPrefix =
    "resize_mlir.needs_its_own_library.";

static std::string getOperatorName(size_t number) {
  return "FusedResize" + std::to_string(number);
}

/// The library holds the regions, but a pair is told by its whole model.
static std::string getDomain(const Model &model, StringRef variant,
                             ArrayRef<OwningOpRef<ModuleOp>> regions) {
  std::string text = std::to_string(model.getHash()) + " " + variant.str();
  llvm::raw_string_ostream os(text);
  for (const OwningOpRef<ModuleOp> &region : regions)
    region.get().print(os);
  return domainPrefix.str() +
         llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

LogicalResult Network::takeRegions(Model &model, bool takeAll,
                                   StringRef variant) {
  OwningOpRef<ModuleOp> graph = model.importToEdit();
  if (!graph)
    return failure();
  FailureOr<std::vector<Decision>> decisions =
      partition(graph->lookupSymbol<func::FuncOp>("main"),
                {takeAll, int(model.getOpset())});
  if (failed(decisions))
    return failure();

  for (ResizeSummary &summary : summaries)
    if (summary.position)
      summary.placement = (*decisions)[*summary.position].placement;

  std::vector<Model::Replacement> replacements;
  for (Decision &decision : *decisions) {
    if (!decision.callee)
      continue;
    decision.callee->remove();
    decision.callee.setName("main");
    decision.callee.setPublic();
    ModuleOp region = *regions.emplace_back(ModuleOp::create(decision.loc));
    region.push_back(decision.callee);
    Signature signature = readSignature(region);
    Model::Replacement &call =
        replacements.emplace_back(getOperatorName(replacements.size()));
    for (const Port &input : signature.inputs)
      call.inputs.push_back(input.name);
    call.output = signature.outputs[0].name;
  }
  domain = getDomain(model, variant, regions);
  model.replace(domain, replacements);
  return success();
}

std::optional<Network> Network::split(Model &model, bool takeAll,
                                      StringRef variant) {
  Network network(model.getContext());
  if (model.usesDomain(domainPrefix)) {
    emitError(UnknownLoc::get(network.context),
              "the model already calls a library of ours; give the original");
    return std::nullopt;
  }
  std::optional<std::vector<ResizeSummary>> summaries = model.foldInPlace();
  if (!summaries)
    return std::nullopt;
  network.summaries = std::move(*summaries);
  for (ResizeSummary &summary : network.summaries)
    summary.placement = {{},
                         summary.position
                             ? "the model's opset is too new to be compiled"
                             : "folding has removed it"};
  network.domain = domainPrefix;
  if (model.hasKnownOpset() &&
      failed(network.takeRegions(model, takeAll, variant)))
    return std::nullopt;
  return network;
}

std::optional<std::vector<std::string>>
Network::compile(const PipelineOptions &options, std::stop_token stop) const {
  // There may be no region whose passes would check these.
  Location loc = UnknownLoc::get(context);
  if (options.threads < 0 || options.threads > RESIZE_MOST_THREADS) {
    emitError(loc, "threads is ")
        << options.threads << "; it must be at most "
        << int(RESIZE_MOST_THREADS) << ", or 0 for all";
    return std::nullopt;
  }
  StringRef triple;
  for (StringRef cpu : llvm::split(options.processor.cpu, ',')) {
    llvm::Expected<CPUTarget> target = CPUTarget::get(cpu);
    if (!target) {
      emitError(loc, toString(target.takeError()));
      return std::nullopt;
    }
    triple = target->getTriple();
  }
  if (regions.empty())
    emitWarning(loc, "nothing is worth taking from ONNX Runtime, so the model "
                     "is only folded; the report says why");

  std::vector<std::string> objects;
  std::vector<CustomOp> ops;
  for (const OwningOpRef<ModuleOp> &region : regions) {
    CompileOptions own = {options, getOperatorName(ops.size())};
    own.threads = 0;
    own.linksPool = false;
    OwningOpRef<ModuleOp> module = region.get().clone();
    Compiler compiler(*module, own, stop);
    if (failed(compiler.lowerTo(Stage::LLVM)))
      return std::nullopt;
    std::optional<std::string> object =
        compiler.emitObject(Convention::PackedInArray);
    if (!object)
      return std::nullopt;
    objects.push_back(std::move(*object));
    ops.push_back({own.name, compiler.getSignature()});
  }
  objects.push_back(emitRegistration(triple, domain, ops, options.threads));
  return objects;
}

bool resize::isNetworkLibrary(StringRef bytes) {
  return bytes.starts_with("\177ELF") && bytes.contains(domainPrefix) &&
         bytes.contains("RegisterCustomOps");
}
