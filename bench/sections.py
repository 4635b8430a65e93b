"""The parts of a run. Each measures, and adds to the report."""

import json
import subprocess
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from bench import chart, folding, idle, long_axes, tables
from bench.checks import PEER_MARGIN, PEER_TIES, PEER_TOLERANCE, check_for
from bench.contenders import IREE, names
from bench.job import Job, Workload
from bench.jobs import (
    CHANGING_SIZES,
    case_of,
    changing_job,
    load_workloads,
    pipeline_job,
    resize_job,
    with_linalg,
)
from bench.race import Effort, Outcome, race
from bench.remote import ROOT, Remote, WorkerError
from bench.report import Report, progress
from bench.sweep import describe, draw
from support.data import MODELS

SWEEP_CASES = 48
CLASS_CASES = 24


@dataclass(frozen=True)
class Run:
    report: Report
    remotes: Sequence[Remote]
    effort: Effort
    threads: Sequence[int]
    filters: Sequence[str]
    quick: bool
    peers_python: str
    seeds: Sequence[int]

    def wants(self, name: str) -> bool:
        return not self.filters or any(part in name for part in self.filters)

    def workloads(self, file: str) -> list[Workload]:
        return [entry for entry in load_workloads(file) if self.wants(entry.name)]


def introduce(run: Run) -> None:
    """Names the peers. One that can't start would flatter every ratio."""
    peers = [remote for remote in run.remotes if remote.contender.role == "peer"]
    for remote in peers:
        remote.send("version")
    versions = {}
    for remote in peers:
        try:
            versions[remote.contender.name] = remote.receive()
        except WorkerError as error:
            run.report.failures.append(f"{remote.contender.name}: {error}")
    run.report.data["peers"] = versions
    run.report.add(
        f"Peers: {', '.join(map(' '.join, versions.items()))}.",
        "Times are medians, called through Python. Our output must have the "
        f"documented accuracy. A peer's must be within {PEER_TOLERANCE:.0%} of the "
        f"largest value, but for {PEER_TIES:.0%} of the elements where nearest or "
        f"ArgMax may break a tie, and for the {PEER_MARGIN} outputs at each edge with "
        f"antialiasing. {tables.ABSENT} marks a peer that can't compute "
        "the picture; results.json says why.",
    )


def _race_all(
    run: Run, jobs: Iterable[Job], thread_counts: Sequence[int]
) -> dict[int, list[Outcome]]:
    results: dict[int, list[Outcome]] = {}
    for job in jobs:
        progress(f"timing {job.name}")
        check = check_for(job)
        for threads in thread_counts:
            outcome = race(run.remotes, job, threads, check, run.effort)
            results.setdefault(threads, []).append(outcome)
            run.report.failures.extend(
                f"{job.name}, {name}, {_threads(threads)}: {outcome.problems[name]}"
                for name in names("ours") + names("floor")
                if name in outcome.problems
            )
    return results


def _threads(count: int) -> str:
    return f"{count} thread{'s' * (count != 1)}"


def _publish(
    run: Run, key: str, title: str, outcomes: list[Outcome], against_ort: list[Outcome]
) -> None:
    run.report.data[key] = outcomes
    run.report.add(
        f"## {title}", tables.times(outcomes), tables.speedups(outcomes, against_ort)
    )
    picture = chart.svg(outcomes, f"{title}: speed relative to the best peer")
    (run.report.folder / f"{key}.svg").write_text(picture)


def _resizes(run: Run, key: str, title: str, file: str) -> None:
    workloads = run.workloads(file)
    plain = {w.name for w in workloads if w.dtype == "float32" and not w.antialias}
    results = _race_all(run, map(resize_job, workloads), run.threads)
    for threads, outcomes in results.items():
        heading = f"{title}, {_threads(threads)}"
        against_ort = [outcome for outcome in outcomes if outcome.name in plain]
        _publish(run, f"{key}-{threads}", heading, outcomes, against_ort)
        run.report.add("Against ONNX Runtime: the float32 workloads without antialias.")


def resize(run: Run) -> None:
    _resizes(run, "resize", "Resize", "workloads.json")


def more(run: Run) -> None:
    _resizes(run, "more", "More shapes and types", "more-workloads.json")


def _sweep(run: Run, key: str, title: str, make_job: Callable[[Workload], Job]) -> None:
    for seed in run.seeds:
        workloads = [w for w in draw(SWEEP_CASES, seed) if run.wants(w.name)]
        for outcomes in _race_all(run, map(make_job, workloads), [1]).values():
            run.report.data[f"{key}-{seed}"] = outcomes
            run.report.add(
                f"## {title}, seed {seed}, 1 thread",
                tables.times(outcomes, list(map(describe, workloads))),
                tables.speedups(outcomes, []),
            )


