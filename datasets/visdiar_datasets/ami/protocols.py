"""The six AMI protocols. Each function takes the data search path."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from visdiar import Example, Fold, Protocol, Settings, leave_one_group_out

from .meetings import SPLITS, WITH_GAZE, examples, listed
from .published import GEBRE2014, HUNG2009
from .tree import LICENCE, WITHOUT_CLOSEUPS, Tree

GEBRE_MEETINGS = ("IN1005", "IN1009", "IN1012", "IN1013", "IN1016", "IS1009b", "IS1009c")

WINDOW = 300.0
HUNG_WINDOWS = {
    "IS1000a": (1200,),
    "IS1001b": (600, 1500),
    "IS1001c": (300, 600, 900),
    "IS1003b": (300, 600, 900, 1200),
    "IS1003d": (1200,),
    "IS1008a": (300, 600),
    "IS1008b": (300, 900, 1200),
    "IS1008c": (300, 900, 1200),
    "IS1008d": (300, 600, 900),
}
"""Starts in seconds. Inferred: the windows of Idiap's dominance set in which all are seated."""


def standard(roots: Sequence[Path]) -> Protocol:
    """AMI: the field's train and test lists, no collar, overlap scored."""
    return _standard(roots, "ami/standard", "test", "The field's 16 test meetings.")


def standard_dev(roots: Sequence[Path]) -> Protocol:
    """AMI: as ami/standard, but scored on the dev list."""
    return _standard(roots, "ami/standard-dev", "dev", "The field's 18 dev meetings.")


def video(roots: Sequence[Path]) -> Protocol:
    """AMI: ami/standard without the meeting whose close-ups are missing."""
    description = "The field's test meetings but TS3003d, whose close-ups are missing."
    return _standard(roots, "ami/video", "test", description, without=[WITHOUT_CLOSEUPS])


def gebre2014(roots: Sequence[Path]) -> Protocol:
    """AMI: the seven meetings of Gebre et al. 2014, speech only, collar 0.25 s."""
    tree = Tree(roots, "ami/gebre2014")
    return replace(
        _protocol(tree, leave_one_group_out(examples(tree, GEBRE_MEETINGS))),
        settings=Settings(collar=0.25, speech_only=True),
        description="The seven meetings of Gebre et al. 2014, leaving one group out.",
        paper=GEBRE2014,
    )


def hung2009(roots: Sequence[Path]) -> Protocol:
    """AMI: the five-minute windows of Hung and Ba 2009, reconstructed; ranked by mean F."""
    tree = Tree(roots, "ami/hung2009")
    windows = [
        _window(example, start)
        for example in examples(tree, list(HUNG_WINDOWS))
        for start in HUNG_WINDOWS[example.meeting]
    ]
    return replace(
        _protocol(tree, leave_one_group_out(windows)),
        metric="mean_f",
        description="22 five-minute windows, inferred from Hung and Ba 2009, who used 21 and list "
        "none; leaving one group out.",
        paper=HUNG2009,
    )


def gaze(roots: Sequence[Path]) -> Protocol:
    """AMI: who speaks, from gaze as labelled by AMI's annotators; needs no video; ranked by F."""
    tree = Tree(roots, "ami/gaze")
    return replace(
        _protocol(tree, leave_one_group_out([_given(each) for each in examples(tree, WITH_GAZE)])),
        metric="f",
        description="The 14 meetings with focus-of-attention labels, which are the only input; "
        "scored where all four people are labelled, leaving one group out.",
        caveat="Gaze was labelled by AMI's annotators, not estimated from video.",
    )


def _protocol(tree: Tree, folds: tuple[Fold, ...]) -> Protocol:
    return Protocol(tree.protocol, folds, licence=LICENCE, restricted=False, source=tree)


def _standard(
    roots: Sequence[Path], name: str, scored: str, description: str, without: Collection[str] = ()
) -> Protocol:
    tree = Tree(roots, name)
    lists = {split: [m for m in listed(tree, split) if m not in without] for split in SPLITS}
    # Nothing is tuned on the meetings that are scored.
    lists = lists if scored == "test" else {**lists, "dev": [], "test": lists["dev"]}
    train, dev, test = (examples(tree, lists[split]) for split in SPLITS)
    return replace(
        _protocol(tree, (Fold(scored, train, test, dev),)),
        description=f"{description} Systems train on the train list.",
        short_media=True,  # Some EN videos stop after an hour, and IN1014's end early.
    )


def _window(example: Example, start: float) -> Example:
    end = start + WINDOW
    return replace(
        example,
        recording=replace(
            example.recording, id=f"{example.meeting}_{start:04.0f}", start=float(start), end=end
        ),
        reference=example.reference.crop(start, end),
        scored=np.array([[start, end]], float),
        gaze={name: looks.crop(start, end) for name, looks in example.gaze.items()},
    )


def _given(example: Example) -> Example:
    """With the gaze labels as the only input. Each person's labels run without a gap."""
    recording, labels = example.recording.only(()), example.gaze
    people = tuple(replace(each, gaze=labels[each.name]) for each in recording.people)
    start = max(looks.starts.min() for looks in labels.values())
    end = min(looks.ends.max() for looks in labels.values())
    return replace(
        example, recording=replace(recording, people=people), scored=np.array([[start, end]])
    )
