"""Runs one contender in a process of its own: `python -m bench.worker NAME FD`.

The peers live in another environment, and each brings a thread pool and an
allocator that would disturb the others.
"""

import importlib
import sys
from dataclasses import replace
from multiprocessing.connection import Connection

import numpy as np

from bench.contenders import CONTENDERS, IREE
from bench.job import Job, Variant
from bench.timing import burst


def _in_turn(first: Variant, *others: Variant) -> Variant:
    def call() -> object:
        for other in others:
            other.call()
        return first.call()

    return replace(first, call=call) if others else first


class Worker:
    """Each public method is a request that the harness may send."""

    def __init__(self, name: str) -> None:
        self._contender = (CONTENDERS | IREE)[name]
        self._module = importlib.import_module(
            f"bench.contenders.{self._contender.module}"
        )
        self._variants: dict[str, Variant] = {}

    def version(self) -> str:
        return str(self._module.VERSION)

    def prepare(self, job: Job, threads: int) -> list[str]:
        """Sets up every way of doing `job`, and names them."""
        self._variants = {}
        options = self._contender.options
        found = (
            self._module.variants(j, threads, **options) for j in (job, *job.others)
        )
        self._variants = {
            way[0].name: _in_turn(*way) for way in zip(*found, strict=False)
        }
        return list(self._variants)

    def output(self, name: str) -> np.ndarray:
        variant = self._variants[name]
        return variant.result(variant.call())

    def burst(self, name: str, seconds: float) -> list[float]:
        return burst(self._variants[name].call, seconds)


def serve(name: str, connection: Connection) -> None:
    worker = None
    while True:
        try:
            request, arguments = connection.recv()
        except EOFError:
            return
        try:
            worker = worker or Worker(name)
            reply = True, getattr(worker, request)(*arguments)
        # Every library refuses what it can't do with an exception of its own.
        except Exception as error:
            reply = False, f"{type(error).__name__}: {error}".strip()
        connection.send(reply)


if __name__ == "__main__":
    serve(sys.argv[1], Connection(int(sys.argv[2])))
