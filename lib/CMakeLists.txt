# Parsing MLIR's headers is most of the build, so it is done once.
add_library(ResizeStaging OBJECT
  Staging/Convert.cpp
  Staging/Emitter.cpp
  Staging/Expr.cpp
  Staging/Scalar.cpp
  Staging/Tensor.cpp)
target_precompile_headers(ResizeStaging PRIVATE
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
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

add_stage(Support OutputFiles.cpp Stack.cpp Text.cpp)
add_stage(Dialect
  Bufferization.cpp Bytecode.cpp Checker.cpp Filter.cpp Geometry.cpp
  Positions.cpp ResampleOp.cpp ResizeDialect.cpp ResizeOp.cpp RowHints.cpp
  Taps.cpp Tiling.cpp)
add_stage(Operators
  Movement.cpp Node.cpp Pointwise.cpp Quantization.cpp Reduction.cpp
  Reshape.cpp)
add_stage(ONNX
  Graphs.cpp Infer.cpp InferContrib.cpp InferCorrections.cpp Protos.cpp
  Import/ExternalData.cpp Import/Import.cpp Import/ImportResize.cpp
  Import/Inline.cpp Import/Inputs.cpp Import/Load.cpp
  Fold/Fold.cpp Fold/FoldAnalysis.cpp
  Fold/Folder.cpp Fold/FolderCauses.cpp Fold/FolderControlFlow.cpp
  Fold/FolderFacts.cpp Fold/FolderOpaque.cpp Fold/FolderResize.cpp
  Fold/OtherRuntimes.cpp Fold/Parameters.cpp Fold/Report.cpp Fold/Reporter.cpp
  Export/Evaluate.cpp Export/Print.cpp Export/Replace.cpp Export/Rewriter.cpp
  Export/RewriterResize.cpp Export/Save.cpp)
target_link_libraries(ResizeONNX PRIVATE ONNX::onnx protobuf::libprotobuf)
add_stage(Partition Axes.cpp Chain.cpp Host.cpp Outline.cpp Partition.cpp)
if(RESIZE_FUZZ)
  return()
endif()
add_stage(Transforms
  Alpha.cpp Expand.cpp Expander.cpp ExpandResize.cpp Fuse.cpp Merge.cpp
  Reads.cpp Signedness.cpp)
add_stage(Conversion Movement.cpp Resample.cpp ResizeToLinalg.cpp)
add_stage(Codegen
  Backend.cpp Buffer.cpp Lanes.cpp Outline.cpp RowOp.cpp RowProgram.cpp
  Scheduler.cpp Storage.cpp Strides.cpp Sums.cpp Target.cpp Tidy.cpp
  Variants.cpp
  CPU/Arithmetic.cpp CPU/Blend.cpp CPU/Blocks.cpp CPU/Choices.cpp CPU/Direct.cpp
  CPU/Epilogue.cpp CPU/Generic.cpp CPU/Horizontal.cpp CPU/Job.cpp
  CPU/KeepTables.cpp CPU/Kernel.cpp CPU/Layout.cpp CPU/LongBlend.cpp
  CPU/Plan.cpp CPU/Reordering.cpp CPU/Ring.cpp CPU/RowSpacing.cpp
  CPU/Scratch.cpp CPU/ShortRows.cpp CPU/Sink.cpp
  CPU/Source.cpp CPU/Stack.cpp CPU/TableRuns.cpp CPU/Tasks.cpp CPU/Tile.cpp
  CPU/Untabled.cpp CPU/Weights.cpp
  CPU/Methods/Copy.cpp CPU/Methods/Dot.cpp CPU/Methods/Halves.cpp
  CPU/Methods/Pairs.cpp CPU/Methods/Pixels.cpp CPU/Methods/Planes.cpp
  CPU/Methods/RowMethod.cpp CPU/Methods/Spans.cpp
  CPU/Methods/Windows.cpp
  CPU/Periodic/Period.cpp CPU/Periodic/PeriodicKernel.cpp
  CPU/Periodic/PixelRows.cpp CPU/Periodic/RowGroup.cpp
  CPU/Periodic/WindowRows.cpp
  Vectorize/Accesses.cpp Vectorize/ByteSums.cpp Vectorize/Evaluation.cpp
  Vectorize/Idioms.cpp
  Vectorize/Loops.cpp Vectorize/Reduction.cpp Vectorize/RowModel.cpp
  Vectorize/Vectorize.cpp Vectorize/Windows.cpp
  GPU/Addresses.cpp GPU/ColumnKernel.cpp GPU/Device.cpp GPU/DeviceTaps.cpp
  GPU/DirectKernel.cpp GPU/Emulate.cpp GPU/Ends.cpp GPU/ExpandMath.cpp
  GPU/Frame.cpp GPU/Grid.cpp GPU/IndexWidth.cpp GPU/LowerKernels.cpp
  GPU/NestedSums.cpp GPU/OutlineKernels.cpp GPU/PlanGPU.cpp GPU/PTXIdioms.cpp
  GPU/Schedules.cpp GPU/TileFormat.cpp
  GPU/TileKernel.cpp GPU/TileThreads.cpp GPU/UniformTables.cpp GPU/Unroll.cpp
  Lower/Checks.cpp Lower/CInterface.cpp Lower/ConvertToLLVM.cpp Lower/Entry.cpp
  Lower/Flatten.cpp Lower/Halves.cpp Lower/Instructions.cpp
  Lower/LinkRuntime.cpp Lower/LowerHost.cpp Lower/Merge.cpp Lower/OpenMP.cpp
  Lower/Pointers.cpp Lower/Pool.cpp Lower/Runtime.cpp Lower/Threads.cpp)
add_stage(Driver Compiler.cpp CustomOps.cpp Emit.cpp Header.cpp JIT.cpp
  Layouts.cpp Network.cpp Pipelines.cpp)

# lld changes LLVM's options, so it stays out of the libraries that other
# compilers use.
add_library(ResizeLink STATIC Link/Glibc.cpp Link/Link.cpp)
target_link_libraries(ResizeLink PRIVATE ResizeToLinalg ${RESIZE_LLD})

add_dependencies(ResizeCodegen ResizeRuntime)
add_dependencies(ResizeLink ResizeRuntime)
set_source_files_properties(Codegen/Lower/LinkRuntime.cpp Link/Link.cpp
  PROPERTIES
  COMPILE_OPTIONS --embed-dir=${PROJECT_BINARY_DIR}
  OBJECT_DEPENDS "${RESIZE_EMBEDDED}")

# The dialect and its conversion, for other compilers. It needs neither ONNX,
# Protobuf nor the LLVM dialect.
add_library(ResizeToLinalg ${RESIZE_LIBRARY_TYPE})
target_link_libraries(ResizeToLinalg
  PUBLIC ${RESIZE_UPSTREAM}
  PRIVATE ResizeStaging ResizeSupport ResizeDialect ResizeOperators
    ResizeTransforms ResizeConversion)

add_library(ResizeMLIR ${RESIZE_LIBRARY_TYPE})
target_link_libraries(ResizeMLIR
  PUBLIC ResizeToLinalg
  PRIVATE ResizeONNX ResizePartition ResizeCodegen ResizeDriver ResizePool
    ResizeEmulator)
foreach(library IN ITEMS ResizeToLinalg ResizeMLIR)
  target_link_options(${library} PRIVATE LINKER:--no-undefined)
endforeach()
