"""Models that, between them, use every function of the run-time library."""

import onnx.parser


def parse(signature: str, constants: str, body: str):
    header = '<ir_version: 9, opset_import: ["" : 19]>'
    return onnx.parser.parse_model(f"{header} m {signature} {constants} {{ {body} }}")


# One launch, and nothing else.
STATIC = parse(
    "(float[16,32] x) => (float[32,64] y)",
    "<int64[2] sizes = {32,64}>",
    'y = Resize<mode = "linear">(x, , , sizes)',
)

# Tables to upload for y, and a copy on the device for z.
DYNAMIC = parse(
    "(float[h,w] x, int64[2] sizes) => (float[?,?] y, float[h,w] z)",
    "",
    'y = Resize<mode = "linear">(x, , , sizes) z = Identity(x)',
)

# Two launches, with an image between them.
TWO_PASSES = parse(
    "(float[256,256] x) => (float[32,32] y)",
    "<int64[2] sizes = {32,32}>",
    'y = Resize<mode = "cubic", antialias = 1>(x, , , sizes)',
)
