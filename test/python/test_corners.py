"""Corners that random cases rarely reach."""

import numpy as np
import pytest

import resize_mlir as rm
from graphs import parse, resize_shapes
from harness import check_case, compile_case, run_case
from support import EVERYTHING, Case, check, random_input

RUNTIMES = pytest.mark.parametrize(
    "runtime", [(), EVERYTHING], ids=["static", "dynamic"]
)


def test_a_bool_constant_keeps_its_values(target):
    model = parse("""g (float[5] x) => (float[5] y)
        <bool[5] mask = {1,0,1,0,0}, float zero = {0}> { y = Where(mask, x, zero) }""")
    (y,) = rm.compile(model, target=target).run({"x": np.full(5, 7, np.float32)})
    assert y.tolist() == [7, 0, 7, 0, 0]


def test_a_constant_false_takes_the_else_branch():
    model = parse("""g (float[4] x) => (float[?] y)
        <bool no = {0}, float[1] two = {2}, float[1] three = {3}> {
          y = If<then_branch = a () => (float[?] p) { p = Resize(x, , two) },
                 else_branch = b () => (float[?] q) { q = Resize(x, , three) }>(no)
        }""")
    assert resize_shapes(rm.fold(model)) == [[12]]


@pytest.mark.parametrize("step", ["Cast<to=2>", "Floor"])
def test_a_quotient_that_is_rounded_is_exact(step, target):
    # 41 * (1 / 41) is just below 1 in float32.
    model = parse(f"""g (uint8[1,4] x, int64[2] sizes) => (float[?,?] y)
        <float d = {{41}}> {{
          real = Cast<to=1>(x)
          same = Resize<mode="linear">(real, , , sizes)
          quotient = Div(same, d)
          whole = {step}(quotient)
          y = Cast<to=1>(whole)
        }}""")
    feeds = {"x": np.uint8([[41, 82, 123, 164]]), "sizes": np.int64([1, 4])}
    assert rm.compile(model, target=target).run(feeds)[0].tolist() == [[1, 2, 3, 4]]


@RUNTIMES
@pytest.mark.parametrize("shape", [[1500, 1500, 2], [3, 400_000], [400_000, 3]])
@pytest.mark.parametrize(("dtype", "value"), [("uint16", 65000), ("float32", 0.7)])
def test_a_huge_filter_keeps_a_constant(dtype, value, shape, runtime, target):
    attributes = {"mode": "linear", "antialias": 1}
    case = Case(shape, dtype, attributes, sizes=[1] * len(shape))
    x = np.full(shape, value, dtype)
    exact = np.full(case.sizes, x.flat[0], np.float64)
    check(case, x, run_case(case, x, runtime, target=target), exact)


def test_an_empty_result_needs_no_tables(target):
    # The tables of this axis would take tens of gigabytes.
    model = parse("""g (float[N,4] x) => (float[N,?] y) <float[2] scales = {1,5e8}>
        { y = Resize<mode="cubic">(x, , scales) }""")
    (y,) = rm.compile(model, target=target).run({"x": np.zeros((0, 4), np.float32)})
    assert y.shape == (0, 2_000_000_000)


@RUNTIMES
def test_nearest_on_an_outer_axis_ignores_stale_memory(runtime, rng):
    """Plane numbers are int32 in their table, and int64 in reused scratch memory."""
    check_case(Case([9, 70], "uint8", {"mode": "cubic"}, sizes=[20, 150]), rng)
    for _ in range(3):
        check_case(Case([6, 9, 40], "uint8", {}, sizes=[13, 20, 90]), rng, runtime)


@pytest.mark.parametrize("offset", [0, 1, 4])
@pytest.mark.parametrize(
    ("dtype", "mode", "width"),
    [("float32", "linear", 1025), ("float64", "cubic", 512), ("uint8", "linear", 4099)],
)
def test_streamed_rows_at_any_alignment(dtype, mode, width, offset, rng):
    height = (25 << 20) // (width * np.dtype(dtype).itemsize)
    case = Case([40, 90], dtype, {"mode": mode}, sizes=[height, width])
    x = random_input(case.shape, dtype, rng)
    memory = np.zeros(height * width + offset, dtype)
    y = memory[offset:].reshape(case.sizes)
    compile_case(case).run({"x": x}, out=[y])
    check(case, x, y)
    assert not memory[:offset].any()


def test_a_free_batch_gets_axes_rather_than_a_nudged_scale():
    # In float32, 11 * (13 / 11) is below 13.
    model = parse("""g (float[N,11] x) => (float[N,?] y)
        <int64[1] width = {13}> {
          batch = Shape<end=1>(x)
          sizes = Concat<axis=0>(batch, width)
          y = Resize<mode="linear">(x, , , sizes)
        }""")
    (node,) = rm.fold(model).graph.node
    assert [list(a.ints) for a in node.attribute if a.name == "axes"] == [[1]]
