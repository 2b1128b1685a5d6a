"""Whole files with an unusual trait each, through a run and through the contract check."""

import json

import pytest

import visdiar
from visdiar import Download
from visdiar.fetching import download
from visdiar.running import check

SYSTEM = """
import visdiar

class Reader(visdiar.System):
    "Speech for as long as its media gives something, from 2 s on."
    inputs = ()
    optional_inputs = ("video", "audio")
    latency = 0.0

    def predict(self, recording):
        end = recording.end
        shown = (frame for view in recording.views() for frame in visdiar.frames(view, 2, end))
        times = [frame.time for frame in shown if frame.bgr().size]
        heard = len(visdiar.samples(recording.audio, 2, end)) if recording.audio else 0
        return visdiar.Turns([(times[0], end, "A")] if times else [(2, end, "A")] if heard else [])
"""
CASES = {
    "colour-matrix-8.mkv": 2,
    "ends-in-dropped-frames.avi": 2,
    "starts-with-dropped-frames.avi": 4,
    "latin1-title.wav": 2,
    "sizes-include-the-header.wav": 2,
}
"""When the first picture or sound from 2 s on comes."""


@pytest.mark.parametrize("name", CASES)
def test_a_case_is_fetched_run_and_checked(real_data, tmp_path, monkeypatch, name):
    path = (real_data / "media-cases" / name).resolve(strict=True)
    assert download([Download("unused", path)]) == []
    media = f"{'audio' if name.endswith('wav') else 'video'} = {json.dumps(str(path))}"
    person = '[[recording.person]]\nname = "A"\n'
    files = {
        "dataset.toml": 'name = "case"\n[[recording]]\nid = "r"\nreference = "r.rttm"\n'
        + "scored = [[0, 10]]\n"
        + (f"{media}\n{person}" if name.endswith("wav") else person + media),
        "r.rttm": "SPEAKER r 1 0 10 <NA> <NA> A <NA> <NA>\n",
        "reader.py": SYSTEM,
    }
    for file, text in files.items():
        (tmp_path / file).write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    system = f"{tmp_path}/reader.py:Reader"
    result = visdiar.run(system, tmp_path, jobs=1)
    assert not result.failures and result.total["der"] == pytest.approx(10 * CASES[name], abs=0.5)
    assert [each.breach for each in check(system, tmp_path, cuts=2, jobs=1)] == [""] * 4
