"""No command loses a file."""

import os
import resource
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import peer
from graphs import parse
from shell import UPSCALE, attempt, output, refusal
from support import assert_same_bits

X = {"x": np.ones([1, 4], np.float32)}


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, **options):
    """A model whose weights would move if they were written again."""
    model = parse("""
        g (float[1,4] x) => (float[?,?] y) <float[2] k = {1, 2}> {
          a = Add(x, first)
          b = Mul(a, second)
          y = Resize(b, , k)
        }""")
    for i, name in enumerate(["first", "second"]):
        weights = np.arange(i, 20004 + i, dtype=np.float32).reshape(-1, 4)
        model.graph.initializer.append(numpy_helper.from_array(weights, name))
    expected = peer.run(model, X)[0]
    onnx.save(model, path, **options)
    return expected


def save_with_data(path):
    return save(path, save_as_external_data=True, location=f"{path}.data")


def run(path):
    return peer.run(onnx.load(path), X)[0]


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused_harmlessly(*command, **options):
    before = snapshot()
    message = refusal(*command, **options)
    assert snapshot() == before
    return message


def fill_disk_at(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    "command",
    [
        "resize-compile net.onnx -o net.onnx",
        "resize-compile apart.onnx -o apart.onnx",
        "resize-compile net.onnx -o old.onnxtxt",
        "resize-compile net.onnx -o old.o",
        "resize-compile net.onnx -o old.so",
        "onnx-to-mlir net.onnx -o old.mlir",
        "resize-opt old.mlir -o old.mlir",
        "resize-run net.onnx --input x.npy -o old.npy",
    ],
)
def test_full_disk(command):
    save("net.onnx")
    save_with_data("apart.onnx")
    output("onnx-to-mlir", "net.onnx", "-o", "old.mlir")
    np.save("x.npy", X["x"])
    for name in ("old.onnxtxt", "old.o", "old.so", "old.npy"):
        Path(name).write_text("before")
    message = refused_harmlessly(*command.split(), preexec_fn=fill_disk_at(50000))
    assert "can't write" in message and "File too large" in message


def test_data_stays_if_the_model_does_not_fit():
    save_with_data("m.onnx")
    model = onnx.load("m.onnx", load_external_data=False)
    model.doc_string = "long" * 100000
    Path("m.onnx").write_bytes(model.SerializeToString())
    command = ["resize-compile", "m.onnx", "-o", "m.onnx"]
    assert "'m.onnx':" in refused_harmlessly(*command, preexec_fn=fill_disk_at(300000))


@pytest.mark.parametrize("command", ["onnx-to-mlir", "resize-compile"])
def test_full_device(command):
    line = f"{command} '{UPSCALE}' -o - >/dev/full"
    assert "No space left" in refusal("bash", "-c", line)


def test_in_place():
    expected = save_with_data("m.onnx")
    output("resize-compile", "m.onnx", "-o", "./m.onnx")
    assert sorted(os.listdir()) == ["m.onnx", "m.onnx.data"]
    assert_same_bits(run("m.onnx"), expected)


def test_data_that_the_input_needs_is_left_alone():
    expected = save_with_data("m.onnx")
    os.rename("m.onnx", "orig.onnx")
    before = snapshot()
    result = attempt("resize-compile", "orig.onnx", "-o", "m.onnx")
    assert b"the weights go to 'm.onnx.1.data'" in result.stderr
    assert before.items() <= snapshot().items()
    assert_same_bits(run("m.onnx"), expected)


@pytest.mark.parametrize(
    "command",
    [
        "resize-compile m.onnx --emit=onnx -o m.onnx.data",
        "resize-compile m.onnx -o m.onnx.data",
        "resize-compile m.onnx --emit=shared -o m.onnx",
        "resize-compile m.onnx -o link.so",
        "onnx-to-mlir m.onnx -o m.onnx",
        "onnx-to-mlir link.so -o m.onnx.data",
        "resize-run m.onnx --input x.npy --format npy -o m.onnx",
        "resize-run m.onnx --input x.npy --format npy -o m.onnx.data",
    ],
)
def test_output_is_not_an_input(command):
    save_with_data("m.onnx")
    np.save("x.npy", X["x"])
    Path("link.so").symlink_to("m.onnx")
    assert "the input would be lost" in refused_harmlessly(*command.split())


def test_extension_in_capitals():
    expected = save("m.onnx")
    os.rename("m.onnx", "M.ONNX")
    output("resize-compile", "M.ONNX", "-o", "M.ONNX")
    output("resize-compile", "M.ONNX", "-o", "M.OnnxTxt")
    assert_same_bits(run("M.ONNX"), expected)
    text = onnx.parser.parse_model(Path("M.OnnxTxt").read_text())
    assert_same_bits(*peer.run(text, X), expected)


