"""The results as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean
from typing import TYPE_CHECKING

from bench.contenders import names
from bench.folding import Folding
from bench.long_axes import Cost as LongAxis
from bench.race import Outcome

if TYPE_CHECKING:
    from bench.gpu.estimate import Estimate
    from bench.networks import Gain
    from bench.scaling import Cost, Scaling

ABSENT = "–"
# The share of a GPU's bandwidth at which a kernel counts as bound by memory.
GOOD_CEILING = 0.85


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*body, strict=True)]
    body.insert(1, ["-" * widths[0], *("-" * (w - 1) + ":" for w in widths[1:])])
    lines = (
        [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in body
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _microseconds(seconds: float) -> str:
    value = seconds * 1e6
    return f"{value:.{(value < 100) + (value < 10)}f}"


def _ratio(value: float | None) -> str:
    return ABSENT if value is None else f"{value:.2f}×"


def _time(outcome: Outcome, name: str) -> str:
    if name in outcome.seconds:
        return _microseconds(outcome.seconds[name])
    return "FAILED" if name in outcome.problems and name in names("ours") else ABSENT


def times(outcomes: Sequence[Outcome], labels: Sequence[str] = ()) -> str:
    columns = [
        name
        for name in names("ours") + names("peer") + names("floor")
        if any(_time(outcome, name) != ABSENT for outcome in outcomes)
    ]
    labels = labels or [outcome.name for outcome in outcomes]
    return _table(
        ["Microseconds", *columns, "static vs best peer", "static vs floor"],
        (
            [
                label,
                *(_time(outcome, name) for name in columns),
                _ratio(outcome.speedup("static")),
                _ratio(outcome.speedup("static", "floor")),
            ]
            for outcome, label in zip(outcomes, labels, strict=True)
        ),
    )


def against(outcomes: Sequence[Outcome], name: str, baseline: str) -> str:
    """Two contenders' times, and the mean of the ratios where both have one."""
    ratios = [outcome.speedup(name, baseline) for outcome in outcomes]
    rows = [
        [outcome.name, _time(outcome, baseline), _time(outcome, name), _ratio(ratio)]
        for outcome, ratio in zip(outcomes, ratios, strict=True)
    ]
    if known := [ratio for ratio in ratios if ratio]:
        rows.append(["geometric mean", "", "", _ratio(geometric_mean(known))])
    return _table(["Microseconds", baseline, name, "speed-up"], rows)


def speedups(outcomes: Sequence[Outcome], against_ort: Sequence[Outcome]) -> str:
    """Means and worst cases; `against_ort` is the part to set against ONNX Runtime."""
    comparisons = [(name, None, outcomes) for name in names("ours") + names("floor")]
    comparisons += [(name, "ONNX Runtime", against_ort) for name in names("ours")]
    rows = []
    for name, baseline, part in comparisons:
        ratios = {o.name: r for o in part if (r := o.speedup(name, baseline))}
        if ratios:
            worst = min(ratios, key=ratios.__getitem__)
            rows.append(
                [
                    f"{name} vs {baseline or 'best peer'}",
                    _ratio(geometric_mean(ratios.values())),
                    f"{worst} {_ratio(ratios[worst])}",
                    f"{len(ratios)} of {len(part)}",
                ]
            )
    return _table(["Speed", "Geometric mean", "Worst", "Measured"], rows)


def _growth(scaling: Scaling, figure: str) -> float:
    def per_element(cost: Cost) -> float:
        return getattr(cost, figure) / cost.elements

    return per_element(scaling.large) / per_element(scaling.static)


def compile_times(scalings: Sequence[Scaling]) -> str:
    rows = {
        s.name: [s.static.compile, s.dynamic.compile, s.large.compile] for s in scalings
    }
    rows["worst"] = [max(column) for column in zip(*rows.values(), strict=True)]
    return _table(
        ["Seconds to compile", "static", "dynamic", "static, 10× pixels"],
        ([name, *(f"{value:.3f}" for value in row)] for name, row in rows.items()),
    )


def element_times(scalings: Sequence[Scaling]) -> str:
    rows = [
        [
            s.name,
            *(f"{c.call / c.elements * 1e9:.3f}" for c in (s.static, s.large)),
            *(_ratio(_growth(s, figure)) for figure in ("call", "floor")),
        ]
        for s in scalings
    ]
    means = (geometric_mean(_growth(s, f) for s in scalings) for f in ("call", "floor"))
    rows.append(["geometric mean", "", "", *map(_ratio, means)])
    header = ["Nanoseconds per output", "as is", "10× pixels", "Growth", "Floor's"]
    return _table(header, rows)


