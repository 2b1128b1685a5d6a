"""`bench check`"""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from .. import options
from ..terminal import complain, print_json


def command(
    systems: Annotated[
        list[str] | None, typer.Argument(help="Names, `all`, or file.py:Class.", show_default=False)
    ] = None,
    system: Annotated[
        list[str] | None, typer.Option("--system", "-s", help="The same, as in `bench run`.")
    ] = None,
    dataset: options.Dataset = options.DEFAULT_DATASET,
    train: options.Train = None,
    assignments: options.Parameters = None,
    told: options.Told = None,
    finder: options.Finder = None,
    cuts: Annotated[int, typer.Option(min=2, help="Cuts for an online system.")] = 8,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the cuts.")] = 0,
    data: options.Data = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Test that a system keeps the contract: valid, repeatable, honest about inputs and latency."""
    from ...errors import InputError, MissingData, Unsupported, VisdiarError
    from ...registry import expand_systems
    from ...running import Conditions, check, parse_assignments

    if not (names := expand_systems([*(systems or ()), *(system or ())])):
        raise InputError("Name a system, as in `bench check --system my_system.py:MySystem`.")
    verdicts = []
    for name in names:
        try:
            with redirect_stdout(sys.stderr):
                findings = check(
                    name,
                    dataset,
                    train=train,
                    parameters=parse_assignments(assignments or ()),
                    conditions=Conditions(told, finder),
                    data=data or (),
                    cuts=cuts,
                    seed=seed,
                    jobs=jobs,
                    timeout=timeout,
                    progress=True,
                )
        except (Unsupported, MissingData) as error:
            complain(f"Skipped {name}: {error}")
            continue
        except VisdiarError as error:
            complain(f"Error in {name}: {error}")
            verdicts.append(False)
            continue
        verdicts.append(not any(each.breach for each in findings))
        if as_json:
            breaches = {each.clause: each.breach or None for each in findings}
            print_json({"system": name, "passed": verdicts[-1], "breaches": breaches})
            continue
        typer.secho(name, bold=True)
        for each in findings:
            line = f"FAIL  {each.clause}: {each.breach}" if each.breach else f"ok    {each.clause}"
            typer.secho(f"  {line}", fg="red" if each.breach else "green")
    if not (verdicts and all(verdicts)):
        raise typer.Exit(1)
