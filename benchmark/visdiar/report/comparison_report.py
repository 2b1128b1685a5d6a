"""A comparison as tables for the terminal, and as one self-contained page."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..display import labels
from ..display.escape import write_text
from ..display.rendering import render
from ..display.table import Cell, Column, Table
from . import timelines
from .board_tables import P_VALUE
from .comparison import Evidence, PairedResults

DIFFERENCE = Column("A − B", 2, signed=True)


def comparison_tables(pair: PairedResults) -> Iterator[Table]:
    """The totals with the verdict, then wins by recording and group, then the disagreements."""
    yield _totals(pair)
    yield from _wins(pair)
    if pair.disagreements:
        columns = [Column("Recording"), Column("From", 0), Column("To", 0)]
        columns += [Column("Errors of A (s)", 1), Column("Errors of B (s)", 1)]
        rows = [
            (each.recording, labels.clock(each.start), labels.clock(each.end), each.a, each.b)
            for each in pair.disagreements
        ]
        yield Table("Where they disagree most", columns, {"": rows})


def _totals(pair: PairedResults) -> Table:
    first, second, test = pair.a.total, pair.b.total, pair.test
    rows: list[list[Cell]] = []
    for metric in labels.columns(pair.metric):
        if (a := first[metric]) is not None and (b := second[metric]) is not None:
            tested = test.interval, test.p_value
            rows.append([labels.METRICS[metric][0], a, b, a - b, *(("", "") if rows else tested)])
    columns = [Column("Rate (%)"), Column("A", 2), Column("B", 2), DIFFERENCE]
    return Table(
        f"{pair.a.label} (A) against {pair.b.label} (B) on {labels.title(pair.a.task)}",
        [*columns, Column("95% interval", 2, signed=True), P_VALUE],
        {"": rows},
        [pair.discord, f"Signature: {pair.a.task.signature}"],
        pair.caveat,
    ).without_empty_columns()


def _wins(pair: PairedResults) -> Iterator[Table]:
    name = labels.METRICS[pair.metric][0]
    score = "A wins {a}, B wins {b}, {drawn} drawn.".format_map(pair.wins)
    for by, note in ("recording", score), ("group", "The test speaks for these groups only."):
        found = pair.differences(by)
        if by == "recording" or 1 < len(found) < len(pair.a.recordings):
            columns = [Column(by.capitalize()), Column("A", 2), Column("B", 2), DIFFERENCE]
            rows = [[key, *each, pair.winner(each[2]) or "–"] for key, each in found.items()]
            yield Table(f"{name} by {by}", [*columns, Column("Better", 0)], {"": rows}, [note])


def write_comparison(
    pair: PairedResults, path: Path | str, *, show_restricted: bool = False
) -> Path:
    """Write the page. It has no timeline of a restricted corpus unless `show_restricted`."""
    evidence = pair.evidence
    if isinstance(evidence, Evidence) and evidence.protocol.restricted and not show_restricted:
        evidence = timelines.RESTRICTED
    page = render(
        "comparison.html",
        pair=pair,
        totals=_totals(pair),
        wins=[replace(table, caveat=pair.caveat) for table in _wins(pair)],
        p_value=P_VALUE.show(pair.test.p_value),
        labels=labels,
        no_timeline=evidence if isinstance(evidence, str) else "",
        **(_timeline(evidence) if isinstance(evidence, Evidence) else {}),
    )
    return write_text(path, page)


def _timeline(evidence: Evidence) -> dict[str, Any]:
    protocol = evidence.protocol
    return {
        "places": timelines.places(protocol),
        "licence": protocol.licence,
        "recordings": [timelines.reference_data(e, protocol.settings) for e in protocol.tests],
        "loaded": {
            "a": timelines.system_data(protocol, evidence.a),
            "b": timelines.system_data(protocol, evidence.b),
        },
    }
