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
        str | None, typer.Option("--dataset", "-d", help="Its protocol, folder or signature.")
    ] = None,
    results: options.Results = None,
) -> None:
    """Put chosen results against a baseline, in the terminal or for a paper."""
    from ...report import results_table
    from ...results.store import Store

    store = Store(results)
    table = results_table(store, names or (), baseline=baseline, dataset=dataset)
    for problem in store.problems.values():
        warn(problem)
    if output:
        typer.echo(table.save(output, format).resolve())
    elif format:
        typer.echo(table.export(format), nl=False)
    else:
        console().print(table)
