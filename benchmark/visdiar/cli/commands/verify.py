"""`bench verify`"""

from pathlib import Path
from typing import Annotated

import typer

from .. import options
from ..terminal import console, print_json


def command(
    names: Annotated[list[str] | None, typer.Argument(help="Results. Default: all.")] = None,
    results: options.Results = None,
    base: Annotated[
        Path | None, typer.Option(help="The results before a pull request: review what changed.")
    ] = None,
    summary: Annotated[
        Path | None, typer.Option(help="Write the review here, as Markdown.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail on entries not rescored, or removed.")
    ] = False,
    dataset: Annotated[
        list[Path] | None,
        typer.Option("--dataset", "-d", help="The folder of an unregistered dataset; repeatable."),
    ] = None,
    data: options.Data = None,
    as_json: options.Json = False,
) -> None:
    """Rescore stored results with stock pyannote.metrics, and fail on any difference."""
    from ...display.escape import write_text
    from ...publishing import verify

    review = verify(results, names=names or (), base=base, datasets=dataset or (), data=data or ())
    if as_json:
        print_json(review.summary())
    else:
        for table in review.tables():
            console().print(table)
    if summary:
        write_text(summary, review.markdown())
    if not review.passed(strict):
        raise typer.Exit(1)
