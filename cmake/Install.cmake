# What `cmake --install` gives. `pip install .` puts the same tree in the package.
include(CMakePackageConfigHelpers)

set(tools onnx-to-mlir resize-compile resize-opt)
set(package_dir lib/cmake/ResizeMLIR)

install(TARGETS ResizeMLIR ResizeToLinalg ResizePlugin ${tools} EXPORT ResizeMLIR
  RUNTIME DESTINATION bin
  LIBRARY DESTINATION lib
  INCLUDES DESTINATION include)
install(DIRECTORY include/resize ${PROJECT_BINARY_DIR}/include/resize
  DESTINATION include
  FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc
  PATTERN CMakeFiles EXCLUDE)

install(EXPORT ResizeMLIR NAMESPACE ResizeMLIR:: DESTINATION ${package_dir}
  FILE ResizeMLIRTargets.cmake)
configure_file(cmake/ResizeMLIRConfig.cmake.in cmake/ResizeMLIRConfig.cmake @ONLY)
write_basic_package_version_file(cmake/ResizeMLIRConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/cmake/ResizeMLIRConfig.cmake
  ${PROJECT_BINARY_DIR}/cmake/ResizeMLIRConfigVersion.cmake
  DESTINATION ${package_dir})

# Writes a resize-run that finds the package in `site`, a folder of the prefix.
function(write_launcher file site)
  get_directory_property(python DIRECTORY python DEFINITION Python_EXECUTABLE)
  configure_file(cmake/resize-run.in ${file} @ONLY)
endfunction()

write_launcher(bin/resize-run python)
if(SKBUILD)
  # pip writes the commands, from pyproject.toml.
  set(python_dir .)
else()
  get_directory_property(major DIRECTORY python DEFINITION Python_VERSION_MAJOR)
  get_directory_property(minor DIRECTORY python DEFINITION Python_VERSION_MINOR)
  set(site lib/python${major}.${minor}/site-packages)
  set(python_dir ${site}/resize_mlir)
  write_launcher(cmake/resize-run ${site})
  install(PROGRAMS ${PROJECT_BINARY_DIR}/cmake/resize-run DESTINATION bin)
endif()

# The first is the wheel's own lib; the second that of the prefix around it.
set_target_properties(_native PROPERTIES
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../../..")
install(TARGETS _native DESTINATION ${python_dir})
install(DIRECTORY python/resize_mlir/ DESTINATION ${python_dir}
  PATTERN __pycache__ EXCLUDE)
