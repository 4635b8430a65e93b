//===- Pipelines.cpp - Pipelines and registration -------------------------===//

#include "Pipelines.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

namespace mlir::resize {
#define GEN_PASS_REGISTRATION
#include "resize/Passes.h.inc"
} // namespace mlir::resize

using namespace mlir;
using namespace mlir::resize;

void resize::addFrontEndPasses(OpPassManager &manager) {
  manager.addPass(createFoldShapesPass());
  manager.addPass(createExpandPass());
  manager.addPass(createFusePass());
}

void resize::buildCPUPipeline(OpPassManager &manager,
                              const CPUPipelineOptions &options) {
  addFrontEndPasses(manager);
  manager.addPass(createScheduleCPUPass(
      {options.cpu, options.threads, options.vectorBits}));
  manager.addPass(createCSEPass());
  manager.addPass(createLowerHostPass());
}

void resize::buildGPUPipeline(OpPassManager &manager,
                              const GPUPipelineOptions &options) {
  addFrontEndPasses(manager);
  manager.addPass(createScheduleGPUPass());
  manager.addPass(createCSEPass());
  manager.addPass(createLowerKernelsPass({options.arch, /*embed=*/false}));
}

void resize::registerPasses() {
  registerResizePasses();
  PassPipelineRegistration<CPUPipelineOptions>(
      "resize-cpu-pipeline", "Compiles to vector code in the LLVM dialect",
      buildCPUPipeline);
  PassPipelineRegistration<GPUPipelineOptions>(
      "resize-gpu-pipeline", "Compiles to GPU kernels in the NVVM dialect",
      buildGPUPipeline);
}

void resize::registerDialects(DialectRegistry &registry) {
  registry
      .insert<ResizeDialect, arith::ArithDialect, cf::ControlFlowDialect,
              complex::ComplexDialect, func::FuncDialect, gpu::GPUDialect,
              linalg::LinalgDialect, LLVM::LLVMDialect, math::MathDialect,
              memref::MemRefDialect, NVVM::NVVMDialect, omp::OpenMPDialect,
              scf::SCFDialect, tensor::TensorDialect, vector::VectorDialect>();
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  registerOpenMPDialectTranslation(registry);
}
