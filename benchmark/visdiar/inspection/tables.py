"""What `bench inspect` prints."""

from collections.abc import Collection, Iterator, Mapping

from ..display.table import Cell, Column, Table
from ..errors import some
from ..inputs.kinds import INPUTS
from ..protocol import Protocol
from .facts import DatasetFacts, RecordingFacts
from .motion import MotionFacts

ROLES = {"test": "Test", "dev": "Dev", "train": "Training only", "unlabelled": "No reference"}


def facts_table(facts: DatasetFacts) -> Table:
    """A row for each recording, by its role."""
    sections = {
        heading: [_row(id, each) for id, each in facts.recordings.items() if each.role == role]
        for role, heading in ROLES.items()
    }
    if len(scored := sections[ROLES["test"]]) > 1:
        total = facts.total
        minutes = _minutes(total["seconds"]), _minutes(total["scored_seconds"])
        counts = f"All {total['recordings']}", f"{total['groups']} in all"
        scored.append([*counts, *minutes, total["speech"], total["overlap"], "", ""])
    return Table(
        facts.name,
        [
            Column("Recording"),
            Column("Group"),
            *(Column(name, 1) for name in ("Length", "Scored", "Active", "Overlap")),
            Column("Files"),
            Column("People"),
        ],
        {heading: rows for heading, rows in sections.items() if rows},
        notes=[
            "Length and scored time are minutes; the other figures are percent of the scored time.",
            facts.description,
            facts.licence and f"Licence: {facts.licence}",
            f"Signature: {facts.signature}" if facts.signature else "",
        ],
        caveat=facts.caveat,
    )


def file_lines(facts: DatasetFacts) -> Iterator[str]:
    """Which inputs are on offer, how many of their files are here, and which are amiss."""
    recordings = facts.recordings.values()
    offered = []
    for kind, row in INPUTS.items():
        if counts := [each.inputs[kind] for each in recordings if kind in each.inputs]:
            offered.append(f"{row.label} {_present(counts)}".strip())
    yield f"Inputs: {', '.join(offered) or 'none'}"
    if missing := dict.fromkeys(file for each in recordings for file in each.missing):
        yield "Rendered on first use." if facts.rendered else f"Missing: {some(missing, 3)}"
    for each in recordings:
        yield from each.unreadable


def motion_table(facts: MotionFacts, protocol: Protocol) -> Table:
    """Gebre's table 1 or 4 for each recording, and beside the published one if there is one."""

    def row(label: str, shares: Mapping[str, float | None]) -> list[Cell]:
        return [label, *(shares[key] for key in ("recall", "false_positive_rate", "der"))]

    rows = [row(id, shares) for id, shares in facts.recordings.items()]
    sections = {"": [*rows, row("All", facts.total)]}
    if facts.published and protocol.paper:
        sections["As published"] = [row(protocol.paper.citation, facts.published)]
    signed = any(each.recording.modality == "sign" for each in protocol.tests)
    active = "signing" if signed else "speaking"
    return Table(
        f"Motion against {active} in {protocol.name}",
        [
            Column("Recording"),
            Column(f"Moves while {active} %", 1),
            Column("Moves while not %", 1),
            Column("DER of any motion", 1),
        ],
        sections,
        notes=["A person moves when their motion energy image has any pixel."],
        caveat=protocol.caveat,
    )


def _row(id: str, facts: RecordingFacts) -> list[Cell]:
    shares = facts.people.items()
    people = " ".join(name if share is None else f"{name}:{share:.0f}" for name, share in shares)
    minutes = _minutes(facts.seconds), _minutes(facts.scored_seconds or None)
    files = _present(facts.inputs.values())
    return [id, facts.group, *minutes, facts.speech, facts.overlap, files, people]


def _present(counts: Collection[Mapping[str, int]]) -> str:
    present, files = (sum(each[key] for each in counts) for key in ("present", "files"))
    return f"{present}/{files}" if files else ""


def _minutes(seconds: float | None) -> float | None:
    return None if seconds is None else seconds / 60
