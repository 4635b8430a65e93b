"""resize_mlir.Preprocess."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
from PIL import Image

import resize_mlir as rm
from guard_pages import Guarded, guard_rows
from support import presets, random_input
from support.presets import Preset

MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
CLASSIFY = {"size": 32, "crop": 27, "mean": MEAN, "std": STD}


def expect(x, size, crop=None, letterbox=False, fill=0, preset=None, **options):
    """Step by step, unrounded, and what a level comes to in the output."""
    sides = np.array(x.shape[:2])
    frame = crop and np.broadcast_to(crop, 2)
    if letterbox:
        frame = np.broadcast_to(size, 2)
        size = [max(round(n * min(frame / sides)), 1) for n in sides]
    elif isinstance(size, int):
        size = [int(size * n / min(sides)) for n in sides]
    y = presets.resize(preset or Preset("pytorch", "linear", True), x, size).clip(
        0, 255
    )
    y = y[..., ::-1] if options.get("reverse_channels") else y
    for axis, length in enumerate([] if frame is None else frame):
        y = np.moveaxis(y, axis, 0)
        if (excess := len(y) - length) >= 0:
            y = y[round(excess / 2) :][:length]
        else:
            border = np.broadcast_to(fill, (-excess, *y.shape[1:]))
            y = np.concatenate([border[: -excess // 2], y, border[-excess // 2 :]])
        y = np.moveaxis(y, 0, axis)
    scale = options.get("scale", 1 if options.get("dtype") == "uint8" else 1 / 255)
    std = np.broadcast_to(options.get("std", 1), y.shape)
    y, level = (y * scale - options.get("mean", 0)) / std, scale / std
    order = (0, 1, 2) if options.get("layout") == "hwc" else (2, 0, 1)
    return y.transpose(order), level.transpose(order)


def check(y, x, options):
    exact, level = expect(x, **options)
    assert (y.shape, y.dtype) == (exact.shape, options.get("dtype", "float32"))
    rounding = np.abs(exact) * (2**-11 if y.dtype == "float16" else 1e-6)
    assert (np.abs(y - exact) <= 0.75 * level + rounding).all(), (x.shape, options)


def make(options, **more):
    options = dict(options)
    preset = options.pop("preset", None)
    return rm.Preprocess(**options, **(preset.options if preset else {}), **more)


def draw(rng, channels=3):
    return random_input([*rng.integers(5, 110, 2), channels], "uint8", rng)


OPTIONS = {
    "classify": CLASSIFY,
    "short side": {"size": 20},
    "a crop that pads": {"size": 20, "crop": (25, 30), "fill": 9, "mean": 0.5},
    "stretch": {"size": (21, 34), "layout": "hwc", "mean": MEAN, "std": STD},
    "crop of a pair": {"size": (30, 31), "crop": (27, 30), "scale": 1},
    "letterbox": {
        "size": (40, 56),
        "letterbox": True,
        "fill": (114, 0, 200),
        "reverse_channels": True,
        "preset": Preset("opencv", "linear"),
    },
    "plain cubic": CLASSIFY | {"preset": Preset("opencv", "cubic")},
    "BGR, interleaved": CLASSIFY | {"layout": "hwc", "reverse_channels": True},
    "bytes": {"size": 33, "letterbox": True, "fill": 114, "dtype": "uint8"},
    "halves": CLASSIFY | {"dtype": "float16", "preset": Preset("pillow", "cubic")},
}
NOT_ONNX = {
    "nearest": {"size": 30, "crop": 20, "preset": Preset("pillow", "nearest")},
    "lanczos": CLASSIFY | {"preset": Preset("pillow", "lanczos")},
    "area": {"size": (9, 9), "dtype": "uint8", "preset": Preset("opencv", "area")},
}


@pytest.mark.parametrize("name", OPTIONS | NOT_ONNX)
def test_against_the_oracle(name, rng):
    options = (OPTIONS | NOT_ONNX)[name]
    prepare = make(options)
    sides = [(32, 32), (32, 35), (37, 32), (27, 27), (1, 1), (2, 300)]
    for x in [
        *(draw(rng) for _ in range(40)),
        *(random_input([*s, 3], "u1", rng) for s in sides),
    ]:
        check(prepare(x), x, options)


class Tensor:
    """What NumPy sees of a framework's."""

    def __init__(self, array):
        self.array, self.ndim = array, array.ndim

    def __array__(self, dtype=None, copy=None):
        return self.array

    def __iter__(self):
        return map(Tensor, self.array)


