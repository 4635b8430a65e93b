find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

# The domain keeps nanobind's state apart from that of other packages. STABLE_ABI
# counts only if the wheel asks for it.
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE STABLE_ABI
  NB_DOMAIN resize_mlir
  native/Arguments.cpp native/Compile.cpp native/Executable.cpp native/Jobs.cpp
  native/Kernels.cpp native/Module.cpp native/Views.cpp)
target_link_libraries(_native PRIVATE ResizeCommands ResizeLink Python::NumPy)
target_compile_definitions(_native PRIVATE RESIZE_VERSION="${PROJECT_VERSION}")

# In the build tree, the package is the extension and links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/resize_mlir)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources resize_mlir/*.py resize_mlir/*.pyi
  resize_mlir/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS resize_mlir)

set(commands ${CMAKE_CURRENT_SOURCE_DIR}/_resize_mlir_commands.py)
file(CREATE_LINK ${commands} ${package}/../_resize_mlir_commands.py SYMBOLIC)
if(SKBUILD)
  install(FILES ${commands} DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()
