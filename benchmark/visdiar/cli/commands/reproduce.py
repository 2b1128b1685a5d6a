"""`bench reproduce`"""

from typing import Annotated

import typer

from .. import options
from ..terminal import complain, console, print_json
from .report import show
from .run import FAILED, NOTHING_TO_RUN


def command(
    paper: Annotated[str, typer.Argument(help="A registered paper, such as hung2009.")],
    dataset: Annotated[
        str | None,
        typer.Option("--dataset", "-d", help="A protocol or a folder. Default: the paper's own."),
    ] = None,
    train: options.Train = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace other results of the same names.")
    ] = False,
    data: options.Data = None,
    results: options.Results = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Run every row of a paper's table, and show it beside the published figures."""
    from ...report import site_of
    from ...reproduction import reproduce
    from ...results.store import RUNS
    from ...running import NotRun

    done = reproduce(
        paper,
        dataset,
        train=train,
        data=data or (),
        results=results or RUNS,
        replace=replace,
        jobs=jobs,
        timeout=timeout,
        progress=True,
    )
    if as_json:
        for summary in done.summaries():
            print_json(summary)
    else:
        for table in done.tables():
            console().print(table)
    if done.results:
        page = done.write(site_of(results))
        show(done.results, results, data or (), tables=False, quiet=as_json)
        typer.echo(f"Page and exports: {page.resolve()}", err=as_json)

    faults = [each.reason for _, each in done.rows if isinstance(each, NotRun) and not each.skipped]
    faults += [why for result in done.results for why in result.failures.values()]
    # The table names each cause. Faults that share a remedy, such as missing files, show it once.
    for fault in {each.partition("\n")[2] or each: each for each in faults}.values():
        complain(f"Error: {fault}")
    if faults or not done.results:
        raise typer.Exit(FAILED if faults else NOTHING_TO_RUN)
