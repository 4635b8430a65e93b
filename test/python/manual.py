"""The examples on a page of the manual.

Its `sh` and `python` blocks run in order, unless a "not run" comment comes
first. A `text` block is what the block before it prints.
"""

import re

_BLOCK = re.compile(
    r"^(<!-- not run: [^\n]*\n)?```(sh|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?",
    re.MULTILINE | re.DOTALL,
)


def read_examples(page):
    """Each block's language, code and output."""
    examples = [block[1:] for block in _BLOCK.findall(page.read_text()) if not block[0]]
    assert examples
    return examples
