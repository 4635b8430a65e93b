"""A Resize between a slice and ops that move its result, on awkward extents."""

import pytest

import resize_mlir as rm
from graphs import parse
from guard_pages import guard_view
from settings import CASES, generator
from support import random_input
from support.bounds import check_graph

EXTENTS = [1, 1, 2, 3, 4, 8, 17, 40, 70]


def numbers(values):
    return f"Constant<value_ints={[int(value) for value in values]}>()"


def draw_slices(rng, shape):
    """A larger shape, and the slices of it that give `shape`."""
    kinds = [
        lambda n: (n, slice(0, n, 1)),
        lambda n: (n + 3, slice(1, n + 1, 1)),
        lambda n: (2 * n, slice(0, 2 * n, 2)),
        lambda n: (n, slice(n - 1, -n - 1, -1)),
    ]
    picks = rng.choice(4, len(shape), p=[0.55, 0.25, 0.1, 0.1])
    return zip(*(kinds[k](n) for k, n in zip(picks, shape, strict=True)), strict=True)


def draw_move(rng, x, y):
    match rng.integers(4):
        case 0:
            order = [[0, 2, 3, 1], [0, 3, 1, 2]][rng.integers(2)]
            return f"{y} = Transpose<perm={order}>({x})"
        case 1:
            return f"{y} = Transpose<perm={rng.permutation(4).tolist()}>({x})"
        case 2:
            return f"""{y}a = {numbers([rng.choice([1, 2, 3, 3])])}
                {y} = Slice({x}, back, far, {y}a, back)"""
    return f"{y}p = {numbers(rng.choice([0, 0, 1, 2], 8))}  {y} = Pad({x}, {y}p)"


@pytest.mark.parametrize("index", range(CASES))
def test_random(index):
    rng = generator(16, index)
    shape = [rng.integers(1, 3), rng.integers(1, 6), *rng.choice(EXTENTS, 2)]
    axes = [2, 3]
    if rng.random() < 0.4:
        shape, axes = [shape[0], *shape[2:], shape[1]], [1, 2]
    if rng.random() < 0.15:
        axes = sorted(rng.permutation(4)[: rng.integers(1, 4)].tolist())
    whole, slices = draw_slices(rng, shape)
    dtype, kind = [("uint8", "uint8"), ("float32", "float")][rng.integers(2)]
    x = random_input(whole, dtype, rng)
    bounds = [[getattr(s, name) for s in slices] for name in ("start", "stop", "step")]
    first = "part = Slice(x, starts, ends, , steps)"
    if rng.random() < 0.3:
        x, first = x[slices], "part = Identity(x)"
    extents = [
        "?" if index % 8 == 0 and a in axes else n for a, n in enumerate(x.shape)
    ]
    sizes = [rng.choice([2 * shape[a], -(-shape[a] // 2), *EXTENTS[::3]]) for a in axes]
    mode = rng.choice(["nearest", "linear", "linear", "cubic"])
    filter = f'mode="{mode}", antialias={int(mode != "nearest" and index % 3 == 0)}'
    last = draw_move(rng, "moved", "y") if rng.random() < 0.4 else "y = Identity(moved)"
    text = f"""g ({kind}[{",".join(map(str, extents))}] x) => ({kind}[?,?,?,?] y) {{
        starts = {numbers(bounds[0])}  ends = {numbers(bounds[1])}
        steps = {numbers(bounds[2])}  sizes = {numbers(sizes)}
        back = {numbers([-1])}  far = {numbers([-999])}
        {first}
        resized = Resize<{filter}, axes={axes}>(part, , , sizes)
        {draw_move(rng, "resized", "moved")}
        {last} }}"""
    model = parse(text)
    compiled = rm.compile(model)
    for at_end in (False, True):
        check_graph(model, {"x": x}, compiled.run({"x": guard_view(x, at_end)}), text)


@pytest.mark.parametrize(
    ("shape", "body"),
    [
        (
            [2, 3, 4],
            f"""a = {numbers([0, 1, 1])}  b = {numbers([2, 3, 2])}
            sizes = {numbers([2, 3, 2])}
            column = Slice(x, a, b)
            y = Resize<mode="linear">(column, , , sizes)""",
        ),
        (
            [1, 3, 1, 2],
            f"""sizes = {numbers([1, 3, 1, 1])}
            pads = {numbers([0, 0, 0, 2, 0, 0, 0, 1])}
            pixel = Resize<mode="linear">(x, , , sizes)
            row = Pad(pixel, pads)
            y = Transpose<perm=[0,2,3,1]>(row)""",
        ),
    ],
    ids=["rows of one element", "planes of one element"],
)
def test_extents_of_one(shape, body, rng):
    rank = ",".join("?" * len(shape))
    model = parse(f"g (float{shape} x) => (float[{rank}] y) {{ {body} }}")
    feeds = {"x": random_input(shape, "float32", rng)}
    check_graph(model, feeds, rm.compile(model).run(feeds))
