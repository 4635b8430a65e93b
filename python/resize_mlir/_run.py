"""The resize-run command."""

import argparse
import io
import os
import re
import signal
import sys
import tokenize
import warnings
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from . import _files, _native, _pictures
from ._compiled import Port, Target, compile
from ._models import AlignCorners
from ._native import Error

_NPY = "npy"
_OVERVIEW = """\
Compiles an ONNX model, and runs it on .npy files or pictures.

  resize-run model.onnx --input x=photo.jpg --output large.png
  resize-run model.onnx --input x=x.npy --input sizes=sizes.npy --output y=y.npy
"""
_NOTES = """\
Files without a NAME= go in the model's order; - is standard input or output.
A picture is arranged as the model's input wants, and its samples keep their
values: white is 255, or 65535 at 16 bits, in a float tensor too.
"""


def _as_unicode(argument: str) -> str:
    return os.fsencode(argument).decode(errors="replace")


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="resize-run",
        usage="%(prog)s MODEL --input [NAME=]FILE --output [NAME=]FILE [options]",
        description=_OVERVIEW,
        epilog=_NOTES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    files: dict[str, Any] = {"action": "append", "metavar": "[NAME=]FILE"}
    add("model", metavar="MODEL", help="an .onnx or .onnxtxt file, or -")
    add("--input", default=[], help="once for each input", **files)
    add("-o", "--output", required=True, help="once for each output wanted", **files)
    add("--format", help="npy, png, jpg... (default: by extension, and npy for -)")
    add(
        "--layout",
        choices=_pictures.LAYOUTS,
        help="channels first or last, where a shape doesn't tell",
    )
    add(
        "--input-shape",
        action="append",
        default=[],
        metavar="NAME=1x3x?x?",
        help="pin an input's extents; ? keeps one as it is",
    )
    add(
        "--input-value",
        action="append",
        default=[],
        metavar="NAME=0.25,0.5",
        help="pin an input's values, in row-major order",
    )
    add(
        "--align-corners",
        choices=get_args(AlignCorners),
        default="integer",
        help="the output length that align_corners divides by (default: integer)",
    )
    add("--node", type=_as_unicode, metavar="NAME", help="run only this Resize")
    add("--target", choices=get_args(Target), default="cpu", help="default: cpu")
    add("--threads", type=int, metavar="N", help="most threads, 0 (default) for all")
    add("--version", action="version", version=f"resize-mlir {_native.version}")
    return parser


def _parse_pins(
    option: str, texts: Sequence[str], separator: str, item: str, example: str
) -> dict[str, list[str]]:
    """Each NAME=LIST, whose items match the pattern `item`."""
    pins: dict[str, list[str]] = {}
    for text in texts:
        name, equals, rest = text.rpartition("=")
        items = rest.split(separator) if rest else []
        if not equals or not all(re.fullmatch(item, x, re.DOTALL) for x in items):
            raise Error(f"{option} {text!r} must look like {example}")
        if name in pins:
            raise Error(f"{option} {text!r} names an input a second time")
        pins[name] = items
    return pins


def _parse_shapes(texts: Sequence[str]) -> dict[str, list[int | None]]:
    pins = _parse_pins("--input-shape", texts, "x", r"[0-9]{1,19}|\?", "x=1x3x?x?")
    return {
        name: [None if n == "?" else int(n) for n in extents]
        for name, extents in pins.items()
    }


def _parse_values(texts: Sequence[str]) -> dict[str, list[str]]:
    return _parse_pins("--input-value", texts, ",", ".*", "ratio=0.25,0.5")


