cmake_minimum_required(VERSION 3.28)
project(resize-mlir VERSION 0.1.0 LANGUAGES C CXX)

option(RESIZE_FUZZ "Build only the fuzzer, with ASan and UBSan" OFF)

if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR
    "resize-mlir needs Clang, which compiles its run-time library to bitcode")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LINKER_TYPE LLD)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  # From site-packages/resize_mlir/lib to the environment's own libraries.
  list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/../../../..")
endif()

find_package(MLIR 21.1 REQUIRED CONFIG)
find_package(Protobuf REQUIRED CONFIG)
find_package(ONNX REQUIRED CONFIG)

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
include_directories(include ${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wno-unused-parameter)
if(RESIZE_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fno-sanitize-recover=all
    -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr)
endif()

add_subdirectory(include/resize)
add_subdirectory(runtime)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(python)
include(cmake/Install.cmake)
