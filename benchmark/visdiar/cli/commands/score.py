"""`bench score`"""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .. import options
from ..terminal import console, print_json, warn

if TYPE_CHECKING:
    from ...display.table import Table
    from ...scoring import Scorecard, Settings

PATHS = "A file, a folder or a quoted glob"


def command(
    reference: Annotated[
        str, typer.Argument(help=f"{PATHS} of turns (RTTM, CSV, ELAN and more), or AVA's labels.")
    ],
    output: Annotated[
        list[str], typer.Argument(help="One system's turns, or its predictions for AVA.")
    ],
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
    scorer: Annotated[
        Literal["pyannote", "dscore"], typer.Option(help="Whose DER and JER to give.")
    ] = "pyannote",
    tiers: Annotated[
        str | None,
        typer.Option(help="The tiers that are people: A,B. Join one person's as in Ana=A1+A2."),
    ] = None,
    output_tiers: Annotated[
        str | None, typer.Option(help="Likewise for the output, if its tiers have other names.")
    ] = None,
    people: Annotated[bool, typer.Option("--people", help="Give scores per person.")] = False,
    as_json: options.Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every rate as CSV.")] = False,
) -> None:
    """Score an output against a reference, with no dataset set up."""
    from ...formats import csv_text, holds_ava, tier_map
    from ...scoring import Settings, score_files

    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    settings = Settings(collar, skip_overlap, speech_only, scorer)
    if holds_ava(reference):
        if settings != Settings() or any((uem, named, people, tiers, output_tiers)):
            raise typer.BadParameter(
                "AVA's files are scored by AVA's rules. Leave the options out."
            )
        _print_ava(reference, output, as_json, as_csv)
        return
    ours, theirs = (None if each is None else tier_map(each) for each in (tiers, output_tiers))
    card = score_files(
        reference, output, uem or None, settings, named=named, tiers=ours, output_tiers=theirs
    )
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
        console().print(_table(card, [rows, total], people, named, settings))


def _print_ava(labels: str, predictions: list[str], as_json: bool, as_csv: bool) -> None:
    from ...formats import csv_text
    from ...scoring.files import score_ava

    figures = score_ava(labels, predictions)
    if as_json:
        print_json(figures)
    elif as_csv:
        typer.echo(csv_text([figures, figures.values()]), nl=False)
    elif (precision := figures["average_precision"]) is None:
        typer.echo("No row is labelled SPEAKING_AUDIBLE, so there is no average precision.")
    else:
        typer.echo(
            f"Average precision {precision:.2f}% over {figures['rows']:,} rows, as AVA defines it."
        )


def _table(
    card: "Scorecard",
    parts: list[list[dict[str, str | float | None]]],
    people: bool,
    named: bool,
    settings: "Settings",
) -> "Table":
    from ...display.table import Column, Table
    from ...scoring import heading

    texts = {"recording": "Recording"} | ({"person": "Person", "label": "Label"} if people else {})
    errors = {"der": "DER", "miss": "Miss", "false_alarm": "F. alarm", "confusion": "Confusion"}
    figures = {} if people else errors | ({"ier": "IER"} if named else {})
    figures |= {
        "jer": heading("jer", settings),
        "f": "F",
        "precision": "Precision",
        "recall": "Recall",
    }
    figures |= {"reference_seconds": "Seconds"}
    columns = [*map(Column, texts.values()), *(Column(name, 2) for name in figures.values())]
    rows, total = ([[row[key] for key in texts | figures] for row in part] for part in parts)
    sections = {"": rows} | ({"Pooled": total} if total else {})
    return Table("Scores, in percent", columns, sections, [card.signature])
