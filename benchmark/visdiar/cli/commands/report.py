"""`bench report`"""

from pathlib import Path
from typing import Annotated

import typer

from .. import options
from ..terminal import warn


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
    from ...report import write_site
    from ...results.store import SITE, Store

    front = write_site(
        Store(results),
        output or (results / "site" if results else SITE),
        data=data or (),
        video=video,
        show_restricted=show_restricted,
        warn=warn,
    )
    typer.echo(front.resolve())
