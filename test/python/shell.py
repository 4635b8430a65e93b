"""Running commands as a user would."""

import shutil
import subprocess
from pathlib import Path

from support.data import ROOT

BUILD = Path(shutil.which("resize-opt")).parents[1]
EXAMPLES = ROOT / "examples"
UPSCALE = EXAMPLES / "upscale.onnxtxt"
STRICT_C99 = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")


def attempt(*command, **options):
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(list(map(str, command)), capture_output=True, **options)


def output(*command, **options) -> bytes:
    """The standard output of a command that must succeed."""
    result = attempt(*command, **options)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()
    return result.stdout


def text(*command, **options) -> str:
    return output(*command, **options).decode()


def refusal(*command, **options) -> str:
    """The message of a command that must fail, without crashing."""
    result = attempt(*command, **options)
    message = result.stderr.decode()
    assert result.returncode in (1, 2), message
    assert not result.stdout
    assert "Traceback" not in message and "Stack dump" not in message
    return message
