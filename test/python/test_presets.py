"""`like`, and the modes that ONNX lacks."""

import re

import numpy as np
import pytest
from PIL import Image

import resize_mlir as rm
import stock
from resize_mlir._compiled import Recipe
from resize_mlir._filters import choose_filter
from resize_mlir._graph import Graph
from support import presets, random_input
from support.accuracy import assert_accurate, assert_same_bits
from support.libraries import LIMITS, call_library, measure, smooth_picture
from support.presets import PRESETS, Preset
from test_ptx import check_assembly

PILLOW = [preset for preset in PRESETS if preset.like == "pillow"]


def check(preset, x, y, **geometry):
    exact = presets.resize(preset, x, **geometry)
    if preset.mode == "nearest":
        assert_same_bits(y, exact, geometry)
    else:
        assert_accurate(y, exact, x, (x.shape, geometry))


def draw_small(rng, index):
    before, after = rng.integers(1, (8, 40, 130)[index % 3], (2, 2))
    if index % 4 == 0:
        before, after = rng.integers(1, 20, 2) * rng.integers(1, 7, (2, 1))
    return before.tolist(), after.tolist()


@pytest.mark.parametrize("preset", PRESETS, ids=str)
def test_against_the_oracle(preset, target, rng):
    for index in range(300 if target == "cpu" else 24):
        before, sizes = draw_small(rng, index)
        x = random_input([*before, 3], "uint8", rng)
        y = rm.resize(x, sizes, axes=[0, 1], target=target, **preset.options)
        check(preset, x, y, sizes=sizes)


@pytest.mark.parametrize("preset", [p for p in PRESETS if p.like], ids=str)
def test_scales_on_float_planes(preset, rng):
    for index in range(100):
        x = random_input(
            [2, *rng.integers(10, (20, 120)[index % 2], 2)], "float32", rng
        )
        scales = [round(rng.uniform(0.1, 3), rng.integers(1, 3)) for _ in "hw"]
        if index % 5 == 0:
            scales[0] = rng.choice([1.01, 2.01, 1, 0.5])
        y = rm.resize(x, scales=scales, axes=[1, 2], **preset.options)
        check(preset, x, y, scales=scales, axes=[1, 2])


@pytest.mark.parametrize(
    ("like", "lengths"),
    [("pillow", (29, 2, 4)), ("opencv", (29, 2, 4)), ("pytorch", (28, 2, 3))],
)
def test_each_library_rounds_lengths_its_own_way(like, lengths):
    y = rm.resize(np.zeros([100, 5, 7], "f"), scales=[0.29, 0.5, 0.5], like=like)
    assert y.shape == lengths


def static_ir(preset, x, sizes, premultiply=False):
    options = preset.options
    how = choose_filter(options.pop("mode"), options.pop("like"), options)
    graph = Graph([rm.Port("x", x.dtype, x.shape)])
    how = how._replace(premultiply=premultiply)
    graph.resize("x", how, (0, 1), sizes=graph.constant(sizes))
    return graph.to_mlir(rm.Port("y", x.dtype, (*sizes, *x.shape[2:])))


@pytest.mark.parametrize("preset", PRESETS, ids=str)
def test_constant_tables(preset, target, rng):
    for before, sizes, dtype in [
        ([40, 28], [30, 12], "uint8"),
        ([6, 14], [9, 4], "f8"),
    ]:
        x = random_input([*before, 3], dtype, rng)
        recipe = Recipe(static_ir(preset, x, sizes), [], target, "native", None)
        check(preset, x, rm.CompiledModel(recipe).run({"x": x})[0], sizes=sizes)


@pytest.mark.parametrize("mode", ["lanczos", "area"])
def test_a_long_axis_reads_the_tables_of_its_period(mode, rng):
    preset, x = Preset(None, mode), random_input([210, 1], "float32", rng)
    long = np.tile(x, (2000, 1))
    recipe = Recipe(static_ir(preset, long, [300_000, 1]), [], "cpu", "native", None)
    (y,) = rm.CompiledModel(recipe).run({"x": long})
    exact = presets.resize(preset, np.tile(x, (3, 1)), [450, 1])
    assert_accurate(
        y, np.vstack([exact[:150], *[exact[150:300]] * 1998, exact[300:]]), x
    )


