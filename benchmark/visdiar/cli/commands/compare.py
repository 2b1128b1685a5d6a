"""`bench compare`"""

from pathlib import Path
from typing import Annotated

import typer

from .. import options
from ..terminal import console, print_json, warn


def command(
    a: Annotated[str, typer.Argument(help="A result's name.")],
    b: Annotated[str, typer.Argument(help="Another's, with the same signature.")],
    dataset: Annotated[
        str | None, typer.Option("--dataset", "-d", help="Its protocol, folder or signature.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write one self-contained HTML file.")
    ] = None,
    results: options.Results = None,
    data: options.Data = None,
    show_restricted: Annotated[
        bool, typer.Option("--show-restricted", help="Draw a restricted reference in the file.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Compare two results: difference, interval, p-value, wins, and where they disagree."""
    from ...display.rendering import require_html
    from ...report import compare, comparison_tables, write_comparison
    from ...results.store import Store

    if output:
        require_html(output)
    store = Store(results)
    pair = compare(store, a, b, dataset=dataset, data=data or ())
    for warning in (*store.problems.values(), *pair.warnings):
        warn(warning)
    if isinstance(pair.evidence, str):
        warn(f"Where they disagree cannot be shown. {pair.evidence}")
    if as_json:
        print_json(pair.summary())
    else:
        for table in comparison_tables(pair):
            console().print(table, "")
        console().print(pair.verdict, style="bold")
    if output:
        page = write_comparison(pair, output, show_restricted=show_restricted)
        typer.echo(f"Comparison: {page.resolve()}", err=as_json)
