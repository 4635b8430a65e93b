"""One dot for each contender and workload, as SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from bench.contenders import names
from bench.race import Outcome

WIDTH, LEFT, RIGHT, TOP, ROW = 860, 130, 800, 94, 22
# The axis runs over these powers of two; a dot beyond them sits at the end.
LOWEST, HIGHEST = -4, 6

# Okabe and Ito's palette, which survives colour blindness.
_COLOURS = {
    "static": "#d55e00",
    "ONNX Runtime": "#0072b2",
    "OpenVINO": "#56b4e9",
    "PyTorch": "#cc79a7",
    "OpenCV": "#009e73",
    "Pillow": "#e69f00",
    "IPP": "#000000",
    "fast_image_resize": "#f0e442",
    "floor": "#555555",
}
_LABELS = {"static": "resize-mlir", "floor": "memory floor"}


def _x(speedup: float) -> float:
    power = min(max(math.log2(speedup), LOWEST), HIGHEST)
    return round(LEFT + (power - LOWEST) / (HIGHEST - LOWEST) * (RIGHT - LEFT), 1)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}"/>'


def _mark(name: str, x: float, y: float) -> str:
    if name in names("floor"):
        return _line(x, y - 7, x, y + 7, _COLOURS[name])
    radius = 6 if name in names("ours") else 4
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{_COLOURS[name]}"/>'


def _elements(outcomes: Sequence[Outcome], title: str) -> Iterator[str]:
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield f'<g font-size="15" font-weight="bold">{_text(16, 20, title)}</g>'
    for index, name in enumerate(_COLOURS):
        x, y = 24 + 160 * (index % 5), 42 + 18 * (index // 5)
        yield _mark(name, x, y)
        yield _text(x + 10, y, _LABELS.get(name, name))
    bottom = TOP + ROW * len(outcomes)
    for power in range(LOWEST, HIGHEST + 1):
        x = _x(2**power)
        label = f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        yield _line(x, TOP - 12, x, bottom - 8, "#e4e4e4" if power else "#999999")
        yield _text(x, bottom + 4, {LOWEST: "≤ "}.get(power, "") + label, "middle")
    for index, outcome in enumerate(outcomes):
        y = TOP + ROW * index
        yield _line(LEFT, y, RIGHT, y, "#f0f0f0")
        yield _text(LEFT - 12, y, outcome.name, "end")
        for name in reversed(_COLOURS):
            if speedup := outcome.speedup(name):
                yield _mark(name, _x(speedup), y)
        if speedup := outcome.speedup("static"):
            yield _text(WIDTH - 12, y, f"{speedup:.1f}×", "end")


def svg(outcomes: Sequence[Outcome], title: str) -> str:
    height = TOP + ROW * len(outcomes) + 24
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *_elements(outcomes, title), "</svg>\n"])
