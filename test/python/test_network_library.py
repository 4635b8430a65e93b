"""The two files of --emit=onnxruntime, and `session`."""

import concurrent.futures
import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument

import hosted
import peer
import resize_mlir as rm
import shell
from graphs import op_types, parse
from support import data

SEGMENT = shell.EXAMPLES / "segment.onnxtxt"
COMPILE = ("resize-compile", "--emit=onnxruntime")
X = {"x": np.arange(6, dtype=np.float32).reshape(1, 1, 2, 3)}


def enlarge(factor, bias=0, extents="1,1,2,3"):
    return parse(f"""g (float[{extents}] x) => (float[?,?,?,?] y)
        <float[4] s = {{1,1,{factor},{factor}}}, float b = {{{bias}}}>
        {{ a = Add(x,b) t = Tanh(a) [up] y = Resize<mode="linear">(t,,s) }}""")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, model, *flags):
    path = Path(name).absolute()
    return path, hosted.write_pair(model, path, *flags)


@pytest.mark.parametrize("cpu", ["native", "x86-64,x86-64-v3", "aarch64"])
def test_library_needs_and_exports_little(cpu):
    _, library = write("fast.onnx", enlarge(2), f"--cpu={cpu}")
    dynamic = shell.text("llvm-readelf", "--dynamic", "--file-header", library)
    assert set(re.findall(r"\[(.*)\]", dynamic)) <= {"libc.so.6", "libm.so.6"}
    assert ("AArch64" in dynamic) == (cpu == "aarch64")
    exported = shell.text("llvm-nm", "--dynamic", "--defined-only", "-j", library)
    assert exported.split() == ["RegisterCustomOps"]


def test_one_model_has_a_library_for_each_processor():
    path, _ = write("native.onnx", enlarge(2))
    _, library = write("old.onnx", enlarge(2), "--cpu=x86-64")
    fast = ort.InferenceSession(path, hosted.options(library))
    hosted.assert_close(fast.run(None, X), peer.run(enlarge(2), X))


def test_the_region_is_gone_and_the_rest_is_kept():
    model = data.load_model("nets/aspp.ts13.dyn.onnx")
    onnx.helper.set_model_props(model, {"labels": "sky,road"})
    written = onnx.load(write("fast.onnx", model)[0])
    assert op_types(written).count("Conv") == op_types(model).count("Conv")
    assert not {"Resize", "Shape"} & set(op_types(written))
    assert written.metadata_props == model.metadata_props
    used = {name for node in written.graph.node for name in node.input}
    assert {tensor.name for tensor in written.graph.initializer} <= used


@pytest.mark.parametrize("other", [enlarge(3), enlarge(2, bias=1), None])
def test_another_library_is_refused(other):
    path, _ = write("fast.onnx", enlarge(2))
    libraries = [write("other.onnx", other)[1]] if other else []
    with pytest.raises(Fail, match="needs_its_own_library"):
        ort.InferenceSession(path, hosted.options(*libraries))


@pytest.mark.parametrize("shared", [False, True])
def test_two_models_in_one_process(shared):
    models, pairs = [enlarge(2), enlarge(3)], []
    for number, model in enumerate(models):
        Path(str(number)).mkdir()
        pairs.append(write(f"{number}/fast.onnx", model))
    both = hosted.options(*(library for _, library in pairs))
    sessions = [
        ort.InferenceSession(path, both if shared else hosted.options(library))
        for path, library in pairs
    ]
    for fast, model in zip(sessions, models, strict=True):
        hosted.assert_close(fast.run(None, X), peer.run(model, X))


def test_options_serve_several_sessions():
    options = hosted.options()
    for factor, cpu in [(2, "native"), (2, "native"), (2, "x86-64"), (3, "native")]:
        fast = rm.session(enlarge(factor), sess_options=options, cpu=cpu)
        hosted.assert_close(fast.run(None, X), peer.run(enlarge(factor), X))
    again = rm.session(enlarge(3), sess_options=fast.get_session_options())
    hosted.assert_close(again.run(None, X), fast.run(None, X))


