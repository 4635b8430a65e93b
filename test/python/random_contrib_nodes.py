"""Random single nodes of the operators that ONNX Runtime's tools write."""

import numpy as np

import random_nodes
from random_nodes import (
    Fed,
    Node,
    broadcastable,
    convolution_parts,
    fed,
    maybe,
    number,
    numbers,
    ones,
    some_axis,
    some_shape,
    window,
)
from support.generator import pick

ENCODING = [np.float32(0.5), np.uint8(1)]


def maker(*ops):
    return random_nodes.maker(*(f"com.microsoft.{op}" for op in ops), since=13)


def to_channels_last(x):
    return Fed(np.moveaxis(x.value, 1, -1).copy())


@maker("Gelu", "FastGelu", "QuickGelu", "BiasGelu")
def activation(rng, opset, op):
    shape = some_shape(rng)
    return Node(op, [fed(*shape), *[ones(shape[-1])] * op.endswith("BiasGelu")])


@maker("SkipLayerNormalization", "SkipSimplifiedLayerNormalization")
@random_nodes.maker("SimplifiedLayerNormalization")
def normalization(rng, opset, op):
    shape = some_shape(rng, 3, 3)
    return Node(op, [*[fed(*shape)] * (1 + ("Skip" in op)), ones(shape[-1])])


@maker("EmbedLayerNormalization")
def embedding(rng, opset, op):
    width = number(rng, 2, 6)
    tokens = fed(*some_shape(rng, 2, 2), dtype="int32")
    tables = [ones(9, width), ones(9, width), None, ones(width), ones(width)]
    return Node(op, [tokens, None, *tables], outputs=2)


@maker("Attention", "QAttention")
def attention(rng, opset, op):
    shape, width = some_shape(rng, 3, 3), 2 * number(rng, 1, 4)
    if op.endswith("QAttention"):
        inputs = [fed(*shape, dtype="uint8"), ones(shape[2], 3 * width, dtype="uint8")]
        return Node(op, [*inputs, ones(3 * width), *ENCODING[:1] * 2], {"num_heads": 2})
    sizes = maybe(rng, qkv_hidden_sizes=[width, width, 2 * number(rng, 1, 4)])
    total = sum(sizes.get("qkv_hidden_sizes", [width] * 3))
    inputs = [fed(*shape), ones(shape[2], total), ones(total)]
    return Node(op, inputs, sizes | {"num_heads": 2})


@maker("MultiHeadAttention")
def multi_head_attention(rng, opset, op):
    q, kv, width, values = numbers(rng, 1, 5, 4)
    flat = [fed(2, kv, 2 * width), fed(2, kv, 2 * values)]
    split = [fed(2, 2, kv, width), fed(2, 2, kv, width)]
    return Node(op, [fed(2, q, 2 * width), *pick(rng, [flat, split])], {"num_heads": 2})


@maker("GroupQueryAttention")
def group_query_attention(rng, opset, op):
    steps = number(rng, 2, 5)
    apart = [fed(1, steps, 32), fed(1, steps, 16), fed(1, steps, 16)]
    inputs = pick(rng, [apart, [fed(1, steps, 64), None, None]])
    inputs += [None, None, np.int32([steps - 1]), np.int32(steps)]
    return Node(op, inputs, {"num_heads": 4, "kv_num_heads": 2}, 3)


@maker("FusedConv")
def fused_convolution(rng, opset, op):
    x, w, attributes = convolution_parts(rng)
    return Node(op, [x, w], attributes | {"activation": "Relu"})


@maker("FusedGemm", "QGemm")
def gemm(rng, opset, op):
    node = random_nodes.MAKERS["Gemm"][1](rng, opset)
    if op.endswith("FusedGemm"):
        return Node(op, node.inputs, node.attributes | {"activation": "Relu"})
    a, b = node.inputs[0].value.astype("uint8"), node.inputs[1].astype("uint8")
    result = pick(rng, [[], [None, *ENCODING]])
    return Node(op, [Fed(a), *ENCODING, b, *ENCODING, *result], node.attributes)


