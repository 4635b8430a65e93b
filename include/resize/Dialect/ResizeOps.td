//===- ResizeOps.td - Operations ------------------------------------------===//

#ifndef RESIZE_DIALECT_RESIZEOPS_TD
#define RESIZE_DIALECT_RESIZEOPS_TD

include "resize/Dialect/ResizeBase.td"
include "resize/Dialect/ResizeMachineOps.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Resize_ResizeOp : Resize_Op<"resize", [
    AttrSizedOperandSegments, NoMemoryEffect,
    DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface>]> {
  let summary = "Resamples a tensor along some of its axes";
  let description = [{
    ONNX's Resize, in every opset, and Upsample. `docs/semantics.md` gives the
    exact result.

    Exactly one of `scales` and `sizes` is present and not empty. It has an
    entry for each of `axes`, or for each axis if there is no such attribute.
    `roi` counts only under `tf_crop_and_resize`. The verifier checks the values
    that are constant, and generated code checks the rest.

    These have no ONNX attribute, and `docs/pictures.md` describes the last three:

    - `ceil_if_shrinking` is how Resize-10 rounds, and `upsample` refuses a
      scale below 1.
    - `fractional_corners` makes `align_corners` divide by the unrounded output
      length.
    - The modes `lanczos` and `area`.
    - `like` takes the geometry, filter and borders of a library. The attributes
      for those must then be absent, but for `antialias` or `align_corners` with
      PyTorch's linear and cubic. `scales` may then be float64.
    - `premultiply` weighs the colours of `ui8` pixels by their alpha, which
      comes last on the last axis. That axis can't be one of `axes`.

    ```mlir
    %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) axes [2, 3]
           coordinates align_corners
           : tensor<?x3x32x32xf32> -> tensor<?x3x64x64xf32>
    %z = resize.resize lanczos %p sizes(%sizes : tensor<2xi64>) axes [0, 1]
           like pillow {premultiply} : tensor<?x?x4xui8> -> tensor<64x64x4xui8>
    ```
  }];
  let arguments = (ins
    AnyTensor:$input,
    Optional<AnyTensor>:$roi,
    Optional<AnyTensor>:$scales,
    Optional<AnyTensor>:$sizes,
    Resize_ModeAttr:$mode,
    DefaultValuedAttr<Resize_CoordinatesAttr,
                      "Coordinates::half_pixel">:$coordinates,
    DefaultValuedAttr<Resize_RoundingAttr,
                      "Rounding::round_prefer_floor">:$rounding,
    DefaultValuedAttr<Resize_PolicyAttr, "Policy::stretch">:$policy,
    OptionalAttr<DenseI64ArrayAttr>:$axes,
    DefaultValuedAttr<F32Attr, "-0.75">:$cubic_coeff_a,
    DefaultValuedAttr<F32Attr, "0.0">:$extrapolation_value,
    UnitAttr:$antialias,
    UnitAttr:$exclude_outside,
    UnitAttr:$fractional_corners,
    UnitAttr:$upsample,
    OptionalAttr<Resize_LibraryAttr>:$like,
    UnitAttr:$premultiply);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    `` $mode $input
    (`roi` `(` $roi^ `:` type($roi) `)`)?
    (`scales` `(` $scales^ `:` type($scales) `)`)?
    (`sizes` `(` $sizes^ `:` type($sizes) `)`)?
    (`axes` $axes^)? (`coordinates` `` $coordinates^)?
    (`rounding` `` $rounding^)? (`policy` `` $policy^)? (`like` `` $like^)?
    attr-dict `:` type($input) `->` type($result)
  }];
  let extraClassDeclaration = [{
    Library getLibrary() { return getLike().value_or(Library::onnx); }
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
  let hasCanonicalizeMethod = 1;
  let useCustomPropertiesEncoding = 1;
}

class Resize_Array<list<Type> elements, list<int> ranks>
    : AnyTypeOf<[TensorRankOf<elements, ranks>, MemRefRankOf<elements, ranks>]>;
def Resize_AnyArray : AnyTypeOf<[AnyRankedTensor, AnyMemRef]>;

def Resize_ResampleOp : Resize_Op<"resample", [
    AttrSizedOperandSegments, DestinationStyleOpInterface,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<ReifyRankedShapedTypeOpInterface>,
    AllElementTypesMatch<["input", "init"]>, AllRanksMatch<["input", "init"]>]> {
  let summary = "Applies a banded matrix along each of some axes";
  let description = [{
    The per-axis form of a Resize. Along `axes[a]`, output `i` is the sum over
    `k` of `weights[a][i, k] * input[firsts[a][i] + k]`. Other axes are copied.
    So is one whose `copied` flag is set, and its tables are not read.

    Each table has a row for each output, unless it isn't read or the result is
    empty. A tap outside the input has weight zero, and lies less than the
    number of taps away from it. A table of one or two taps has no such tap
    unless the axis is shorter than that. `nearest` has no weights: it copies
    one sample. The verifier checks these where the shapes and tables are known.
    Besides, the weights of an output add up to one, and `firsts` that aren't
    constant only rise or only fall. Any filter is `linear` here if it has no
    negative weight, and `cubic` otherwise.

    Integers are rounded and saturated once, at the end.

    The op implements `TilingInterface` and `BufferizableOpInterface`. On
    memrefs it has no result, and writes `init`, which overlaps no other operand.

    ```mlir
    %y = resize.resample linear %x axes [1] firsts(%f : tensor<8xi32>)
           weights(%w : tensor<8x2xf32>) copied(%false)
           into(%init : tensor<3x8xf32>) : tensor<3x4xf32> -> tensor<3x8xf32>
    ```
  }];
  let arguments = (ins
    Resize_AnyArray:$input,
    Variadic<Resize_Array<[I32], [1]>>:$firsts,
    Variadic<Resize_Array<[F32, F64], [2]>>:$weights,
    Variadic<I1>:$copied,
    Resize_AnyArray:$init,
    Resize_ModeAttr:$mode,
    DenseI64ArrayAttr:$axes,
    UnitAttr:$is_unsigned);
  let results = (outs Optional<AnyRankedTensor>:$result);
  let assemblyFormat = [{
    `` $mode $input `axes` $axes `firsts` `(` $firsts `:` type($firsts) `)`
    (`weights` `(` $weights^ `:` type($weights) `)`)?
    `copied` `(` $copied `)` `into` `(` $init `:` type($init) `)`
    attr-dict `:` type($input) (`->` type($result)^)?
  }];
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getInitMutable(); }
    ShapedType getOutputType() { return cast<ShapedType>(getInit().getType()); }
  }];
  let hasVerifier = 1;
}

