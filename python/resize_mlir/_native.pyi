import enum
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

version: str

class Error(Exception): ...

class Target(enum.Enum):
    CPU = 0
    CUDA = 1
    EMULATED_CUDA = 2

class Source:
    def __init__(
        self,
        data: bytes,
        is_path: bool,
        input_shapes: dict[str, list[int | None]],
        input_values: dict[str, list[str]],
        fractional_corners: bool,
        /,
    ) -> None: ...
    @property
    def files(self) -> list[bytes]: ...
    def to_mlir(self) -> str: ...
    def fold_to_mlir(self, node: str, /) -> tuple[str, list[str]]: ...
    def fold(self) -> bytes: ...
    def report(self) -> str: ...
    def report_network(self, take_all: bool, /) -> str: ...
    def split_network(
        self, take_all: bool, cpu: str, threads: int, /
    ) -> tuple[bytes, bytes]: ...

# The name, the type, the shape, and whether it is in host memory.
_Port = tuple[str, str, list[int | str], bool]

_IsTensor = Callable[[object], object]

class Argument:
    @property
    def value(self) -> Any: ...
    @property
    def size(self) -> int: ...
    @property
    def on_gpu(self) -> bool: ...
    @property
    def address(self) -> int: ...
    @property
    def shape(self) -> list[int]: ...

class Executable:
    @property
    def inputs(self) -> list[_Port]: ...
    @property
    def outputs(self) -> list[_Port]: ...
    def run(self, feeds: dict[str, Any], out: Sequence[Any] | None) -> list[Any]: ...
    def run_each(self, feeds: list[Any], outs: list[Any], /) -> None: ...
    def check_call(self, feeds: dict[str, Any], out: Sequence[Any] | None) -> None: ...
    def take_input(
        self, index: int, value: Any, is_tensor: _IsTensor, /
    ) -> Argument: ...
    def take_output(
        self,
        index: int,
        value: Any,
        shape: Sequence[int],
        others: Sequence[Argument],
        is_tensor: _IsTensor,
        /,
    ) -> Argument: ...
    def make_output(self, index: int, shape: Sequence[int], /) -> Any: ...
    def invoke(self, is_run: bool, addresses: Sequence[int], /) -> None: ...

def compile(
    ir: str,
    constants: list[str],
    target: Target,
    cpu: str,
    threads: int,
    vector_bits: int,
    lazy: bool,
    /,
) -> Executable: ...
def write_files(
    contents: list[tuple[bytes, bytes]], inputs: Sequence[bytes], /
) -> None: ...
def become(command: str, arguments: list[bytes], /) -> NoReturn: ...