def sweep(run: Run) -> None:
    _sweep(run, "sweep", "Everyday sizes", resize_job)


def changing(run: Run) -> None:
    _sweep(run, "changing", "A size that changes at every call", changing_job)
    run.report.add(
        f"A time is that of {CHANGING_SIZES} sizes. Each peer may keep what it "
        "has set up for each of them."
    )


def bytes_(run: Run) -> None:
    """The first cases of each class that the sweep draws."""
    classes = {
        "Antialias on bytes": lambda w: w.antialias,
        "Cubic on bytes": lambda w: w.mode == "cubic",
    }
    drawn = [w for w in draw(100 * CLASS_CASES, run.seeds[0]) if w.dtype == "uint8"]
    for title, belongs in classes.items():
        chosen = list(filter(belongs, drawn))[:CLASS_CASES]
        workloads = [w for w in chosen if run.wants(w.name)]
        for outcomes in _race_all(run, map(resize_job, workloads), [1]).values():
            run.report.data[title] = outcomes
            run.report.add(
                f"## {title}, seed {run.seeds[0]}, 1 thread",
                tables.times(outcomes, list(map(describe, workloads))),
                tables.speedups(outcomes, []),
            )


def pipelines(run: Run) -> None:
    paths = sorted((MODELS / "pipelines").glob("*.onnxtxt"))
    jobs = (pipeline_job(path) for path in paths if run.wants(path.stem))
    for outcomes in _race_all(run, jobs, [1]).values():
        _publish(run, "pipelines", "Pipelines, 1 thread", outcomes, outcomes)
        run.report.add("A pipeline's floor reads the whole input.")


def iree(run: Run) -> None:
    theirs, ours = IREE
    outcomes = []
    with ExitStack() as stack:
        remotes = [
            stack.enter_context(closing(Remote(contender, run.peers_python)))
            for contender in IREE.values()
        ]
        version = remotes[0].ask("version")
        for workload in run.workloads("workloads.json"):
            if workload.dtype != "float32" or workload.mode == "nearest":
                continue
            progress(f"timing {workload.name} under IREE")
            job = with_linalg(resize_job(workload))
            outcomes.append(race(remotes, job, 1, check_for(job), run.effort))
            if problem := outcomes[-1].problems.get(ours):
                run.report.failures.append(f"{job.name}, under IREE: {problem}")
    if outcomes and not any(theirs in outcome.seconds for outcome in outcomes):
        run.report.failures.append("IREE imported none of the workloads")
    run.report.data["iree"] = outcomes
    run.report.add(
        f"## Under IREE {version}, 1 thread",
        tables.against(outcomes, ours, theirs),
        f"The linear and cubic float32 workloads. {tables.ABSENT} marks one that "
        "IREE can't import; results.json says why.",
    )


def compilation(run: Run) -> None:
    # Imported late: the other sections keep the compiler out of this process.
    from bench import scaling, starting

    tiny = scaling.measure(scaling.TINY, enlarge=False)
    scalings = []
    for workload in run.workloads("workloads.json"):
        progress(f"compiling {workload.name}")
        try:
            scalings.append(scaling.measure(workload))
        except (AssertionError, scaling.rm.Error) as error:
            run.report.failures.append(f"{workload.name}, compile section: {error}")
    run.report.data |= {"tiny": tiny, "compile": scalings}
    run.report.add("## Compiling and scaling, 1 thread", tables.tiny_call(tiny))
    if scalings:
        run.report.add(tables.compile_times(scalings), tables.element_times(scalings))
    chains = {length: scaling.compile_chain(length) for length in scaling.CHAINS}
    run.report.data["chains"] = chains
    run.report.add(tables.chain_times(chains))
    importing, stopping = starting.time_import(), starting.time_interrupts()
    run.report.data |= {"import": importing, "interrupts": stopping}
    run.report.add(
        f"Importing the package takes {importing:.3f} s. Ctrl-C in a compile "
        f"of {stopping.whole:.1f} s raises within {stopping.until_raised:.3f} s, and "
        f"the compiler's thread ends within {stopping.until_idle:.2f} s."
    )


def long(run: Run) -> None:
    progress("timing long axes")
    run.report.data["long"] = costs = long_axes.measure()
    run.report.add("## One long axis, 1 thread", tables.long_axes(costs))