def _assign(role: str, texts: Sequence[str], ports: Sequence[Port]) -> dict[str, str]:
    """Paths by port name. Both may contain "=", so the model's names decide."""
    names = [port.name for port in ports]
    listing = f"the model's {role}s are {', '.join(map(repr, names)) or 'none'}"
    paths: dict[str, str] = {}
    unnamed = []
    for text in texts:
        if matches := [name for name in names if text.startswith(name + "=")]:
            name = max(matches, key=len)
            if name in paths:
                raise Error(f"{role} {name!r} is given twice")
            paths[name] = text[len(name) + 1 :]
        elif re.match(r"[^/]*=", text) and not os.path.exists(text):
            raise Error(f"{text.partition('=')[0]!r} is not an {role}; {listing}")
        else:
            unnamed.append(text)
    rest = [name for name in names if name not in paths]
    if len(unnamed) != len(rest) and (unnamed or role == "input"):
        raise Error(f"{listing}; give each as --{role} NAME=FILE")
    return paths | dict(zip(rest, unnamed, strict=False))


def _choose_format(path: str, given: str | None) -> str:
    extension = given or os.path.splitext(path)[1][1:] or _NPY
    if extension.lower() == _NPY:
        return _NPY
    if format := _pictures.find_format("." + extension):
        return format
    raise Error(f"{path}: can't write {extension!r}; use npy, png, jpg or the like")


def _load_array(data: bytes, port: Port) -> NDArray[Any]:
    try:
        x: NDArray[Any] = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, tokenize.TokenError) as error:
        raise Error(f"the array can't be read: {error}") from None
    # The format has no name for bfloat16, and stores it as raw bytes.
    is_raw = x.dtype == "V2" and port.dtype.name == "bfloat16"
    return x.view(port.dtype) if is_raw else x


def _encode(y: NDArray[Any], format: str, style: _pictures.Style) -> bytes:
    if format != _NPY:
        return _pictures.write(y, format, style)
    stream = io.BytesIO()
    np.save(stream, y)
    return stream.getvalue()


def _run(options: argparse.Namespace) -> None:
    model = compile(
        _files.read("-") if options.model == "-" else options.model,
        _parse_shapes(options.input_shape),
        target=options.target,
        threads=options.threads or None,
        align_corners=options.align_corners,
        node=options.node,
        input_values=_parse_values(options.input_value),
    )
    sources = _assign("input", options.input, model.inputs)
    sinks = _assign("output", options.output, model.outputs)
    if [options.model, *sources.values()].count("-") > 1:
        raise Error("only one file can come from standard input")
    if len(set(map(os.path.realpath, sinks.values()))) < len(sinks):
        raise Error("two outputs go to the same file")
    formats = {path: _choose_format(path, options.format) for path in sinks.values()}

    feeds = {}
    styles = []
    for port in model.inputs:
        with _files.blame(sources[port.name]):
            data = _files.read(sources[port.name])
            if data.startswith(np.lib.format.MAGIC_PREFIX):
                feeds[port.name] = _load_array(data, port)
            else:
                feeds[port.name], style = _pictures.read(data, port, options.layout)
                styles.append(style)
    style = _pictures.join(styles) if styles else _pictures.Style(options.layout)

    contents = {}
    for port, y in zip(model.outputs, model.run(feeds), strict=True):
        if (path := sinks.get(port.name)) is not None:
            with _files.blame(path):
                contents[path] = _encode(y, formats[path], style)
    _files.write_all(contents, model._files)


def run(arguments: Sequence[str]) -> int:
    """Does the command's work, and returns its exit status."""
    options = _make_parser().parse_args(arguments)
    failure = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            _run(options)
        except Error as error:
            failure = str(error)
        except MemoryError:
            failure = "out of memory"
    for warning in caught:
        print(f"resize-run: warning: {warning.message}", file=sys.stderr)
    if failure is None:
        return 0
    print(f"resize-run: error: {failure}", file=sys.stderr)
    return 1


def main() -> int:
    try:
        return run(sys.argv[1:])
    except KeyboardInterrupt:
        # A shell stops its loop only for a command that the signal has killed.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        raise


if __name__ == "__main__":
    sys.exit(main())
