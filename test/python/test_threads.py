"""Threads inside a run, and around it."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest

import peer
from harness import compile_case, run_case
from support import EVERYTHING, Case, assert_same_bits, build_model, check, random_input

LINEAR, CUBIC = {"mode": "linear"}, {"mode": "cubic"}
# Each is large enough to be worth splitting.
CASES = {
    "one-plane": Case([1, 1, 401, 603], "float32", CUBIC, [1, 1, 907, 1301]),
    "planes": Case([1, 37, 60, 70], "float32", LINEAR, [1, 37, 120, 140]),
    "no-period": Case([1, 37, 60, 70], "float32", LINEAR, [1, 37, 120, 141]),
    "nearest": Case([1, 5, 200, 300], "float16", sizes=[1, 5, 600, 601]),
    "photo": Case([700, 900, 3], "uint8", CUBIC | {"antialias": 1}, [223, 301, 3]),
    "volume": Case([30, 40, 50], "float32", LINEAR, [61, 83, 101]),
    "blocks": Case([3001, 6, 14, 3], "float32", LINEAR, [3001, 3, 7, 3]),
    "twins": Case([301, 7, 9, 32], "float32", LINEAR, [301, 14, 19, 32]),
    "nearest-twins": Case([37, 60, 70], "float32", sizes=[37, 131, 150]),
    "one-row": Case([3000], "float32", LINEAR, [12_000]),
}
PLANES = CASES["planes"]


@pytest.mark.parametrize(
    ("name", "runtime"), [(name, ()) for name in CASES] + [("no-period", EVERYTHING)]
)
def test_same_bits_at_any_count(name, runtime, rng):
    case = CASES[name]
    x = random_input(case.shape, case.dtype, rng)
    expected = run_case(case, x, runtime, threads=1)
    check(case, x, expected)
    for threads in (2, 3, 7):
        y = run_case(case, x, runtime, threads=threads)
        assert_same_bits(y, expected, f"{threads} threads")


@pytest.mark.parametrize(
    ("runtime", "options"),
    [
        ((), {"threads": 1}),
        ((), {"threads": 2}),
        (EVERYTHING, {"threads": 2}),
        (EVERYTHING, {"target": "cuda-emulated"}),
    ],
    ids=["serial", "threaded", "dynamic", "cuda-emulated"],
)
def test_concurrent_runs(runtime, options, rng):
    # Callers differ in data, and in shape if they can, to expose shared scratch.
    jobs = []
    for caller in range(4):
        sizes = [1, 37, 120 + caller, 140 - 9 * caller] if runtime else PLANES.sizes
        case = replace(PLANES, sizes=sizes)
        x = random_input(case.shape, case.dtype, rng)
        jobs.append((case, x, run_case(case, x, runtime, **options)))

    def repeat(job):
        case, x, expected = job
        for _ in range(5 if "target" in options else 50):
            assert_same_bits(run_case(case, x, runtime, **options), expected)

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(repeat, jobs))


def test_concurrent_compiles(rng):
    cases = [Case([9, 40], "float32", LINEAR, [11, 50 + i]) for i in range(4)]
    x = random_input([9, 40], "float32", rng)
    with ThreadPoolExecutor(len(cases)) as pool:
        results = pool.map(lambda case: run_case(case, x), cases)
        for case, y in zip(cases, results, strict=True):
            check(case, x, y)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_fork(rng):
    model = compile_case(PLANES, threads=2)
    inputs = {"x": random_input(PLANES.shape, PLANES.dtype, rng)}
    (expected,) = model.run(inputs)  # starts workers that the child won't have

    def run_again():
        assert_same_bits(*model.run(inputs), expected)

    child = multiprocessing.get_context("fork").Process(target=run_again)
    child.start()
    child.join(timeout=120)  # turns a deadlock into a failure
    status = child.exitcode
    child.kill()
    assert status == 0
    run_again()


def test_beside_onnx_runtime(rng):
    inputs = {"x": random_input(PLANES.shape, PLANES.dtype, rng)}
    session = peer.session(build_model(PLANES), threads=2)
    runners = [compile_case(PLANES, threads=2).run, partial(session.run, None)]
    with ThreadPoolExecutor(2) as pool:
        for (y,) in pool.map(lambda run: run(inputs), runners * 5):
            check(PLANES, inputs["x"], y)