@pytest.mark.parametrize("mode", ["nearest", "lanczos", "area"])
def test_linalg_for_other_compilers(mode, rng):
    preset, x = Preset("pillow", mode), random_input([20, 28, 4], "uint8", rng)
    ir = static_ir(preset, x, [15, 33], premultiply=mode != "nearest").encode()
    ir = stock.resize_opt(ir, "--resize-fold-shapes", "--convert-resize-to-linalg")
    assert b"resize." not in ir
    ours = rm.resize(x, [15, 33], axes=[0, 1], **preset.options)
    (y,) = stock.run_exported(ir)([x], [ours])
    assert_same_bits(y, ours)


@pytest.mark.parametrize("preset", [p for p in PRESETS if not p.corners], ids=str)
def test_ptx_assembles(preset, tmp_path):
    x = np.zeros([40, 28, 4], np.uint8)
    ir = static_ir(preset, x, [30, 12], premultiply=preset.mode != "nearest")
    dynamic = ir.replace("40x28x4", "?x?x4").encode()
    passes = ["--resize-fold-shapes", "--resize-expand", "--resize-fuse"]
    passes += ["--resize-schedule-gpu", "--resize-lower-kernels=embed"]
    module = stock.resize_opt(dynamic, *passes).decode()
    (ptx,) = re.findall(r'resize.ptx = "(.*?)"', module)
    ptx = re.sub(r"\\(\w\w)", lambda digits: chr(int(digits[1], 16)), ptx)
    check_assembly(ptx, "sm_80", tmp_path)


