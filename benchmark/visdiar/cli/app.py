"""The `bench` command."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import TYPE_CHECKING

from ..errors import VisdiarError
from . import commands
from .terminal import complain

if TYPE_CHECKING:
    import typer

WITH_WORKERS = ("run", "check", "diarize", "robustness", "reproduce")


def build(only: str | None = None) -> "typer.Typer":
    """The app with one command if `only` names one, since loading costs time, else with all."""
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    # Typer loads pydantic for any value but a flag's, and an absent --help would be None.
    defaults = {"help": False, "list": {"help": False}}
    app.callback(
        help="The benchmark for who speaks or signs when, from video.",
        context_settings={"default_map": defaults},
    )(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        app.command(name, **getattr(module, "SETTINGS", {}))(module.command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A user's mistake ends in one message and exit code 1."""
    if arguments is None:  # The process is ours.
        _hurry(arguments := sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe would refuse most names.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build(next(iter(arguments), None))(arguments, prog_name="bench")
    except (VisdiarError, OSError) as error:
        complain(f"Error: {error}")
        sys.exit(1)


def _hurry(arguments: list[str]) -> None:
    from ..running.workers.launching import YOUNG_OBJECTS, launch_early

    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Else Python searches every object for garbage as it exits.
    local = not any(each.startswith(("--help", "--scheduler")) for each in arguments)
    if local and arguments[1:] and arguments[0] in WITH_WORKERS:
        launch_early(arguments)