@pytest.mark.parametrize("name", ["classify", "letterbox", "stretch"])
def test_every_form_of_a_picture(name, rng):
    prepare, x = make(OPTIONS[name]), random_input([50, 70, 3], "uint8", rng)
    planes = x.transpose(2, 0, 1)
    forms = [Image.fromarray(x), planes.copy(), Tensor(planes.copy()), Tensor(planes)]
    forms += [Tensor(x), x[..., ::-1].copy()[..., ::-1]]
    for y in [*map(prepare, forms), *prepare(forms), *prepare(Tensor(planes[None]))]:
        check(y, x, OPTIONS[name])


def test_a_shape_that_could_be_read_both_ways():
    x = np.arange(27, dtype=np.uint8).reshape(3, 3, 3)
    options = {"size": 3, "dtype": "uint8"}
    assert (rm.Preprocess(**options)(x) == x.transpose(2, 0, 1)).all()
    assert (rm.Preprocess(**options)(Tensor(x)) == x).all()
    assert (rm.Preprocess(**options, input_layout="chw")(x) == x).all()


@pytest.mark.parametrize("mode", ["P", "L", "1", "CMYK", "YCbCr", "HSV", "RGBA", "LA"])
def test_pil_modes_mean_their_colours(mode, rng):
    image = Image.fromarray(draw(rng)).convert(mode)
    check(make(CLASSIFY)(image), np.asarray(image.convert("RGB")), CLASSIFY)


def test_grey_and_alpha_stay_unless_channels_are_asked_for(rng):
    grey, clear = draw(rng, 1), draw(rng, 4)
    check(rm.Preprocess(9)(grey[..., 0]), grey, {"size": 9})
    check(rm.Preprocess(9)(clear), clear, {"size": 9})
    check(rm.Preprocess(9, channels=3)(grey), grey.repeat(3, 2), {"size": 9})
    y = rm.Preprocess((9, 9), like="pillow", dtype="uint8", layout="hwc")(clear)
    assert (y == rm.resize(clear, [9, 9, 4], mode="linear", like="pillow")).all()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_is_its_pictures(threads, rng):
    prepare = make(CLASSIFY, threads=threads)
    pictures = [draw(rng) for _ in range(300)]
    out = np.empty([300, 3, 27, 27], "f")
    assert prepare(pictures, out=out) is out
    assert (out == np.stack([prepare(x) for x in pictures])).all()
    assert prepare([]).shape == prepare(pictures[0], boxes=[]).shape == (0, 3, 27, 27)
    with ThreadPoolExecutor(3) as pool:
        assert all((y == out).all() for y in pool.map(prepare, [pictures] * 6))


def cut(x, box, fill=0):
    box = [round(float(edge)) for edge in box]
    mask = np.asarray(Image.new("L", x.shape[1::-1], 1).crop(box))[..., None]
    return np.where(mask, Image.fromarray(x).crop(box), np.uint8(fill))


