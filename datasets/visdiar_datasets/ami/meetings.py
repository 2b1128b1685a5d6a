"""AMI's meetings as examples: the `only_words` reference, with each person's camera and headset."""

from collections.abc import Sequence

from visdiar import Example, InputError, Microphone, Person, Recording, View, connected
from visdiar.formats import read_turns, read_uem

from . import room
from .annotations import Participant, focus, participants
from .tree import Tree

SPLITS = ("train", "dev", "test")

WITHOUT_ARRAY = ("IS1003b", "IS1007d")
WITH_GAZE = (
    *("ES2008a", "IS1000a", "IS1001a", "IS1001b", "IS1001c", "IS1003b", "IS1003d"),
    *("IS1006b", "IS1006d", "IS1008a", "IS1008b", "IS1008c", "IS1008d", "TS3005a"),
)


def listed(tree: Tree, split: str) -> list[str]:
    """The meetings of one of the field's standard lists."""
    tree.require([path := tree.setup / f"lists/{split}.meetings.txt"])
    return sorted(path.read_text(encoding="utf-8").split())


def examples(tree: Tree, meetings: Sequence[str]) -> tuple[Example, ...]:
    """Whole meetings. Gaze labels, where they exist, are for training only.

    A group is a connected set of these meetings that share a person, named after the first.
    """
    people = participants(tree)
    splits = {meeting: split for split in SPLITS for meeting in listed(tree, split)}
    if lacking := [each for each in meetings if each not in people or each not in splits]:
        raise InputError(
            f"{lacking[0]} is not in both {tree.annotations} (meetings.xml) and {tree.setup} "
            "(lists). Remove the incomplete folder and run `bench fetch` again."
        )
    groups = connected({each: [person.name for person in people[each]] for each in meetings})
    return tuple(
        _example(tree, each, splits[each], groups[each], people[each]) for each in meetings
    )


def _example(
    tree: Tree, meeting: str, split: str, group: str, people: Sequence[Participant]
) -> Example:
    rttm = tree.setup / f"only_words/rttms/{split}/{meeting}.rttm"
    uem = tree.setup / f"uems/{split}/{meeting}.uem"
    tree.require([rttm, uem])
    reference, scored = read_turns(rttm).get(meeting), read_uem(uem).get(meeting)
    if reference is None or scored is None:
        raise InputError(f"{rttm} or {uem} has no line for {meeting}. Unzip the set-up again.")
    end = float(scored[-1, 1])  # The durations in meetings.xml are off by up to 480 s.
    return Example(
        _recording(tree, meeting, people, end),
        reference,
        scored,
        group=group,
        meeting=meeting,
        identities=frozenset(each.name for each in people),
        gaze=focus(tree, meeting, people, end) if meeting in WITH_GAZE else {},
    )


def _recording(tree: Tree, meeting: str, people: Sequence[Participant], end: float) -> Recording:
    idiap = meeting.startswith(room.SERIES)
    seated = {each.camera: each.name for each in people}

    def view(camera: str, seats: Sequence[str] = ()) -> View:
        return View(
            tree.media(meeting, f"{camera}.avi"),
            people=tuple(seated[seat] for seat in seats if seat in seated),
            position=room.CAMERAS[camera] if idiap else None,
        )

    def person(each: Participant) -> Person:
        headset = Microphone(tree.media(meeting, f"Headset-{each.channel}.wav"))
        if each.camera is None:
            return Person(each.name, headset=headset)
        video = view(each.camera, [each.camera])
        if not idiap:
            return Person(each.name, video, headset=headset)
        side = next(view(name, seats) for name, seats in room.SIDES.items() if each.camera in seats)
        return Person(each.name, video, side, headset, seat=room.SEATS[each.camera])

    array = Microphone(tree.media(meeting, "Array1-01.wav"))
    return Recording(
        meeting,
        tuple(map(person, people)),
        end=end,
        audio=None if meeting in WITHOUT_ARRAY else array,
        mix=Microphone(tree.media(meeting, "Mix-Headset.wav")),
        screen=view("C") if idiap else None,
        landmarks=room.LANDMARKS if idiap else {},
    )
