"""Reading and writing the files of resize-run. "-" is standard input or output."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ._native import Error, write_files


@contextlib.contextmanager
def blame(path: str) -> Iterator[None]:
    """Names the file in any error."""
    try:
        yield
    except OSError as error:
        raise Error(f"{path}: {error.strerror or error}") from None
    except Error as error:
        raise Error(f"{path}: {error}") from None


def read(path: str) -> bytes:
    if path != "-":
        return Path(path).read_bytes()
    if sys.stdin is None:
        raise Error("standard input is closed")
    return sys.stdin.buffer.read()


def write_all(contents: Mapping[str, bytes], inputs: Sequence[bytes]) -> None:
    """Replaces all the files or none, and never one of `inputs`."""
    pairs = [(os.fsencode(path), data) for path, data in contents.items()]
    write_files(pairs, inputs)
