//===- Kernels.cpp - The code of a model, for each layout -----------------===//

#include "Kernels.h"
#include "Attempt.h"

#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::resize;

static constexpr size_t mostLayouts = 32;

Signature Kernels::readSignature() const {
  return attempt(std::make_shared<Work>(), [ir = ir](Work &work) {
    auto module = parseSourceString<ModuleOp>(*ir, &work.context);
    return module ? std::optional(resize::readSignature(*module))
                  : std::nullopt;
  });
}

static std::optional<Kernel> load(Work &work, StringRef ir,
                                  const CompileOptions &options,
                                  ArrayRef<InputLayout> layouts) {
  auto module = parseSourceString<ModuleOp>(ir, &work.context);
  if (!module)
    return std::nullopt;
  setInputLayouts(*module, layouts);
  Compiler compiler(*module, options, work.stop);
  if (failed(compiler.lowerTo(Stage::LLVM)))
    return std::nullopt;
  auto object = compiler.emitObject(Convention::PackedInArray);
  if (!object)
    return std::nullopt;
  auto loaded = LoadedModel::load(*object, options.name);
  if (loaded)
    return Kernel{compiler.getSignature(), std::move(*loaded)};
  work.errors.push_back(toString(loaded.takeError()));
  return std::nullopt;
}

std::shared_ptr<const Kernel> Kernels::get(const Layouts &layouts) {
  auto found =
      llvm::find_if(kept, [&](auto &one) { return one.first == layouts; });
  if (found != kept.end()) {
    std::rotate(kept.begin(), found, found + 1);
    return kept.front().second;
  }
  auto kernel = std::make_shared<const Kernel>(
      attempt(std::make_shared<Work>(),
              [ir = ir, options = options, layouts](Work &work) {
                return load(work, *ir, options, layouts);
              }));
  if (kept.size() == mostLayouts)
    kept.pop_back();
  kept.emplace(kept.begin(), layouts, kernel);
  return kernel;
}
