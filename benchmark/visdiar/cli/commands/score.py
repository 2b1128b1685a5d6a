"""`bench score`"""

from typing import TYPE_CHECKING, Annotated

import typer

from .. import options
from ..terminal import console, print_json, warn

if TYPE_CHECKING:
    from ...display.table import Table
    from ...scoring import Scorecard

PATHS = "A file, a folder or a quoted glob"


def command(
    reference: Annotated[str, typer.Argument(help=f"{PATHS}: RTTM, CSV, TSV, ELAN or TextGrid.")],
    output: Annotated[list[str], typer.Argument(help="One system's turns, likewise.")],
    uem: Annotated[
        list[str] | None, typer.Option(help=f"{PATHS} of scored regions; repeatable.")
    ] = None,
    collar: Annotated[
        float, typer.Option(help="Seconds left out on each side of a reference boundary.")
    ] = 0.0,
    skip_overlap: Annotated[
        bool, typer.Option("--skip-overlap", help="Leave out where the reference has overlap.")
    ] = False,
    speech_only: Annotated[
        bool, typer.Option("--speech-only", help="Leave out where the reference has nobody.")
    ] = False,
    named: Annotated[
        bool, typer.Option("--named", help="The output's labels are the reference's names.")
    ] = False,
    people: Annotated[bool, typer.Option("--people", help="Give scores per person.")] = False,
    as_json: options.Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every rate as CSV.")] = False,
) -> None:
    """Score an output against a reference, with no dataset set up."""
    from ...formats import csv_text
    from ...scoring import Settings, score_files

    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    settings = Settings(collar, skip_overlap, speech_only)
    card = score_files(reference, output, uem or None, settings, named=named)
    for note in card.notes:
        warn(note)
    if as_json:
        print_json(card.summary() | ({"people": card.by_person()} if people else {}))
        return
    rows = card.by_person() if people else card.by_recording()
    total = [] if people else [{"recording": "TOTAL", **card.total}]
    if as_csv:
        every = [*rows, *total]
        typer.echo(csv_text([*map(list, every[:1]), *(row.values() for row in every)]), nl=False)
    else:
        console().print(_table(card, [rows, total], people, named))


def _table(
    card: "Scorecard", parts: list[list[dict[str, str | float | None]]], people: bool, named: bool
) -> "Table":
    from ...display.table import Column, Table

    texts = {"recording": "Recording"} | ({"person": "Person", "label": "Label"} if people else {})
    errors = {"der": "DER", "miss": "Miss", "false_alarm": "F. alarm", "confusion": "Confusion"}
    figures = {} if people else errors | ({"ier": "IER"} if named else {})
    figures |= {"jer": "JER", "f": "F", "precision": "Precision", "recall": "Recall"}
    figures |= {"reference_seconds": "Seconds"}
    columns = [*map(Column, texts.values()), *(Column(name, 2) for name in figures.values())]
    rows, total = ([[row[key] for key in texts | figures] for row in part] for part in parts)
    sections = {"": rows} | ({"Pooled": total} if total else {})
    return Table("Scores, in percent", columns, sections, [card.signature])
