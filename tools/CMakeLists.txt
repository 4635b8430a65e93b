add_compile_definitions(RESIZE_VERSION="${PROJECT_VERSION}")

add_library(ResizeCommands STATIC
  NetworkFiles.cpp OnnxToMLIR.cpp ResizeCompile.cpp ResizeOpt.cpp Tool.cpp)
target_link_libraries(ResizeCommands PUBLIC ResizeMLIR PRIVATE ResizeLink)
if(RESIZE_STANDALONE)
  return()
endif()

function(add_command name function)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT [[
#include "tools/Commands.h"
int main(int argc, char **argv) { return mlir::resize::@function@(argc, argv); }
]] @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ResizeCommands)
endfunction()
add_command(onnx-to-mlir onnxToMLIRMain)
add_command(resize-compile resizeCompileMain)
add_command(resize-opt resizeOptMain)

add_library(ResizePlugin MODULE Plugin.cpp)
target_link_libraries(ResizePlugin PRIVATE ResizeMLIR)