@pytest.mark.parametrize("preset", PILLOW, ids=str)
def test_against_pillow(preset, rng):
    assert measure(preset, rng, 300)[0] <= LIMITS[preset.mode]


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int32"])
def test_nearest_piles_up_the_errors_that_pillow_does(dtype, target, rng):
    preset, differing = Preset("pillow", "nearest"), 0
    for unit in rng.integers(1, 20_000 if target == "cpu" else 200, 30):
        n, m = (unit * rng.integers(1, 15, 2)).tolist()
        x = np.arange(n).astype(dtype)[None]
        y = rm.resize(x, [1, m], target=target, **preset.options)
        assert_same_bits(y, call_library(preset, x, [1, m]), (n, m))
        differing += (y != x[:, (2 * np.arange(m) + 1) * n // (2 * m)]).any()
    assert differing > 0 or dtype == "uint16", "exact arithmetic would have passed"


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize("mode", ["linear", "cubic", "lanczos", "area"])
def test_with_alpha_it_is_pillow_to_the_bit(mode, channels, target, rng):
    preset = Preset("pillow", mode)
    for index in range(150 if target == "cpu" else 6):
        before, sizes = draw_small(rng, index)
        # Pillow takes the axes of a very tall picture in the other order.
        x = random_input(
            [min(before[0], 100 * before[1]), before[1], channels], "uint8", rng
        )
        y = rm.resize(x, sizes, axes=[0, 1], target=target, **preset.options)
        assert_same_bits(y, call_library(preset, x, sizes), (x.shape, sizes))


def test_premultiply_without_like(target, rng):
    x = smooth_picture(rng, 60, 50, 4)
    options = {"mode": "linear", "antialias": True, "exclude_outside": True}
    y = rm.resize(x, [25, 70, 4], premultiply=True, target=target, **options)
    exact = presets.resize(
        Preset("pillow", "linear"), x[..., :3] * (x[..., 3:] / 255), [25, 70]
    )
    # It rounds before the filter and after it, and the quotient goes down.
    assert np.abs(y[..., :3] * (y[..., 3:] / 255) - exact).max() < 0.5 + 0.75 + 1


def test_every_colour_and_alpha_round_as_in_pillow():
    """Rows that repeat stay as they are in between."""
    x = np.indices([256, 256], np.uint8).reshape(2, 1, -1).transpose(1, 2, 0).copy()
    preset = Preset("pillow", "linear")
    for sizes in ([2, 65536], [1, 65536]):
        y = rm.resize(x, sizes, axes=[0, 1], **preset.options)
        assert_same_bits(y, call_library(preset, x, sizes))


def test_only_alpha_is_premultiplied():
    x = np.uint8([[[200, 0, 0, 255], [0, 200, 0, 0]]])
    cmyk = Image.frombytes("CMYK", (2, 1), x.tobytes())

    def mean(picture, **options):
        return rm.resize(picture, [1, 1, 4], mode="linear", **options)[0, 0, 1]

    assert mean(x, like="pillow") == mean(Image.fromarray(x), like="pillow") == 0
    assert mean(x, premultiply=True) == mean(x, like="pillow", axes=[0, 1, -1]) == 0
    assert mean(cmyk, like="pillow") == mean(x, like="pillow", premultiply=False) == 100
    assert mean(x, like="opencv") == mean(x) == 100


@pytest.mark.parametrize(
    ("like", "mode"),
    [("pillow", "cubic"), ("opencv", "linear"), ("pytorch", "nearest")],
)
def test_the_default_mode_is_the_library_s(like, mode, rng):
    x = random_input([9, 7, 3], "uint8", rng)
    check(Preset(like, mode), x, rm.resize(x, [5, 11, 3], like=like), sizes=[5, 11])


def test_area_and_lanczos_follow_onnx_s_options():
    x = np.float32([0, 10, 20, 60])
    corners = {"coordinate_transformation_mode": "align_corners"}
    assert rm.resize(x, [2], mode="area", **corners).tolist() == [2.5, 50]
    y = rm.resize(x, [2], mode="area", exclude_outside=True, **corners)
    np.testing.assert_allclose(y, [10 / 3, 140 / 3], rtol=1e-6)
    y = rm.resize(x, [7], mode="lanczos", **corners)
    np.testing.assert_allclose(y[::2], x, atol=1e-5)


RULE = "coordinate_transformation_mode"


@pytest.mark.parametrize(
    ("like", "mode", "options", "message"),
    [
        ("pillow", "linear", {"antialias": False}, "antialias=False contradicts"),
        ("pillow", "cubic", {"cubic_coeff_a": -0.75}, "which has -0.5"),
        ("pillow", "cubic", {"exclude_outside": False}, "contradicts"),
        ("pillow", "linear", {RULE: "align_corners"}, "contradicts"),
        ("pillow", "nearest", {"antialias": True}, "contradicts"),
        ("pillow", "linear", {"cubic_coeff_a": -0.5}, "no effect"),
        ("pillow", "linear", {"keep_aspect_ratio_policy": "not_larger"}, "contradicts"),
        ("pillow", "linear", {"align_corners": "fractional"}, "contradicts"),
        ("pillow", "nearest", {"premultiply": True}, "no effect"),
        ("opencv", "linear", {"antialias": True}, "antialias=True contradicts"),
        ("opencv", "nearest", {"nearest_mode": "round_prefer_floor"}, "has 'floor'"),
        ("opencv", "linear", {"extrapolation_value": 1}, "no effect"),
        ("opencv", "linear", {"roi": [0, 0, 1, 1]}, "roi has no effect"),
        ("pytorch", "lanczos", {}, "no mode 'lanczos'"),
        ("pytorch", "nearest", {RULE: "align_corners"}, "contradicts"),
        (
            "pytorch",
            "cubic",
            {RULE: "align_corners", "antialias": True},
            "and antialias",
        ),
        ("pytorch", "cubic", {"antialias": True, "cubic_coeff_a": -0.75}, "has -0.5"),
        ("PIL", "linear", {}, "like is 'PIL'; it must be one of"),
        (None, "linear", {"premultiply": True}, "bytes with alpha"),
    ],
)
def test_contradictions(like, mode, options, message):
    with pytest.raises(rm.Error, match=message):
        rm.resize(np.zeros([4, 4], np.uint8), [2, 3], like=like, mode=mode, **options)


def test_options_that_agree_change_nothing(rng):
    x = random_input([9, 7, 3], "uint8", rng)
    options = {"antialias": True, "exclude_outside": True, "cubic_coeff_a": -0.5}
    y = rm.resize(x, [4, 5, 3], like="pillow", mode="cubic", **options)
    assert_same_bits(y, rm.resize(x, [4, 5, 3], like="pillow", mode="cubic"))
