"""The demo's protocols. Loading them renders nothing."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from visdiar import (
    Example,
    Microphone,
    Person,
    Protocol,
    Recording,
    Turns,
    View,
    leave_one_group_out,
)

from . import meetings, signers
from .script import Script
from .studio import HEADSET, ROOM, Studio, media_file

CAVEAT = "Synthetic data: it shows that a system runs, not how accurate it is on real people."


def meeting(roots: tuple[Path, ...] = ()) -> Protocol:
    """Six synthetic one-minute meetings in AMI's camera set-up, rendered on first use."""
    description = (
        "Six one-minute meetings of three groups of four, drawn by a program, with close-ups, "
        "side views, a slide screen, headsets and a room microphone."
    )
    # The people are named, as in Hung and Ba's room. DER would give a system the names for free.
    return replace(_protocol("demo/meeting", description, meetings.scripts(), _meeting), metric="f")


def signing(roots: tuple[Path, ...] = ()) -> Protocol:
    """Five synthetic sessions of two signers who share a camera, rendered on first use."""
    description = (
        "Five half-minute sessions of two signers in one PAL video, drawn by a program. "
        "Their movements belong to no sign language."
    )
    return _protocol("demo/signing", description, signers.scripts(), _session)


def _protocol(
    name: str, description: str, scripts: tuple[Script, ...], example: Callable[[Script], Example]
) -> Protocol:
    return Protocol(
        name,
        leave_one_group_out([example(script) for script in scripts]),
        description=description,
        licence="MIT",
        caveat=CAVEAT,
        synthetic=True,
        restricted=False,
        source=Studio(scripts),
    )


def _meeting(script: Script) -> Example:
    people = tuple(
        Person(
            name,
            video=_view(script, f"Closeup{seat}.avi"),
            side=_view(script, "L.avi" if name in script.cameras["L"].people else "R.avi"),
            headset=Microphone(media_file(script, f"{HEADSET}{name}.wav")),
            seat=actor.seat,
        )
        for seat, (name, actor) in enumerate(script.actors.items(), 1)
    )
    recording = Recording(
        script.id,
        people,
        end=script.seconds,
        audio=Microphone(media_file(script, f"{ROOM}.wav")),
        screen=View(media_file(script, "C.avi"), position=script.cameras["C"].position),
        landmarks=script.landmarks,
    )
    return _example(script, recording, script.reference)


def _session(script: Script) -> Example:
    """Its reference comes from an ELAN file beside the video, as in a real sign corpus."""
    from visdiar.formats import read_elan, write_elan

    view = _view(script, f"{script.id}.mpg")
    annotations = view.path.with_suffix(".eaf")
    if not annotations.exists():
        write_elan(annotations, script.reference, people=view.people, media=[view.path])
    people = tuple(Person(name, video=view) for name in view.people)
    recording = Recording(script.id, people, end=script.seconds, modality="sign")
    return _example(script, recording, read_elan(annotations))


def _example(script: Script, recording: Recording, reference: Turns) -> Example:
    return Example(
        recording,
        reference,
        scored=np.array([[0.0, script.seconds]]),
        group=script.group,
        meeting=script.id,
        identities=frozenset(f"demo/{name}" for name in script.actors),
        gaze={name: actor.gaze for name, actor in script.actors.items()},
    )


def _view(script: Script, name: str) -> View:
    file = media_file(script, name)
    camera = script.cameras[file.stem]
    return View(file, people=camera.people, position=camera.position)
