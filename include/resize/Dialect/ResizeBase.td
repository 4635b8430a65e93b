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
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"
  ];
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let extraClassDeclaration = [{
  private:
    void attachBufferization();
    void attachTiling();
    void addBytecodeVersion();
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

class Resize_Op<string mnemonic, list<Trait> traits = []>
    : Op<Resize_Dialect, mnemonic, traits>;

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

def Resize_Mode : Resize_Enum<"Mode", "filter", [
  "nearest", "linear", "cubic", "lanczos", "area"
]>;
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

def Resize_Library : Resize_Enum<"Library", "library to match", [
  "onnx", "pillow", "opencv", "pytorch"
]>;
def Resize_LibraryAttr : EnumAttr<Resize_Dialect, Resize_Library, "like">;

def Resize_Method : Resize_Enum<"Method", "way to resample a row", [
  "copy", "windows", "pairs", "planes", "dot", "pixels", "halves"
]>;
def Resize_Order : Resize_Enum<"Order", "order of the passes", [
  "x_first", "y_first", "cheaper", "together", "blocks", "periodic"
]>;
def Resize_Numbers : Resize_Enum<"Numbers", "arithmetic", [
  "bits", "fixed", "floating", "wide"
]>;

def Resize_PlanAttr : AttrDef<Resize_Dialect, "Plan"> {
  let mnemonic = "plan";
  let summary = "How the CPU computes a `resize.resample`";
  let description = [{
    `resize-plan` writes it as the op's `resize.plan`, and `resize-tile` follows
    it. `docs/architecture.md` describes the choices.

    - `methods` are the candidates for resampling along a row. Of several, the
      code takes the cheapest that applies or, if `forced`, the first.
      `forced` also rules out the orders that need no method.
    - `order` is whether rows are resampled before they are blended, after, or
      `together` with that, straight into the output. `blocks` is that where
      both axes are halved, and `periodic` where both grow by whole factors;
      they need no method. `cheaper` leaves the choice to run time. An order
      that turns out not to apply yields to `x_first`, and that to `y_first`.
    - `arithmetic` is `bits` for `nearest`. For a filter it is 16-bit `fixed`
      point, the same with `wide` sums of 32 bits, or `floating` point. `wide`
      yields to `floating` where it turns out to be too coarse.
    - `batch` is the most rows, up to 8, that share the loads of a table.

    ```mlir
    #resize.plan<methods = [windows], order = x_first, arithmetic = floating,
                 batch = 4>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Method">:$methods, "Order":$order,
                        "Numbers":$arithmetic, "int64_t":$batch,
                        DefaultValuedParameter<"bool", "false">:$forced);
  let assemblyFormat = [{
    `<` `methods` `=` ` ` `[` $methods `]` `,` `order` `=` $order `,`
    `arithmetic` `=` $arithmetic `,` `batch` `=` $batch
    (`,` `forced` `=` $forced^)? `>`
  }];
  let genVerifyDecl = 1;
}

def Resize_Schedule : Resize_Enum<"Schedule", "kind of GPU kernel", [
  "columns", "tiles", "direct"
]>;
def Resize_Spacing : Resize_Enum<"Spacing", "where a thread's lanes lie", [
  "adjacent", "spread", "planes"
]>;

def Resize_GPUPlanAttr : AttrDef<Resize_Dialect, "GPUPlan"> {
  let mnemonic = "gpu_plan";
  let summary = "How a GPU computes a `resize.resample`";
  let description = [{
    `resize-plan-gpu` writes it as the op's `resize.gpu_plan`, and
    `resize-tile-threads` follows it. `docs/architecture.md` describes the choices.

    - `schedules` are the candidates. The code takes the best that applies,
      and `direct` where none does.
    - `lanes` is how many elements, from 1 to 16, a thread computes at once.
    - `spacing` is where those lie: `adjacent` in a row, `spread` along it, or
      in as many `planes`. Where one turns out not to apply, as `adjacent`
      doesn't to a row that isn't whole vectors, it yields to `spread`. Tiles
      take `planes` as `adjacent`.

    ```mlir
    #resize.gpu_plan<schedules = [columns], spacing = adjacent, lanes = 4>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Schedule">:$schedules,
                        "Spacing":$spacing, "int64_t":$lanes);
  let assemblyFormat = [{
    `<` `schedules` `=` ` ` `[` $schedules `]` `,` `spacing` `=` $spacing `,`
    `lanes` `=` $lanes `>`
  }];
  let genVerifyDecl = 1;
}

#endif // RESIZE_DIALECT_RESIZEBASE_TD
