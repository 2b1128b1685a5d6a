"""How motion overlaps with speaking or signing: tables 1 and 4 of Gebre et al. (2014)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from .. import registry, scoring
from ..errors import Unsupported
from ..protocol import Example, Protocol
from ..running.runner import Runner
from ..scoring import Settings, Tally, percent
from ..turns import Turns


@dataclass(frozen=True)
class MotionFacts:
    """Percent of people's scored time, under the protocol's scoring settings.

    `recall` is motion while active, `false_positive_rate` is motion while not, and `der` is the
    error of taking motion for activity.
    """

    total: dict[str, float | None]
    recordings: dict[str, dict[str, float | None]]
    published: Mapping[str, float] | None
    failures: dict[str, str]


def motion_overlap(protocol: Protocol, runner: Runner) -> MotionFacts:
    """The overlap on the test recordings, by the system that is registered as measuring motion."""
    if not all(each.recording.people for each in protocol.tests):
        raise Unsupported(f"{protocol.name} does not say whose face is whose, as --motion needs.")
    system = registry.load("measure", "motion")
    outputs, name = runner.outputs(system(), protocol), registry.name_of("system", system)
    tallies = {
        id: _tallies(replace(each, recording=outputs.recordings[id]), moving, protocol.settings)
        for each in protocol.tests
        if (moving := outputs.turns.get(id := each.id)) is not None
    }
    rows = protocol.paper.rows if protocol.paper else ()
    return MotionFacts(
        total=_shares(tallies.values()),
        recordings={id: _shares([tallies[id]]) for id in sorted(tallies)},
        published=next((row.figures for row in rows if row.system == name), None),
        failures=outputs.failures,
    )


def _tallies(example: Example, moving: Turns, settings: Settings) -> tuple[Tally, Tally]:
    """Those of the motion, and of everyone throughout, which counts all of people's time."""
    recording = example.recording
    # Someone who is off camera is not known to be still.
    seen = [each.name for each in recording.people if each.video]
    always = Turns((recording.start, recording.end, name) for name in seen)
    motion, everyone = (
        scoring.tally_recording(example.reference, each, example.scored, settings, named=True)
        for each in (moving, always)
    )
    return motion, everyone


def _shares(tallies: Collection[tuple[Tally, Tally]]) -> dict[str, float | None]:
    active = [sum(pair[i].correct for pair in tallies) for i in (0, 1)]
    inactive = [sum(pair[i].output - pair[i].correct for pair in tallies) for i in (0, 1)]
    return {
        "recall": percent(*active),
        "false_positive_rate": percent(*inactive),
        "der": scoring.rates(motion for motion, _ in tallies)["der"],
    }
