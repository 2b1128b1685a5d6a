"""`bench submit`"""

from typing import Annotated

import typer

from ...inputs.kinds import INPUTS
from .. import options
from ..terminal import print_json, warn
from .report import show

BARE, CREDITS = "For bare outputs", "Credits"


def command(
    output: Annotated[
        str,
        typer.Argument(
            help="A run's name or folder; or a file, folder or glob of turns or scores."
        ),
    ],
    name: Annotated[str | None, typer.Option(help="The entry's name.")] = None,
    dataset: Annotated[
        str | None, typer.Option("--dataset", "-d", help="A protocol, or a dataset's folder.")
    ] = None,
    train: Annotated[
        list[str] | None,
        typer.Option(
            help="Training data: `folds` (the protocol's own), a dataset, or words; repeatable."
        ),
    ] = None,
    pretrained: Annotated[
        list[str] | None,
        typer.Option(help="What its weights were trained on beforehand, likewise; repeatable."),
    ] = None,
    disclosure: Annotated[
        str, typer.Option(help="How its design saw this test data. The figure is then marked.")
    ] = "",
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            help=f"What it reads, with commas: {', '.join(INPUTS)}.", rich_help_panel=BARE
        ),
    ] = None,
    told: Annotated[
        str | None,
        typer.Option(
            help="What it knew of who takes part: nothing, people or tracks.",
            rich_help_panel=BARE,
        ),
    ] = None,
    named: Annotated[
        bool, typer.Option("--named", help="Its labels are people's names.", rich_help_panel=BARE)
    ] = False,
    latency: Annotated[
        float | None, typer.Option(help="Seconds of look-ahead, if online.", rich_help_panel=BARE)
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="For scores, instead of fitting one.", rich_help_panel=BARE)
    ] = None,
    tiers: Annotated[
        str | None,
        typer.Option(help="The tiers that are people: A,B or Ana=A1+A2.", rich_help_panel=BARE),
    ] = None,
    description: Annotated[str, typer.Option(help="One line.", rich_help_panel=CREDITS)] = "",
    authors: Annotated[str, typer.Option(help="Who made it.", rich_help_panel=CREDITS)] = "",
    paper: Annotated[str, typer.Option(help="A citation or link.", rich_help_panel=CREDITS)] = "",
    code: Annotated[str, typer.Option(help="A link to its code.", rich_help_panel=CREDITS)] = "",
    keep_outputs: Annotated[
        bool,
        typer.Option(
            "--keep-outputs/--no-outputs", help="Without outputs, it is marked as not rescorable."
        ),
    ] = True,
    maintainer: Annotated[
        bool, typer.Option("--maintainer", help="Mark a run as made by a maintainer.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace an entry of that name.")
    ] = False,
    data: options.Data = None,
    results: options.Results = None,
    as_json: options.Json = False,
) -> None:
    """Check, score and enter a finished run, or outputs made in any language."""
    from ...formats import tier_map
    from ...publishing import Declaration, submit
    from ...results.store import PUBLISHED

    kinds = " ".join(inputs or ()).replace(",", " ").lower().split()
    entry = submit(
        output,
        Declaration(
            kinds,
            named,
            latency,
            train or (),
            description,
            authors,
            paper,
            code,
            told,
            pretrained or (),
            disclosure,
        ),
        name=name,
        dataset=dataset,
        threshold=threshold,
        tiers=None if tiers is None else tier_map(tiers),
        keep_outputs=keep_outputs,
        maintainer=maintainer,
        replace=replace,
        data=data or (),
        results=results or PUBLISHED,
    )
    result = entry.result
    for note in filter(None, (*result.notes, result.seating_note)):
        warn(note)
    if result.unranked:
        warn(f"{result.name} is not ranked: {result.unranked}.")
    if as_json:
        print_json(result.summary())
    show([result], results, data or (), quiet=as_json)
    typer.echo(f"Entered: {entry.folder}", err=as_json)
