"""Random graphs of shape code, layers that change sizes, and Resizes."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from random_nodes import number, numbers, window
from support.case import NEAREST_MODES
from support.generator import pick

COORDINATES = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]


class ShapeGraph:
    """Both inputs are Nx2xHxW by name, and only their batches are really equal."""

    def __init__(self, rng):
        self.rng = rng
        self.opset = pick(rng, [9, 10, 11, 12, 13, 13, 16, 17, 18, 19, 21, 22])
        self.nodes, self.constants = [], []
        self.images = ["x", "like"]
        self.filters = False
        steps = [self.resize] * 3 + [self.pool, self.upconvolve, self.flatten]
        steps += [self.crop, self.join, self.branch, self.embed]
        for _ in range(number(rng, 1, 5)):
            self.images.append(pick(rng, steps)(pick(rng, self.images[-3:])))
        self.images.append(self.resize(self.images[-1]))

    def model(self):
        def image(name, shape):
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

        inputs = [image(name, ["N", 2, "H", "W"]) for name in self.images[:2]]
        outputs = [image(name, [None] * 4) for name in self.images[2:]]
        graph = helper.make_graph(self.nodes, "g", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def constant(self, value):
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def add(self, op, *inputs, **attributes):
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], **attributes))
        return output

    def real(self, value):
        return self.add("Cast", value, to=TensorProto.FLOAT)

    def whole(self, value):
        return self.add("Cast", value, to=TensorProto.INT64)

    def extents(self, image, start, end):
        way = number(self.rng, 0, 2)
        if way == 0 and self.opset >= 15:
            return self.add("Shape", image, start=start, end=end)
        shape = self.add("Shape", image)
        if way == 1 and self.opset >= 10:
            return self.add("Slice", shape, np.int64([start]), np.int64([end]))
        return self.add("Gather", shape, np.arange(start, end))

    def length(self, depth=2):
        """A list of one small positive number."""
        rng = self.rng
        way = number(rng, 0, 7) if depth else number(rng, 0, 1)
        if way == 0:
            return self.constant(np.int64([number(rng, 1, 24)]))
        if way == 1:
            axis = number(rng, 2, 3)
            return self.extents(pick(rng, self.images), axis, axis + 1)
        n, k = self.length(depth - 1), np.int64([number(rng, 2, 4)])
        if way == 2:
            return self.add("Mul", self.add("Div", self.add("Add", n, k), k), k)
        if way == 3:
            factor = np.float32([pick(rng, [0.7, 1.1, 1.5, 1 / 3, 0.6])])
            return self.whole(self.add("Ceil", self.add("Mul", self.real(n), factor)))
        if way == 4:
            pair = self.real(n), self.real(self.length(depth - 1))
            return self.whole(self.add(pick(rng, ["Min", "Max"]), *pair))
        if way == 5:
            return self.add("Where", self.add("Less", n, k * 4), self.length(0), n)
        if way == 6 and self.opset >= 10:
            return self.add("Add", self.add("Mod", self.add("Sub", k, n), k * 5), k)
        return self.add("Add", n, self.length(depth - 1))

    def resize(self, image):
        rng, opset = self.rng, self.opset
        mode = pick(rng, ["nearest", "nearest", "linear", *["cubic"] * (opset >= 11)])
        self.filters |= mode != "nearest"
        attributes = {"mode": mode}
        way = number(rng, 0, 3 if opset >= 11 else 1)
        if way == 0:
            factors = [2, 1.5, 1.7, 13 / 11, 1.1, 1, *[0.7, 0.5, 0.9] * (opset >= 10)]
            scales = np.float32([1, 1, pick(rng, factors), pick(rng, factors)])
        else:
            plane = self.add("Concat", self.length(), self.length(), axis=0)
        if way == 1:
            own = self.real(self.extents(image, 2, 4))
            ratio = self.add("Div", self.real(plane), own)
            scales = self.add("Concat", np.float32([1, 1]), ratio, axis=0)
        if opset < 11:
            op = "Resize" if opset == 10 else "Upsample"
            return self.add(op, image, scales, **attributes)

        rules = COORDINATES + ["half_pixel_symmetric"] * (opset >= 19)
        rules += ["tf_half_pixel_for_nn"] * (opset < 13)
        attributes["coordinate_transformation_mode"] = pick(rng, rules)
        if opset >= 18 and mode != "nearest":
            attributes["antialias"] = number(rng, 0, 1)
        attributes["nearest_mode"] = pick(rng, NEAREST_MODES)
        none = "" if opset >= 13 else np.float32([])
        if way < 2:
            return self.add("Resize", image, none, scales, **attributes)
        if way == 3 and opset >= 18:
            policy = pick(rng, ["stretch", "not_larger", "not_smaller"])
            attributes |= {"axes": [2, 3], "keep_aspect_ratio_policy": policy}
            return self.add("Resize", image, none, none, plane, **attributes)
        lead = self.extents(pick(rng, [image, "x"]), 0, 2)
        sizes = self.add("Concat", lead, plane, axis=0)
        return self.add("Resize", image, none, none, sizes, **attributes)

    def pool(self, image):
        kernel, attributes = window(self.rng, 2, dilates=False)
        if self.opset >= 10:
            attributes["ceil_mode"] = number(self.rng, 0, 1)
        return self.add("MaxPool", image, kernel_shape=kernel, **attributes)

    def upconvolve(self, image):
        padding = pick(self.rng, ["NOTSET", "SAME_UPPER", "SAME_LOWER"])
        weights = np.full([2, 2, 3, 3], 1 / 16, np.float32)
        extra = numbers(self.rng, 0, 1, 2)
        attributes = {"strides": [2, 2], "auto_pad": padding, "output_padding": extra}
        return self.add("ConvTranspose", image, weights, **attributes)

    def flatten(self, image):
        """To tokens and back, as a vision transformer does."""
        tokens = self.add("Reshape", image, np.int64([0, 2, -1]))
        parts = self.extents("x", 0, 1), np.int64([-1]), self.extents(image, 2, 4)
        return self.add("Reshape", tokens, self.add("Concat", *parts, axis=0))

    def crop(self, image):
        if self.opset < 10:
            return self.add("Slice", image, starts=[0], ends=[5], axes=[3])
        return self.add("Slice", image, np.int64([0]), self.length(), np.int64([3]))

    def join(self, image):
        """A skip connection, which the checker refuses if it has a size wrong."""
        other = pick(self.rng, self.images)
        shape = self.add("Shape", image)
        if self.opset < 11:
            return self.add("Add", image, self.add("ConstantOfShape", shape))
        none = np.float32([])
        return self.add("Add", image, self.add("Resize", other, none, none, shape))

    def embed(self, image):
        """Adds a resized constant."""
        if self.opset < 11:
            return self.add("Relu", image)
        table = self.rng.random([1, 2, *numbers(self.rng, 2, 9, 2)], np.float32)
        sizes = self.add("Concat", np.int64([1, 2]), self.extents(image, 2, 4), axis=0)
        attributes = {
            "mode": pick(self.rng, ["nearest", "linear", "cubic"]),
            "coordinate_transformation_mode": pick(self.rng, COORDINATES),
            "nearest_mode": pick(self.rng, NEAREST_MODES),
        }
        self.filters |= attributes["mode"] != "nearest"
        none = np.float32([])
        resized = self.add("Resize", table, none, none, sizes, **attributes)
        return self.add("Add", image, resized)

    def branch(self, image):
        condition = self.add("Less", self.length(1), self.length(1))
        branches = {}
        for name in ("then_branch", "else_branch"):
            first = len(self.nodes)
            result = pick(self.rng, [self.resize, self.pool])(image)
            output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
            branches[name] = helper.make_graph(self.nodes[first:], name, [], [output])
            del self.nodes[first:]
        for branch in branches.values():
            prefix = f"{branch.name}{len(self.nodes)}_"
            local = {node.output[0] for node in branch.node}
            for node in branch.node:
                node.input[:] = [prefix * (n in local) + n for n in node.input]
                node.output[0] = prefix + node.output[0]
            branch.output[0].name = prefix + branch.output[0].name
        return self.add("If", condition, **branches)
