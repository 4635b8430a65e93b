"""No kernel reads or writes outside its tensors. One that does dies of SIGSEGV."""

import numpy as np
import pytest

import resize_mlir as rm
from graphs import parse
from guard_pages import Guarded, check_guarded
from settings import BACK_ENDS, generator, spread
from support import EVERYTHING, Case, random_case, random_input
from support.bounds import check_graph
from support.case import CROP

FILTERS = {
    "nearest": {},
    "linear": {"mode": "linear"},
    "cubic": {"mode": "cubic"},
    "linear-aa": {"mode": "linear", "antialias": 1},
    "cubic-aa": {"mode": "cubic", "antialias": 1, "exclude_outside": 1},
    "crop": {"mode": "linear", "coordinate_transformation_mode": CROP},
}
# Filter, type, channels, and height and width before and after.
KERNELS = [
    ("nearest", "float32", 1, (3, 3), (6, 7)),
    ("linear", "float32", 1, (8, 70), (4, 35)),
    ("linear", "float32", 20, (8, 12), (4, 5)),
    ("linear", "uint8", 1, (8, 138), (4, 69)),
    ("linear", "uint8", 4, (9, 100), (6, 67)),
    ("nearest", "float32", 1, (5, 20), (10, 40)),
    ("nearest", "float16", 1, (5, 34), (9, 67)),
    ("nearest", "uint8", 3, (9, 101), (4, 37)),
    ("nearest", "int64", 24, (3, 5), (7, 9)),
    ("linear", "float32", 1, (6, 33), (12, 66)),
    ("linear", "float32", 1, (9, 211), (5, 47)),
    ("linear", "float32", 1, (2, 3), (5, 70)),
    ("linear", "float32", 3, (5, 23), (8, 35)),
    ("linear", "float16", 24, (4, 5), (7, 11)),
    ("linear", "uint8", 1, (5, 67), (9, 131)),
    ("linear", "uint8", 3, (5, 43), (10, 86)),
    ("linear", "uint8", 3, (11, 190), (4, 41)),
    ("linear", "uint8", 4, (2, 2), (3, 5)),
    ("cubic", "float32", 1, (7, 37), (21, 111)),
    ("cubic", "float64", 1, (3, 2), (2, 3)),
    ("cubic", "int16", 4, (8, 37), (5, 17)),
    ("cubic", "uint8", 3, (5, 31), (8, 77)),
    ("linear-aa", "float32", 1, (30, 257), (11, 45)),
    ("cubic-aa", "uint8", 3, (37, 199), (8, 41)),
    ("cubic-aa", "uint8", 1, (50, 300), (2, 7)),
    ("crop", "float32", 1, (9, 41), (13, 57)),
    ("linear", "uint8", 4, (8, 138), (4, 69)),
    ("linear", "int8", 2, (8, 70), (4, 35)),
    ("linear", "uint8", 3, (9, 400), (3, 59)),
    ("linear", "uint8", 1, (9, 700), (4, 41)),
    ("nearest", "uint8", 1, (7, 300), (3, 83)),
    ("nearest", "uint8", 1, (7, 512), (3, 64)),
    ("nearest", "uint8", 3, (7, 640), (3, 128)),
    ("linear", "float32", 32, (5, 4), (13, 9)),
    ("linear", "uint8", 4, (3, 3), (2, 2)),
    ("linear", "int8", 5, (20, 30), (7, 9)),
    ("linear", "float32", 1, (7, 7), (14, 14)),
    ("linear-aa", "uint8", 3, (22, 130), (11, 65)),
    ("linear-aa", "int8", 1, (23, 131), (19, 113)),
    ("cubic-aa", "uint8", 24, (19, 23), (5, 7)),
    ("cubic-aa", "float32", 3, (19, 93), (8, 41)),
]


