"""Random single nodes of the standard operators that vision and audio networks use.

Each function of `MAKERS` takes a generator and an opset, and returns a `Node`. Not
every node is valid: ONNX Runtime is the judge of that.
"""

from dataclasses import dataclass, field

import numpy as np

from support.generator import pick


@dataclass
class Fed:
    """An input whose extents the file leaves open. Any other is a constant."""

    value: np.ndarray


@dataclass
class Node:
    op: str
    inputs: list
    attributes: dict = field(default_factory=dict)
    outputs: int = 1


MAKERS = {}


def maker(*ops, since=7):
    def register(function):
        for op in ops:
            MAKERS[op] = since, lambda rng, opset, op=op: function(rng, opset, op)
        return function

    return register


def number(rng, low, high):
    return int(rng.integers(low, high + 1))


def numbers(rng, low, high, count):
    return [number(rng, low, high) for _ in range(count)]


def ones(*shape, dtype="float32"):
    return np.ones(shape, dtype)


def fed(*shape, dtype="float32"):
    return Fed(ones(*shape, dtype=dtype))


def some_shape(rng, least=1, most=4):
    return numbers(rng, 1, 6, number(rng, least, most))


def some_axis(rng, opset, rank):
    return number(rng, -rank if opset >= 11 else 0, rank - 1)


def some_axes(rng, opset, rank):
    axes = rng.permutation(rank)[: number(rng, 1, rank)]
    return [int(a) - rank * (opset >= 11 and rng.random() < 0.5) for a in axes]


def maybe(rng, **attributes):
    return {name: x for name, x in attributes.items() if rng.random() < 0.6}


def with_list(node, name, values, as_input):
    if as_input:
        node.inputs.append(np.int64(values))
    else:
        node.attributes[name] = values
    return node


def window(rng, rank, dilates=True):
    """A kernel's shape, and the attributes that place it."""
    kernel = numbers(rng, 1, 4, rank)
    attributes = maybe(rng, strides=numbers(rng, 1, 4, rank))
    if dilates and rng.random() < 0.3:
        attributes["dilations"] = numbers(rng, 1, 3, rank)
    if rng.random() < 0.35:
        attributes["auto_pad"] = pick(rng, ["VALID", "SAME_UPPER", "SAME_LOWER"])
    else:
        attributes |= maybe(rng, pads=[number(rng, 0, k - 1) for k in kernel * 2])
    return kernel, attributes


@maker("MaxPool", "AveragePool", "LpPool")
def pool(rng, opset, op):
    rank = pick(rng, [1, 2, 2, 3])
    dilations = {"MaxPool": 10, "AveragePool": 19, "LpPool": 18}[op]
    kernel, attributes = window(rng, rank, opset >= dilations)
    if opset >= (18 if op == "LpPool" else 10):
        attributes |= maybe(rng, ceil_mode=1)
    if op == "AveragePool":
        attributes |= maybe(rng, count_include_pad=1)
    outputs = number(rng, 1, 2) if op == "MaxPool" and opset >= 8 else 1
    x = fed(2, 3, *numbers(rng, 1, 13, rank))
    return Node(op, [x], attributes | {"kernel_shape": kernel}, outputs)


def convolution_parts(rng, dtype="float32", rank=None):
    rank = rank or pick(rng, [1, 2, 2, 3])
    kernel, attributes = window(rng, rank)
    group = number(rng, 1, 2)
    attributes |= maybe(rng, kernel_shape=kernel) | {"group": group}
    x = fed(2, 2 * group, *numbers(rng, 1, 13, rank), dtype=dtype)
    return x, ones(4, 2, *kernel, dtype=dtype), attributes


@maker("Conv")
def convolution(rng, opset, op):
    x, w, attributes = convolution_parts(rng)
    return Node(op, [x, w], attributes)


@maker("ConvInteger", "QLinearConv", since=10)
def integer_convolution(rng, opset, op):
    x, w, attributes = convolution_parts(rng, "uint8")
    scale = [np.float32(1), np.uint8(0)]
    inputs = [x, w] if op == "ConvInteger" else [x, *scale, w, *scale, *scale]
    return Node(op, inputs, attributes)


