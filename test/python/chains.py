"""Random short chains of data ops around a Resize."""

import numpy as np
from onnx import helper

from support import random_input
from support.bounds import bounds
from support.builder import make_model, value_info
from support.case import NEAREST_MODES
from support.generator import pick
from support.reference import evaluate

OPSET = 19


class Chain:
    """A graph under construction, which is run on a sample as it grows.

    Each step appends an op or two, or nothing if it doesn't apply to the last value.
    """

    def __init__(self, rng, dynamic):
        self.rng, self.dynamic = rng, dynamic
        self.nodes, self.constants, self.outputs = [], {}, []
        height, width = self.draw_extents()
        layout = pick(rng, ["nchw", "nhwc", "hwc"])
        extents = {"n": pick(rng, [1, 1, 2]), "c": pick(rng, [1, 3, 3, 4, 5])}
        extents |= {"h": height, "w": width}
        shape = [extents[axis] for axis in layout]
        self.x = random_input(shape, pick(rng, ["uint8", "float32"]), rng)
        self.input_axes = list(layout)
        # The last value: its name, a letter for each axis, and the sample's value.
        self.name, self.axes, self.value = "x", list(layout), self.x
        self.free = {"h", "w"} if dynamic else set()

    def draw_extents(self):
        return int(self.rng.integers(12, 30)), int(self.rng.integers(12, 90))

    def another_input(self):
        extents = dict(zip("hw", self.draw_extents(), strict=True))
        pairs = zip(self.input_axes, self.x.shape, strict=True)
        shape = [extents.get(axis, n) for axis, n in pairs]
        return random_input(shape, self.x.dtype, self.rng)

    def model(self):
        pairs = zip(self.input_axes, self.x.shape, strict=True)
        shape = [axis if self.dynamic and axis in "hw" else n for axis, n in pairs]
        inputs = [value_info("x", self.x.dtype, shape)]
        outputs = [*self.outputs, self.last_info()]
        return make_model(self.nodes, inputs, outputs, self.constants, OPSET)

    def last_info(self):
        return value_info(self.name, self.value.dtype, [None] * self.value.ndim)

    def add(self, op, *operands, swap=False, **attributes):
        """Appends op(last value, *operands); an operand is a name or a constant."""
        names = [self.name]
        for operand in operands:
            if not isinstance(operand, str):
                self.constants[name := f"c{len(self.constants)}"] = np.asarray(operand)
                operand = name
            names.append(operand)
        self.name = f"v{len(self.nodes)}"
        names = names[::-1] if swap else names
        self.nodes.append(helper.make_node(op, names, [self.name], **attributes))
        self.value = evaluate(self.model(), {"x": self.x})[-1]

    @property
    def is_float(self):
        return self.value.dtype == np.float32

    def typical(self, low=0.2, high=0.8):
        """A number from the middle of the data, so that an op has an effect."""
        value = np.quantile(self.value.astype(float), self.rng.uniform(low, high))
        return self.value.dtype.type(value)

    def cast(self, dtype="float32"):
        if self.value.dtype != dtype:
            self.add("Cast", to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def resize(self, modes=("nearest", "linear", "linear", "cubic")):
        rules = ["half_pixel", "align_corners", "asymmetric"]
        axes = [self.axes.index(axis) for axis in "hw"]
        self.add(
            "Resize",
            "",
            "",
            np.int64(self.draw_extents()),
            axes=axes,
            mode=pick(self.rng, modes),
            antialias=pick(self.rng, [0, 0, 1]),
            nearest_mode=pick(self.rng, NEAREST_MODES),
            coordinate_transformation_mode=pick(self.rng, rules),
        )
        self.free = set()

    def second_resize(self):
        # Cubic would blur the bounds that the first has opened.
        self.resize(modes=("nearest", "linear"))

    def identity(self):
        self.add("Identity")

    def transpose(self):
        perm = self.rng.permutation(len(self.axes)).tolist()
        self.add("Transpose", perm=perm)
        self.axes = [self.axes[axis] for axis in perm]

    def unsqueeze(self):
        if "u" not in self.axes:
            axis = pick(self.rng, range(len(self.axes) + 1))
            self.add("Unsqueeze", np.int64([axis]))
            self.axes.insert(axis, "u")

    def squeeze(self):
        for axis, letter in enumerate(self.axes):
            if letter not in "hw" and self.value.shape[axis] == 1:
                self.add("Squeeze", np.int64([axis]))
                del self.axes[axis]
                return

    def reshape(self):
        # A trailing unit axis; the zeros copy extents, which may be free.
        if "r" not in self.axes:
            self.add("Reshape", np.int64([0] * len(self.axes) + [1]))
            self.axes.append("r")

    def flatten(self):
        self.add("Reshape", np.int64([0] * (len(self.axes) - 2) + [-1]))

    def slice(self):
        axis = pick(self.rng, range(len(self.axes)))
        ranges = [(-1, -(2**62), -1), (0, 2**62, 2)]
        if self.axes[axis] in "hw" and self.value.shape[axis] > 5:
            ranges += [(1, -1, 1), (2, 2**62, 1), (-5, -1, 1)]
        start, end, step = pick(self.rng, ranges)
        self.add("Slice", *np.int64([[start], [end], [axis], [step]]))

    def pad(self):
        padded = [axis in "hw" or self.rng.random() < 0.2 for axis in self.axes]
        pads = self.rng.integers(0, 4, 2 * len(padded)) * (padded * 2)
        self.add("Pad", pads, self.typical())

    def concat(self):
        other = self.name
        self.arithmetic()
        self.add("Concat", other, axis=pick(self.rng, range(-len(self.axes), 0)))

    def arithmetic(self):
        if not self.is_float:
            return
        op = pick(self.rng, ["Add", "Sub", "Mul", "Div"])
        fixed = [i for i, axis in enumerate(self.axes) if axis not in self.free]
        shape = []
        if fixed and self.rng.random() < 0.6:
            axis = pick(self.rng, fixed)
            shape = [self.value.shape[axis]] + [1] * (len(self.axes) - 1 - axis)
        constant = self.rng.uniform(0.3, 3, shape) * self.rng.choice([-1, 1, 1], shape)
        swap = op != "Div" and self.rng.random() < 0.3
        self.add(op, np.float32(constant), swap=swap)

    def clip(self):
        self.add("Clip", self.typical(0, 0.3), self.typical(0.7, 1))

    def centre(self, spread):
        """Scales the data to about -spread..spread."""
        self.cast()
        self.add("Sub", self.typical(0.4, 0.6))
        self.add("Mul", np.float32(spread / max(np.abs(self.value).max(), 1e-3)))

    def relu(self):
        self.cast()
        self.add("Sub", self.typical())
        self.add("Relu")

    def sigmoid(self):
        self.centre(5)
        self.add("Sigmoid")

    def round(self):
        self.centre(20.3)
        self.add("Round")

    def truncate(self):
        self.centre(90.3)
        dtype = pick(self.rng, ["uint8", "int8", "int32"])
        # Casting a value that is out of range is undefined.
        self.add("Clip", np.float32(0 if dtype == "uint8" else -100), np.float32(100))
        self.cast(dtype)

    def quantize(self):
        self.centre(15)  # enough to saturate
        zero = pick(self.rng, [np.uint8(128), np.uint8(100), np.int8(-5)])
        self.add("QuantizeLinear", np.float32(0.1), zero)

    def dequantize(self):
        if self.value.itemsize == 1:
            self.add("DequantizeLinear", np.float32(0.037), self.typical())

    def argmax(self):
        axis = self.axes.index("c" if "c" in self.axes else "w")
        flags = {f: pick(self.rng, [0, 1]) for f in ("keepdims", "select_last_index")}
        self.add("ArgMax", axis=axis, **flags)
        self.cast(pick(self.rng, ["int64", "uint8"]))

    def half(self):
        self.cast("float16")

    def expose(self):
        """Makes the last value an output too, so that fusion cannot drop it."""
        if self.name != "x":
            self.outputs.append(self.last_info())
            self.add("Identity")


MOVES = ["transpose", "transpose", "slice", "slice", "pad", "pad", "concat"]
MOVES += ["identity", "squeeze", "unsqueeze", "reshape"]
SMOOTH = ["cast", "cast", "arithmetic", "arithmetic", "arithmetic", "dequantize"]
SMOOTH += ["clip", "relu", "sigmoid", "expose"]
STEPPED = ["round", "truncate", "quantize", "second_resize"]
ENDINGS = ["argmax", "argmax", "flatten", "half", "quantize"]


def _is_telling(chain):
    """Whether the output varies far more than its bounds allow it to be off."""
    low, high = (end.astype(float) for end in bounds(chain.model(), {"x": chain.x})[-1])
    return np.mean(high - low) < 0.02 * np.std(low)


def random_chain(rng, dynamic):
    """A Chain; if dynamic, its input's height and width arrive at run time."""
    while True:
        chain = Chain(rng, dynamic)
        steps = [pick(rng, MOVES + SMOOTH) for _ in range(rng.integers(4))]
        steps += ["cast"] * (rng.random() < 0.5) + ["resize"]
        steps += [
            pick(rng, MOVES + SMOOTH + STEPPED) for _ in range(rng.integers(1, 5))
        ]
        steps += [pick(rng, ENDINGS)] * (rng.random() < 0.4)
        for step in steps:
            getattr(chain, step)()
        if _is_telling(chain):
            return chain