def test_errors_are_ours_and_leave_the_session_usable():
    model = parse("""g (float[1,1,2,3] x, float[4] s) => (float[?,?,?,?] y)
        { [up] y = Resize<mode="linear">(x,,s) }""")
    fast = hosted.session(model)
    message = "node 'up': scales.2. is -0.5; a scale must be finite and positive"
    with pytest.raises(InvalidArgument, match=message):
        fast.run(None, X | {"s": np.array([1, 1, -0.5, 1], np.float32)})
    with pytest.raises(InvalidArgument, match="node 'up'"):
        fast.run(None, X | {"s": np.array([1, 1, 1e9, 1e9], np.float32)})
    feeds = X | {"s": np.array([1, 1, 2, 3], np.float32)}
    hosted.assert_close(fast.run(None, feeds), peer.run(model, feeds))


@pytest.mark.parametrize(
    "shape, message",
    [((1, 1, 2, 2), "dimension 3 is 2; the model needs 3"), ((6,), "the rank is 1")],
)
def test_a_model_that_was_edited_is_not_trusted(shape, message):
    path, library = write("fast.onnx", enlarge(2))
    model = onnx.load(path)
    model.graph.input[0].type.tensor_type.ClearField("shape")
    model.graph.ClearField("value_info")
    fast = ort.InferenceSession(model.SerializeToString(), hosted.options(library))
    with pytest.raises(InvalidArgument, match=f"input 't': {message}"):
        fast.run(None, {"x": np.zeros(shape, np.float32)})


def test_any_size_from_several_threads(rng):
    model = enlarge(4, extents="N,C,H,W")
    fast = hosted.session(model, threads=2)
    shapes = [(0, 3, 4, 4), (1, 1, 2, 2), (3, 2, 50, 30), (1, 8, 200, 300)] * 3
    inputs = [{"x": rng.random(shape, np.float32)} for shape in shapes]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda feeds: fast.run(None, feeds), inputs))
    for feeds, found in zip(inputs, results, strict=True):
        hosted.assert_close(found, peer.run(model, feeds))


def test_tasks_run_on_its_threads():
    model = parse("""g (float[1,8,300,300] x) => (float[1,8,1200,1200] y)
        <float[4] s = {1,1,4,4}> { y = Resize<mode="cubic">(x,,s) }""")
    feeds = {"x": np.random.default_rng(0).random((1, 8, 300, 300), np.float32)}
    (alone,) = hosted.session(model).run(None, feeds)
    options = hosted.options(threads=3)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    fast = rm.session(model, sess_options=options)

    def count_turns():
        tasks = set(Path("/proc/self/task").iterdir())
        return {t.name: (t / "schedstat").read_text().split()[2] for t in tasks}

    before = count_turns()
    for _ in range(5):
        np.testing.assert_array_equal(fast.run(None, feeds)[0], alone)
    after = count_turns()
    assert after.keys() <= before.keys()
    others = after.keys() - {str(os.getpid())}
    assert any(after[task] != before[task] for task in others)


def test_nothing_to_take():
    source = data.model_path("nets/yolo_neck.ts13.static.onnx")
    done = shell.attempt(*COMPILE, source, "-o", "fast.onnx")
    assert done.returncode == 0 and b"nothing is worth taking" in done.stderr
    with pytest.warns(UserWarning, match="nothing is worth taking"):
        made = rm.session(source)
    feeds = {"x": np.ones(made.get_inputs()[0].shape, np.float32)}
    fast = ort.InferenceSession("fast.onnx", hosted.options("./fast.so"))
    hosted.assert_close(fast.run(None, feeds), made.run(None, feeds))
    # Its library is one of ours too, and so may be replaced.
    shell.output(*COMPILE, SEGMENT, "-o", "fast.onnx", "--input-shape=photo=1x4x4x3")