def tiny_call(tiny: Scaling) -> str:
    return (
        f"A call on a 2×2 tensor takes {_microseconds(tiny.static.call)} µs, or "
        f"{_microseconds(tiny.dynamic.call)} µs with run-time shapes. The first "
        f"compilation in a process takes {tiny.static.compile:.3f} s."
    )


def chain_times(seconds: Mapping[int, float]) -> str:
    return _table(
        ["Pointwise ops in a chain", "Seconds to compile", "µs per op"],
        ([str(n), f"{s:.3f}", _microseconds(s / n)] for n, s in seconds.items()),
    )


def idle_times(seconds: Mapping[int, float]) -> str:
    return _table(
        ["Threads", "CPU time, ms"],
        ([str(n), f"{s * 1e3:.2f}"] for n, s in seconds.items()),
    )


def long_axes(costs: Sequence[LongAxis]) -> str:
    return _table(
        ["One axis", "Seconds to compile", "Seconds to run", "MB past the arrays"],
        (
            [c.name, f"{c.compile:.3f}", f"{c.call:.3f}", f"{c.extra_bytes / 1e6:.0f}"]
            for c in costs
        ),
    )


def photos(seconds: Mapping[str, float]) -> str:
    rows = ([name, _microseconds(time)] for name, time in seconds.items())
    return _table(["A photo", "Microseconds"], rows)


def views(ratios: Mapping[str, Mapping[str, float]]) -> str:
    rows = ([job, *map(_ratio, own.values())] for job, own in ratios.items())
    return _table(["Job", *next(iter(ratios.values()))], rows)


def presets(results: Mapping[str, Mapping[str, float]]) -> str:
    rows = (
        [name, str(own["smooth"]), f"{own['share']:.0%}", str(own["noise"])]
        for name, own in results.items()
    )
    return _table(["Preset", "Levels, smooth", "Outputs that differ", "Noise"], rows)


def fold_costs(foldings: Sequence[Folding]) -> str:
    header = ["Nodes", "File, MB", "Seconds", "µs per node", "Peak, MB"]
    return _table(
        [*header, "Past imports, MB", "Peak ÷ file"],
        (
            [
                str(f.nodes),
                f"{f.file_bytes / 1e6:.1f}",
                f"{f.seconds:.3f}",
                _microseconds(f.seconds / f.nodes),
                f"{f.peak / 1e6:.0f}",
                f"{f.growth / 1e6:.1f}",
                _ratio(f.peak / f.file_bytes),
            ]
            for f in foldings
        ),
    )


def ceilings(estimates: Mapping[str, Estimate]) -> str:
    header = ["Estimate", "Launches", "Instructions a byte", "L1 bytes a byte"]
    header += ["Registers", "Spilled", "Shared", "Threads an SM", "PTX, KB", "Ceiling"]
    rows = (
        [
            name,
            str(x.launches),
            f"{x.instructions:.1f}",
            f"{x.l1_bytes:.1f}",
            *map(str, (x.registers, x.spilled_bytes, x.shared_bytes)),
            str(x.resident_threads),
            f"{x.ptx_bytes / 1000:.0f}",
            f"{x.ceiling:.0%}",
        ]
        for name, x in estimates.items()
    )
    shares = [x.ceiling for x in estimates.values()]
    return (
        f"{_table(header, rows)}\n\nEstimated ceiling: geometric mean "
        f"{geometric_mean(shares):.0%}, worst {min(shares):.0%}, and "
        f"{sum(share >= GOOD_CEILING for share in shares)} of {len(shares)} at "
        f"{GOOD_CEILING:.0%} or more."
    )


def networks(gains: Sequence[Gain], threads: Sequence[int]) -> str:
    def describe(gain: Gain) -> list[str]:
        row = [gain.network, gain.form, f"{gain.taken} of {gain.resizes}"]
        for count in threads:
            seconds = gain.seconds.get(count)
            row.append(ABSENT if seconds is None else f"{seconds * 1e3:.1f}")
            row.append(_ratio(gain.speedups.get(count)))
        return row

    header = [f"{what}, {n}" for n in threads for what in ("ms", "speed-up")]
    return _table(["Network", "Form", "Resizes taken", *header], map(describe, gains))
