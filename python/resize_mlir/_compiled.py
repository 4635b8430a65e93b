"""Compiling a model, and running the result."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _cuda, _native
from ._models import AlignCorners, InputShapes, InputValues, Model, read_model
from ._native import Error

Target = Literal["cpu", "cuda", "cuda-emulated"]

_TARGETS = {
    "cpu": _native.Target.CPU,
    "cuda": _native.Target.CUDA,
    "cuda-emulated": _native.Target.EMULATED_CUDA,
}
MOST_THREADS = 1024


@dataclass(frozen=True)
class Port:
    """An input or an output. An extent that isn't fixed is its name, or None."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | str | None, ...]

    def __str__(self) -> str:
        extents = ", ".join("?" if n is None else str(n) for n in self.shape)
        return f"{self.name}: {self.dtype}[{extents}]"


@dataclass(frozen=True)
class Recipe:
    """All that goes into a compiled model. A pickle holds this, and no code."""

    ir: str
    constants: list[str]
    target: Target
    cpu: str
    threads: int | None
    vector_bits: int = 0


def _to_ports(
    described: Sequence[tuple[str, str, list[int | str], bool]],
) -> tuple[Port, ...]:
    return tuple(
        Port(name, np.dtype(dtype), tuple(None if n == "" else n for n in shape))
        for name, dtype, shape, _ in described
    )


class CompiledModel:
    """Native code for one model; see `compile`.

    It may be run from several threads at once. Unpickling compiles it again, for
    the machine that it arrives on.
    """

    def __init__(
        self, recipe: Recipe, files: Sequence[bytes] = (), lazy: bool = False
    ) -> None:
        """If `lazy`, it compiles only once a call shows how the inputs lie."""
        self._recipe = recipe
        self._files = files  # what the model was read from
        self._executable = _native.compile(
            recipe.ir,
            recipe.constants,
            _TARGETS[recipe.target],
            recipe.cpu,
            recipe.threads or 0,
            recipe.vector_bits,
            lazy,
        )
        self._run = self._executable.run
        if recipe.target == "cuda":
            self._run = _cuda.Runner(self._executable).run
        self.inputs = _to_ports(self._executable.inputs)
        self.outputs = _to_ports(self._executable.outputs)

    def run(self, feeds: dict[str, Any], out: Sequence[Any] | None = None) -> list[Any]:
        """Returns the outputs, in the graph's order, for inputs given by name.

        With `out`, they are written there. Each such array must have the output's
        type and shape, be C-contiguous and writable, and overlap no other argument.
        After an `Error` the model remains usable.

        On the CPU, an input with strides is read in place. The first call with each
        layout compiles code for it.

        On the "cuda" target, PyTorch and CuPy tensors on a GPU are used in place, on
        their current stream, and give outputs of their own kind.
        """
        return self._run(feeds, out)

    def _run_each(self, feeds: list[dict[str, Any]], outs: list[list[Any]]) -> None:
        """Runs each of `feeds` on a thread, or the only one on all. For the CPU."""
        if len(feeds) == 1:
            self._run(feeds[0], outs[0])
        else:
            self._executable.run_each(feeds, outs)

    def __reduce__(self) -> tuple[type["CompiledModel"], tuple[Recipe]]:
        return CompiledModel, (self._recipe,)

    def __repr__(self) -> str:
        inputs = ", ".join(map(str, self.inputs))
        outputs = ", ".join(map(str, self.outputs))
        return f"<CompiledModel for {self._recipe.target}: ({inputs}) -> ({outputs})>"


def check_target(target: Target) -> Target:
    if not isinstance(target, str) or target not in _TARGETS:
        raise Error(f"target is {target!r}; it must be one of {list(_TARGETS)}")
    return target


def check_threads(threads: object) -> int | None:
    if threads is None:
        return None
    if not (
        isinstance(threads, numbers.Integral) and 1 <= int(threads) <= MOST_THREADS
    ):
        raise Error(
            f"threads is {threads!r}; it must be None, or from 1 to {MOST_THREADS}"
        )
    return int(threads)


def check_cpu(cpu: str | Sequence[str]) -> str:
    if isinstance(cpu, list | tuple) and all(isinstance(x, str) for x in cpu):
        cpu = ",".join(cpu) or cpu
    if not isinstance(cpu, str):
        raise Error(
            f"cpu is {cpu!r}; it must be a name such as 'x86-64-v3', or a list of them"
        )
    return cpu


def compile(
    model: Model,
    input_shapes: InputShapes | None = None,
    target: Target = "cpu",
    threads: int | None = None,
    cpu: str | Sequence[str] = "native",
    align_corners: AlignCorners = "integer",
    node: str | None = None,
    input_values: InputValues | None = None,
) -> CompiledModel:
    """Compiles a model made of Resize nodes and the data ops around them.

    Args:
        model: a path to an .onnx or .onnxtxt file, its bytes, or a ModelProto.
        input_shapes: extents to pin, by input name; None keeps a dimension.
        target: "cpu", "cuda", or "cuda-emulated" to check GPU kernels on the CPU.
        threads: the most to use; None for as many as the process's affinity, its CPU
            quota and OMP_NUM_THREADS allow.
        cpu: "native", or an x86-64 name such as "x86-64-v3". Of several, in a list
            or with commas between them, the best that the processor has is run.
        align_corners: "fractional" divides by the unrounded output length.
        node: the name of one Resize, to compile it without the rest of the model.
        input_values: values to pin, by input name; such an input is no longer fed.
    """
    target, threads, cpu = check_target(target), check_threads(threads), check_cpu(cpu)
    if node is not None and not (isinstance(node, str) and node.isprintable() and node):
        raise Error(f"node is {node!r}; it must be None or a node's name")
    source = read_model(model, input_shapes, align_corners, input_values)
    ir, constants = source.fold_to_mlir(node or "")
    recipe = Recipe(ir, constants, target, cpu, threads)
    return CompiledModel(recipe, source.files)
