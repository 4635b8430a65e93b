"""Enlarging by whole factors has a kernel of its own. All runs are guarded."""

import itertools

import numpy as np
import pytest

import shell
from graphs import parse
from guard_pages import check_guarded
from harness import run_case
from settings import BACK_ENDS, CASES, generator, spread
from support import EVERYTHING, Case, build_model, random_input

CPUS = [name for name, options in BACK_ENDS.items() if "target" not in options]
RULES = ["half_pixel", "asymmetric", "pytorch_half_pixel", "align_corners"]
ROUNDINGS = ["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]


def enlarge(shape, factors, dtype, mode, rule="half_pixel", **attributes):
    """`shape` is planes, height, width and channels."""
    sizes = [int(n) for n in np.multiply(shape, [1, *factors, 1])]
    attributes |= {"mode": mode, "coordinate_transformation_mode": rule}
    return Case([int(n) for n in shape], dtype, attributes, sizes)


def is_periodic(case, cpu):
    result = shell.attempt(
        *["resize-compile", "-", "-o", "-", "--emit=linalg", f"--cpu={cpu}"],
        "--plan=order=periodic",
        input=build_model(case).SerializeToString(),
    )
    assert result.returncode == 0 or b"can't be periodic" in result.stderr
    return result.returncode == 0


@pytest.mark.parametrize(
    ("channels", "factors", "dtype", "mode", "rule", "expected"),
    [
        (1, (2, 2), "float32", "linear", "half_pixel", True),
        (3, (4, 2), "uint8", "linear", "asymmetric", True),
        (8, (2, 2), "float32", "linear", "half_pixel", True),
        (1, (3, 5), "float64", "linear", "half_pixel", True),
        (19, (2, 2), "float16", "linear", "half_pixel", True),
        (4, (8, 3), "int16", "nearest", "half_pixel", True),
        # Thirds aren't exact in the six bits that multiply bytes.
        (1, (3, 3), "uint8", "linear", "half_pixel", False),
        (1, (2, 2), "float32", "linear", "align_corners", False),
        (1, (2, 2), "float32", "cubic", "half_pixel", False),
        (1, (9, 2), "float32", "linear", "half_pixel", False),
    ],
)
def test_where_it_applies(channels, factors, dtype, mode, rule, expected, rng):
    case = enlarge([2, 5, 37, channels], factors, dtype, mode, rule)
    assert is_periodic(case, "x86-64-v4") == expected
    check_guarded(case, rng)


@pytest.mark.parametrize("shape", ["N,8,54", "2,H,54"])
@pytest.mark.parametrize("scale", [2, 0.5])
def test_forced_method_holds_with_a_free_extent(shape, scale):
    model = parse(f"""g (float[{shape}] x) => (float[?,?,?] y)
        <float[3] scales = {{1, {scale}, {scale}}}> {{
          y = Resize<mode="linear">(x, , scales)
        }}""")
    command = ["resize-compile", "-", "-o", "-", "--emit=linalg", "--cpu=x86-64-v4"]
    chosen, forced = (
        shell.output(*command, *plan, input=model.SerializeToString())
        for plan in ([], ["--plan=method=pixels"])
    )
    # Windows share a start between lanes, and blocks fuse their rows.
    sign = b"floordiv" if scale == 2 else b"fused"
    assert sign in chosen and sign not in forced


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_every_length_of_row(mode, dtype, cpu, rng):
    """Rows of part of a vector, and of one, two and more."""
    widths = [*range(3, 19), 31, 32, 33, 47, 65, 100]
    for width, channels, factor in itertools.product(widths, (1, 3, 4, 8), (2, 4)):
        shape = [rng.integers(1, 4), rng.integers(3, 6), width, channels]
        case = enlarge(shape, (factor, factor), dtype, mode)
        check_guarded(case, rng, EVERYTHING, **BACK_ENDS[cpu])
    for channels in (15, 16, 17, 32, 33, 64, 100):
        case = enlarge([2, 3, 4, channels], (2, 2), dtype, mode)
        check_guarded(case, rng, EVERYTHING, **BACK_ENDS[cpu])


@pytest.mark.parametrize("cpu", CPUS)
def test_nearest_on_pixels_of_the_widest_type(cpu, rng):
    for factors in ((2, 2), (3, 1.5)):
        case = enlarge([2, 4, 6, 3], factors, "complex128", "nearest")
        check_guarded(case, rng, **BACK_ENDS[cpu])


@pytest.mark.parametrize(("index", "back_end"), spread(CASES))
def test_random(index, back_end):
    rng = generator(31, index)
    channels = rng.choice([1, 1, 1, 2, 3, 4, 5, 8, 19, 70])
    shape = [rng.integers(1, 5), rng.integers(2, 9), rng.integers(2, 50), channels]
    factors = rng.choice([2, 2, 3, 4, 5, 8], 2) if channels < 19 else (2, 2)
    dtypes = ["float32", "float32", "uint8", "uint8", "int8", "float16", "float64"]
    dtype, rule = str(rng.choice(dtypes)), str(rng.choice(RULES))
    if rng.random() < 0.6:
        case = enlarge(shape, factors, dtype, "linear", rule)
    else:
        dtype = str(rng.choice([dtype, "bool", "int64", "complex64"]))
        rounding = str(rng.choice(ROUNDINGS))
        case = enlarge(shape, factors, dtype, "nearest", rule, nearest_mode=rounding)
    check_guarded(case, rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("mode", ["nearest", "linear"])
def test_threads_change_no_bit(mode, dtype, runtime, rng):
    """Tasks end within planes, and a short row's vector reaches the next task."""
    shapes = [[3001, 5, 3, 1], [1001, 7, 29, 1], [1, 401, 403, 3], [3, 29, 31, 70]]
    for shape, factor in zip(shapes, (4, 2, 2, 2), strict=True):
        case = enlarge(shape, (factor, factor), dtype, mode)
        check_guarded(case, rng, runtime, threads=3)
        x = random_input(case.shape, dtype, rng)
        one, three = (run_case(case, x, runtime, threads=n) for n in (1, 3))
        assert one.tobytes() == three.tobytes()


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("shape", [[1, 800, 1500, 1], [1, 150, 125, 64]], ids=str)
def test_output_that_is_prefetched(shape, runtime, rng):
    check_guarded(enlarge(shape, (2, 2), "float32", "linear"), rng, runtime)
