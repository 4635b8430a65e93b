set(emulator body.c floats.c integers.c launch.c memory.c mnemonics.c module.c
  races.c ranks.c registers.c tokens.c warp.c wavefronts.c)
list(TRANSFORM emulator PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/emulator/)
# The emulator's arithmetic must round where it says so.
set(exact -ffp-contract=off -fno-math-errno)

# The compiler embeds this bitcode, and links it into each model.
function(add_bitcode name source)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${CMAKE_C_COMPILER} -std=c11 -Os -fPIC -Wall -Wextra
      -Wno-unused-parameter -fno-asynchronous-unwind-tables -emit-llvm ${ARGN}
      -MD -MF ${name}.d -c ${source} -o ${name}.bc
    DEPENDS ${source}
    DEPFILE ${name}.d)
  set(bitcode ${bitcode} ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc PARENT_SCOPE)
endfunction()

foreach(name IN ITEMS host cuda emulated parallel pool limits tables)
  add_bitcode(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c)
endforeach()
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_c_api.h REQUIRED
  PATH_SUFFIXES onnxruntime onnxruntime/core/session)
add_bitcode(onnxruntime ${CMAKE_CURRENT_SOURCE_DIR}/onnxruntime.c
  -isystem ${ONNXRUNTIME_INCLUDE_DIR})
# As one file, and small, since each library that has it compiles it again.
list(TRANSFORM emulator REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT emulator.c CONTENT "${lines}")
add_bitcode(emulator ${CMAKE_CURRENT_BINARY_DIR}/emulator.c ${exact}
  -fno-vectorize -fno-slp-vectorize)

# The linker embeds these, and adds one to each shared library.
foreach(architecture IN ITEMS x86_64 aarch64)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/library-${architecture}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER} --target=${architecture}-linux-gnu -Os -fPIC
      -Wall -ffreestanding -fvisibility=hidden -ffunction-sections -fno-ident
      -c ${CMAKE_CURRENT_SOURCE_DIR}/library.c -o ${object}
    DEPENDS library.c)
  list(APPEND objects ${object})
endforeach()
add_custom_target(ResizeRuntime DEPENDS ${bitcode} ${objects})
set(RESIZE_EMBEDDED ${bitcode} ${objects} PARENT_SCOPE)

# The models that the JIT loads share one pool and one emulator, which are part
# of the compiler.
add_library(ResizePool OBJECT parallel.c pool.c limits.c)
add_library(ResizeEmulator OBJECT ${emulator})
target_compile_options(ResizeEmulator PRIVATE -O3 ${exact})
target_compile_definitions(ResizeEmulator PRIVATE RESIZE_CLONE_LOOPS)
set_target_properties(ResizePool ResizeEmulator PROPERTIES
  C_VISIBILITY_PRESET hidden)
