"""Whatever the backend says may be shown in the window, which has no flags."""

import ast
import re
from pathlib import Path

import inspector

PACKAGE = Path(inspector.__file__).parent


def flags_in(path):
    """In its strings, other than docstrings."""
    source = path.read_text("utf-8")
    if not re.search(r"--[a-z]|[ (]-[a-zA-Z]\b", source):
        return set()
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return {flag for text in texts for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]+|(?<=[ (])-[a-zA-Z]\b", str(text))}


def test_only_the_command_line_names_its_flags():
    flags = {flag for path in (PACKAGE / "cli").rglob("*.py") for flag in flags_in(path)}
    assert {"--overwrite", "--encoding"} <= flags
    others = [path for layer in ("backend", "media", "viewmodels", "views") for path in (PACKAGE / layer).rglob("*.py")]
    assert {path.name: named for path in others if (named := flags_in(path) & flags)} == {}
