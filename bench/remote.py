"""The harness's handle on a worker process."""

import os
import signal
import subprocess
import sys
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from bench.contenders import Contender

ROOT = Path(__file__).parent.parent
TIMEOUT_SECONDS = 120

# malloc keeps freed memory and asks for huge pages, as NumPy does. Without this,
# a library that allocates its output or a temporary is timed on page faults.
MALLOC_TUNABLES = (
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:"
    "glibc.malloc.trim_threshold=1073741824"
)


class WorkerError(Exception):
    """A contender refused a request, crashed or hung."""


class Remote:
    """A worker that is stopped between requests.

    Thread pools spin for up to 200 ms after their last job. Left running, they
    would take that time from the next contender.
    """

    def __init__(self, contender: Contender, peers_python: str) -> None:
        self.contender = contender
        self._is_peer = contender.role == "peer" or contender.is_hosted
        self._python = peers_python if self._is_peer else sys.executable
        self._start()

    def _start(self) -> None:
        environment = os.environ | {"GLIBC_TUNABLES": MALLOC_TUNABLES}
        if self._is_peer:
            environment.pop("PYTHONPATH", None)
        self._connection, theirs = Pipe()
        with theirs:
            descriptor = theirs.fileno()
            arguments = ["-m", "bench.worker", self.contender.name, str(descriptor)]
            self._process = subprocess.Popen(
                [self._python, *arguments],
                cwd=ROOT,
                env=environment,
                pass_fds=[descriptor],
                stdin=subprocess.DEVNULL,
                stdout=sys.stderr,
                # The kernel hangs up a stopped group if the harness is killed.
                process_group=0,
            )

    def send(self, request: str, *arguments: object) -> None:
        if self._process.poll() is not None:
            self.close()
            self._start()
        self._process.send_signal(signal.SIGCONT)
        self._connection.send((request, arguments))

    def receive(self) -> Any:
        if not self._connection.poll(TIMEOUT_SECONDS):
            self.close()
            raise WorkerError(f"no answer in {TIMEOUT_SECONDS} s")
        try:
            succeeded, reply = self._connection.recv()
        except (EOFError, ConnectionError):
            raise WorkerError(f"crashed with status {self._process.wait()}") from None
        os.kill(self._process.pid, signal.SIGSTOP)
        os.waitid(os.P_PID, self._process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if not succeeded:
            raise WorkerError(reply)
        return reply

    def ask(self, request: str, *arguments: object) -> Any:
        self.send(request, *arguments)
        return self.receive()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._connection.close()
