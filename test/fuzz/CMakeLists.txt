add_executable(resize-fuzz resize-fuzz.cpp)
add_dependencies(resize-fuzz ResizeIncGen)
target_link_libraries(resize-fuzz PRIVATE
  ResizeStaging ResizeSupport ResizeDialect ResizeOperators ResizeONNX
  ResizePartition MLIR LLVM)
target_link_options(resize-fuzz PRIVATE -fsanitize=address,undefined,fuzzer)