@pytest.mark.parametrize("name", ["image.o", "image.so"])
def test_header_replaces_only_its_like(name):
    Path("image.h").write_text("struct image;\n")
    assert "'image.h'" in refused_harmlessly("resize-compile", UPSCALE, "-o", name)
    Path("image.h").unlink()
    output("resize-compile", UPSCALE, "-o", name)
    output("resize-compile", UPSCALE, "-o", name, "--name=again")
    assert "again_run" in Path("image.h").read_text()


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("resize-compile", "out.onnx"),
        ("resize-compile", "out.o"),
        ("onnx-to-mlir", "out.mlir"),
        ("resize-opt", "out.mlir"),
    ],
)
def test_link_and_mode_are_kept(command, name, exists):
    output("onnx-to-mlir", UPSCALE, "-o", "in.mlir")
    real = Path("100%", name)
    real.parent.mkdir()
    if exists:
        real.touch(0o600)
    Path(name).symlink_to(real)
    source = "in.mlir" if command == "resize-opt" else UPSCALE
    output(command, source, "-o", name, umask=0o022)
    assert Path(name).is_symlink() and real.stat().st_size > 0
    assert real.stat().st_mode & 0o777 == (0o600 if exists else 0o644)


def test_new_data_is_as_private_as_its_model():
    save_with_data("m.onnx")
    Path("out.onnx").touch(0o600)
    output("resize-compile", "m.onnx", "-o", "out.onnx")
    assert Path("out.onnx.data").stat().st_mode & 0o777 == 0o600


def test_link_that_would_part_a_model_from_its_data():
    save_with_data("m.onnx")
    Path("store").mkdir()
    Path("out.onnx").symlink_to("store/out.onnx")
    command = ["resize-compile", "m.onnx", "-o", "out.onnx"]
    assert "a link into another folder" in refused_harmlessly(*command)


def test_folder_in_the_way_of_the_model():
    save_with_data("m.onnx")
    Path("out.onnx").mkdir()
    Path("out.onnx.data").write_text("before")
    assert "a folder" in refused_harmlessly(
        "resize-compile", "m.onnx", "-o", "out.onnx"
    )


def test_failed_pass_leaves_its_input():
    Path("in.mlir").write_text("not MLIR")
    refused_harmlessly("resize-opt", "in.mlir", "-o", "in.mlir")


def test_descriptor_is_written_not_replaced():
    Path("log").write_text("before\n")
    Path("stdout").symlink_to("/proc/self/fd/1")
    output("bash", "-c", f"onnx-to-mlir '{UPSCALE}' -o stdout >>log")
    assert Path("log").read_text().startswith("before\n#loc")


def test_data_that_another_model_may_need_is_left_alone():
    expected = save_with_data("m.onnx")
    os.rename("m.onnx", "orig.onnx")
    for source in ("orig.onnx", "m.onnx"):
        output("resize-compile", source, "-o", "m.onnx")
        assert_same_bits(run("orig.onnx"), expected)
        assert_same_bits(run("m.onnx"), expected)
    assert sorted(os.listdir()) == [
        "m.onnx",
        "m.onnx.1.data",
        "m.onnx.data",
        "orig.onnx",
    ]


def test_data_left_by_the_same_fold_keeps_its_name():
    save_with_data("m.onnx")
    for _ in range(2):
        Path("out.onnx").unlink(missing_ok=True)
        output("resize-compile", "m.onnx", "-o", "out.onnx")
    assert [path.name for path in Path().glob("out*data")] == ["out.onnx.data"]


def test_data_of_a_pinned_default_is_an_input():
    model = parse("g (float[2] k) => (float[2] y) { y = Neg(k) }")
    model.graph.initializer.append(numpy_helper.from_array(np.ones(2, "f"), "k"))
    onnx.save(
        model, "m.onnx", save_as_external_data=True, location="k", size_threshold=0
    )
    command = ["onnx-to-mlir", "m.onnx", "--input-value=k=1,2", "-o", "k"]
    assert "the input would be lost" in refused_harmlessly(*command)


def test_download_cache_is_not_written_to():
    Path("blobs").mkdir()
    save("blobs/3f0a")
    Path("m.onnx").symlink_to("blobs/3f0a")
    assert "download cache" in refused_harmlessly(
        "resize-compile", "m.onnx", "-o", "m.onnx"
    )
