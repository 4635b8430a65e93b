cmake_minimum_required(VERSION 3.28)
# MLIR's package needs C as well.
project(downstream LANGUAGES C CXX)

find_package(ResizeMLIR 0.1 REQUIRED CONFIG)

# A tool of your own that uses the dialect and its passes.
add_executable(print-types PrintTypes.cpp)
target_link_libraries(print-types PRIVATE ResizeMLIR::ResizeMLIR)

# One that needs only the dialect and its conversion.
add_executable(to-linalg ToLinalg.cpp)
target_link_libraries(to-linalg PRIVATE ResizeMLIR::ResizeToLinalg)

# A model compiled as a step of the build.
set(model ${PROJECT_SOURCE_DIR}/../upscale.onnxtxt)
add_custom_command(OUTPUT upscale.o upscale.h
  COMMAND ResizeMLIR::resize-compile ${model} -o upscale.o
  DEPENDS ${model}
  VERBATIM)
add_executable(upscale ../upscale.c upscale.o upscale.h)
target_include_directories(upscale PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(upscale PRIVATE m)
