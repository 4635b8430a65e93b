add_compile_definitions(RESIZE_VERSION="${PROJECT_VERSION}")
link_libraries(ResizeMLIR)

add_library(ResizeTool OBJECT Tool.cpp)
add_executable(onnx-to-mlir onnx-to-mlir.cpp $<TARGET_OBJECTS:ResizeTool>)
add_executable(resize-compile resize-compile.cpp $<TARGET_OBJECTS:ResizeTool>)
add_executable(resize-opt resize-opt.cpp)
add_library(ResizePlugin MODULE Plugin.cpp)
