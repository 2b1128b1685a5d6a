"""`hands` on composed ASL conversations and on real listeners, and the guess of speech or sign."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from signed_conversations import compose, error_by_name
from speed.timing import Figure
from visdiar import load_protocol
from visdiar.labelling.choice import SIGNING
from visdiar.labelling.people import named_after
from visdiar.running import Runner, ready
from visdiar_baselines.hands import signing_share

DATA = Path(os.environ.get("VISDIAR_TEST_DATA", ""))
CONVERSATIONS = [
    (("grey", "yellow"), 11, (DATA / "excerpts/is1002b-four/Closeup4.m4v", 85, (80, 0, 180, 288))),
    (("yellow", "grey"), 12, (DATA / "excerpts/is1002b-two/Closeup2.m4v", 200, (120, 0, 180, 288))),
    (("grey", "skull"), 13, None),
    (("pattern", "yellow"), 14, None),
]
"""The thresholds were set on other compositions, but of the same signs."""


def figures():
    with tempfile.TemporaryDirectory() as folder, Runner(jobs=1) as runner:
        yield from _composed(Path(folder), runner)
        yield from _listeners(runner)


def _composed(folder, runner):
    errors = {}
    for shake in (0, 0.02):
        made = [
            compose(
                folder / f"{seed}-{shake}.mp4", DATA / "clips/asl", names, 34, seed, third, shake
            )
            for names, seed, third in CONVERSATIONS
        ]
        recordings = [recording for recording, _ in made]
        for system in ("hands", "mhi-unsupervised"):
            turns = runner.label(system, recordings).turns
            errors[system, shake] = error_by_name((truth, turns[each.id]) for each, truth in made)
            camera = "shaking" if shake else "still"
            yield Figure(f"`{system}`, error by name, {camera} camera", errors[system, shake], "%")
        shares = list(map(signing_share, runner.find(recordings).recordings.values()))
        yield Figure(f"Clear signing, {camera} camera, least", min(shares), "", at_least=SIGNING)
    ratio = errors["hands", 0] / errors["mhi-unsupervised", 0]
    yield Figure("Error of `hands` over `mhi-unsupervised`", ratio, at_most=0.5)
    loss = errors["hands", 0.02] - errors["hands", 0]
    yield Figure("Lost to the shaking camera", loss, "points", at_most=3)


def _listeners(runner):
    """A found face is taken for the labelled person whose speech `lips` gives it."""
    for name in ("findwho/small", DATA / "excerpts/is1002b-two", DATA / "excerpts/is1002b-four"):
        protocol, signing, listening, shares = load_protocol(name, [DATA]), 0, 0, []
        for example in protocol.tests:
            (recording,) = ready(protocol, [example.recording], jobs=1)
            found = runner.find([recording]).recordings[example.id]
            shares.append(signing_share(found))
            if not recording.people:
                lips = runner.label("lips", [found]).turns[example.id]
                found = named_after(
                    replace(example, recording=found), lips, example.reference.people
                )
            times = np.arange(0, found.end, 0.04)
            times = times[example.is_scored(times)]
            listens = ~example.reference.mask(times, found.names)
            turns = runner.label("hands", [found]).turns[example.id]
            signing += (turns.mask(times, found.names) & listens).sum()
            listening += listens.sum()
        yield Figure(
            f"Listeners said to sign, {protocol.name}", 100 * signing / listening, "%", at_most=5
        )
        yield Figure(f"Clear signing, {protocol.name}, most", max(shares), "", at_most=SIGNING)
