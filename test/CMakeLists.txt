# lit finds this file in the build folder, and through it the tests.
file(CONFIGURE OUTPUT lit.site.cfg.py CONTENT [[
config.test_exec_root = "@CMAKE_CURRENT_BINARY_DIR@"
config.tools_dir = "@CMAKE_RUNTIME_OUTPUT_DIRECTORY@"
config.plugin = "@CMAKE_LIBRARY_OUTPUT_DIRECTORY@/libResizePlugin.so"
config.llvm_prefix = "@LLVM_INSTALL_PREFIX@"
config.llvm_version = "@LLVM_VERSION_MAJOR@.@LLVM_VERSION_MINOR@"
lit_config.load_config(config, "@CMAKE_CURRENT_SOURCE_DIR@/lit/lit.cfg.py")
]] @ONLY)
