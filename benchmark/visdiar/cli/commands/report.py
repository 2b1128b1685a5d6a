"""`bench report`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import options
from ..terminal import complain, console, warn

if TYPE_CHECKING:
    from ...results.result import Result


def command(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder. Default: reports/site.")
    ] = None,
    results: options.Results = None,
    data: options.Data = None,
    video: Annotated[
        bool, typer.Option("--video", help="Add video of the people to the timelines.")
    ] = False,
    show_restricted: Annotated[
        bool,
        typer.Option(
            "--show-restricted", help="Draw restricted references too. Do not publish that site."
        ),
    ] = False,
) -> None:
    """Write the static site: leaderboards, a page per result, and timelines."""
    from ...report import site_of, write_site
    from ...results.store import Store

    front = write_site(
        Store(results),
        output or site_of(results),
        data=data or (),
        video=video,
        show_restricted=show_restricted,
        warn=warn,
        progress=complain,
    )
    typer.echo(front.resolve())


def show(
    done: "Iterable[Result]",
    results: Path | None,
    data: Iterable[Path],
    quiet: bool,
    tables: bool = True,
) -> None:
    """After new results, print their leaderboards and refresh the site. `quiet` spares stdout."""
    from ...report import board_page, leaderboard_table, refresh_site
    from ...results.store import Store

    signatures = list(dict.fromkeys(each.task.signature for each in done))
    for signature in signatures if tables and not quiet else ():
        console().print(leaderboard_table(Store(results).entries(signature)))
    site = refresh_site(results, data, warn).parent
    for signature in signatures:
        typer.echo(f"Leaderboard: {board_page(site, signature).resolve()}", err=quiet)