@pytest.mark.parametrize("name", ["classify", "letterbox"])
@pytest.mark.parametrize("guard", ["picture", "rows", "upside down"])
def test_boxes_at_and_past_the_edges_of_guarded_pictures(guard, name, rng):
    options, x = OPTIONS[name], random_input([70, 90, 3], "uint8", rng)
    fill = np.broadcast_to(options.get("fill", 0), 3)[::-1]
    across = [
        (0, 90),
        (0, 41),
        (33, 90),
        (89, 90),
        (-7, 50),
        (45, 100),
        (-9, 99),
        (90, 95),
    ]
    down = [(0, 70), (0, 1), (20, 70), (-5, 60), (10.5, 81.5), (-30, -2)]
    boxes = [(a, b, c, d) for a, c in across for b, d in down]
    for at_end in (False, True):
        if guard == "rows":
            picture = guard_rows(x, at_end)
        else:
            picture = Guarded(x.shape, "uint8", at_end).array
            picture = picture if guard == "picture" else picture[::-1]
            picture[...] = x
        out = Guarded([len(boxes), *expect(x, **options)[0].shape], "f", at_end).array
        for y, box in zip(make(options)(picture, boxes, out=out), boxes, strict=True):
            check(y, cut(x, box, fill), options)


def test_boxes_of_several_pictures(rng):
    prepare, a, b = make(CLASSIFY), draw(rng), draw(rng)
    one, two = [0, 0, 4, 5], [1, 2, 5, 4]
    of_a, of_b = prepare(a, [one, two]), prepare(b, np.array([one, two]))
    assert (prepare([a, b], [one, two]) == [of_a[0], of_b[1]]).all()
    assert (prepare([a, b, a], [[one, two], [two], []]) == [*of_a, of_b[1]]).all()
    for boxes in (one, [one], [[one]], np.array([[one]])):
        assert (prepare([a], boxes) == of_a[:1]).all()


@pytest.mark.parametrize("name", OPTIONS | NOT_ONNX)
def test_pickle_and_repr(name, rng):
    prepare, x = make((OPTIONS | NOT_ONNX)[name]), draw(rng)
    data = pickle.dumps(prepare)
    assert b"resize_mlir._" not in data
    for again in (pickle.loads(data), copy.copy(prepare), eval(f"rm.{prepare!r}")):
        assert (again(x) == prepare(x)).all()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers(method, rng):
    prepare = make(CLASSIFY, threads=2)
    batches = [[draw(rng) for _ in range(8)] for _ in range(4)]
    # The parent's threads have run by then.
    expected = [prepare(batch) for batch in batches]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert np.array_equal(pool.map_async(prepare, batches).get(120), expected)


@pytest.mark.parametrize("name", OPTIONS)
def test_as_onnx(name, target, rng):
    model = make(OPTIONS[name]).to_onnx()
    onnx.checker.check_model(model, full_check=True)
    compiled = rm.compile(model, target=target)
    for _ in range(4):
        x = random_input([2, *draw(rng).shape], "uint8", rng)
        for y, picture in zip(compiled.run({"pictures": x})[0], x, strict=True):
            check(y, picture, OPTIONS[name])


@pytest.mark.parametrize("name", ["classify", "plain cubic"])
def test_onnx_runtime_runs_it(name, rng):
    prepare, x = make(OPTIONS[name]), random_input([2, 80, 117, 3], "uint8", rng)
    session = onnxruntime.InferenceSession(prepare.to_onnx().SerializeToString())
    (y,) = session.run(None, {"pictures": x})
    assert (np.abs(y - prepare(x)) * STD[:, None, None] * 255).max() < 1.001


