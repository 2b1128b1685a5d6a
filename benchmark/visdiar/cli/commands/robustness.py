"""`bench robustness`"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from .. import options
from ..terminal import console, print_json, warn


def command(
    system: options.Systems,
    dataset: options.Dataset = options.DEFAULT_DATASET,
    train: options.Train = None,
    assignments: options.Parameters = None,
    face_height: Annotated[
        float | None, typer.Option(help="The dataset's face height in pixels. Default: measured.")
    ] = None,
    height: Annotated[
        list[float] | None,
        typer.Option(help="A face height to shrink to; repeatable. Default: 160, 80, 40, 30, 20."),
    ] = None,
    audio_loss: Annotated[
        list[float] | None,
        typer.Option(help="A share to silence; repeatable. Default: 0.25, 0.5, 0.75, 1."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the silenced stretches.")] = 0,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The HTML file to write.")
    ] = Path("robustness.html"),
    data: options.Data = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
) -> None:
    """Chart each system's error against face height and against the share of audio lost."""
    from ...errors import InputError
    from ...robustness.sweeps import HEIGHTS, LOSSES, sweep
    from ...running import Runner, parse_assignments

    if output.suffix.lower() not in {".html", ".htm"}:
        raise InputError(f"The report is a web page, so {output} should end in .html.")
    with (
        redirect_stdout(sys.stderr),
        Runner(data=data or (), jobs=jobs, timeout=timeout, progress=True) as runner,
    ):
        curves = sweep(
            runner,
            system,
            dataset,
            train=train,
            parameters=parse_assignments(assignments or ()),
            face_height=face_height,
            heights=height or HEIGHTS,
            losses=audio_loss or LOSSES,
            seed=seed,
        )
    for message in curves.notes + curves.failures:
        warn(message)
    if as_json:
        print_json(curves.summary())
    else:
        for table in curves.tables():
            console().print(table)
    typer.echo(f"Charts: {curves.write(output).resolve()}", err=as_json)
    if curves.failures:
        raise typer.Exit(1)
