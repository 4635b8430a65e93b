//===- Passes.h - Passes and pipelines ------------------------------------===//

#ifndef RESIZE_PASSES_H
#define RESIZE_PASSES_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassOptions.h"

namespace mlir::resize {

#define GEN_PASS_DECL
#include "resize/Passes.h.inc"

struct CPUPipelineOptions : PassPipelineOptions<CPUPipelineOptions> {
  Option<std::string> cpu{*this, "cpu", llvm::cl::desc("Processor to target"),
                          llvm::cl::init("native")};
  Option<int> threads{
      *this, "threads",
      llvm::cl::desc("Most threads to use; 0 for as many as OpenMP offers"),
      llvm::cl::init(1)};
  Option<int> vectorBits{
      *this, "vector-bits",
      llvm::cl::desc("Vector width, if not the processor's own"),
      llvm::cl::init(0)};
};

struct GPUPipelineOptions : PassPipelineOptions<GPUPipelineOptions> {
  Option<std::string> arch{*this, "gpu-arch", llvm::cl::desc("GPU to target"),
                           llvm::cl::init("sm_80")};
};

/// From imported IR to the LLVM dialect.
void buildCPUPipeline(OpPassManager &manager,
                      const CPUPipelineOptions &options);

/// From imported IR to a `gpu.module` in NVVM, and the `gpu.launch_func`s.
void buildGPUPipeline(OpPassManager &manager,
                      const GPUPipelineOptions &options);

/// Registers the passes and both pipelines.
void registerPasses();

/// Registers the dialect, and those that its passes produce.
void registerDialects(DialectRegistry &registry);

} // namespace mlir::resize

#endif // RESIZE_PASSES_H