@pytest.mark.parametrize("name", NOT_ONNX)
def test_what_onnx_cannot_express(name):
    with pytest.raises(rm.Error, match=f"ONNX.*{name}"):
        make(NOT_ONNX[name]).to_onnx()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "size is 0"),
        ({"size": (1, 2, 3)}, "a height and a width"),
        ({"size": 2.5}, "size is 2.5"),
        ({"crop": 4, "letterbox": True}, "exclude each other"),
        ({"fill": 256}, "fill is 256"),
        ({"std": [1, 0, 1]}, "std is"),
        ({"mean": float("nan")}, "mean is nan"),
        ({"mean": [0, 0, 0], "std": [1, 1]}, "mean has 3, std has 2"),
        ({"std": 1e-50}, "float32 can't hold"),
        ({"size": True}, "size is True"),
        ({"like": np.array([1, 2])}, "like is"),
        ({"mode": "nearest", "premultiply": True}, "no effect"),
        ({"mean": 0.5, "dtype": "uint8"}, "need a dtype of floats"),
        ({"dtype": "int8"}, "dtype is 'int8'"),
        ({"dtype": "pixels"}, "dtype is 'pixels'"),
        ({"layout": "nchw"}, "layout is 'nchw'"),
        ({"like": "pillow", "antialias": False}, "contradicts"),
        ({"mode": "lanczos"}, "no mode 'lanczos'"),
        ({"channels": 5}, "channels is 5"),
        ({"threads": 0}, "threads is 0"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(rm.Error, match=message):
        rm.Preprocess(**{"size": 8} | options)


RGB = np.zeros([6, 8, 3], np.uint8)
CLEAR = np.zeros([6, 8, 4], np.uint8)


@pytest.mark.parametrize(
    ("options", "call", "message"),
    [
        ({}, {"pictures": RGB / 255}, "has type float64"),
        ({}, {"pictures": "cat.jpg"}, "has type str"),
        ({}, {"pictures": [RGB, None]}, "picture 1 has type NoneType"),
        ({}, {"pictures": Image.new("I;16", (4, 4))}, "mode 'I;16'"),
        ({}, {"pictures": RGB[:0]}, "at least one pixel"),
        ({}, {"pictures": np.zeros([6, 7, 8], np.uint8)}, r"shape \[6, 7, 8\]"),
        ({}, {"pictures": [RGB, RGB[:, :6]]}, "give crop"),
        ({}, {"pictures": [RGB, RGB[..., 0]]}, "give channels="),
        ({}, {"pictures": []}, "an empty batch has no size"),
        ({"channels": 3}, {"pictures": CLEAR}, "partly transparent"),
        ({"reverse_channels": True}, {"pictures": CLEAR}, "alpha"),
        ({"premultiply": True}, {}, "bytes with alpha"),
        ({}, {"boxes": [[0, 0, 3]]}, "four numbers"),
        ({}, {"boxes": [[0, 0, 3, 3], [1]]}, "can't be read"),
        ({}, {"boxes": [[2.1, 0.1, 2.4, 5]]}, "box 0 of the picture .* no pixel"),
        ({}, {"boxes": [SimpleNamespace(format=SimpleNamespace(name="XYWH"))]}, "XYWH"),
        ({}, {"pictures": [RGB, RGB], "boxes": np.array(3)}, "each of the 2"),
        ({}, {"boxes": [[0, 0, np.nan, 3]]}, "boxes has nan"),
        ({}, {"boxes": [[0, 0, 10**9, 10**9]]}, "far past the picture"),
        ({}, {"pictures": [RGB, RGB], "boxes": [[0, 0, 3, 3]]}, "each of the 2"),
        ({}, {"out": np.zeros([3, 8, 10])}, "out must be .* float32"),
        ({"size": (2**30, 2**30)}, {}, "out of memory"),
    ],
)
def test_bad_calls(options, call, message):
    with pytest.raises(rm.Error, match=message):
        rm.Preprocess(**{"size": 8} | options)(**{"pictures": RGB} | call)


def test_numbers_in_the_wrong_unit_warn():
    for options in ({"mean": [123.7, 116.3, 103.5]}, {"std": 58}):
        with pytest.warns(UserWarning, match="scale=1"):
            rm.Preprocess(8, **options)
    with pytest.warns(UserWarning, match="fractions of the picture"):
        rm.Preprocess(8)(RGB, [[0.1, 0.2, 0.7, 0.9]])
