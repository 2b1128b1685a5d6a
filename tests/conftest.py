"""Fixtures for every test."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import visdiar

DATA = Path(folder).resolve() if (folder := os.environ.get("VISDIAR_TEST_DATA")) else None
# Now, since marks that skip a test are evaluated on import.
for name, part in {"VISDIAR_MODELS": "models", "VISDIAR_EAF_SCHEMAS": "eaf-schema"}.items():
    if DATA and (DATA / part).is_dir():
        os.environ.setdefault(name, str(DATA / part))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """With the data of .ci/test_data.py, a test skips if it needs a file that is not public."""
    try:
        return (yield)
    except (FileNotFoundError, visdiar.VisdiarError) as error:
        if DATA and (DATA / "PUBLIC").exists():
            for path in re.findall(re.escape(str(DATA)) + r"[\w./\\-]*\w", str(error)):
                if not Path(path).exists():
                    pytest.skip(f"needs data that is not public: {path}")
        raise


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """One cache for all workers, so that the demo is rendered and decoded once."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VISDIAR_CACHE", os.environ.get("VISDIAR_TEST_CACHE") or str(base / "cache"))
        patch.setenv("VISDIAR_DATA", str(base / "no-data"))
        patch.setenv("HF_HUB_OFFLINE", "1")  # No test asks a real server for a model.
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real test data."""
    return DATA or pytest.skip("needs real data: set VISDIAR_TEST_DATA")


@pytest.fixture
def bench(tmp_path):
    """Run `bench` as a process in an empty folder, and require the given exit code."""

    def run(*arguments, code=0, env=None, timeout=300):
        done = subprocess.run(
            [sys.executable, "-m", "visdiar", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