def Resize_CheckOp : Resize_Op<"check"> {
  let summary = "Returns an error from the function unless a condition holds";
  let description = [{
    Each `{}` of the message stands for one of `values`. The ONNX node is named
    by the op's location.

    ```mlir
    resize.check %ok, "sizes[0] is {}; it must not be negative" (%size : i64)
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message,
                       Variadic<AnyTypeOf<[I64, F64]>>:$values);
  let assemblyFormat = [{
    $condition `,` $message (` ` `(` $values^ `:` type($values) `)`)? attr-dict
  }];
  let hasVerifier = 1;
}

def Resize_NodeOp : Resize_Op<"onnx", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Any other ONNX node";
  let description = [{
    `attrs` holds the node's attributes. Those that are graphs are regions
    instead, named by `subgraphs`. An omitted input is a `resize.none`.

    A node that may be random, or is of another domain, allocates its results.
    So it is erased if unused, but never merged with its like.

    ```mlir
    %y = resize.onnx "Concat"(%a, %b) opset 18 with {axis = 0}
           : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
    ```
  }];
  let arguments = (ins
    Variadic<AnyType>:$inputs,
    StrAttr:$op_type,
    I64Attr:$opset,
    OptionalAttr<StrAttr>:$domain,
    OptionalAttr<DictionaryAttr>:$attrs,
    OptionalAttr<StrArrayAttr>:$subgraphs);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region VariadicRegion<SizedRegion<1>>:$bodies);
  let assemblyFormat = [{
    $op_type `(` $inputs `)` (`domain` $domain^)? `opset` $opset
    (`with` $attrs^)? (`subgraphs` $subgraphs^ $bodies)?
    attr-dict `:` functional-type($inputs, $outputs)
  }];
  let extraClassDeclaration = [{
    /// Whether this is the standard operator `name`.
    bool is(StringRef name) { return !getDomain() && getOpType() == name; }

    /// The operator with its domain, such as "com.microsoft.Gelu".
    std::string getFullName();

    /// The ONNX attribute `name`, or null if it is missing or not a `T`.
    template <typename T>
    T lookup(StringRef name) {
      return getAttrsAttr() ? getAttrsAttr().getAs<T>(name) : T();
    }
    int64_t lookupInt(StringRef name, int64_t otherwise);
  }];
  let hasVerifier = 1;
}

def Resize_YieldOp : Resize_Op<"yield", [
    Pure, ReturnLike, Terminator, HasParent<"NodeOp">]> {
  let summary = "The outputs of a subgraph";
  let arguments = (ins Variadic<AnyType>:$outputs);
  let assemblyFormat = "attr-dict ($outputs^ `:` type($outputs))?";
}

def Resize_NoneOp : Resize_Op<"none", [Pure]> {
  let summary = "An omitted input of a `resize.onnx`";
  let results = (outs NoneType:$result);
  let assemblyFormat = "attr-dict";
}

#endif // RESIZE_DIALECT_RESIZEOPS_TD
