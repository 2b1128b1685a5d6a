"""`bench table`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .. import options
from ..terminal import console, warn


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Results, or systems with all their results. Default: the leaderboard."
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="The result to test against. Default: the first.")
    ] = None,
    format: Annotated[
        Literal["markdown", "csv", "latex"] | None,
        typer.Option("--format", "-f", help="Default: by the suffix of --output."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write a file.")] = None,
    dataset: Annotated[
        list[str] | None,
        typer.Option(
            "--dataset",
            "-d",
            help="A protocol, folder or signature; repeatable.",
        ),
    ] = None,
    columns: Annotated[
        str,
        typer.Option(metavar="der,f", help="The rates to show, with commas.", show_default=False),
    ] = "",
    mean_over: Annotated[
        str | None,
        typer.Option(metavar="PARAMETER", help="Show mean ± SD over a parameter, such as seed."),
    ] = None,
    results: options.Results = None,
) -> None:
    """Tabulate results against a baseline, or systems by datasets, as for a paper."""
    from ...report import results_table
    from ...results.store import Store

    store = Store(results)
    table = results_table(
        store,
        names or (),
        baseline=baseline,
        dataset=dataset,
        columns=columns.replace(",", " ").split(),
        mean_over=mean_over,
    )
    for problem in store.problems.values():
        warn(problem)
    if output:
        typer.echo(table.save(output, format).resolve())
    elif format:
        typer.echo(table.export(format), nl=False)
    else:
        console().print(table)
