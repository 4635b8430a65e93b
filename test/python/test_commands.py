"""What all four commands have in common."""

import codecs
import json
import sys
import tomllib

import onnx
import pytest

import resize_mlir as rm
import shell
from shell import UPSCALE
from support.data import ROOT

COMMANDS = ["onnx-to-mlir", "resize-opt", "resize-compile", "resize-run"]
PINNED = ("--input-shape", "x=1x3x4x5")
FOLDED = "tensor<1x3x8x10xf32>"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_short_and_has_an_example(command):
    lines = shell.text(command, "--help").splitlines()
    assert len(lines) < 60
    assert any(line.startswith(f"  {command} model.") for line in lines)


@pytest.mark.parametrize("command", COMMANDS)
def test_version(command):
    assert shell.text(command, "--version") == f"resize-mlir {rm.__version__}\n"


@pytest.mark.parametrize(
    "line",
    [
        ("onnx-to-mlir", UPSCALE, *PINNED),
        ("resize-opt", ROOT / "test/lit/Dialect/stored-format.mlir"),
        ("resize-compile", UPSCALE, *PINNED, "-o", "-"),
        ("resize-compile", "\udcff.onnx", "--report"),
        ("resize-run", "--version"),
    ],
)
def test_entry_points_of_pip_are_the_same_commands(line):
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = scripts[line[0]].split(":")
    code = f"import sys, {module} as m; del sys.argv[0]; sys.exit(m.{function}())"
    theirs, ours = (
        shell.attempt(sys.executable, "-c", code, *line),
        shell.attempt(*line),
    )
    assert ours.stdout or ours.stderr
    assert vars(theirs) | {"args": None} == vars(ours) | {"args": None}


def test_entry_points_do_without_numpy():
    code = "import _resize_mlir_commands as m; m.resize_opt()"
    result = shell.attempt(sys.executable, "-X", "importtime", "-c", code, "--version")
    assert b"_native" in result.stderr and b"numpy" not in result.stderr


def test_onnx_is_imported_only_when_needed():
    code = f"""
import sys, resize_mlir as rm, resize_mlir._run
assert set(rm.__all__) <= set(dir(rm))
rm.compile({str(UPSCALE)!r}, {{"x": [1, 3, 2, 2]}})
assert not {{"onnx", "ml_dtypes"}} & set(sys.modules)
assert all(hasattr(rm, name) for name in rm.__all__) and not hasattr(rm, "frontend")"""
    shell.output(sys.executable, "-c", code)


@pytest.mark.parametrize("command", COMMANDS)
def test_unknown_option(command):
    assert "--sharpen" in shell.refusal(command, UPSCALE, "-o", "-", "--sharpen")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("contents", [None, b"\x08\xff not a model"])
def test_bad_file_leaves_the_output(command, contents, tmp_path):
    model, output = tmp_path / "bad.onnx", tmp_path / "kept.npy"
    if contents:
        model.write_bytes(contents)
    output.write_text("before")
    result = shell.attempt(command, model, "-o", output)
    assert result.returncode == 1
    assert result.stderr and b"Traceback" not in result.stderr
    assert output.read_text() == "before"


@pytest.mark.parametrize("command", ["onnx-to-mlir", "resize-compile", "resize-run"])
def test_malformed_input_shape(command):
    message = shell.refusal(command, UPSCALE, "-o", "-", "--input-shape", "x=1,3")
    assert "must look like x=1x3x?x?" in message


def test_closed_standard_input():
    line = 'resize-run "$0" --input - -o - <&-'
    assert "standard input is closed" in shell.refusal("sh", "-c", line, UPSCALE)


def test_unwritable_output(tmp_path):
    output = tmp_path / "absent" / "model.o"
    assert "absent" in shell.refusal("resize-compile", UPSCALE, "-o", output)


def test_import_and_fold_in_a_pipe():
    ir = shell.output("onnx-to-mlir", "-", *PINNED, input=UPSCALE.read_bytes())
    assert FOLDED in shell.text("resize-opt", "-", "--resize-fold-shapes", input=ir)


def test_report_keeps_out_of_piped_onnx():
    options = ("--emit=onnx", "-o", "-", "--report=json", *PINNED)
    result = shell.attempt("resize-compile", "-", *options, input=UPSCALE.read_bytes())
    folded = onnx.ModelProto.FromString(result.stdout)
    assert [node.op_type for node in folded.graph.node] == ["Resize"]
    assert json.loads(result.stderr) == [
        {
            "node": "up",
            "mode": "linear",
            "input": [1, 3, 4, 5],
            "output": [1, 3, 8, 10],
            "static": True,
            "causes": [],
            "constant": True,
            "cause": None,
            "remedy": None,
            "onnxruntime_output": None,
        }
    ]


def test_piped_object_has_no_header(tmp_path):
    options = ("--emit=obj", "-o", "-", *PINNED)
    code = shell.output("resize-compile", UPSCALE, *options, cwd=tmp_path)
    assert code.startswith(b"\x7fELF")
    assert not list(tmp_path.iterdir())


def test_paths_with_spaces_and_accents(tmp_path):
    folder = tmp_path / "mes modèles"
    folder.mkdir()
    model, ir = folder / "été 1.onnxtxt", folder / "été 1.mlir"
    model.write_bytes(UPSCALE.read_bytes())
    shell.output("onnx-to-mlir", model, *PINNED, "-o", ir)
    assert FOLDED in shell.text("resize-opt", ir, "--resize-fold-shapes")
    shell.output("resize-compile", model, *PINNED, "-o", folder / "libcafé noir.so")
    assert "caf_noir_run(" in (folder / "libcafé noir.h").read_text()


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8], ids=["plain", "BOM"])
def test_text_saved_on_windows(mark, tmp_path):
    model = tmp_path / "windows.onnxtxt"
    model.write_bytes(mark + UPSCALE.read_bytes().replace(b"\n", b"\r\n"))
    assert shell.text("onnx-to-mlir", model) == shell.text("onnx-to-mlir", UPSCALE)
