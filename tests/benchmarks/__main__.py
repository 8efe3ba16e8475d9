"""`python -m tests.benchmarks [name...]`: every figure beside its limit.

A benchmark is a module in this folder with `def run(folder: Path) -> Iterator[Figure]`. The folder is its scratch
space. Each runs in a process of its own, so that none inherits another's caches or memory.
"""

import argparse
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import Figure

HERE = Path(__file__).parent


def benchmarks() -> list[str]:
    """Found without importing them, which would load Qt into this process."""
    return sorted(path.stem for path in HERE.glob("*.py") if re.search(r"(?m)^def run\(", path.read_text("utf-8")))


def record(name: str, results: Path) -> None:
    """A line for each figure as it comes, so that a crash keeps the earlier ones."""
    folder = results.parent / "scratch"
    folder.mkdir()
    with results.open("w", encoding="utf-8") as out:
        for figure in importlib.import_module(f"tests.benchmarks.{name}").run(folder):
            print(json.dumps(figure._replace(value=float(figure.value))), file=out, flush=True)


def run_apart(name: str) -> tuple[list[Figure], bool]:
    """The figures, and whether the benchmark reached its end."""
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "figures.jsonl")
        results.touch()
        command = [sys.executable, "-m", "tests.benchmarks", name, "--record", str(results)]
        child = subprocess.run(command, cwd=HERE.parents[1], env={"QT_QPA_PLATFORM": "offscreen", **os.environ})
        return [Figure(*json.loads(line)) for line in results.read_text("utf-8").splitlines()], child.returncode == 0


def amount(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def cells(figure: Figure) -> tuple[str, str, str, str]:
    if figure.limit is None:
        return figure.name, amount(figure.value, figure.unit), "", ""
    verdict = "yes" if figure.holds else "NO"
    return figure.name, amount(figure.value, figure.unit), amount(figure.limit, figure.unit), verdict


def main() -> int:
    known = benchmarks()
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description="Print each figure beside its limit.")
    parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(known)}; all if none is given")
    parser.add_argument("--record", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]}. Use {', '.join(known)}.")
    if arguments.record:
        record(arguments.names[0], arguments.record)
        return 0
    rows = [("Benchmark", "Figure", "Measured", "At most", "Holds")]
    for name in arguments.names or known:
        print(f"Running {name}…", file=sys.stderr)
        figures, finished = run_apart(name)
        rows += [(name, *cells(figure)) for figure in figures]
        if not finished:
            rows.append((name, "stopped early; see its error above", "", "", "NO"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    return int(any(row[-1] == "NO" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
