# The compiler embeds this bitcode, and links it into each model.
foreach(name IN ITEMS host cuda emulated parallel pool limits tables)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${CMAKE_C_COMPILER} -std=c11 -Os -fPIC -Wall -Wextra
      -Wno-unused-parameter -fno-asynchronous-unwind-tables -emit-llvm
      -MD -MF ${name}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -o ${name}.bc
    DEPENDS ${name}.c
    DEPFILE ${name}.d)
  list(APPEND bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
endforeach()
add_custom_target(ResizeRuntime DEPENDS ${bitcode})
set(RESIZE_BITCODE ${bitcode} PARENT_SCOPE)

# The models that the JIT loads share one pool, which is part of the compiler.
add_library(ResizePool OBJECT pool.c limits.c)
set_target_properties(ResizePool PROPERTIES C_VISIBILITY_PRESET hidden)
