file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Dialect)

set(LLVM_TARGET_DEFINITIONS Dialect/ResizeOps.td)
foreach(suffix_kind IN ITEMS "h;decls" "cpp;defs")
  list(GET suffix_kind 0 suffix)
  list(GET suffix_kind 1 kind)
  mlir_tablegen(Dialect/ResizeDialect.${suffix}.inc -gen-dialect-${kind})
  mlir_tablegen(Dialect/ResizeOps.${suffix}.inc -gen-op-${kind})
  mlir_tablegen(Dialect/ResizeTypes.${suffix}.inc -gen-typedef-${kind})
  mlir_tablegen(Dialect/ResizeAttrs.${suffix}.inc -gen-attrdef-${kind})
  mlir_tablegen(Dialect/ResizeEnums.${suffix}.inc -gen-enum-${kind})
endforeach()

set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Resize)

add_public_tablegen_target(ResizeIncGen)
