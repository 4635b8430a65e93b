"""Ctrl-C, and the end of the process, while the compiler or a model is at work."""

import os
import signal
import subprocess
import sys

import onnx
import pytest

import shell
from graphs import parse
from shell import UPSCALE

START = f"""
import itertools, os, signal, subprocess, sys, threading, time
import numpy as np
import resize_mlir as rm

UPSCALE = {str(UPSCALE)!r}
def check():
    model = rm.compile(UPSCALE, {{"x": [1, 3, 2, 2]}})
    assert model.run({{"x": np.ones((1, 3, 2, 2), "float32")}})[0].sum() == 48
"""


def run_python(code, *arguments):
    return shell.attempt(sys.executable, "-c", START + code, *arguments, timeout=300)


@pytest.fixture
def endless(tmp_path):
    """A model that never arrives, so the compiler is sure to be at work."""
    os.mkfifo(tmp_path / "model.onnx")
    return tmp_path / "model.onnx"


@pytest.fixture
def long(tmp_path):
    outputs = ",".join(f"float[?,?] y{i}" for i in range(3))
    nodes = " ".join(
        f'y{i} = Resize<mode="cubic", cubic_coeff_a=-0.{5 + i}>(x,,,sizes)'
        for i in range(3)
    )
    model = parse(f"g (float[H,W] x, int64[2] sizes) => ({outputs}) {{ {nodes} }}")
    onnx.save(model, tmp_path / "long.onnx")
    return tmp_path / "long.onnx"


def interrupt(endless, *command):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A job in the background would inherit that the signal is ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*command, endless], **options) as child, open(endless, "w"):
        child.send_signal(signal.SIGINT)
        output, errors = child.communicate(timeout=300)
    return child.returncode, output, errors


@pytest.mark.parametrize("function", ["compile", "fold", "report", "to_mlir"])
def test_ctrl_c_can_be_caught(function, endless):
    code = f"""
try:
    rm.{function}(sys.argv[1])
except KeyboardInterrupt:
    check()
    print("went on")
    sys.exit(3)
"""
    result = interrupt(endless, sys.executable, "-c", START + code)
    assert result == (3, "went on\n", "")


def test_ctrl_c_ends_python(endless):
    code = START + "rm.compile(sys.argv[1])"
    status, _, errors = interrupt(endless, sys.executable, "-c", code)
    assert status == -signal.SIGINT and errors.endswith("KeyboardInterrupt\n")


def test_ctrl_c_ends_the_commands(endless):
    assert interrupt(endless, "resize-run", "-o", "y.npy") == (-signal.SIGINT, "", "")
    inside = "from _resize_mlir_commands import resize_compile; resize_compile()"
    for command in (["resize-compile"], [sys.executable, "-c", inside]):
        assert interrupt(endless, *command, "--report") == (-signal.SIGINT, "", "")


@pytest.mark.parametrize("target", ["cpu", "cuda-emulated"])
def test_compile_stops_anywhere(target, long):
    code = f"""
signal.signal(signal.SIGALRM, signal.default_int_handler)
check()
threads = len(os.listdir("/proc/self/task"))
for attempt in itertools.count():
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.005 * 1.7**attempt)
        rm.compile(sys.argv[1], target={target!r}, threads=1)
        signal.alarm(0)
        break
    except KeyboardInterrupt:
        check()
while len(os.listdir("/proc/self/task")) > threads:
    time.sleep(0.01)
assert attempt > 0
"""
    result = run_python(code, long)
    assert (result.returncode, result.stderr) == (0, b"")


WORK = {
    "run": "model.run({'x': x})",
    "run-that-copies": "model.run({'x': x[..., ::-1]})",
    "run-that-converts": "model.run({'x': Slow()})",
    "run-that-finalizes": "model.run({'x': Temporary()})",
    "run-that-fails": "attempt(model.run, {'x': x.astype('int8')})",
    "compile": "rm.compile(UPSCALE, {'x': [1, 3, 8, 8]})",
    "long-compile": "rm.compile(sys.argv[1])",
    "bad-compile": "attempt(rm.compile, b'not a model')",
    "report": "rm.report(UPSCALE)",
}


@pytest.mark.parametrize("work", WORK)
def test_exit_beside_daemon_threads(work, long):
    code = f"""
x = np.ones((1, 3, 300, 300), "float32")
model = rm.compile(UPSCALE, {{"x": x.shape}}, threads=2)
class Slow:
    def __array__(self, *_, **__):
        time.sleep(0.001)
        return x
class Finalized(np.ndarray):
    def __del__(self, sleep=time.sleep):
        sleep(0.001)
class Temporary:
    def __array__(self, *_, **__):
        return x.view(Finalized)
def attempt(function, argument):
    try:
        function(argument)
    except rm.Error:
        pass
def loop():
    while True:
        {WORK[work]}
for _ in range(2):
    threading.Thread(target=loop, daemon=True).start()
# This gives up the GIL while Python shuts down, so each thread asks for it.
class Linger:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
sys.linger = Linger()
time.sleep(0.1)
sys.exit(3)
"""
    result = run_python(code, long)
    assert (result.returncode, result.stderr) == (3, b"")


def test_child_does_not_wait_for_its_parents_compile(endless):
    """If it did, it would give up, and skip the exit handlers."""
    code = """
import ctypes
threading.Thread(target=rm.compile, args=sys.argv[1:], daemon=True).start()
writer = open(sys.argv[1], "w")
if os.fork() == 0:
    libc = ctypes.CDLL(None)
    libc.strdup.restype = ctypes.c_void_p
    libc.__cxa_atexit(libc.puts, ctypes.c_void_p(libc.strdup(b"goodbye")), None)
    check()
    sys.exit()
assert os.wait()[1] == 0
os._exit(0)
"""
    result = run_python(code, endless)
    assert (result.returncode, result.stdout) == (0, b"goodbye\n")


def test_fork_waits_for_a_compile_to_let_go_of_its_locks(endless):
    code = """
threading.Thread(target=rm.report, args=sys.argv[1:]).start()
writer = open(sys.argv[1], "w")
# Another process, since this one keeps the GIL while it waits.
script = ['sleep 0.2; touch "$0.sent"; cat "$1"', sys.argv[1], UPSCALE]
sender = subprocess.Popen(["/bin/sh", "-c", *script], env={}, stdout=writer)
writer.close()
if os.fork() == 0:
    os._exit(0)
assert os.path.exists(sys.argv[1] + ".sent")
"""
    assert run_python(code, endless).returncode == 0


def test_no_room_for_a_thread():
    code = """
import resource
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 4_000_000, -1))
try:
    rm.report(UPSCALE)
except rm.Error as error:
    print(error)
"""
    assert b"can't start a thread for the compiler" in run_python(code).stdout
