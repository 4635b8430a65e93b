"""The steps of a `Preprocess`, as a graph."""

from typing import Any, NamedTuple

import numpy as np

from ._compiled import Port
from ._filters import Filter
from ._graph import Graph

Size = tuple[int, int]


class Steps(NamedTuple):
    """Values for channels come in the output's order, or one for all."""

    size: int | Size
    crop: Size | None
    letterbox: bool
    fill: tuple[int, ...]
    how: Filter
    reverse_channels: bool
    scale: float
    mean: tuple[float, ...]
    std: tuple[float, ...]
    layout: str
    dtype: str

    @property
    def fixed_size(self) -> Size | None:
        """The height and width of every output, if they have the same."""
        return self.crop or (None if isinstance(self.size, int) else self.size)

    def get_output_size(self, height: int, width: int) -> Size:
        if self.fixed_size:
            return self.fixed_size
        assert isinstance(self.size, int)
        short = min(height, width)
        return height * self.size // short, width * self.size // short

    def get_output_shape(self, size: tuple[Any, Any], channels: int) -> tuple[Any, ...]:
        return (channels, *size) if self.layout == "chw" else (*size, channels)

    def build(
        self, batch: int | str, channels: int, is_portable: bool = False
    ) -> tuple[Graph, Port]:
        """From NxHxWxC bytes."""
        shape = (batch, "height", "width", channels)
        graph = Graph([Port("pictures", np.dtype(np.uint8), shape)])
        sizes = self._add_sizes(graph)
        how = self.how
        if is_portable and how.mode == "cubic" and not how.spell_out()["antialias"]:
            x = self._resize_as_planes(graph, sizes)
        else:
            x = graph.resize("pictures", how, (1, 2), sizes=sizes)
        if self.crop:
            x = self._round_crop(graph, x, sizes)
        if self.reverse_channels and channels > 1:
            backwards = (-1, -channels - 1, 3, -1)
            x = graph.node("Slice", x, *(graph.constant([n]) for n in backwards))
        if self.layout == "chw":
            x = graph.node("Transpose", x, perm=(0, 3, 1, 2))
        self._add_values(graph, x)
        size = self.fixed_size or (None, None)
        shape = (batch, *self.get_output_shape(size, channels))
        return graph, Port("batch", np.dtype(self.dtype), shape)

    def _add_sizes(self, graph: Graph) -> str:
        if not (self.letterbox or isinstance(self.size, int)):
            return graph.constant(self.size)
        sides = graph.node("Shape", "pictures", start=1, end=3)
        if not self.letterbox:
            scaled = graph.node("Mul", sides, graph.constant(self.size))
            return graph.node("Div", scaled, graph.node("ReduceMin", sides))
        sides = graph.cast(sides, "float64")
        ratios = graph.node("Div", graph.constant(self.size, float), sides)
        scaled = graph.node("Mul", sides, graph.node("ReduceMin", ratios))
        rounded = graph.cast(graph.node("Round", scaled), "int64")
        return graph.node("Max", rounded, graph.constant(1))

    def _resize_as_planes(self, graph: Graph, sizes: str) -> str:
        """ONNX Runtime has plain cubic only for planes of floats."""
        x = graph.node(
            "Transpose", graph.cast("pictures", "float32"), perm=(0, 3, 1, 2)
        )
        x = graph.node("Round", graph.resize(x, self.how, (2, 3), sizes=sizes))
        x = graph.node("Clip", x, *(graph.constant(n, np.float32) for n in (0, 255)))
        return graph.node("Transpose", graph.cast(x, "uint8"), perm=(0, 2, 3, 1))

    def _round_crop(self, graph: Graph, x: str, sizes: str) -> str:
        """torchvision rounds half an odd excess to even, and CenterCropPad down.

        They differ where the excess is 3 modulo 4, and one row less mends that.
        """
        assert self.crop
        excess = graph.node("Sub", sizes, graph.constant(self.crop))
        excess = graph.node("Max", excess, graph.constant(0))
        rest = graph.node("Mod", excess, graph.constant(4))
        starts = graph.node("Div", rest, graph.constant(3))
        return graph.node("Slice", x, starts, sizes, graph.constant([1, 2]))

    def _add_values(self, graph: Graph, x: str) -> None:
        """Crops or pads, and normalises. CenterCropPad pads with zeros alone."""

        def apply(op: str, x: str, values: Any, neutral: float) -> str:
            if np.all(values == neutral):
                return x
            shape = (-1, 1, 1) if self.layout == "chw" else (-1,)
            return graph.node(op, x, graph.constant(values.reshape(shape), np.float32))

        frames = self.crop or self.letterbox
        fill = np.array(self.fill if frames else [0])
        is_real = self.dtype != "uint8" or fill.any()
        if is_real:
            x = graph.cast(x, "float32")
        x = apply("Sub", x, fill, 0)
        if frames:
            axes = (2, 3) if self.layout == "chw" else (1, 2)
            shape = graph.constant(np.array(self.fixed_size))
            x = graph.node("CenterCropPad", x, shape, axes=axes)
        x = apply("Add", x, fill, 0)
        std = np.array(self.std)
        x = apply("Mul", x, self.scale / std, 1)
        x = apply("Add", x, -np.array(self.mean) / std, 0)
        if is_real and self.dtype != "float32":
            graph.cast(x, self.dtype)
