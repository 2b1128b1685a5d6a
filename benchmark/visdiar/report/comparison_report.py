"""A comparison as tables for the terminal, and as one self-contained page."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from pathlib import Path
from typing import Any

from ..display import labels
from ..display.rendering import render, write_html
from ..display.table import Cell, Column, Table
from . import timelines
from .board_tables import precision_chart
from .comparison import Evidence, PairedResults
from .rows import P_VALUE, group_names, notes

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
    (one, other), test = pair.rows, pair.test
    rows: list[list[Cell]] = []
    for metric in labels.columns(pair.metric):
        if (a := one.rates[metric]) is not None and (b := other.rates[metric]) is not None:
            tested = test.interval, test.p_value
            rows.append(
                [labels.heading(metric, pair.a.task), a, b, a - b, *(("", "") if rows else tested)]
            )
    columns = [Column("Rate (%)"), Column("A", 2), Column("B", 2), DIFFERENCE]
    return Table(
        f"{one.marked} (A) against {other.marked} (B) on {labels.title(pair.a.task)}",
        [*columns, Column("95% interval", 2, signed=True), P_VALUE],
        {"": rows},
        [*notes(pair.rows), f"Signature: {pair.a.task.signature}"],
        pair.caveat,
        _facts(pair),
    ).without_empty_columns()


def _facts(pair: PairedResults) -> dict[str, str]:
    names = {"A is": pair.a.label, "B is": pair.b.label}
    return names | {"Warnings": " ".join(pair.warnings), "Signature": pair.a.task.signature}


def _wins(pair: PairedResults) -> Iterator[Table]:
    name = labels.heading(pair.metric, pair.a.task)
    score = "A wins {a}, B wins {b}, {drawn} drawn.".format_map(pair.wins)
    for by, note in ("recording", score), ("group", "The test speaks for these groups only."):
        found = pair.differences(by)
        if by == "recording" or 1 < len(found) < len(pair.a.recordings):
            columns = [Column(by.capitalize()), Column("A", 2), Column("B", 2), DIFFERENCE]
            names = group_names(pair.a) if by == "group" else {}
            rows = [
                [names.get(k, k), *each, pair.winner(each[2]) or "–"] for k, each in found.items()
            ]
            columns.append(Column("Better", 0))
            yield Table(f"{name} by {by}", columns, {"": rows}, [note], facts=_facts(pair))


def write_comparison(
    pair: PairedResults, path: Path | str, *, show_restricted: bool = False
) -> Path:
    """Write the page. It has no timeline of a restricted corpus unless `show_restricted`."""
    evidence = pair.evidence
    if isinstance(evidence, Evidence) and evidence.protocol.restricted and not show_restricted:
        evidence = timelines.RESTRICTED
    # A table that is downloaded must say what the page says above it.
    names = f"A is {pair.rows[0].marked}, and B is {pair.rows[1].marked}."
    alone = " ".join(filter(None, [pair.caveat, names, *pair.warnings]))
    page = render(
        "comparison.html",
        pair=pair,
        totals=_totals(pair),
        wins=[replace(table, caveat=alone) for table in _wins(pair)],
        p_value=P_VALUE.show(pair.test.p_value),
        curves=precision_chart(pair.rows, pair.caveat),
        no_timeline=evidence if isinstance(evidence, str) else "",
        **(_timeline(pair, evidence) if isinstance(evidence, Evidence) else {}),
    )
    return write_html(path, page)


def _timeline(pair: PairedResults, evidence: Evidence) -> dict[str, Any]:
    """Of a large corpus, the page holds the recordings in which they differ most."""
    gaps = {id: abs(each[2] or 0) for id, each in pair.differences("recording").items()}
    wanted = [
        *(each.recording for each in pair.disagreements),
        *nlargest(timelines.PER_FILE, gaps, gaps.__getitem__),
    ]
    ids = sorted(list(dict.fromkeys(wanted))[: timelines.PER_FILE])
    data = {
        "reference": timelines.reference_data(evidence.protocol, ids),
        "a": timelines.system_data(evidence.a, ids),
        "b": timelines.system_data(evidence.b, ids),
    }
    return {
        "recordings": ids,
        "licence": evidence.protocol.licence,
        "per_file": timelines.PER_FILE,
        "loaded": {k: v for each in data.items() for k, v in timelines.in_files(*each).items()},
    }
