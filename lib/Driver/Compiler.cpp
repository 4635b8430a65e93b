//===- Compiler.cpp - From a model to the LLVM dialect --------------------===//

#include "resize/Driver/Compiler.h"
#include "resize/Codegen/Backend.h"
#include "resize/Codegen/Scheduler.h"
#include "resize/Codegen/Target.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace mlir::resize;

Session::Session() : context(MLIRContext::Threading::DISABLED) {
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
    std::string text =
        getMessagePrefix(diagnostic.getLocation()) + toUTF8(diagnostic.str());
    // Each variant of a model may fail in the same way.
    if (!isError || errors.empty() || errors.back() != text)
      (isError ? errors : warnings).push_back(text);
  });
}

/// A port whose type can't be compiled is refused later, by the passes.
static Port getPort(Type type, DictionaryAttr attrs,
                    function_ref<StringRef(unsigned)> getSymbol) {
  auto name = attrs ? attrs.getAs<StringAttr>(nameAttrName) : nullptr;
  Port port = {
      name ? name.str() : "", getScalar(type).value_or(Scalar::I8), {}};
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    for (auto [axis, extent] : llvm::enumerate(tensor.getShape()))
      port.shape.push_back(ShapedType::isDynamic(extent)
                               ? Dimension(getSymbol(axis).str())
                               : Dimension(extent));
  if (auto axes =
          attrs ? attrs.getAs<DenseI64ArrayAttr>(stridedAttrName) : nullptr)
    llvm::append_range(port.strided, axes.asArrayRef());
  return port;
}

Signature resize::readSignature(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>("main");
  Signature signature;
  for (auto [i, type] : llvm::enumerate(main.getArgumentTypes()))
    signature.inputs.push_back(
        getPort(type, main.getArgAttrDict(i), [&](unsigned axis) {
          return getDimensionLabel(main, i, axis);
        }));
  for (auto [i, type] : llvm::enumerate(main.getResultTypes()))
    signature.outputs.push_back(
        getPort(type, main.getResultAttrDict(i), [](unsigned) { return ""; }));
  return signature;
}

/// Skips the passes that remain once `stop` is requested.
static LogicalResult runUntil(std::stop_token stop, PassManager &manager,
                              ModuleOp module) {
  if (!stop.stop_possible())
    return manager.run(module);
  MLIRContext *context = module.getContext();
  context->registerActionHandler(
      [&](function_ref<void()> perform, const tracing::Action &action) {
        if (!stop.stop_requested() || !isa<PassExecutionAction>(action))
          perform();
      });
  LogicalResult result = manager.run(module);
  context->registerActionHandler(nullptr);
  return stop.stop_requested() ? failure() : result;
}

LogicalResult Compiler::lowerTo(Stage stage) {
  signature = readSignature(module);
  module.lookupSymbol<func::FuncOp>("main").setName(options.name);

  if (options.target == Target::CUDA ||
      (options.target != Target::CPU && !options.processor.cpu.empty())) {
    llvm::Expected<CPUTarget> host = CPUTarget::get(options.processor.cpu);
    if (!host)
      return emitError(module.getLoc(), toString(host.takeError()));
    // A GPU model's host code is too little to be worth tying to a processor.
    if (options.target == Target::CUDA && host->isX86())
      options.processor.cpu = "x86-64";
  }
  PassManager manager(module.getContext());
  buildPipeline(manager, options, Stage::Imported, stage);
  if (failed(runUntil(stop, manager, module)))
    return failure();

  Operation *run = module.lookupSymbol(options.name + "_run");
  if (auto hostInputs =
          run->getAttrOfType<DenseI32ArrayAttr>(hostInputsAttrName)) {
    signature.hasStream = true;
    for (auto [i, port] : llvm::enumerate(signature.inputs))
      port.onHost = llvm::is_contained(hostInputs.asArrayRef(), int32_t(i));
    for (Port &port : signature.outputs)
      port.onHost = false;
  }
  return success();
}

std::optional<std::string> Compiler::emitPTX() {
  if (auto ptx = module->getAttrOfType<StringAttr>(ptxAttrName))
    return ptx.str();
  emitError(module.getLoc(), "there is PTX only for --target=cuda");
  return std::nullopt;
}
