"""The published results stand for all that users have stored: each must open, whole."""

import json
from pathlib import Path

from visdiar import Store

PUBLISHED = Path(__file__).parents[2] / "reports" / "results"


def contains(loaded, stored):
    if isinstance(stored, dict):
        return all(key in loaded and contains(loaded[key], stored[key]) for key in stored)
    return loaded == stored


def test_every_published_result_opens_whole():
    store = Store(PUBLISHED)
    entries = store.entries()
    assert store.problems == {} and len(entries) == len(list(PUBLISHED.rglob("result.json"))) > 0
    for entry in entries:
        stored = json.loads((entry.folder / "result.json").read_bytes())
        assert contains(entry.result.model_dump(mode="json"), stored)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    stored = json.loads(next(PUBLISHED.rglob("result.json")).read_bytes())
    (tmp_path / "result.json").write_text(json.dumps({**stored, "format": 3}))
    store = Store(tmp_path)
    assert store.entries() == [] and "Upgrade visdiar" in store.problems[tmp_path / "result.json"]


def test_the_published_results_verify(bench, real_data):
    done = bench("verify", "--results", PUBLISHED, "--data", real_data)
    assert "vbx" in done.stdout
