# The libraries of a wheel that stands alone: archives in place of the shared
# ones. ./dev wheel sets the RESIZE_WHEEL variables.
set(CMAKE_SKIP_RPATH ON)
add_compile_options(-ffunction-sections -fdata-sections)
add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/onnx EXCLUDE_FROM_ALL)
add_compile_options(-ffile-prefix-map=${RESIZE_WHEEL_SOURCES}/=
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  -ffile-prefix-map=${LLVM_INSTALL_PREFIX}/=
  --system-header-prefix=absl/ --system-header-prefix=google/
  --system-header-prefix=onnx/)

# LLVM and lld initialize every back end. Empty functions in place of those that
# we don't use keep their code out.
set(unused ${LLVM_TARGETS_TO_BUILD})
list(REMOVE_ITEM unused AArch64 NVPTX X86)
set(stubs "")
foreach(part IN ITEMS Target TargetInfo TargetMC AsmParser AsmPrinter)
  foreach(name IN LISTS unused)
    string(APPEND stubs "void LLVMInitialize${name}${part}(void) {}\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT unused-targets.c CONTENT "${stubs}")

# The imported targets would bring the shared LLVM. lld takes what it needs from
# archives in any order.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
add_library(ResizeUpstream INTERFACE)
target_link_libraries(ResizeUpstream INTERFACE ${archives}
  ${LLVM_LIBRARY_DIR}/libz.a ${RESIZE_WHEEL_PREFIX}/lib/libzstd.a
  dl pthread rt)
set(RESIZE_LIBRARY_TYPE STATIC)
set(RESIZE_UPSTREAM ResizeUpstream)
set(RESIZE_LLD ${LLVM_LIBRARY_DIR}/liblldELF.a ${LLVM_LIBRARY_DIR}/liblldCommon.a)

# Makes `module` the one binary of the wheel. It exports our names alone, so no
# other LLVM, Protobuf or C++ library can meet those inside it. libgcc_s stays
# shared, since glibc unwinds threads with that one.
function(install_standalone module)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  target_sources(${module} PRIVATE ${PROJECT_BINARY_DIR}/unused-targets.c)
  target_link_options(${module} PRIVATE -static-libstdc++
    LINKER:--version-script=${exports},--gc-sections,--as-needed)
  set_property(TARGET ${module} APPEND PROPERTY LINK_DEPENDS ${exports})
  install(TARGETS ${module} DESTINATION .)
  install(DIRECTORY python/resize_mlir/ DESTINATION . PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${RESIZE_WHEEL_LICENSES}/
    DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endfunction()
