"""The manual does what it says."""

import re
import sys

import pytest
from PIL import Image

import shell
from manual import read_examples
from support.data import ROOT

REFERENCE = ROOT / "docs/reference"
PAGES = ["getting-started", "pictures", "onnxruntime", "mlir", "architecture"]


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in PAGES)],
)
def test_code_blocks(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(shell.EXAMPLES)
    (tmp_path / "build").symlink_to(shell.BUILD)
    variables = {}
    for language, code, expected in read_examples(ROOT / page):
        if language == "python":
            exec(code, variables)
            printed = capsys.readouterr().out
        else:
            printed = shell.text("bash", "-euo", "pipefail", "-c", code)
        assert printed == expected, code


def test_demo(tmp_path):
    printed = shell.text(sys.executable, shell.EXAMPLES / "demo.py", tmp_path / "new")
    before, after = printed.split("== After")
    assert '"Shape"' in before and '"Shape"' not in after
    assert "-> tensor<1x3x540x960xf32>" in after
    assert len(re.findall(r"[0-9.]+ ms", after)) == 2
    assert Image.open(tmp_path / "new/before-and-after.png").width > 240 + 960


def test_reference_is_current(tmp_path):
    shell.output(REFERENCE / "generate.sh", tmp_path)
    for name in ("dialect.md", "passes.md"):
        is_current = (REFERENCE / name).read_text() == (tmp_path / name).read_text()
        assert is_current, "run ./dev exec docs/reference/generate.sh"


def test_every_option_of_resize_compile_is_described():
    listing = shell.text("resize-compile", "--help").split("\nOptions:")[1]
    options = set(re.findall(r"^  (-[-a-z]+)", listing, re.MULTILINE))
    page = (ROOT / "docs/deploying.md").read_text()
    assert options == set(re.findall(r"^\| `(-[-a-z]+)", page, re.MULTILINE))


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {link}"
        for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
        for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
        if not (page.parent / link).exists()
    ]
    assert not broken
