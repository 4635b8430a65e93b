"""Shared libraries, which are linked without a toolchain or a sysroot."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import shell
from graphs import parse
from settings import CASES, generator
from shell import BUILD, UPSCALE
from support import EVERYTHING, Case, build_model, random_case
from support.data import ROOT

# glibc 2.28.
SYSROOT = Path(sys.prefix, "aarch64-conda-linux-gnu/sysroot")
TARGETS = ["cpu", "cuda", "cuda-emulated"]
CALLS = """Pow(y,z) Pow(two,y) Pow(ten,y) Pow(y,half) Pow(two,n) Mod<fmod=1>(y,z)
    Sigmoid(y) Sqrt(y) Round(y) Floor(y) Ceil(y) Neg(y) Abs(y) Relu(y) Reciprocal(y)
    Min(y,z) Max(y,z) Clip(y,half,two) Where(less,y,z) Softmax(y) ReduceMax(y)
    ReduceProd(y) CastLike(wide,y) CastLike(whole,y) CastLike(n,y)"""


def link(path, *options, **settings):
    options += ("--name=model", "--threads=2")
    shell.output(
        BUILD / "bin/resize-compile", UPSCALE, "-o", path, *options, **settings
    )
    return path


def needed_versions(library):
    listing = shell.text("llvm-nm", "--dynamic", "--undefined-only", "-j", library)
    return dict(name.partition("@")[::2] for name in listing.split())


@pytest.mark.parametrize("cpu", ["x86-64", "aarch64"])
@pytest.mark.parametrize("target", TARGETS)
def test_library_asks_only_for_an_old_glibc(target, cpu, tmp_path):
    library = link(tmp_path / "m.so", f"--target={target}", f"--cpu={cpu}", env={})
    dynamic = shell.text("llvm-readelf", "--dynamic", library)
    assert "PATH" not in dynamic
    more = {"cpu": {"libpthread"}, "cuda": {"libdl", "libpthread"}}
    needed = set(re.findall(r"NEEDED.*\[(\w+)", dynamic))
    assert needed - {"libm"} == {"libc", *more.get(target, ())}
    for version in needed_versions(library).values():
        assert int(re.match(r"GLIBC_2\.(\d+)", version)[1]) <= 28
    assert str(ROOT).encode() not in library.read_bytes()
    assert re.search(r"GNU_STACK.* RW ", shell.text("llvm-readelf", "-l", library))


def test_every_function_is_where_the_linker_says():
    table = (ROOT / "lib/Link/Glibc.cpp").read_text()
    rows = re.findall(r"\{(lib\w+), VersionTuple\((.*?)\),(.*?)\}", table, re.DOTALL)
    assert len(rows) > 10
    x86 = Path(sys.prefix, "x86_64-conda-linux-gnu/sysroot/lib64")
    on_x86 = shell.text("llvm-nm", "-Dj", x86 / "libc.so.6", x86 / "libm.so.6")
    for library, numbers, names in rows:
        (file,) = SYSROOT.glob(f"lib64/{library}.so.?")
        on_arm = shell.text("llvm-nm", "-Dj", "--defined-only", file).split()
        version = tuple(map(int, numbers.split(",")))
        for name in re.findall(r"\w+", names):
            assert f"{name}@@GLIBC_2.{max(version[1], 17)}" in on_arm
            wanted = f"{name}@GLIBC_{'.'.join(map(str, version))}"
            assert wanted in on_x86.replace("@@", "@").split()


@pytest.mark.parametrize("cpu", ["x86-64", "x86-64-v2", "x86-64-v4", "aarch64"])
@pytest.mark.parametrize("element", ["float16", "bfloat16", "float", "double"])
def test_arithmetic_needs_only_libc_and_libm(element, cpu, tmp_path):
    """The link fails at any other name, such as a helper of the C compiler's."""
    calls = CALLS.split()
    outputs = ",".join(f"{element}[?,?] out{i}" for i in range(len(calls)))
    inputs = f"{element}[8,19] x, {element}[16,38] z, int32[16,38] n"
    numbers = " ".join(
        f"{name}32 = Constant<value_float={value}>() {name} = CastLike({name}32,x)"
        for name, value in [("two", 2.0), ("ten", 10.0), ("half", 0.5)]
    )
    model = parse(f"""g ({inputs}) => ({outputs}) {{
        scales = Constant<value_floats=[2.0, 2.0]>()
        y = Resize<mode="linear">(x,,scales)
        {numbers}
        less = Less(y,z) wide = Cast<to=11>(z) whole = Cast<to=13>(z)
        {" ".join(f"out{i} = {call}" for i, call in enumerate(calls))} }}""")
    options = ("-o", tmp_path / "m.so", f"--cpu={cpu}")
    shell.output("resize-compile", "-", *options, input=model.SerializeToString())
    assert {"pow", "powf"} & set(needed_versions(tmp_path / "m.so"))