def test_report_alone():
    report = json.loads(shell.output(*COMPILE, SEGMENT, "--report=json"))
    assert report == rm.report(SEGMENT, onnxruntime=True)
    assert [entry["nodes"][-1] for entry in report] == ["x", "labels"]
    assert not list(Path().iterdir()) and "taken" not in rm.report(SEGMENT)[0]


def test_external_data():
    model = data.load_model("nets/aspp.ts13.static.onnx")
    feeds = {"x": np.ones((2, 3, 45, 61), np.float32)}
    expected = peer.run(model, feeds)
    onnx.save(model, "net.onnx", save_as_external_data=True, size_threshold=0)
    shell.output(*COMPILE, "net.onnx", "-o", "fast.onnx")
    assert Path("fast.onnx.data").exists()
    fast = ort.InferenceSession("fast.onnx", hosted.options("./fast.so"))
    for each in (fast, rm.session("net.onnx")):
        hosted.assert_close(each.run(None, feeds), expected)


def test_names_stay_text():
    model = enlarge(2)
    model.graph.node[1].output[0] = model.graph.node[2].input[0] = '%n"\n/é'
    model.graph.node[2].name = "%s%s"
    hosted.check(model, X)


@pytest.mark.parametrize(
    "flags, message",
    [
        ("-o -", "two files"),
        ("-o fast.so", "that is its library"),
        ("-o net.onnx", "the input would be lost"),
        ("-o mine.onnx", "would replace 'mine.so'"),
        ("-o missing/fast.onnx", "No such file"),
        ("-o fast.onnx --node=up", "takes no --node"),
        ("-o fast.onnx --name=n", "takes no --name"),
        ("-o fast.onnx --row-stride=x", "takes no --row-stride"),
        ("-o fast.onnx --target=cuda", "is for --target=cpu"),
        ("-o fast.onnx --cpu=z80", "z80"),
        ("-o fast.onnx --threads=-1", "threads is -1"),
    ],
)
def test_refusals_write_nothing(flags, message):
    onnx.save(enlarge(2), "net.onnx")
    Path("mine.so").write_bytes(b"\x7fELF of my own")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in shell.refusal(*COMPILE, "net.onnx", *flags.split())
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_other_refusals():
    path, _ = write("fast.onnx", enlarge(2))
    assert "give the original" in shell.refusal(*COMPILE, path, "-o", "again.onnx")
    assert "--take-all is for" in shell.refusal(
        "resize-compile", path, "--take-all", "--report"
    )
    with pytest.raises(rm.Error, match="SessionOptions"):
        rm.session(enlarge(2), sess_options={})
    with pytest.raises(rm.Error, match="aarch64"):
        rm.session(enlarge(2), cpu="aarch64")


def test_sessions_are_made_at_once():
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        sessions = list(pool.map(lambda n: rm.session(enlarge(n)), range(2, 10)))
    for factor, fast in enumerate(sessions, 2):
        assert isinstance(fast, ort.InferenceSession)
        fast.set_providers(["CPUExecutionProvider"])
        hosted.assert_close(fast.run(None, X), peer.run(enlarge(factor), X))


def test_session_leaves_the_process_as_it_was(tmp_path):
    onnx.save(enlarge(2), "net.onnx")
    (tmp_path / "temporary").mkdir()
    code = """
import gc, os, re, sys, resize_mlir as rm
assert "onnxruntime" not in sys.modules
import onnxruntime
onnxruntime.InferenceSession("net.onnx")
def look():
    handled = re.findall("SigCgt.*", open("/proc/self/status").read())
    return handled, open("/proc/self/maps").read().count("kernels.so")
before = look()
session = rm.session("net.onnx")
assert look()[1] > 0 and not [f for f in os.listdir("temporary") if "resize" in f]
del session
gc.collect()
assert look() == before, (before, look())
kept = rm.session("net.onnx")
"""
    variables = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    shell.output(sys.executable, "-c", code, env=variables)


def test_without_onnxruntime(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match="pip install onnxruntime"):
        rm.session(enlarge(2))
