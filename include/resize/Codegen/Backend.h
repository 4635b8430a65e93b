//===- Backend.h - LLVM's side of code generation -------------------------===//

#ifndef RESIZE_CODEGEN_BACKEND_H
#define RESIZE_CODEGEN_BACKEND_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::resize {

/// For the least capable processor of the triple, or for a GPU of `cpu`. Null
/// if LLVM doesn't know `cpu`.
std::unique_ptr<llvm::TargetMachine> createTargetMachine(StringRef triple,
                                                         StringRef cpu);

/// Runs a pipeline of LLVM's passes, written as for `opt`, but for the passes
/// whose classes are `skipped`.
void optimize(llvm::Module &module, llvm::TargetMachine &machine,
              StringRef pipeline, ArrayRef<StringRef> skipped = {});
std::string emitFile(llvm::Module &module, llvm::TargetMachine &machine,
                     llvm::CodeGenFileType type);

/// runtime/onnxruntime.c and what it calls, for any processor.
std::unique_ptr<llvm::Module> loadCustomOpRuntime(llvm::LLVMContext &context);

/// Converts the arith, math, vector and control flow under `root` to the LLVM
/// dialect. `extend` adds what the host or the GPU needs besides.
LogicalResult
convertToLLVM(Operation *root, unsigned indexBits,
              function_ref<void(LLVMTypeConverter &, RewritePatternSet &,
                                ConversionTarget &)>
                  extend);

/// The PTX of the module's kernels, which `resize-lower-kernels` embeds.
constexpr StringLiteral ptxAttrName = "resize.ptx";
/// Marks a module whose PTX goes to the emulator, and not to the driver.
constexpr StringLiteral emulatedAttrName = "resize.emulated";

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_BACKEND_H