@maker("FusedMatMul")
def fused_matrix_product(rng, opset, op):
    batch, (m, k, n) = some_shape(rng, 0, 2), numbers(rng, 1, 5, 3)
    inputs, attributes = [], {}
    for side, plane in (("A", [m, k]), ("B", [k, n])):
        flips, moves = number(rng, 0, 1), number(rng, 0, 1) if batch else 0
        rows, columns = plane[:: 1 - 2 * flips]
        inputs.append(fed(*([rows, *batch] if moves else [*batch, rows]), columns))
        attributes |= {f"trans{side}": flips, f"transBatch{side}": moves}
    return Node(op, inputs, attributes)


@maker("DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MatMulNBits")
def quantised_matrix_product(rng, opset, op):
    shape, n, scale = [*some_shape(rng, 1, 2), 16], number(rng, 1, 5), ENCODING[0]
    if op.endswith("NBits"):
        attributes = {"K": 16, "N": n, "bits": 4, "block_size": 16}
        return Node(
            op, [fed(*shape), ones(n, 1, 8, dtype="uint8"), ones(n)], attributes
        )
    w = ones(16, n, dtype="uint8")
    if op.endswith("ToFloat"):
        return Node(op, [fed(*shape, dtype="uint8"), w, scale, scale])
    return Node(op, [fed(*shape), w, scale])


@maker("GatherBlockQuantized")
def block_gather(rng, opset, op):
    bits = pick(rng, [4, 8])
    picks = fed(*some_shape(rng, 1, 2), dtype="int64")
    inputs = [ones(5, 4 * bits, dtype="uint8"), picks, ones(5, 2)]
    return Node(op, inputs, {"block_size": 16, "bits": bits})


@maker("DynamicQuantizeLSTM")
def quantised_lstm(rng, opset, op):
    steps, batch, width, hidden = numbers(rng, 1, 5, 4)
    weights = [ones(1, n, 4 * hidden, dtype="uint8") for n in (width, hidden)]
    encodings = [ones(1), ones(1, dtype="uint8")] * 2
    inputs = [fed(steps, batch, width), *weights, *[None] * 5, *encodings]
    return Node(op, inputs, {"hidden_size": hidden}, 3)


@maker("QuantizeLinear", "DequantizeLinear")
def quantisation(rng, opset, op):
    zero = pick(rng, [np.uint8, np.int8, np.uint16, np.int16])(1)
    dtype = zero.dtype if "Dequantize" in op else "float32"
    return Node(op, [fed(*some_shape(rng), dtype=dtype), ENCODING[0], zero])


@maker("QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax")
def quantised_activation(rng, opset, op):
    attributes = {"opset": 13} if op.endswith("Softmax") else {}
    return Node(op, [fed(*some_shape(rng), dtype="uint8"), *ENCODING * 2], attributes)


@maker("QLinearAdd", "QLinearMul", "QLinearWhere")
def quantised_binary(rng, opset, op):
    shape = some_shape(rng)
    a, b = (fed(*broadcastable(rng, shape), dtype="uint8") for _ in range(2))
    condition = [fed(*broadcastable(rng, shape), dtype="bool")] * op.endswith("Where")
    return Node(op, [*condition, a, *ENCODING, b, *ENCODING * 2])


@maker("QLinearConcat")
def quantised_concat(rng, opset, op):
    shape, inputs = some_shape(rng), list(ENCODING)
    axis = some_axis(rng, opset, len(shape))
    for shape[axis] in numbers(rng, 1, 4, 2):
        inputs += [fed(*shape, dtype="uint8"), *ENCODING]
    return Node(op, inputs, {"axis": axis})


@maker("QLinearConv")
def quantised_convolution(rng, opset, op):
    x, w, attributes = convolution_parts(rng, "uint8")
    attributes |= maybe(rng, channels_last=1)
    x = to_channels_last(x) if "channels_last" in attributes else x
    return Node(op, [x, *ENCODING, w, *ENCODING * 2], attributes)


@maker("QLinearAveragePool", "QLinearGlobalAveragePool", "NhwcMaxPool")
def quantised_pool(rng, opset, op):
    x = fed(2, 3, *numbers(rng, 4, 13, 2), dtype="uint8")
    kernel, attributes = window(rng, 2, dilates=False)
    attributes |= maybe(rng, ceil_mode=1) | {"kernel_shape": kernel}
    if op.endswith("NhwcMaxPool"):
        return Node(op, [to_channels_last(x)], attributes)
    is_last = number(rng, 0, 1)
    attributes = ({} if "Global" in op else attributes) | {"channels_last": is_last}
    return Node(op, [to_channels_last(x) if is_last else x, *ENCODING * 2], attributes)
