"""The counts behind the estimate, on kernels for which they are known."""

import os
import subprocess
import sys

import pytest

from bench.gpu import estimate, sass
from ptx_kernels import kernel, run
from support import emulator

FILL = "".join(f"st.shared.b32 [%st+{128 * i}], 0;" for i in range(32)) + "bar.sync 0;"


def profile(body: str, budget: int = 1 << 30, **options):
    """The launch, and the number of the line that has the comment `// here`."""
    ptx = kernel(body)
    with emulator.observe(budget) as profiles:
        run(ptx, **options)
    return profiles[0], ptx.split("// here")[0].count("\n") + 1


@pytest.mark.parametrize(
    ("space", "lanes", "stride", "wavefronts"),
    [
        ("global", 1, 0, 1),
        ("global", 1, 4, 1),
        ("global", 1, 12, 3),
        ("global", 1, 128, 32),
        ("global", 2, 8, 2),
        ("global", 4, 16, 4),
        ("global", 4, 32, 8),
        ("shared", 1, 0, 1),
        ("shared", 1, 8, 2),
        ("shared", 1, 12, 1),
        ("shared", 1, 128, 32),
        ("shared", 2, 8, 2),
        ("shared", 4, 16, 4),
        ("shared", 4, 32, 8),
        ("shared", 4, 48, 4),
    ],
)
def test_wavefronts(space, lanes, stride, wavefronts):
    vector = f".v{lanes}" * (lanes > 1)
    body = f"""{FILL}
        mad.wide.u32 %d0, %t, {stride}, {"%s" if space == "shared" else "%x"};
        ld.{space}{vector}.b32 {{{", ".join(["%r0"] * lanes)}}}, [%d0]; // here"""
    counts, line = profile(body, threads=32, blocks=3, size=1024)
    assert counts.executions[line] == 3
    assert counts.wavefronts[line] == 3 * wavefronts


def test_lanes_meet_again_after_a_block_that_was_moved_to_the_end():
    body = """
        mov.b32 %r1, 0;
      again:
        setp.eq.u32 %p0, %r1, %t;
        @%p0 bra rare;
      joined:
        add.s32 %r1, %r1, 1; // here
        setp.lt.u32 %p0, %r1, 10;
        @%p0 bra again;
        ret;
      rare:
        bra joined;"""
    counts, line = profile(body, threads=64)
    # Only the first warp ever parts.
    assert [counts.executions[line + i] for i in (0, 3, 5)] == [20, 2, 10]


def test_a_sample_covers_the_grid():
    body = """
        mov.u32 %r0, %ctaid.x;
        and.b32 %r1, %r0, 1;
        setp.lt.u32 %p0, %r0, 750000;
        setp.eq.u32 %p1, %r1, 0;
        or.pred %p0, %p0, %p1;
        @%p0 ret;
        ret; // here"""
    counts, line = profile(body, budget=20_000, threads=32, blocks=1_000_000)
    assert counts.blocks_run < 2000
    assert counts.executions[line] == pytest.approx(125_000, rel=0.03)


def count_loop(turns: int, inside: str) -> float:
    """What one warp issues. ptxas can't know how often the loop turns."""
    body = f"""
        ld.global.b32 %r1, [%x+{4 * turns}];
        ld.global.b32 %r2, [%xt];
        mov.b32 %r0, %r2;
      again:
        {inside}
        st.volatile.global.b32 [%yt], %r0;
        sub.s32 %r1, %r1, 1;
        setp.ne.s32 %p0, %r1, 0;
        @%p0 bra again;"""
    counts, _ = profile(body, threads=32, size=128)
    return sum(sass.count_instructions(counts.ptx, "k", counts.executions).values())


FMA = "fma.rn.f32 %r0, %r0, %r0, %r3;\n"


@pytest.mark.parametrize(
    ("inside", "instructions"),
    [
        ("mov.b32 %r3, %r2;\n" + FMA * 5, 5),
        # ptxas makes one instruction of these two, and takes the third out.
        ("shl.b32 %r0, %r0, 3;\n add.s32 %r0, %r0, %r2;", 1),
        ("mul.rn.f32 %r3, %r2, %r2;\n" + FMA, 1),
    ],
    ids=["plain", "fused", "hoisted"],
)
def test_the_instructions_of_a_loop(inside, instructions):
    # Besides these, it stores, counts, compares and branches.
    assert count_loop(101, inside) - count_loop(1, inside) == 100 * (instructions + 4)


def test_a_branch_that_no_warp_takes_costs_nothing():
    def count(length: int) -> float:
        rare = "st.volatile.global.b32 [%yt], %t;\n" * length
        inside = f"setp.ge.s32 %p1, %r2, 0;\n @%p1 bra done;\n {rare} done:"
        return count_loop(10, inside)

    assert count(40) == count(80)


@pytest.mark.parametrize(
    ("registers", "shared", "blocks", "threads", "resident"),
    [
        (32, 0, 10_000, 256, 2048),
        (33, 0, 10_000, 256, 1536),
        (255, 0, 10_000, 128, 256),
        (32, 49152, 10_000, 256, 1024),
        (32, 0, 10_000, 32, 1024),
        (32, 0, 100, 256, 256),
    ],
)
def test_occupancy(registers, shared, blocks, threads, resident):
    counts = emulator.Profile("", "k", blocks, threads, 1, {}, {})
    launch = estimate.Launch(counts, sass.Resources(registers, 0, shared), {1: 1})
    assert launch.resident_threads == resident
    assert estimate.summarize([launch], 1000).ceiling == min(1, resident / 512)


def test_the_ceiling_is_that_of_the_busier_unit():
    counts = emulator.Profile("", "k", 10_000, 256, 1, {}, {1: 11})
    resources = sass.Resources(32, 0, 0)
    for issued, ceiling in ((22, 0.5), (88, 0.25)):
        launch = estimate.Launch(counts, resources, {1: issued})
        assert estimate.summarize([launch], 80).ceiling == pytest.approx(ceiling)


def test_the_section(tmp_path):
    options = ["--peers-python=none", "--only=gpu", "--filter=yolo,s201-39"]
    options.append("--seeds=201")
    command = [sys.executable, "-m", "bench", *options, f"--output={tmp_path}"]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    text = subprocess.check_output(command, env=os.environ | paths, text=True)
    assert "| yolo-neck " in text and "| s201-39: " in text
    assert text.count("Estimated ceiling: geometric mean") == 2
