"""Choosing a recording to look at."""

from dataclasses import replace

from ..errors import MediaError, unknown
from ..inputs.kinds import inputs_of
from ..protocol import Protocol
from ..recording import Recording
from ..running import Runner, ready


def sample_recording(protocol: Protocol, id: str | None = None) -> Recording:
    """The recording of this id, else the first with most to show, from its first scored turn on.

    It has only its cameras. Video that the dataset can make is made; other video may be missing.
    """
    starts = {
        each.id: next(iter(each.reference.crop(*each.scored[0])), each.scored[0])[0]
        for each in (*protocol.tests, *protocol.examples)
        if len(each.scored)
    }
    listed = [each.recording for each in (*protocol.tests, *protocol.examples)]
    recordings = {each.id: each for each in (*listed, *protocol.unlabelled)}
    if id is not None and id not in recordings:
        raise unknown(f"recording in {protocol.name} named", id, recordings)
    chosen = recordings[id] if id is not None else max(recordings.values(), key=_appeal)
    chosen = chosen.only(inputs_of("picture"))
    if protocol.source.makers([file for file in chosen.files() if not file.is_file()]):
        ready(protocol, [chosen])
    return replace(chosen, start=float(starts.get(chosen.id, chosen.start)))


def with_found_people(recording: Recording, runner: Runner) -> Recording:
    """An open recording with the people that a run would find in it; any other as it is."""
    if recording.people or not recording.cameras:
        return recording
    found = runner.find([replace(recording, start=0.0)])
    if reason := found.failures.get(recording.id):
        raise MediaError(reason)
    people = found.recordings[recording.id].people
    return replace(recording, people=people, cameras=()) if people else recording


def _appeal(recording: Recording) -> tuple[bool, bool]:
    filmed = any(file.is_file() for file in recording.only(inputs_of("picture")).files())
    return filmed, any(each.seat for each in recording.people)
