"""The pool of threads and its hook, seen from the program around a model."""

import math
import os
import shutil
import sys
from pathlib import Path

import onnx
import pytest

import shell
from support import Case, build_model
from support.data import ROOT

CASE = Case([24, 60, 70], "float32", {"mode": "cubic"}, [24, 130, 150])
HAS_CORES = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="has one core")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("pool") / "model.onnx"
    onnx.save(build_model(CASE), path)
    return path


def build_host(model, folder, *options):
    shell.output("resize-compile", model, "-o", folder / "model.o", *options)
    flags = ["-O1", "-Wall", "-Werror", "-I.", "-I", ROOT, "-lm"]
    flags += [f"-DX_SIZE={math.prod(CASE.shape)}", f"-DY_SIZE={math.prod(CASE.sizes)}"]
    flags += ["-Wl,--wrap=fopen,--wrap=sched_getaffinity,--wrap=pthread_create"]
    sources = [Path(__file__).with_name("pool_host.c"), "model.o"]
    sources += [ROOT / "runtime/pool.c", ROOT / "runtime/limits.c"]
    shell.output("clang", *sources, *flags, cwd=folder)
    return folder / "a.out"


@pytest.fixture(scope="module")
def host(model):
    return build_host(model, model.parent, "--threads=0")


def play(host, scenario, root, processors=8, **variables):
    """The host sees `root` as its file system; see pool_host.c."""
    variables["PROCESSORS"] = str(processors)
    return shell.text(host, scenario, cwd=root, env=variables)


@pytest.mark.parametrize(
    "scenario", ["callers", "forks", "idle", "team", "hook", "rounding"]
)
def test_scenario(host, scenario, tmp_path):
    play(host, scenario, tmp_path, processors=4)


def test_call_completes_where_no_thread_can_start(host, tmp_path):
    assert play(host, "count", tmp_path, NO_THREADS="1") == "1"


@pytest.mark.parametrize("processors", [1, 3])
def test_affinity(host, processors, tmp_path):
    assert play(host, "count", tmp_path, processors) == str(processors)


@pytest.mark.parametrize(
    ("value", "expected"),
    [("1", 1), (" 3 ", 3), ("4,2", 4), ("64", 8), ("9" * 30, 8)]
    + [(garbage, 8) for garbage in ["", "0", "-2", "two", "2x", "2.5", ",2"]],
)
def test_omp_num_threads(host, value, expected, tmp_path):
    assert play(host, "count", tmp_path, OMP_NUM_THREADS=value) == str(expected)


def test_given_count_yields_only_to_hard_limits(model, tmp_path):
    host = build_host(model, tmp_path, "--threads=5")
    assert play(host, "count", tmp_path, OMP_NUM_THREADS="2") == "5"
    assert play(host, "count", tmp_path, processors=3) == "3"


def test_variants_share_the_pool_and_the_hook(model, tmp_path):
    cpus = "--cpu=x86-64,x86-64-v3,x86-64-v4"
    host = build_host(model, tmp_path, "--threads=0", cpus)
    symbols = shell.text("llvm-nm", "-j", tmp_path / "model.o").split()
    assert sum("workers" in symbol for symbol in symbols) == 1
    assert play(host, "count", tmp_path, processors=3) == "3"
    play(host, "hook", tmp_path)


def mount(point, kind="cgroup2", options="rw", root="/"):
    return f"30 20 0:26 {root} {point} rw,nosuid shared:4 - {kind} cgroup {options}\n"


def quota_v1(folder, quota, period=100000):
    return {
        f"{folder}/cpu.cfs_quota_us": f"{quota}\n",
        f"{folder}/cpu.cfs_period_us": f"{period}\n",
    }


V2 = mount("/", "ext4") + mount("/cg")
V1 = mount("/set", "cgroup", "rw,cpuset") + mount("/cg", "cgroup", "rw,cpu,cpuacct")
# What /proc/self/cgroup and mountinfo hold, the other files, and the threads.
QUOTAS = {
    "v2": ("0::/\n", V2, {"cg/cpu.max": "300000 100000\n"}, 3),
    "v2-none": ("0::/\n", V2, {"cg/cpu.max": "max 100000\n"}, 8),
    "v2-fraction": ("0::/\n", V2, {"cg/cpu.max": "75000 50000\n"}, 2),
    "v2-below-one": ("0::/\n", V2, {"cg/cpu.max": "1000 100000\n"}, 1),
    "v2-above-affinity": ("0::/\n", V2, {"cg/cpu.max": "9900000 100000\n"}, 8),
    "v2-nested": (
        "0::/a/b:c/d\n",
        V2,
        {
            "cpu.max": "100000 100000\n",
            "cg/other/cpu.max": "100000 100000\n",
            "cg/a/cpu.max": "500000 100000\n",
            "cg/a/b:c/cpu.max": "200000 100000\n",
            "cg/a/b:c/d/cpu.max": "400000 100000\n",
        },
        2,
    ),
    "v2-escapes": (
        "0::/a\\x2db/c\n",
        mount(r"/my\040groups", root=r"/a\134x2db"),
        {"my groups/c/cpu.max": "300000 100000\n"},
        3,
    ),
    "v1": (
        "5:cpuset:/b\n4:cpu,cpuacct:/a\n0::/\n",
        V1 + mount("/unified"),
        quota_v1("cg/a", 150000, 50000) | quota_v1("cg/b", 1) | quota_v1("set/a", 1),
        3,
    ),
    "v1-none": ("4:cpu,cpuacct:/\n", V1, quota_v1("cg", -1), 8),
    "v1-nested": (
        "4:cpu,cpuacct:/a/b\n",
        V1,
        quota_v1("cg/a", 200000) | quota_v1("cg/a/b", -1),
        2,
    ),
    "v1-container": (
        "4:cpu:/docker/12\n",
        mount("/cg", "cgroup", "rw,cpu", root="/docker/12")
        + mount("/other", "cgroup", "rw,cpu", root="/docker/1"),
        quota_v1("cg", 400000) | quota_v1("other", 1) | quota_v1("other2", 1),
        4,
    ),
    "garbage": (
        "\n:\n0::/\n0::/" + "a" * 5000,
        "\n1 2\n1 2 3 4 5 6 - \n1 2 3 / /cg rw - cgroup\n" + V2,
        {"cg/cpu.max": "100000 0"},
        8,
    ),
}