@pytest.mark.parametrize("index", range(CASES // 8))
def test_halves_need_no_helper(index, tmp_path):
    """LLVM wants one even to select between two of them."""
    rng = generator(31, index)
    case = replace(random_case(rng), dtype=["float16", "bfloat16"][index % 2])
    if index % 4 < 2:
        crop = {"coordinate_transformation_mode": "tf_crop_and_resize"}
        case = Case([5, 9], case.dtype, crop, [20, 20], roi=[0, 0, 1.5, 1.5])
    model = build_model(case, EVERYTHING if index % 3 else ()).SerializeToString()
    cpu = ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "aarch64"][index % 5]
    options = ("-o", tmp_path / "m.so", f"--cpu={cpu}")
    shell.output("resize-compile", "-", *options, input=model)


def test_piped_library_has_no_name():
    library = shell.output("resize-compile", UPSCALE, "-o", "-")
    dynamic = shell.text("llvm-readelf", "--dynamic", "-", input=library)
    assert "NEEDED" in dynamic and "SONAME" not in dynamic


@pytest.fixture(params=["x86-64", "aarch64"])
def machine(request, tmp_path):
    """A processor, and the command that runs a library there."""
    source, host = Path(__file__).with_name("library_host.c"), tmp_path / "host"
    if request.param == "x86-64":
        shell.output("clang", source, "-o", host)
        return request.param, [host]
    if not shutil.which("qemu-aarch64"):
        pytest.skip("needs qemu-aarch64")
    flags = ["--target=aarch64-linux-gnu", f"--sysroot={SYSROOT}", "-fuse-ld=lld"]
    flags += ["-nostdlib", "-no-pie", SYSROOT / "usr/lib64/crt1.o"]
    flags += [SYSROOT / "usr/lib64" / name for name in ("crti.o", "crtn.o")]
    shell.output("clang", *flags, source, "-lc", "-ldl", "-o", host)
    return request.param, ["qemu-aarch64", "-L", SYSROOT, host]


@pytest.mark.parametrize(("target", "side"), [("cpu", 400), ("cuda-emulated", 8)])
def test_library_runs_and_unloads(machine, target, side, tmp_path):
    cpu, host = machine
    library = link(tmp_path / "m.so", f"--cpu={cpu}", f"--target={target}")
    assert shell.text(*host, library, side, side) == f"0 {12 * side * side} \n"


def test_cuda_library_looks_for_the_driver(machine, tmp_path):
    cpu, host = machine
    library = link(tmp_path / "m.so", f"--cpu={cpu}", "--target=cuda")
    (tmp_path / "libcuda.so.1").write_text("not a library")
    printed = shell.text(*host, library, 8, 8, env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert printed.startswith("4 0 ") and "libcuda.so.1" in printed


@pytest.mark.parametrize("name", ["é b", "-o", "@list"])
def test_temporary_folder_is_left_empty(name, tmp_path):
    (tmp_path / name).mkdir()
    assert link(tmp_path / "m.so", cwd=tmp_path, env={"TMPDIR": name}).exists()
    assert not list((tmp_path / name).iterdir())


def test_missing_temporary_folder_is_named(tmp_path):
    command = (BUILD / "bin/resize-compile", UPSCALE, "-o", tmp_path / "m.so")
    message = shell.refusal(*command, env={"TMPDIR": str(tmp_path / "absent")})
    assert f"{UPSCALE}: " in message and "absent': No such file" in message
    assert not list(tmp_path.iterdir())
