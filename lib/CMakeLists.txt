# Parsing MLIR's headers is most of the build, so it is done once.
add_library(ResizeStaging OBJECT
  Staging/Convert.cpp
  Staging/Emitter.cpp
  Staging/Expr.cpp
  Staging/Scalar.cpp
  Staging/Tensor.cpp)
target_precompile_headers(ResizeStaging PRIVATE
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/Pass.h>)
add_compile_options(-Xclang -fno-pch-timestamp)
target_compile_options(ResizeStaging PRIVATE -Xclang -fno-pch-timestamp)

# One stage of the compiler, from the folder of that name. A stage uses only
# those above it in this file.
function(add_stage name)
  list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE sources)
  add_library(Resize${name} OBJECT ${sources})
  target_precompile_headers(Resize${name} REUSE_FROM ResizeStaging)
  add_dependencies(Resize${name} ResizeIncGen)
endfunction()

add_stage(Support OutputFiles.cpp Text.cpp)
add_stage(Dialect Checker.cpp Geometry.cpp ResizeDialect.cpp ResizeOp.cpp
  Taps.cpp)
add_stage(Operators
  Movement.cpp Node.cpp Pointwise.cpp Quantization.cpp Reduction.cpp
  Reshape.cpp)
add_stage(ONNX
  Graphs.cpp Infer.cpp InferContrib.cpp InferCorrections.cpp Protos.cpp
  Import/ExternalData.cpp Import/Import.cpp Import/ImportResize.cpp
  Import/Inline.cpp Import/Inputs.cpp Import/Load.cpp
  Fold/Fold.cpp Fold/Folder.cpp Fold/FolderCauses.cpp Fold/FolderControlFlow.cpp
  Fold/FolderFacts.cpp Fold/FolderOpaque.cpp Fold/FolderResize.cpp
  Fold/OtherRuntimes.cpp Fold/Parameters.cpp Fold/Report.cpp Fold/Reporter.cpp
  Export/Evaluate.cpp Export/Print.cpp Export/Rewriter.cpp
  Export/RewriterResize.cpp Export/Save.cpp)
target_link_libraries(ResizeONNX PRIVATE ONNX::onnx protobuf::libprotobuf)
if(RESIZE_FUZZ)
  return()
endif()
add_stage(Transforms
  Expand.cpp ExpandResize.cpp Fuse.cpp Merge.cpp Reads.cpp ResampleToLinalg.cpp)
add_stage(Codegen
  Backend.cpp Buffer.cpp LowerHost.cpp RowProgram.cpp Runtime.cpp Scheduler.cpp
  CPU/Arithmetic.cpp CPU/Blend.cpp
  CPU/Epilogue.cpp CPU/Horizontal.cpp CPU/HorizontalPairs.cpp CPU/HorizontalPlanes.cpp
  CPU/HorizontalPlan.cpp CPU/Kernel.cpp
  CPU/Layout.cpp CPU/Machine.cpp CPU/Schedule.cpp CPU/Sink.cpp CPU/Source.cpp
  CPU/Threads.cpp
  GPU/Emulate.cpp GPU/Kernel.cpp GPU/LowerKernels.cpp GPU/Schedule.cpp)
add_stage(Driver Compiler.cpp Emit.cpp Header.cpp JIT.cpp Pipelines.cpp)
add_dependencies(ResizeDriver ResizeRuntime)
cmake_path(GET CMAKE_C_COMPILER PARENT_PATH clang_dir)
set_source_files_properties(Driver/Emit.cpp PROPERTIES
  COMPILE_DEFINITIONS RESIZE_CLANG_DIR="${clang_dir}"
  COMPILE_OPTIONS --embed-dir=${PROJECT_BINARY_DIR}
  OBJECT_DEPENDS "${RESIZE_BITCODE}")

add_library(ResizeMLIR SHARED)
target_link_libraries(ResizeMLIR
  PUBLIC MLIR LLVM
  PRIVATE ResizeStaging ResizeSupport ResizeDialect ResizeOperators ResizeONNX
    ResizeTransforms ResizeCodegen ResizeDriver
    # Only the code that the JIT loads calls it.
    -Wl,--push-state,--no-as-needed,-lomp,--pop-state)
target_link_options(ResizeMLIR PRIVATE LINKER:--no-undefined)