def fold(run: Run) -> None:
    foldings = []
    for nodes, channels in folding.NETWORKS[: -1 if run.quick else None]:
        progress(f"folding {nodes} nodes")
        try:
            foldings.append(folding.measure(nodes, channels))
        except subprocess.CalledProcessError as error:
            status = error.returncode
            run.report.failures.append(f"folding {nodes} nodes: exit status {status}")
    run.report.data["fold"] = foldings
    run.report.add("## Folding", tables.fold_costs(foldings))


def idling(run: Run) -> None:
    seconds = {count: idle.measure(count) for count in run.threads}
    run.report.data["threads"] = seconds
    run.report.add(
        "## CPU time after a call",
        tables.idle_times(seconds),
        f"The whole process's, in the {idle.PAUSE_SECONDS} s after a call has "
        f"returned; the most of {idle.REPEATS} calls.",
    )


def pictures(run: Run) -> None:
    progress("timing photos and views")
    photos, views = (_run_pictures(run, part) for part in ("photos", "views"))
    run.report.data |= {"photos": photos, "views": views}
    run.report.add(
        "## Photos, each of a new size, 1 thread",
        tables.photos(photos["seconds"]),
        f"Preprocess is within {photos['levels']:.2f} levels of the transforms.",
        "## Views of a 1080p frame, as a multiple of the dense array's time",
        tables.views(views),
    )


def presets(run: Run) -> None:
    progress("comparing each preset with its library")
    run.report.data["presets"] = results = _run_pictures(run, "presets")
    run.report.add("## Presets beside their libraries", tables.presets(results))
    run.report.failures += [
        f"{name} is {result['smooth']} levels off, past {result['limit']}"
        for name, result in results.items()
        if result["smooth"] > result["limit"]
    ]


def _run_pictures(run: Run, part: str) -> Any:
    command = [run.peers_python, "-m", "bench.pictures", part]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


def whole_networks(run: Run) -> None:
    # Imported late, as ONNX Runtime starts threads in this process.
    from bench import networks

    gains = []
    for name in filter(run.wants, networks.FILES):
        progress(f"timing {name} in ONNX Runtime")
        seconds = 0.5 if run.quick else 2.0
        gains += networks.measure(name, run.peers_python, run.threads, seconds)
    run.report.data["networks"] = gains
    run.report.add(
        "## Whole networks in ONNX Runtime",
        tables.networks(gains, run.threads),
        "Plain ONNX Runtime's milliseconds and our speed-up, by the threads. "
        f"{tables.ABSENT} marks a network that it can't run.",
    )
    # It truncates the bytes of a quantised Resize, and we round them.
    run.report.failures += [
        f"{gain.disagreement:.1%} of the outputs of {gain.network} are far off"
        for gain in gains
        if gain.form == "float" and gain.disagreement > 0.001
    ]


def gpu(run: Run) -> None:
    # Imported late: the other sections keep the compiler out of this process.
    from bench.gpu import estimate

    groups = {"the workloads": run.workloads("workloads.json")} | {
        f"seed {seed}": [w for w in draw(SWEEP_CASES, seed) if run.wants(w.name)]
        for seed in run.seeds
    }
    for title, workloads in groups.items():
        estimates = {}
        for workload in workloads:
            progress(f"estimating {workload.name}")
            label = describe(workload) if workload.source == "sweep" else workload.name
            try:
                estimates[label] = estimate.estimate_case(case_of(workload))
            except (RuntimeError, estimate.rm.Error) as error:
                run.report.failures.append(f"{workload.name}, gpu section: {error}")
        if estimates:
            run.report.data[f"GPU estimate, {title}"] = estimates
            run.report.add(
                f"## An estimate for an H100: {title}", tables.ceilings(estimates)
            )
    run.report.add(
        "These are estimates, from the emulator's counts and ptxas's code for sm_90; "
        f"nothing ran on a GPU. Each case is batched past {estimate.TRAFFIC >> 20} "
        "MiB. Bytes are those of the input and the output. The ceiling is a share of "
        f"the memory's bandwidth: 100%, unless there are over {estimate.BALANCE} "
        "instructions or bytes of L1 and shared memory for each byte, or under "
        f"{estimate.ENOUGH_THREADS} threads on each SM."
    )


RACES = {
    "resize": resize,
    "more": more,
    "sweep": sweep,
    "changing": changing,
    "bytes": bytes_,
    "pipelines": pipelines,
}
SECTIONS = RACES | {
    "threads": idling,
    "pictures": pictures,
    "presets": presets,
    "networks": whole_networks,
    "iree": iree,
    "compile": compilation,
    "long": long,
    "fold": fold,
    "gpu": gpu,
}
