//===- ResizeBase.td - Dialect, types and enums ---------------------------===//

#ifndef RESIZE_DIALECT_RESIZEBASE_TD
#define RESIZE_DIALECT_RESIZEBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Resize_Dialect : Dialect {
  let name = "resize";
  let cppNamespace = "::mlir::resize";
  let summary = "ONNX Resize, and the graph around it";
  let description = [{
    `resize.resize` stands for every version of ONNX's Resize and Upsample, and
    `resize.onnx` for any other node. Lowering turns the first into
    `resize.resample`, which knows only a table of taps for each axis.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::LLVM::LLVMDialect"
  ];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Resize_OnnxType : TypeDef<Resize_Dialect, "Onnx"> {
  let mnemonic = "onnx";
  let summary = "An ONNX type that MLIR has no builtin type for";
  let description = [{
    A sequence, map or optional in ONNX's text syntax, or, as the element of a
    tensor, `"string"` or `"undefined"`.

    ```mlir
    !resize.onnx<"seq(float[1,3])">
    tensor<4x!resize.onnx<"string">>
    ```
  }];
  let parameters = (ins StringRefParameter<>:$text);
  let assemblyFormat = "`<` $text `>`";
}

class Resize_Enum<string name, string summary, list<string> cases>
    : I32EnumAttr<name, summary,
                  !foreach(i, !range(cases), I32EnumAttrCase<cases[i], i>)> {
  let cppNamespace = Resize_Dialect.cppNamespace;
  let genSpecializedAttr = 0;
}

def Resize_Mode : Resize_Enum<"Mode", "filter", ["nearest", "linear", "cubic"]>;
def Resize_ModeAttr : EnumAttr<Resize_Dialect, Resize_Mode, "mode">;

def Resize_Coordinates : Resize_Enum<"Coordinates", "coordinate rule", [
  "half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
  "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"
]>;
def Resize_CoordinatesAttr
    : EnumAttr<Resize_Dialect, Resize_Coordinates, "coordinates">;

def Resize_Rounding : Resize_Enum<"Rounding", "nearest mode", [
  "round_prefer_floor", "round_prefer_ceil", "floor", "ceil",
  "ceil_if_shrinking"
]>;
def Resize_RoundingAttr : EnumAttr<Resize_Dialect, Resize_Rounding, "rounding">;

def Resize_Policy : Resize_Enum<"Policy", "aspect ratio policy", [
  "stretch", "not_larger", "not_smaller"
]>;
def Resize_PolicyAttr : EnumAttr<Resize_Dialect, Resize_Policy, "policy">;

#endif // RESIZE_DIALECT_RESIZEBASE_TD
