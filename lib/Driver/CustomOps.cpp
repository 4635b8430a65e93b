//===- CustomOps.cpp - What tells ONNX Runtime of our operators -----------===//

#include "CustomOps.h"

#include "resize/Codegen/Backend.h"
#include "resize/Operators/Operators.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::resize;
using llvm::Constant;

namespace {
/// Builds the structs of runtime/onnxruntime.c.
class Describer {
public:
  explicit Describer(llvm::Module &code) : code(code), b(code.getContext()) {}
  void defineLibrary(StringRef domain, ArrayRef<CustomOp> ops, int threads);

private:
  Constant *describe(const Port &port);
  Constant *describe(const CustomOp &op);
  Constant *makeStruct(ArrayRef<Constant *> fields) {
    return llvm::ConstantStruct::getAnon(code.getContext(), fields);
  }
  /// A pointer to the elements. All are aligned alike, so a struct will do.
  llvm::GlobalVariable *store(ArrayRef<Constant *> elements) {
    Constant *value = makeStruct(elements);
    return new llvm::GlobalVariable(code, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  }
  Constant *store(const std::string &text) {
    return b.CreateGlobalString(text, "", 0, &code);
  }
  Constant *declare(const std::string &name) {
    return cast<Constant>(
        code.getOrInsertFunction(name, b.getInt32Ty(), b.getPtrTy())
            .getCallee());
  }

  llvm::Module &code;
  llvm::IRBuilder<> b;
};
} // namespace

Constant *Describer::describe(const Port &port) {
  SmallVector<Constant *> shape;
  for (const Dimension &dimension : port.shape) {
    const auto *extent = std::get_if<int64_t>(&dimension);
    shape.push_back(b.getInt64(extent ? *extent : -1));
  }
  return makeStruct({store(quote(port.name)),
                     b.getInt64(getDataType(port.type)),
                     b.getInt64(shape.size()), store(shape)});
}

Constant *Describer::describe(const CustomOp &op) {
  SmallVector<Constant *> ports;
  for (const Port &port :
       llvm::concat<const Port>(op.signature.inputs, op.signature.outputs))
    ports.push_back(describe(port));
  return makeStruct(
      {code.getGlobalVariable("resizeInterface")->getInitializer(),
       store(op.name), declare(op.name + "_shapes"),
       declare(op.name + "_run_on"), b.getInt64(op.signature.inputs.size()),
       store(ports)});
}

void Describer::defineLibrary(StringRef domain, ArrayRef<CustomOp> ops,
                              int threads) {
  SmallVector<Constant *> operators;
  for (const CustomOp &op : ops)
    operators.push_back(describe(op));
  code.getGlobalVariable("resizeLibrary")
      ->replaceAllUsesWith(store({store(domain.str()), b.getInt64(threads),
                                  b.getInt64(ops.size()), store(operators)}));
}

std::string resize::emitRegistration(StringRef triple, StringRef domain,
                                     ArrayRef<CustomOp> ops, int threads) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code = loadCustomOpRuntime(context);
  code->setTargetTriple(llvm::Triple(triple));
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(
      triple, code->getTargetTriple().isX86() ? "x86-64" : "generic");
  code->setDataLayout(machine->createDataLayout());
  Describer(*code).defineLibrary(domain, ops, threads);
  // So the libraries of several models can share a process.
  for (llvm::GlobalValue &value : code->global_values())
    if (!value.isDeclaration() && !value.hasLocalLinkage() &&
        value.getName() != "RegisterCustomOps")
      value.setVisibility(llvm::GlobalValue::HiddenVisibility);
  return emitFile(*code, *machine, llvm::CodeGenFileType::ObjectFile);
}