@pytest.mark.parametrize("name", QUOTAS)
def test_quota(host, name, tmp_path):
    groups, mounts, files, expected = QUOTAS[name]
    files = files | {"proc/self/cgroup": groups, "proc/self/mountinfo": mounts}
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert play(host, "count", tmp_path) == str(expected)


def in_python(code, *arguments, **variables):
    """What `code` prints in a fresh process; `added()` counts its new threads."""
    prelude = f"""if True:
        import _ctypes, ctypes, os, sys
        import numpy as np, resize_mlir as rm
        x, y = np.ones({CASE.shape}, "f"), np.zeros({CASE.sizes}, "f")
        def is_alive(thread):  # one is listed for a moment after it is joined
            try:
                stat = open(f"/proc/self/task/{{thread}}/stat").read()
            except OSError:
                return False
            return not int(stat.rpartition(")")[2].split()[6]) & 4  # PF_EXITING
        def threads(): return set(filter(is_alive, os.listdir("/proc/self/task")))
        before = threads()
        def added(): return len(threads() - before)
        """
    inherited = {k: v for k, v in os.environ.items() if k != "OMP_NUM_THREADS"}
    command = [sys.executable, "-c", prelude + code, *arguments]
    return shell.text(*command, env=inherited | variables, timeout=120).split()


@HAS_CORES
def test_models_in_python_share_one_pool(model):
    code = """
        models = [rm.compile(sys.argv[1], threads=2) for _ in range(3)]
        while models:
            print(models.pop().run({"x": x})[0].min().round(), added())"""
    assert in_python(code, model) == ["1.0", "1"] * 3


@HAS_CORES
@pytest.mark.parametrize(
    ("cores", "variables", "expected"),
    [(2, {}, "1"), (1, {}, "0"), (2, {"OMP_NUM_THREADS": "1"}, "0")],
)
def test_default_in_python(model, cores, variables, expected):
    code = f"""
        os.sched_setaffinity(0, list(os.sched_getaffinity(0))[:{cores}])
        rm.compile(sys.argv[1]).run({{"x": x}})
        print(added())"""
    assert in_python(code, model, **variables) == [expected]


@HAS_CORES
def test_workers_have_the_affinity_that_was_counted(model):
    code = """
        compiled, cores = rm.compile(sys.argv[1]), os.sched_getaffinity(0)
        os.sched_setaffinity(0, list(cores)[:1])
        compiled.run({"x": x})
        workers = threads() - before
        while any(os.sched_getaffinity(int(i)) != cores for i in workers):
            pass  # a worker sets its own
        print(bool(workers))"""
    assert in_python(code, model) == ["True"]


@HAS_CORES
def test_dlclose_ends_the_workers(model, tmp_path):
    library = tmp_path / "libmodel.so"
    shell.output("resize-compile", model, "-o", library, "--threads=2")
    code = """
        for _ in range(3):
            library = ctypes.CDLL(sys.argv[1])
            print(library.model_run(x.ctypes, y.ctypes, None), added())
            _ctypes.dlclose(library._handle)
            assert sys.argv[1] not in open("/proc/self/maps").read()
            assert not added()
        # A handler that was left behind would crash the child.
        print(os.waitpid(os.fork() or os._exit(0), 0)[1])"""
    assert in_python(code, library) == ["0", "1"] * 3 + ["0"]


def test_beside_another_openmp(model, tmp_path):
    """PyTorch and MKL bring a copy of their own, which aborts beside a second."""
    copy = shutil.copy(Path(os.environ["CONDA_PREFIX"], "lib/libomp.so"), tmp_path)
    library = tmp_path / "libmodel.so"
    shell.output("resize-compile", model, "-o", library, "--threads=2")
    code = """
        compiled, library = rm.compile(sys.argv[1], threads=2), ctypes.CDLL(sys.argv[2])
        print(ctypes.CDLL(sys.argv[3]).omp_get_max_threads())
        library.model_run(x.ctypes, y.ctypes, None)
        print(y.min().round(), (compiled.run({"x": x})[0] == y).all())"""
    printed = in_python(code, model, library, copy, OMP_NUM_THREADS="3")
    assert printed == ["3", "1.0", "True"]