@maker("ConvTranspose")
def transposed_convolution(rng, opset, op):
    rank = pick(rng, [1, 2, 2, 3])
    kernel, attributes = window(rng, rank)
    strides = attributes.get("strides", [1] * rank)
    group = number(rng, 1, 2)
    lengths = numbers(rng, 1, 7, rank)
    attributes |= maybe(rng, output_padding=[number(rng, 0, s - 1) for s in strides])
    if rng.random() < 0.2:
        attributes["output_shape"] = [
            (n - 1) * s + k - number(rng, 0, 1)
            for n, s, k in zip(lengths, strides, kernel, strict=True)
        ]
    inputs = [fed(2, 4, *lengths), ones(4, 3, *kernel)]
    return Node(op, inputs, attributes | {"group": group})


@maker("MaxUnpool", since=9)
def unpool(rng, opset, op):
    kernel = numbers(rng, 2, 3, 2)
    shape = [1, 2, *numbers(rng, 2, 6, 2)]
    attributes = maybe(rng, strides=numbers(rng, 1, 3, 2), pads=numbers(rng, 0, 1, 4))
    inputs = [fed(*shape), Fed(np.zeros(shape, np.int64))]
    return Node(op, inputs, attributes | {"kernel_shape": kernel})


@maker("DeformConv", since=19)
def deformable_convolution(rng, opset, op):
    (h, w), k, s, p = numbers(rng, 5, 9, 2), *numbers(rng, 1, 3, 3)
    plane = [(n + 2 * p - k) // s + 1 for n in (h, w)]
    inputs = [fed(2, 2, h, w), ones(3, 2, k, k), fed(2, 2 * k * k, *plane)]
    return Node(op, inputs, {"strides": [s, s], "pads": [p] * 4})


@maker("Col2Im", since=18)
def col2im(rng, opset, op):
    image, block, strides = (numbers(rng, a, b, 2) for a, b in [(4, 9), (1, 3), (1, 3)])
    count = np.prod((np.int64(image) - block) // strides + 1)
    inputs = [fed(2, 3 * np.prod(block), count), np.int64(image), np.int64(block)]
    return Node(op, inputs, {"strides": strides})


@maker("GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool", "Erf", "Tanh", since=9)
@maker("HardSigmoid", "LeakyRelu", "Elu", "Softplus", "Exp", "Log", "Dropout")
def unary(rng, opset, op):
    return Node(op, [fed(*some_shape(rng, 3, 5))])


@maker("BatchNormalization", "InstanceNormalization", "PRelu")
def per_channel(rng, opset, op):
    x = fed(2, 3, *some_shape(rng, 2, 2))
    if op == "PRelu":
        return Node(op, [x, ones(3, 1, 1)])
    return Node(op, [x, *[ones(3)] * (4 if op == "BatchNormalization" else 2)])


@maker("GroupNormalization", since=21)
def group_normalization(rng, opset, op):
    x = fed(2, 4, *some_shape(rng, 1, 2))
    return Node(op, [x, ones(4), ones(4)], {"num_groups": 2})


@maker("LayerNormalization")
def layer_normalization(rng, opset, op):
    shape = some_shape(rng, 2)
    axis = some_axis(rng, 11, len(shape))
    outputs = number(rng, 1, 3) if opset >= 17 else 1
    # Before it was standard, ONNX Runtime's own took mixed types.
    x = fed(
        *shape, dtype=pick(rng, ["float32", "float16"]) if opset < 17 else "float32"
    )
    return Node(op, [x, ones(*shape[axis:])], {"axis": axis}, outputs)


@maker("Softmax", "LogSoftmax", "Flatten", "LpNormalization")
def along_an_axis(rng, opset, op):
    shape = some_shape(rng, 2)
    return Node(op, [fed(*shape)], maybe(rng, axis=some_axis(rng, opset, len(shape))))


@maker("ArgMax", "ArgMin")
def arg_reduction(rng, opset, op):
    shape = some_shape(rng)
    axis = some_axis(rng, opset, len(shape))
    return Node(op, [fed(*shape)], maybe(rng, axis=axis, keepdims=0))


@maker("ReduceMean", "ReduceSum", "ReduceMax", "ReduceProd", "ReduceL2")
def reduction(rng, opset, op):
    shape = some_shape(rng)
    node = Node(op, [fed(*shape)], maybe(rng, keepdims=0))
    as_input = opset >= (13 if op == "ReduceSum" else 18)
    if as_input:
        node.attributes |= maybe(rng, noop_with_empty_axes=1)
    if rng.random() < 0.3:
        return with_list(node, "axes", [], True) if as_input and opset % 2 else node
    return with_list(node, "axes", some_axes(rng, opset, len(shape)), as_input)


def broadcastable(rng, shape):
    return [pick(rng, [1, n]) for n in shape[number(rng, 0, len(shape)) :]]


@maker("Add", "Pow", "Sum", "Mean", "Max", "Greater", since=8)
def binary(rng, opset, op):
    shape = some_shape(rng)
    return Node(op, [fed(*broadcastable(rng, shape)) for _ in range(2)])


@maker("MatMul")
def matrix_product(rng, opset, op):
    batch, (m, k, n) = some_shape(rng, 0, 2), numbers(rng, 1, 5, 3)
    a = pick(rng, [[k], [*broadcastable(rng, batch), m, k]])
    b = pick(rng, [[k], [*broadcastable(rng, batch), k, n]])
    return Node(op, [fed(*a), fed(*b)])


@maker("Gemm")
def gemm(rng, opset, op):
    (m, k, n), (ta, tb) = numbers(rng, 1, 5, 3), numbers(rng, 0, 1, 2)
    inputs = [fed(*[m, k][:: 1 - 2 * ta]), ones(*[k, n][:: 1 - 2 * tb]), ones(n)]
    return Node(op, inputs, {"transA": ta, "transB": tb})


@maker("Einsum", since=12)
def einsum(rng, opset, op):
    equation = pick(
        rng,
        [
            *("bqc,bchw->bqhw", "bhid,bhjd->bhij", "bij,bjk", "ba", "ii->i", "ij,j"),
            *("...ij,...jk->...ik", "...ij,...jk", "b i j , b j k -> b k i", "Ba,ac"),
            *("i...,i...->...", "bij,bij->bij"),
        ],
    )
    lengths = {letter: number(rng, 2, 5) for letter in sorted(set(equation))}
    terms = equation.replace(" ", "").replace("...", "..").split("->")[0].split(",")
    # A length of 1 is broadcast.
    shapes = [[pick(rng, [lengths[c]] * 5 + [1]) for c in term] for term in terms]
    return Node(op, [fed(*shape) for shape in shapes], {"equation": equation})


@maker("DepthToSpace", "SpaceToDepth")
def rearrangement(rng, opset, op):
    block = number(rng, 1, 3)
    shape = [2, block * block * 2, block * number(rng, 1, 4), block * 2]
    return Node(op, [fed(*shape)], {"blocksize": block})


@maker("Transpose")
def transpose(rng, opset, op):
    shape = some_shape(rng)
    return Node(
        op, [fed(*shape)], maybe(rng, perm=rng.permutation(len(shape)).tolist())
    )


@maker("Reshape")
def reshape(rng, opset, op):
    shape = some_shape(rng)
    target = rng.permutation(shape).tolist()
    target = [
        pick(rng, [n, 0]) if n == m else n for n, m in zip(target, shape, strict=True)
    ]
    if rng.random() < 0.5:
        target[number(rng, 0, len(shape) - 1) :] = [-1]
    return Node(op, [fed(*shape), np.int64(target)])


@maker("Squeeze", "Unsqueeze")
def squeeze(rng, opset, op):
    shape = some_shape(rng, 2)
    axes = some_axes(rng, opset, len(shape))
    for axis in axes if op == "Squeeze" else []:
        shape[axis] = 1
    node = Node(op, [fed(*shape)])
    if op == "Squeeze" and rng.random() < 0.3:
        return with_list(node, "axes", [], True) if opset >= 13 and opset % 2 else node
    return with_list(node, "axes", axes, opset >= 13)


@maker("Concat")
def concat(rng, opset, op):
    shape = some_shape(rng)
    axis = some_axis(rng, opset, len(shape))
    inputs = []
    for _ in range(number(rng, 1, 3)):
        shape[axis] = number(rng, 0, 4) if axis % len(shape) else number(rng, 1, 4)
        inputs.append(fed(*shape))
    return Node(op, inputs, {"axis": axis})


@maker("Split")
def split(rng, opset, op):
    shape, parts = some_shape(rng), numbers(rng, 1, 4, number(rng, 1, 3))
    axis = some_axis(rng, opset, len(shape))
    is_listed = rng.random() < 0.5
    shape[axis] = sum(parts) if is_listed or opset >= 18 else parts[0] * len(parts)
    node = Node(op, [fed(*shape)], {"axis": axis}, len(parts))
    if is_listed:
        return with_list(node, "split", parts, opset >= 13)
    node.attributes |= {"num_outputs": len(parts)} if opset >= 18 else {}
    return node


@maker("Slice")
def slice_(rng, opset, op):
    shape = some_shape(rng)
    axes = some_axes(rng, opset, len(shape))
    far = [2**31 - 1, 2**63 - 1, -(2**31), -(2**63)]
    starts = [pick(rng, [*range(-7, 8), 2**63 - 1]) for _ in axes]
    ends = [pick(rng, [*range(-7, 8), *far, *far]) for _ in axes]
    if opset < 10:
        return Node(op, [fed(*shape)], {"starts": starts, "ends": ends, "axes": axes})
    steps = [pick(rng, [1, 1, 1, 2, 3, -1, -2]) for _ in axes]
    return Node(op, [fed(*shape), *map(np.int64, (starts, ends, axes, steps))])


@maker("Pad")
def pad(rng, opset, op):
    shape = numbers(rng, 3, 6, number(rng, 1, 4))
    mode = pick(rng, ["constant", "reflect", "edge", *["wrap"] * (opset >= 19)])
    node = Node(op, [fed(*shape)], {"mode": mode})
    if opset >= 18 and rng.random() < 0.5:
        axes = some_axes(rng, opset, len(shape))
        node.inputs += [
            np.int64(numbers(rng, -1, 2, 2 * len(axes))),
            None,
            np.int64(axes),
        ]
        return node
    return with_list(node, "pads", numbers(rng, -1, 2, 2 * len(shape)), opset >= 11)


@maker("CenterCropPad", since=18)
def centre(rng, opset, op):
    shape = some_shape(rng)
    attributes = maybe(rng, axes=some_axes(rng, opset, len(shape)))
    lengths = numbers(rng, 1, 8, len(attributes.get("axes", shape)))
    return Node(op, [fed(*shape), np.int64(lengths)], attributes)


@maker("Tile", "Expand", since=8)
def repeat(rng, opset, op):
    shape = some_shape(rng)
    if op == "Tile":
        return Node(op, [fed(*shape), np.int64(numbers(rng, 0, 3, len(shape)))])
    return Node(
        op, [fed(*broadcastable(rng, shape)), np.int64(broadcastable(rng, shape))]
    )


@maker("Gather", "GatherElements", "ScatterElements", since=11)
def gather(rng, opset, op):
    shape = some_shape(rng)
    picks = (
        some_shape(rng, 0, 2) if op == "Gather" else [number(rng, 1, n) for n in shape]
    )
    inputs = [fed(*shape), np.zeros(picks, np.int64)]
    inputs += [ones(*picks)] * (op == "ScatterElements")
    return Node(op, inputs, {"axis": some_axis(rng, opset, len(shape))})


@maker("GatherND", since=12)
def gather_nd(rng, opset, op):
    shape, batch = some_shape(rng, 2), number(rng, 0, 1)
    picks = [*shape[:batch], 3, number(rng, 1, len(shape) - batch)]
    return Node(op, [fed(*shape), np.zeros(picks, np.int64)], {"batch_dims": batch})


@maker("TopK", since=10)
def top_k(rng, opset, op):
    shape = some_shape(rng)
    axis = some_axis(rng, opset, len(shape))
    return Node(
        op, [fed(*shape), np.int64([number(rng, 1, shape[axis])])], {"axis": axis}, 2
    )


@maker("OneHot", since=9)
def one_hot(rng, opset, op):
    shape = some_shape(rng)
    depth = pick(rng, [np.int64(4), np.int64([3]), np.float32(5)])
    inputs = [fed(*shape, dtype=depth.dtype), depth, np.float32([0, 1])]
    return Node(op, inputs, maybe(rng, axis=some_axis(rng, opset, len(shape) + 1)))


@maker("Range", since=11)
def range_(rng, opset, op):
    dtype = pick(rng, [np.int64, np.int32, np.float32, np.float64])
    unit = pick(rng, [1, 0.1, 0.25, 0.3]) if np.dtype(dtype).kind == "f" else 1
    steps = [*numbers(rng, -20, 20, 2), pick(rng, [1, 2, 3, -1, -2])]
    return Node(op, [dtype(n * unit) for n in steps])


@maker("GridSample", since=16)
def grid_sample(rng, opset, op):
    rank = number(rng, 2, 3) if opset >= 20 else 2
    x, grid = fed(2, 3, *some_shape(rng, rank, rank)), some_shape(rng, rank, rank)
    return Node(op, [x, fed(2, *grid, rank)])


@maker("AffineGrid", since=20)
def affine_grid(rng, opset, op):
    rank = number(rng, 2, 3)
    size = np.int64([2, 3, *numbers(rng, 2, 6, rank)])
    return Node(op, [fed(2, rank, rank + 1), size])


@maker("RoiAlign", "MaxRoiPool", since=10)
def regions(rng, opset, op):
    count, (h, w), x = number(rng, 1, 4), numbers(rng, 1, 5, 2), fed(2, 3, 8, 9)
    if op == "MaxRoiPool":
        return Node(op, [x, fed(count, 5)], {"pooled_shape": [h, w]})
    inputs = [x, fed(count, 4), fed(count, dtype="int64")]
    return Node(op, inputs, maybe(rng, output_height=h, output_width=w))


@maker("LSTM", "GRU", "RNN")
def recurrent(rng, opset, op):
    (steps, batch, width, hidden), ways = numbers(rng, 1, 5, 4), number(rng, 1, 2)
    gates = {"LSTM": 4, "GRU": 3, "RNN": 1}[op] * hidden
    inputs = [
        fed(steps, batch, width),
        ones(ways, gates, width),
        ones(ways, gates, hidden),
    ]
    direction = "bidirectional" if ways == 2 else pick(rng, ["forward", "reverse"])
    attributes = {"hidden_size": hidden, "direction": direction}
    return Node(op, inputs, attributes, number(rng, 1, 3 if op == "LSTM" else 2))


@maker("STFT", since=17)
def stft(rng, opset, op):
    frame = number(rng, 2, 16)
    window, length = ones(frame), np.int64(frame)
    rest = pick(rng, [[window], [None, length], [window, length]])
    inputs = [fed(2, number(rng, 16, 70), 1), np.int64(number(rng, 1, 9)), *rest]
    return Node(op, inputs, maybe(rng, onesided=number(rng, 0, 1)))


@maker("DFT", since=17)
def dft(rng, opset, op):
    shape = [2, *numbers(rng, 2, 9, number(rng, 1, 2)), number(rng, 1, 2)]
    length = pick(rng, [None, np.int64(number(rng, 2, 12))])
    node = Node(op, [fed(*shape), length], maybe(rng, inverse=number(rng, 0, 1)))
    if shape[-1] == 1 and not node.attributes.get("inverse"):
        node.attributes |= maybe(rng, onesided=1)
    if rng.random() < 0.4:
        return node
    return with_list(node, "axis", pick(rng, [1, -2]), opset >= 20)


@maker("HannWindow", "HammingWindow", "BlackmanWindow", since=17)
def taper(rng, opset, op):
    return Node(op, [np.int64(number(rng, 2, 40))], maybe(rng, periodic=0))


@maker("MelWeightMatrix", since=17)
def mel(rng, opset, op):
    counts = [number(rng, 2, 8), number(rng, 16, 65), 8000]
    return Node(op, [*map(np.int64, counts), np.float32(0), np.float32(3000)])


@maker("Attention", since=23)
def attention(rng, opset, op):
    q, kv, width, values = numbers(rng, 1, 5, 4)
    if rng.random() < 0.5:
        return Node(
            op, [fed(2, 4, q, width), fed(2, 2, kv, width), fed(2, 2, kv, values)]
        )
    inputs = [fed(2, q, 4 * width), fed(2, kv, 2 * width), fed(2, kv, 2 * values)]
    return Node(op, inputs, {"q_num_heads": 4, "kv_num_heads": 2})
