"""Check that the lock file installs from wheels alone on each supported platform.

`python .ci/platforms.py` needs uv, and only resolves: it installs nothing.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLDEST_MACOS = "14.0"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SUPPORTED = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],
}
"""As docs/installing.md lists them."""


def resolves(platform: str, python: str) -> bool:
    command = ["uv", "pip", "compile", "--quiet", "--system-certs"]
    command += ["pyproject.toml", "--constraints", "requirements.lock"]
    command += ["--only-binary=:all:", "--python-platform", platform, "--python-version", python]
    env = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.DEVNULL).returncode == 0


if __name__ == "__main__":
    pairs = [(platform, python) for platform in SUPPORTED for python in SUPPORTED[platform]]
    with ThreadPoolExecutor(6) as threads:
        verdicts = dict(zip(pairs, threads.map(resolves, *zip(*pairs, strict=True)), strict=True))
    if failed := [", Python ".join(pair) for pair in pairs if not verdicts[pair]]:
        sys.exit("No wheels for:\n  " + "\n  ".join(failed))
    print(f"The lock file has wheels for all {len(pairs)} pairs of platform and Python.")
