"""Checks each contender's output for a job, then times them in turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter

import numpy as np

from bench.contenders import Role, names
from bench.job import Job
from bench.remote import Remote, WorkerError

# Says what is wrong with an output, for a contender of the given role.
Check = Callable[[np.ndarray, Role], str | None]

TRIAL_SECONDS = 0.01


@dataclass(frozen=True)
class Effort:
    rounds: int
    burst_seconds: float
    # A contender that has used this long sits out the remaining rounds.
    limit_seconds: float


FULL = Effort(rounds=5, burst_seconds=0.015, limit_seconds=0.25)
QUICK = Effort(rounds=2, burst_seconds=0.01, limit_seconds=0.1)


@dataclass
class Outcome:
    """One race. Each dictionary is keyed by contender."""

    name: str
    seconds: dict[str, float] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)
    # Why a contender that tried has no time.
    problems: dict[str, str] = field(default_factory=dict)

    @property
    def best_peer(self) -> str | None:
        timed = [name for name in names("peer") if name in self.seconds]
        return min(timed, key=self.seconds.__getitem__, default=None)

    def speedup(self, contender: str, baseline: str | None = None) -> float | None:
        """Speed relative to `baseline`, by default the best peer."""
        baseline = baseline or self.best_peer
        if contender not in self.seconds or baseline not in self.seconds:
            return None
        return self.seconds[baseline] / self.seconds[contender]


def _trial(remote: Remote, variant: str) -> float:
    try:
        return min(remote.ask("burst", variant, TRIAL_SECONDS))
    except WorkerError:
        return float("inf")


def _fastest_correct(remote: Remote, variants: list[str], check: Check) -> str:
    if len(variants) > 1:
        variants = sorted(variants, key=lambda variant: _trial(remote, variant))
    problems = []
    for variant in variants:
        try:
            problem = check(remote.ask("output", variant), remote.contender.role)
        except WorkerError as error:
            problem = str(error)
        if problem is None:
            return variant
        problems.append(f"{variant}: {problem}")
    raise WorkerError("; ".join(problems))


def _qualify(
    remotes: Sequence[Remote], job: Job, threads: int, check: Check
) -> Outcome:
    outcome = Outcome(job.name)
    # Nothing is being timed yet, so all may compile at once.
    for remote in remotes:
        remote.send("prepare", job, threads)
    offers = {}
    for remote in remotes:
        try:
            offers[remote] = remote.receive()
        except WorkerError as error:
            outcome.problems[remote.contender.name] = str(error)
    for remote, variants in offers.items():
        name = remote.contender.name
        try:
            if variants:
                outcome.variants[name] = _fastest_correct(remote, variants, check)
        except WorkerError as error:
            outcome.problems[name] = str(error)
    return outcome


def race(
    remotes: Sequence[Remote], job: Job, threads: int, check: Check, effort: Effort
) -> Outcome:
    outcome = _qualify(remotes, job, threads, check)
    samples: dict[str, list[float]] = {name: [] for name in outcome.variants}
    spent = dict.fromkeys(samples, 0.0)
    # Short turns spread a noisy moment over everyone.
    for _ in range(effort.rounds):
        for remote in remotes:
            name = remote.contender.name
            if name not in samples or spent[name] > effort.limit_seconds:
                continue
            start = perf_counter()
            try:
                variant = outcome.variants[name]
                samples[name] += remote.ask("burst", variant, effort.burst_seconds)
            except WorkerError as error:
                outcome.problems[name] = str(error)
                del samples[name]
            spent[name] += perf_counter() - start
    outcome.seconds = {name: median(times) for name, times in samples.items()}
    return outcome
