"""`bench diarize` chooses among systems by what they declare, whoever wrote them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from visdiar import Microphone, MissingData, Person, Recording, System, Track, Turns, View, registry
from visdiar.labelling.choice import choose


def system(suits, **declared):
    return type("Plugin", (System,), {"suits": suits, "predict": lambda *_: Turns(), **declared})


def lacking(self):
    raise MissingData("Run `pip install it`.")


PLUGINS = {
    "plain": system({"speech": 1, "sign": 1}),
    "faces": system({"speech": 2}, smallest_face=20),
    "hears": system({"speech": 3}, inputs=("video", "audio")),
    "absent": system({"speech": 4}, require_libraries=lacking),
    "learns": system({"speech": 5}, fit=lambda *_: None),
    "arms": system({"sign": 2}, needs_faces=True),
    "modest": system({}),
}


def recording(face):
    track = Track(np.zeros(1), np.full((1, 4), face or np.nan))
    return Recording("talk", (Person("A", View(Path("talk.mp4")), track=track),))


@pytest.mark.parametrize(
    ("face", "sound", "signing", "best"),
    [
        (30, True, 0.0, "hears"),
        (30, False, 0.0, "faces"),
        (10, False, 0.0, "plain"),
        (30, True, 0.9, "arms"),
        (None, False, 0.9, "plain"),
    ],
)
def test_the_best_that_is_installed_and_that_the_input_allows(
    monkeypatch, face, sound, signing, best
):
    monkeypatch.setattr(registry, "names", lambda kind: list(PLUGINS) * (kind == "system"))
    monkeypatch.setattr(registry, "load", lambda _, name: PLUGINS.get(name, lambda _: signing))
    given, notes = replace(recording(face), audio=Microphone(Path("a")) if sound else None), []
    choice = choose(given, None, notes)
    assert choice.untrained[0] == best
    assert (
        ("learns" in choice.systems)
        == any("pip install it" in n for n in notes)
        == (best != "arms")
    )
