"""`bench list`"""

import typer

from .. import options
from ..terminal import print_json

# Typer loads pydantic for any declared argument, which would double this command's time.
SETTINGS = {"context_settings": {"allow_extra_args": True}, "options_metavar": "[OPTIONS] [SYSTEM]"}


def command(context: typer.Context, as_json: options.Json = False) -> None:
    """Show the registered systems and protocols, or one system's inputs and parameters."""
    from ... import registry

    if len(context.args) > 1:
        context.fail("Name one system at most.")
    for system in context.args:
        from ...running import describe_system

        facts = describe_system(system)
        if as_json:
            return print_json(facts)
        parameters = facts.pop("parameters")
        _section(system, facts)
        return _section("Parameters, with their defaults (--set NAME=VALUE)", parameters)

    systems = {name: registry.summary("system", name) for name in registry.names("system")}
    protocols = {name: registry.summary("dataset", name) for name in registry.names("dataset")}
    if as_json:
        return print_json({"systems": systems, "protocols": protocols})
    _section("Systems (`bench list NAME` shows inputs and parameters)", systems)
    return _section("Protocols (or any folder with dataset.toml)", protocols)


def _section(title: str, rows: dict[str, object] | dict[str, str]) -> None:
    typer.secho(title, bold=True)
    width = max(map(len, rows), default=0)
    for name, value in rows.items():
        text = (", ".join(value) or "none") if isinstance(value, tuple) else value
        typer.echo(f"  {name:{width}}  {text}")
    typer.echo()