def image(kind, dtype, channels, before, after):
    roi = [-0.17, 0.31, 0, 0.93, 1.23, 1] if kind == "crop" else None
    shape, sizes = [*before, channels], [*after, channels]
    return Case(shape, dtype, FILTERS[kind], sizes, roi=roi)


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("kernel", KERNELS, ids=str)
def test_static(kernel, back_end, rng):
    check_guarded(image(*kernel), rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        ("nearest", "uint8"),
        ("linear", "uint8"),
        ("linear", "float32"),
        ("cubic-aa", "uint8"),
        ("cubic-aa", "float16"),
    ],
)
def test_dynamic(kind, dtype, back_end, rng):
    # Either side of each vector width, so that every kind of tail occurs.
    widths = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 127, 300]
    for channels in (1, 3, 4, 24):
        for width in widths:
            for other in rng.choice(widths, 2).tolist():
                before, after = rng.integers(1, 8, 2).tolist()
                case = image(kind, dtype, channels, (before, width), (after, other))
                check_guarded(case, rng, EVERYTHING, **BACK_ENDS[back_end])


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_dynamic_halving(dtype, back_end, rng):
    for channels in (1, 2, 3, 4):
        for width in (1, 7, 16, 33, 64, 65):
            for before, after in ((6, 3), (3, 7), (4, 4)):
                sides = (before, 2 * width), (after, width)
                case = image("linear", dtype, channels, *sides)
                check_guarded(case, rng, EVERYTHING, **BACK_ENDS[back_end])


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("dtype", ["uint8", "int8", "float16", "float32", "float64"])
def test_blocks(dtype, back_end, rng):
    for channels in (1, 2, 3, 4):
        # The widest rows are read one after the other, in each type.
        for width in (1, 5, 21, 22, 33, 65, 130, 300):
            for height in (1, 70):
                sides = (2 * height, 2 * width), (height, width)
                case = image("linear", dtype, channels, *sides)
                if dtype in ("uint8", "float32"):
                    check_guarded(case, rng, EVERYTHING, **BACK_ENDS[back_end])
        for width in (5, 300 // np.dtype(dtype).itemsize // channels):
            case = image("linear", dtype, channels, (30, 2 * width), (15, width))
            check_guarded(case, rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("kind", ["linear", "cubic-aa"])
def test_blend_that_writes_the_output(kind, runtime, rng):
    for shape, sizes in [([7, 7, 8200], [3, 3, 8200]), ([2, 700, 67], [2, 5, 67])]:
        check_guarded(Case(shape, "float32", FILTERS[kind], sizes), rng, runtime)


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("kind", ["nearest", "linear"])
def test_wide_pixels_need_no_slack(kind, dtype, back_end, rng):
    """They are read and written in place, up to the last, and in twin rows."""
    for before, after in [((6, 6), (3, 3)), ((3, 4), (11, 7))]:
        for channels in (8, 15, 16, 19, 32, 65, 128, 256):
            case = image(kind, dtype, channels, before, after)
            check_guarded(case, rng, EVERYTHING, **BACK_ENDS[back_end])
        for channels in (67, 128):
            case = image(kind, dtype, channels, before, after)
            check_guarded(case, rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize(("dtype", "cpu"), [("uint8", "native"), ("int8", "x86-64-v2")])
def test_halving_where_five_axes_may_be_resampled(dtype, cpu, rng):
    """Then the arithmetic is `wide`, which blocks don't have."""
    case = Case([1, 2, 3, 8, 40], dtype, FILTERS["linear"], [1, 2, 3, 4, 20])
    check_guarded(case, rng, EVERYTHING, cpu=cpu)


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_blocks_and_copies_on_threads(dtype, runtime, rng):
    for shape in ([6001, 6, 14, 1], [6001, 6, 14, 3], [1, 806, 1002, 3]):
        halved = [shape[0], shape[1] // 2, shape[2] // 2, shape[3]]
        for sizes in (halved, shape):
            case = Case(shape, dtype, FILTERS["linear"], sizes)
            check_guarded(case, rng, runtime, threads=3)


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_joined_rows_of_nearest(dtype, back_end, rng):
    for planes, height, width in [(48, 7, 7), (3, 5, 14), (10, 4, 26), (4, 6, 64)]:
        for down, across, channels in [(2, 2, 1), (3, 2, 3), (4, 0.5, 1), (1.5, 2, 1)]:
            shape = [planes, height, width, channels]
            sizes = [planes, int(height * down), int(width * across), channels]
            # With the second rule, rows aren't repeated evenly.
            for rule in ("half_pixel", "align_corners"):
                case = Case(
                    shape, dtype, {"coordinate_transformation_mode": rule}, sizes
                )
                check_guarded(case, rng, EVERYTHING, **BACK_ENDS[back_end])
        doubled = [planes, 2 * height, 2 * width]
        case = Case([planes, height, width], dtype, {}, doubled)
        check_guarded(case, rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
def test_long_twin_rows_of_a_large_output(runtime, rng):
    case = image("nearest", "float32", 8, (150, 213), (650, 851))
    check_guarded(case, rng, runtime, threads=3)


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("kind", ["nearest", "linear", "cubic"])
def test_many_small_planes(kind, dtype, threads, runtime, rng):
    """They are stacked, and a row's one vector reaches over several more."""
    for before, after in [((7, 7), (3, 3)), ((5, 6), (11, 13)), ((14, 18), (28, 36))]:
        case = Case([2003, *before], dtype, FILTERS[kind], [2003, *after])
        check_guarded(case, rng, runtime, threads=threads)


@pytest.mark.parametrize("runtime", [(), EVERYTHING], ids=["static", "dynamic"])
@pytest.mark.parametrize(
    ("kind", "dtype", "before", "after"),
    [
        ("nearest", "uint8", 4_200_001, 270_007),
        ("linear", "float32", 50_001, 140_003),
        ("cubic", "int16", 30_001, 70_003),
        ("cubic-aa", "uint8", 80_001, 3),
    ],
)
def test_axis_too_long_for_tables(kind, dtype, before, after, runtime, rng):
    case = Case([2, before], dtype, FILTERS[kind], [2, after])
    check_guarded(case, rng, runtime, threads=2)


@pytest.mark.parametrize(("index", "back_end"), spread(24))
def test_random(index, back_end):
    rng = generator(3, index)
    check_guarded(random_case(rng), rng, **BACK_ENDS[back_end])


@pytest.mark.parametrize("channels", [2, 3, 4])
@pytest.mark.parametrize(
    ("width", "sizes"),
    [(90, "13,40"), (61, "30,59"), (9, "7,3"), (90, "14,40"), (38, "42,19")],
)
@pytest.mark.parametrize("cpu", ["native", "x86-64"])
def test_byte_pixels_become_float_planes(cpu, width, sizes, channels, rng):
    model = parse(f"""g (uint8[1,21,{width},{channels}] x) => (float[1,?,?,?] y)
        <int64[2] sizes = {{{sizes}}}> {{
          planar = Transpose<perm=[0,3,1,2]>(x)
          real = Cast<to=1>(planar)
          y = Resize<mode="linear", axes=[2,3]>(real, , , sizes)
        }}""")
    compiled = rm.compile(model, cpu=cpu)
    for at_end in (False, True):
        x = Guarded([1, 21, width, channels], "uint8", at_end).array
        x[...] = random_input(x.shape, "uint8", rng)
        y = Guarded(compiled.outputs[0].shape, "float32", at_end).array
        check_graph(model, {"x": x}, compiled.run({"x": x}, out=[y]))
