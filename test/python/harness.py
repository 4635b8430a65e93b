"""Compiles and runs one-node cases."""

import functools

import resize_mlir as rm
from resize_mlir._compiled import Recipe
from resize_mlir._models import read_model
from support import build_model, check, feeds, random_input


@functools.lru_cache(maxsize=64)
def _compile(model: bytes, vector_bits=0, **options):
    if not vector_bits:
        return rm.compile(model, **options)
    # Another width's schedules, on this processor's instructions.
    source = read_model(model, None, options["align_corners"])
    recipe = Recipe(*source.fold_to_mlir(""), "cpu", "native", None, vector_bits)
    return rm.CompiledModel(recipe)


def compile_case(case, runtime=(), **options):
    """Cases that differ only in what arrives at run time share one compile."""
    model = build_model(case, runtime).SerializeToString()
    return _compile(model, align_corners=case.align_corners, **options)


def run_case(case, x, runtime=(), **options):
    (y,) = compile_case(case, runtime, **options).run(feeds(case, x, runtime))
    return y


def check_case(case, rng, runtime=(), **options):
    """Runs a case on random data, and compares with the oracle."""
    x = random_input(case.shape, case.dtype, rng)
    check(case, x, run_case(case, x, runtime, **options))


def manifest_feeds(manifest_case, rng):
    inputs = manifest_case["inputs"].items()
    return {name: random_input(x["shape"], x["dtype"], rng) for name, x in inputs}
