"""Runs every linter. Usage: lint.py BUILD_DIR"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_FLAG_PREFIXES = ("-D", "-I", "-isystem", "-std=", "--embed-dir", "-W")


def list_sources(*patterns: str) -> list[Path]:
    command = ["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if name and (ROOT / name).exists()]


def read_flags(build: Path) -> list[str]:
    """The union of the build's flags, which is enough to parse any of its files."""
    flags: dict[str, None] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if Path(entry["file"]).is_relative_to(ROOT):
            words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            flags |= dict.fromkeys(w for w in words if w.startswith(_FLAG_PREFIXES))
    return [flag for flag in flags if not flag.startswith("-Wl,")]


def tidy_commands(build: Path) -> list[list[str]]:
    """Checks a library's folder as one file, as MLIR's headers take most time."""
    groups: dict[Path, list[Path]] = defaultdict(list)
    for source in list_sources("*.cpp"):
        is_library = source.is_relative_to(ROOT / "lib")
        groups[source.parent if is_library else source].append(source)

    tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    tidy.append(f"--header-filter=^{re.escape(str(ROOT))}/")
    flags = read_flags(build)
    (build / "lint").mkdir(exist_ok=True)
    commands = []
    for key, sources in groups.items():
        main = sources[0]
        if len(sources) > 1:
            main = build / "lint" / f"{key.name}.cpp"
            main.write_text("".join(f'#include "{s}"\n' for s in sorted(sources)))
        commands.append([*tidy, str(main), "--", *flags])
    cache = (build / "CMakeCache.txt").read_text()
    (headers,) = re.findall(r"^ONNXRUNTIME_INCLUDE_DIR:PATH=(.*)$", cache, re.MULTILINE)
    for source in list_sources("runtime/*.c"):
        commands.append([*tidy, str(source), "--", "-std=c11", "-isystem", headers])
    return commands


def run(command: list[str]) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(f"{command[0]} failed:\n{result.stdout}{result.stderr}", flush=True)
    return result.returncode == 0


def main(build: Path) -> int:
    native = map(str, list_sources("*.cpp", "*.c", "*.h"))
    commands = [
        ["clang-format", "--dry-run", "--Werror", *native],
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        *tidy_commands(build),
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(run, commands)).count(False)
    print(f"lint: {failures} of {len(commands)} commands found faults")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
