"""`bench cache`"""

from enum import StrEnum
from typing import Annotated

import typer

from .. import options
from ..terminal import print_json


class Action(StrEnum):
    SHOW = "show"
    CLEAR = "clear"


def command(
    action: Annotated[Action, typer.Argument()] = Action.SHOW,
    parts: Annotated[
        list[str] | None, typer.Argument(help="The parts to clear. Default: all.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show or clear the cache of features, models and outputs. Results are not in it."""
    from ...locations import cache_folder
    from ...running.cache.folder import PARTS, cache_sizes, clear_cache

    if action is Action.CLEAR:
        clear_cache(parts or PARTS)
    sizes = cache_sizes()
    if as_json:
        listed = {part: {"files": files, "bytes": size} for part, (files, size) in sizes.items()}
        return print_json({"folder": str(cache_folder()), "parts": listed})
    typer.echo(cache_folder())
    for part, (files, size) in sizes.items():
        typer.echo(f"  {part:9}{files:7} files {size / 1e6:9.1f} MB  {PARTS[part]}")
    return None
