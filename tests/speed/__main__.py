"""Run the benchmarks and print a Markdown table: `python tests/speed [NAME...]`.

A name is a file here without `bench_`, or an `accuracy_*` file. Default: every `bench_*` file.
Each runs in a process of its own, on one thread, with an empty cache.
"""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:1] = [str(HERE.parent), str(HERE.parent / "support")]


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def print_rows(module):
    for figure in importlib.import_module(f"speed.{module}").figures():
        unit = figure.unit if figure.unit in ("×", "%") else f" {figure.unit}".rstrip()
        low, high, target = figure.at_least, figure.at_most, ""
        if low is not None:
            target = f"≥ {number(low)}" + (" **missed**" if figure.value < low else "")
        if high is not None:
            target = f"≤ {number(high)}" + (" **missed**" if figure.value > high else "")
        print(
            f"| {figure.what} | {number(figure.value)}{unit} | {target} | {figure.detail} |",
            flush=True,
        )


def main(names):
    from visdiar.running.workers.launching import ONE_THREAD

    modules = [n if n.startswith("accuracy_") else f"bench_{n}" for n in names]
    failed = False
    for module in modules or sorted(file.stem for file in HERE.glob("bench_*.py")):
        print(
            f"\n`{module}`\n\n| What | Measured | Target | Detail |\n|---|--:|---|---|", flush=True
        )
        with tempfile.TemporaryDirectory() as cache:
            env = {**os.environ, **ONE_THREAD, "VISDIAR_CACHE": cache}
            failed |= subprocess.call([sys.executable, HERE, "--rows", module], env=env) != 0
    return failed


if __name__ == "__main__":
    sys.exit(print_rows(sys.argv[2]) if sys.argv[1:2] == ["--rows"] else main(sys.argv[1:]))
