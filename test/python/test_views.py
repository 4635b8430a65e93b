"""Arrays with strides are read in place, and nothing around them is touched."""

import ctypes
import tracemalloc

import numpy as np
import pytest

import resize_mlir as rm
import shell
from graphs import parse
from guard_pages import Guarded, guard_rows, guard_view
from harness import compile_case
from settings import BACK_ENDS
from support import EVERYTHING, Case, build_model, check, feeds, oracle, random_input
from support.bounds import check_graph
from support.data import MODELS

CPUS = [name for name in BACK_ENDS if name != "cuda-emulated"]
FILTERS = {
    "nearest": {},
    "linear": {"mode": "linear"},
    "cubic": {"mode": "cubic"},
    "linear-aa": {"mode": "linear", "antialias": 1},
}


def stored_as(x, order):
    return x.transpose(order).copy().transpose(np.argsort(order))


def padded(x, axis, more):
    widths = [(0, more * (a == axis)) for a in range(x.ndim)]
    return np.pad(x, widths)[tuple(map(slice, x.shape))]


def reversed_in_memory(x, axis):
    return np.flip(np.flip(x, axis).copy(), axis)


# Each gives the same NxHxWxC elements, in other memory.
LAYOUTS = {
    "padded rows": lambda x: padded(x, 2, 5),
    "crop of a batch": lambda x: padded(padded(x, 1, 2).base, 2, 7)[:, : x.shape[1]],
    "upside down": lambda x: reversed_in_memory(x, 1),
    "backward batch": lambda x: reversed_in_memory(x, 0),
    "BGR": lambda x: reversed_in_memory(x, 3),
    "crop of BGR": lambda x: padded(x[..., ::-1], 2, 3)[..., ::-1],
    "planes": lambda x: stored_as(x, (0, 3, 1, 2)),
    "crop of planes": lambda x: padded(x.transpose(0, 3, 1, 2), 3, 9).transpose(
        0, 2, 3, 1
    ),
    "transposed": lambda x: stored_as(x, (0, 2, 1, 3)),
    "mirrored": lambda x: reversed_in_memory(x, 2),
    "without alpha": lambda x: padded(x, 3, 1),
    "Fortran": np.asfortranarray,
}
# Halving and doubling have kernels of their own.
SIDES = [
    ((22, 66), (11, 33)),
    ((21, 35), (42, 70)),
    ((40, 301), (7, 43)),
    ((19, 67), (31, 50)),
    ((230, 3), (97, 5)),
    ((25, 30), (25, 30)),
    ((1, 700), (3, 129)),
    ((250, 200), (190, 210)),
]


def check_views(case, views, runtime, **options):
    """`views` lays an array out, with a guard page at its start or at its end."""
    model = compile_case(case, runtime, **options)
    x = random_input(case.shape, case.dtype, np.random.default_rng(case.shape))
    exact = oracle.resize(case, x)
    for at_end in (False, True):
        y = Guarded(exact.shape, case.dtype, at_end).array
        model.run(feeds(case, x, runtime) | {"x": views(x, at_end)}, out=[y])
        check(case, x, y, exact)


def picture(kind, dtype, before, after, channels=3):
    attributes = FILTERS[kind] | {"axes": [1, 2]}
    return Case([2, *before, channels], dtype, attributes, list(after))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        ("nearest", "uint8"),
        ("linear", "uint8"),
        ("linear-aa", "uint8"),
        ("cubic", "f4"),
    ],
)
def test_guard_pages_with_any_size(kind, dtype, layout):
    for before, after in SIDES:
        case = picture(kind, dtype, before, after)
        check_views(
            case, lambda x, end: guard_view(LAYOUTS[layout](x), end), EVERYTHING
        )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("back_end", CPUS)
def test_guard_pages_with_fixed_sizes(back_end, layout, rng):
    for before, after in SIDES:
        kind, dtype = rng.choice(list(FILTERS)), rng.choice(["uint8", "float32"])
        case = picture(str(kind), str(dtype), before, after, int(rng.integers(1, 5)))
        views = lambda x, end: guard_view(LAYOUTS[layout](x), end)  # noqa: E731
        check_views(case, views, (), **BACK_ENDS[back_end])


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("kind", FILTERS)
def test_a_guard_page_between_any_two_rows(kind, dtype, runtime, step):
    def views(x, at_end):
        return guard_rows(x[:, ::step], at_end, first=2)[:, ::step]

    for before, after in SIDES:
        check_views(picture(kind, dtype, before, after), views, runtime)


