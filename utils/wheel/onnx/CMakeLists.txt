# Static libonnx, Protobuf and Abseil, from the packages of ../sources.txt.
add_compile_options(-w -ffile-prefix-map=${RESIZE_WHEEL_SOURCES}/=)

# gRPC's copy has lists of the sources, but not their CMake projects.
set(grpc ${RESIZE_WHEEL_SOURCES}/grpcio_tools)
set(protobuf_SOURCE_DIR ${grpc}/third_party/protobuf)
set(utf8_range ${protobuf_SOURCE_DIR}/third_party/utf8_range)
include(${protobuf_SOURCE_DIR}/src/file_lists.cmake)
file(READ ${grpc}/protoc_lib_deps.py listing)
string(REGEX MATCHALL "third_party/abseil-cpp/[a-z0-9_/]+\\.cc" abseil "${listing}")
list(FILTER abseil EXCLUDE REGEX "_win\\.cc$")
list(TRANSFORM abseil PREPEND ${grpc}/)

add_library(libprotobuf STATIC
  ${libprotobuf_srcs} ${abseil} ${utf8_range}/utf8_range.c)
add_library(protobuf::libprotobuf ALIAS libprotobuf)
# Not as system folders, so that they come before the environment's headers.
target_include_directories(libprotobuf PUBLIC
  ${protobuf_SOURCE_DIR}/src ${utf8_range} ${grpc}/third_party/abseil-cpp)

set(ONNX_CUSTOM_PROTOC_EXECUTABLE ${RESIZE_WHEEL_PREFIX}/bin/protoc)
set(ONNX_INSTALL OFF)
add_subdirectory(${RESIZE_WHEEL_SOURCES}/onnx onnx)
add_library(ONNX::onnx ALIAS onnx)
