"""resize_mlir.resize, which needs no model."""

import numpy as np
import pytest
from PIL import Image

import resize_mlir as rm
from resize_mlir import _resize
from support import Case, check, random_input

CROP = {"mode": "linear", "coordinate_transformation_mode": "tf_crop_and_resize"}
CORNERS = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
CASES = [
    Case([5, 7], sizes=[9, 4]),
    Case([5, 7], "int16", {"nearest_mode": "ceil"}, scales=[1.5, 0.7]),
    Case(
        [9, 8, 3], "uint8", {"mode": "linear", "antialias": 1, "axes": [1, 0]}, [3, 4]
    ),
    Case([6], "float64", {"mode": "cubic", "cubic_coeff_a": -1}, [13]),
    Case([6], "bfloat16", {"mode": "cubic", "exclude_outside": 1}, [13]),
    Case([4, 8], "float32", {"keep_aspect_ratio_policy": "not_larger"}, [6, 6]),
    Case([8], "float32", CROP | {"extrapolation_value": 3}, [5], roi=[0.25, 1.5]),
    Case([4], "float32", CORNERS, scales=[0.6], align_corners="fractional"),
    Case([0, 4], sizes=[0, 8]),
]


@pytest.fixture
def compiles(monkeypatch):
    """The models compiled, starting from an empty cache."""
    models = []

    def compile(recipe, **options):
        models.append(recipe)
        return rm.CompiledModel(recipe, **options)

    _resize._compile_resize.cache_clear()
    monkeypatch.setattr(_resize, "CompiledModel", compile)
    return models


@pytest.mark.parametrize("case", CASES)
def test_against_the_oracle(case, rng):
    x = random_input(case.shape, case.dtype, rng)
    names = ("sizes", "scales", "roi", "align_corners")
    given = {name: getattr(case, name) for name in names}
    check(case, x, rm.resize(x, **given, **case.attributes))


def test_takes_lists_views_and_either_byte_order():
    assert rm.resize([1, 2], np.array([4])).tolist() == [1, 1, 2, 2]
    x = np.arange(4, dtype=">f4")[::-2]
    assert rm.resize(x, scales=np.float32([2])).tolist() == [3, 3, 1, 1]


def test_out():
    out = np.zeros(4)
    assert rm.resize([1.0, 2.0], [4], out=out) is out
    assert out.tolist() == [1, 1, 2, 2]


def test_compiles_once_for_equal_calls(compiles):
    rm.resize(np.zeros(3), [6])
    rm.resize(np.ones(3), (np.int32(6),))
    assert len(compiles) == 1
    rm.resize(np.ones(3), [6], mode="linear")
    rm.resize(np.ones(3, np.float32), [6])
    assert len(compiles) == 3


@pytest.mark.parametrize(
    ("axes", "before", "after"),
    [([0, 1], [], [3]), (None, [], [3]), (None, [3], []), (None, [2, 3], [])],
)
def test_compiles_once_for_every_size(axes, before, after, compiles, rng):
    # A side that happens to stay is nothing new.
    for sides, sizes in [([9, 12], [5, 7]), ([30, 8], [30, 16]), ([6, 7], [12, 7])]:
        case = Case([*before, *sides, *after], "uint8", {}, [*before, *sizes, *after])
        x = random_input(case.shape, case.dtype, rng)
        check(case, x, rm.resize(x, sizes if axes else case.sizes, axes=axes))
    assert len(compiles) == 1


def test_a_new_roi_needs_no_compile(compiles):
    x = np.arange(5.0)
    assert rm.resize(x, [2], roi=[0, 0.5], **CROP).tolist() == [0, 2]
    assert rm.resize(x, [2], roi=[0.25, 1], **CROP).tolist() == [1, 4]
    assert len(compiles) == 1


def test_the_cache_is_bounded(compiles):
    limits = range(1, _resize._CACHED_MODELS + 2)
    for threads in [*limits, limits[-1], limits[0]]:
        # A scalar has no axis to resample, and so compiles at once.
        assert rm.resize(7, threads=threads) == 7
    assert len(compiles) == len(limits) + 1


def test_palette():
    image = Image.fromarray(np.uint8([[0, 2]])).convert("P")
    assert rm.resize(image, [1, 4]).tolist() == [[0, 0, 2, 2]]
    with pytest.raises(rm.Error, match="palette.*convert"):
        rm.resize(image, [1, 4], mode="linear")


@pytest.mark.parametrize(
    "options",
    [
        {"antialias": True},
        {"exclude_outside": True},
        {"extrapolation_value": 1},
        {"mode": "linear", "cubic_coeff_a": -0.5},
        {"mode": "linear", "nearest_mode": "floor"},
        {"align_corners": "fractional"},
    ],
)
def test_an_option_without_effect_warns(options):
    with pytest.warns(
        UserWarning, match=f"{list(options)[-1]}=.* has no effect"
    ) as log:
        y = rm.resize([1.0, 2.0], [2], **options)
    assert y.tolist() == [1, 2] and log[0].filename == __file__


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sizes": None}, "scales"),
        ({"scales": [2]}, "scales"),
        ({"sizes": 4}, "sizes is 4"),
        ({"sizes": [4.5]}, "sizes is"),
        ({"sizes": [2**70]}, "sizes is"),
        ({"sizes": [4, 4]}, "sizes"),
        ({"sizes": None, "scales": ["2"]}, "scales is"),
        ({"mode": "bilinear"}, "bilinear"),
        ({"mode": None}, "mode is None"),
        ({"antialias": "no"}, "antialias is 'no'"),
        ({"roi": [0, 0.5]}, "roi has no effect without .*tf_crop_and_resize"),
        ({"align_corners": True}, "coordinate_transformation_mode='align_corners'"),
        ({"array": np.ma.masked_equal([1, 2], 2)}, "masked"),
        ({"array": Image.new("LAB", (2, 2)), "mode": "linear"}, "signed channels"),
        ({"array": np.zeros([2, 2, 3]), "sizes": [4, 4]}, r"axes=\[0, 1\]"),
        ({"sizes": [-1]}, r"sizes\[0\] is -1"),
        ({"array": np.zeros([2, 2, 2]), "sizes": [2, 2, -1]}, r"sizes\[2\] is -1"),
        ({"target": []}, "target is"),
        ({"threads": 0}, "threads is 0"),
        ({"array": [[1], [2, 3]]}, "can't be read"),
        ({"array": np.zeros(2, "datetime64[s]")}, "datetime64"),
        ({"array": ["a", "b"]}, "string"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(rm.Error, match=message):
        rm.resize(**{"array": [1.0, 2.0], "sizes": [4]} | arguments)