@pytest.mark.parametrize("layout", ["padded rows", "BGR", "planes", "crop of planes"])
def test_any_axis_may_be_resampled(layout):
    for sizes in ([2, 11, 50, 3], [3, 22, 66, 3], [2, 30, 66, 3], [2, 9, 20, 5]):
        case = Case([2, 22, 66, 3], "uint8", FILTERS["linear"], sizes)
        check_views(
            case, lambda x, end: guard_view(LAYOUTS[layout](x), end), EVERYTHING
        )


@pytest.mark.parametrize("layout", ["padded rows", "upside down", "BGR", "planes"])
@pytest.mark.parametrize("after", [(301, 350), (700, 500)])
def test_threads(layout, after):
    case = picture("linear", "uint8", (602, 700), after)
    check_views(case, lambda x, end: guard_view(LAYOUTS[layout](x), end), (), threads=3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_numpy_makes_no_copy(layout, rng):
    x = LAYOUTS[layout](random_input([2, 300, 400, 3], "uint8", rng))
    rm.resize(x, [9, 9], axes=[1, 2])
    tracemalloc.start()
    y = rm.resize(x, [9, 9], axes=[1, 2])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.size / 10 and y.flags.c_contiguous


def test_what_overlaps_or_is_unaligned_is_copied(rng):
    row = random_input([2000], "float32", rng)
    unaligned = np.zeros(3 * 8001, np.uint8).reshape(3, -1)[:, 1:].view("float32")
    unaligned[...] = row
    for x in (np.broadcast_to(row, (3, 2000)), unaligned):
        assert (rm.resize(x, [2, 2000]) == row).all()


GRAPHS = {
    "normalised first": """g (uint8[H,W,3] x) => (float[3,20,30] y)
        <int64[2] sizes = {20, 30}, float[3] mean = {1, 20, 300}> {
          real = Cast<to=1>(x)
          centred = Sub(real, mean)
          planar = Transpose<perm=[2,0,1]>(centred)
          y = Resize<mode="linear", axes=[1,2]>(planar, , , sizes) }""",
    "unsqueezed": """g (uint8[H,W,C] x) => (uint8[1,20,30,?] y)
        <int64[2] sizes = {20, 30}, int64[1] zero = {0}> {
          batch = Unsqueeze(x, zero)
          y = Resize<mode="linear", axes=[1,2]>(batch, , , sizes) }""",
    "reshaped": """g (uint8[H,W,3] x) => (uint8[500] y, uint8[H,W,3] same)
        <int64[1] sizes = {500}, int64[1] flat = {-1}> {
          row = Reshape(x, flat)
          same = Identity(x)
          y = Resize(row, , , sizes) }""",
    "read again": """g (uint8[H,W,3] x) => (uint8[?,?,3] y)
        <float[2] up = {2, 2}, float[2] down = {0.5, 0.5}> {
          large = Resize<axes=[0,1]>(x, , up)
          back = Resize<axes=[0,1]>(large, , down)
          y = Max(back, x) }""",
}


@pytest.mark.parametrize("layout", ["padded rows", "crop of BGR", "planes", "mirrored"])
@pytest.mark.parametrize("name", GRAPHS)
def test_graphs(name, layout, rng):
    model = parse(GRAPHS[name])
    compiled = rm.compile(model)
    x = random_input([1, 41, 90, 3], "uint8", rng)
    for at_end in (False, True):
        view = guard_view(LAYOUTS[layout](x), at_end)[0]
        check_graph(model, {"x": x[0]}, compiled.run({"x": view}))


@pytest.mark.parametrize("layout", ["padded rows", "upside down", "BGR", "planes"])
@pytest.mark.parametrize("name", ["classify", "letterbox"])
def test_pipelines(name, layout, rng):
    compiled = rm.compile(MODELS / f"pipelines/{name}.onnxtxt")
    (port,) = compiled.inputs
    x = random_input(port.shape, port.dtype, rng)
    (y,) = compiled.run({port.name: guard_view(LAYOUTS[layout](x), at_end=True)})
    np.testing.assert_allclose(y, compiled.run({port.name: x})[0], atol=1e-4)


def test_dimensions_of_one_name_are_still_compared():
    graph = "g (float[N,H,W] x, float[N,A,B] z) => (float[N,?,?] y) { y = Add(x, z) }"
    x = np.zeros([40, 40, 4], "f").transpose(2, 0, 1)
    with pytest.raises(rm.Error, match="they must be equal"):
        rm.compile(parse(graph)).run({"x": x, "z": np.zeros([1, 40, 40], "f")})


def compile_library(folder, model, *options):
    path = folder / "libmodel.so"
    data = model.SerializeToString()
    shell.output("resize-compile", "-", "-o", path, *options, input=data)
    return ctypes.CDLL(path), (folder / "libmodel.h").read_text()


def call(library, *arguments):
    """An integer is a stride."""
    message = ctypes.create_string_buffer(512)
    values = [
        ctypes.c_int64(x) if isinstance(x, int) else ctypes.c_void_p(x.ctypes.data)
        for x in arguments
    ]
    return library.model_run(*values, message), message.value.decode()


@pytest.mark.parametrize("options", [[], ["--threads=2", "--cpu=x86-64,x86-64-v3"]])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("kind", FILTERS)
def test_row_strides_in_c(kind, dtype, options, tmp_path, rng):
    case = picture(kind, dtype, (34, 70), (17, 35))
    strides = ["--row-stride", "x", "--row-stride=y"]
    library, header = compile_library(tmp_path, build_model(case), *strides, *options)
    assert "int64_t in_x_stride" in header and "int64_t out_y_stride" in header
    x = random_input(case.shape, dtype, rng)
    for at_end in (False, True):
        y = guard_rows(np.zeros([2, 17, 35, 3], dtype), at_end, first=2)
        source = guard_view(padded(x, 2, 3), at_end)
        assert call(library, source, source.strides[1], y, y.strides[1]) == (0, "")
        check(case, x, y.copy())

    # Upside down, and into the middle of a canvas.
    canvas = np.full([34, 50, 3], 7, dtype)
    y = canvas[::-1, 5:40]
    source = reversed_in_memory(x.reshape(68, 70, 3), 0)
    assert call(library, source, source.strides[0], y, y.strides[0]) == (0, "")
    check(case, x, y.reshape(2, 17, 35, 3))
    assert (canvas[:, :5] == 7).all() and (canvas[:, 40:] == 7).all()


@pytest.mark.parametrize("name", ["normalised first", "reshaped", "read again"])
def test_strides_of_several_axes_in_c(name, tmp_path, rng):
    model, x = parse(GRAPHS[name]), random_input([41, 90, 3], "uint8", rng)
    expected = rm.compile(model).run({"x": x})
    names = [output.name for output in model.graph.output]
    options = [
        f"--row-stride={name}=0" + ",1" * (y.ndim > 1)
        for name, y in zip(names, expected, strict=True)
    ]
    library, _ = compile_library(tmp_path, model, "--row-stride=x=0,1", *options)
    source = guard_view(padded(x, 2, 1), at_end=True)
    arguments, outputs = [source, np.int64(x.shape), *source.strides[:2]], []
    for y in expected:
        whole = np.full([2 * n for n in y.shape[:2]] + list(y.shape[2:]), 7, y.dtype)
        outputs.append((whole, whole[(slice(None, None, -2),) * min(y.ndim, 2)]))
        arguments += [outputs[-1][1], *outputs[-1][1].strides[:2]]
    assert call(library, *arguments) == (0, "")
    check_graph(model, {"x": x}, [part.copy() for _, part in outputs])
    for whole, part in outputs:
        part[...] = 7
        assert (whole == 7).all()


def test_bad_strides_in_c(tmp_path):
    case = Case([4, 6], "float32", sizes=[2, 3])
    options = ["--row-stride=x", "--row-stride=y"]
    library, _ = compile_library(tmp_path, build_model(case), *options)
    x, y = np.ones([4, 6], "f"), np.zeros([2, 3], "f")
    for strides, message in [
        (
            (6, 12),
            "input 'x': the stride of axis 0 is 6 bytes; it must be a multiple of 4",
        ),
        (
            (20, 12),
            "input 'x': the stride of axis 0 is 20 bytes; it must be at least 24",
        ),
        (
            (24, -8),
            "output 'y': the stride of axis 0 is -8 bytes; it must be at least 12",
        ),
        ((2**62, 12), "would span 2^60"),
        ((-(2**63), 12), "would span 2^60"),
    ]:
        status, text = call(library, x, strides[0], y, strides[1])
        assert status == 1 and message in text and not y.any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--row-stride=z"], "names 'z', which is no input or output"),
        (["--row-stride=x=3"], "'x' has rank 3"),
        (["--row-stride=x=0,0"], "each once"),
        (["--row-stride=x=a"], "it takes NAME or NAME=AXIS"),
        (["--row-stride=x=0", "--row-stride=x=1"], "once for each"),
        (["--row-stride=x"], "may be first or last"),
        (["--row-stride=x=0", "--target=cuda"], "on a GPU tensors must be dense"),
        (["--row-stride=x=0", "--emit=onnx"], "is for compiled code"),
    ],
)
def test_bad_row_stride_options(options, message, tmp_path):
    data = parse(GRAPHS["unsqueezed"]).SerializeToString()
    command = ["resize-compile", "-", "-o", tmp_path / "m.so", *options]
    assert message in shell.refusal(*command, input=data)
