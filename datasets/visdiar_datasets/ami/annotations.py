"""AMI's NXT files: who takes part in each meeting, and whom they look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from visdiar import SCREEN, TABLE, UNFOCUSED, WHITEBOARD, InputError, Turns

from .tree import MEETINGS, Tree

PLACES = {"table": TABLE, "slide-screen": SCREEN, "whiteboard": WHITEBOARD}

SWAPPED: Mapping[str, Mapping[str, str]] = {"TS3005a": {"B": "C", "C": "B"}}
"""Inferred: this layer swaps two agents, in file names and in targets, against their `role`."""


@dataclass(frozen=True)
class Participant:
    """One `speaker` of `meetings.xml`. Agent letter, camera and channel follow no common order."""

    name: str
    agent: str
    channel: int
    camera: str | None


def participants(tree: Tree) -> dict[str, list[Participant]]:
    """Each meeting's people, in the order of their close-ups; one without a camera comes last."""
    return {
        meeting.attrib["observation"]: sorted(
            (
                Participant(
                    each.attrib["global_name"],
                    each.attrib["nxt_agent"],
                    int(each.attrib["channel"]),
                    each.get("camera"),
                )
                for each in meeting.iter("speaker")
            ),
            key=lambda each: (each.camera is None, each.camera),
        )
        for meeting in _parse(tree.annotations / MEETINGS).iter("meeting")
    }


def focus(tree: Tree, meeting: str, people: Sequence[Participant], end: float) -> dict[str, Turns]:
    """The focus-of-attention layer up to `end`: by person, turns named by target."""
    swapped = SWAPPED.get(meeting, {})
    names = {swapped.get(each.agent, each.agent): each.name for each in people}
    gaze = {}
    for agent, name in names.items():
        looks = []
        tree.require([path := tree.annotations / f"focus/{meeting}.{agent}.foa.xml"])
        for look in _parse(path):
            start, stop = float(look.attrib["starttime"]), min(float(look.attrib["endtime"]), end)
            target = names.get(look.get("nxt_agent", "")) or PLACES.get(look.get("place", ""))
            if start < stop:  # IS1000a has four that end before they start.
                looks.append((start, stop, target or UNFOCUSED))
        gaze[name] = Turns(looks)
    return gaze


def _parse(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is damaged: {error}. Unzip the annotations again.") from error
