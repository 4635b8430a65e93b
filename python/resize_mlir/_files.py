"""Reading and writing the files of resize-run. "-" is standard input or output."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from ._native import Error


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
    return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()


def write_all(contents: Mapping[str, bytes]) -> None:
    """Replaces the files only once every one of them is complete."""
    with contextlib.ExitStack() as cleanup:
        drafts = {}
        for path, data in contents.items():
            with blame(path):
                if path == "-":
                    sys.stdout.buffer.write(data)
                    sys.stdout.buffer.flush()
                elif os.path.exists(path) and not os.path.isfile(path):
                    Path(path).write_bytes(data)  # a device or a pipe
                else:
                    final = Path(os.path.realpath(path))
                    folder = tempfile.TemporaryDirectory(dir=final.parent, prefix=".")
                    draft = Path(cleanup.enter_context(folder), final.name)
                    draft.write_bytes(data)
                    if final.exists():
                        shutil.copymode(final, draft)
                    drafts[path] = draft, final
        for path, (draft, final) in drafts.items():
            with blame(path):
                draft.replace(final)
