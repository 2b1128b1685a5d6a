"""`bench run`"""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from .. import options
from ..terminal import complain, print_json, warn
from .report import show

if TYPE_CHECKING:
    from ...results.result import Result

FAILED, NOTHING_TO_RUN = 1, 3
DEGRADING = "Degrade the inputs (changes the signature)"


def command(
    system: options.Systems,
    dataset: options.Dataset = options.DEFAULT_DATASET,
    train: options.Train = None,
    assignments: options.Parameters = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,C", help="Run each value of a parameter; repeatable."),
    ] = None,
    threshold: options.Threshold = None,
    told: options.Told = None,
    finder: options.Finder = None,
    name: Annotated[str | None, typer.Option(help="The result's name.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace another result of that name.")
    ] = False,
    data: options.Data = None,
    results: options.Results = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    as_json: options.Json = False,
    scale: Annotated[
        float, typer.Option(help="Shrink frames by this factor.", rich_help_panel=DEGRADING)
    ] = 1.0,
    fps: Annotated[
        float | None, typer.Option(help="Drop frames to this rate.", rich_help_panel=DEGRADING)
    ] = None,
    audio_loss: Annotated[
        float, typer.Option(help="Silence this share of the sound.", rich_help_panel=DEGRADING)
    ] = 0.0,
    seed: Annotated[
        int | None, typer.Option(help="Seeds the silenced stretches.", rich_help_panel=DEGRADING)
    ] = None,
) -> None:
    """Train, predict, score, save, and refresh the leaderboard."""
    from ...results.store import RUNS
    from ...robustness import degrade
    from ...running import Conditions, NotRun, Runner, parse_assignments, parse_sweeps, run_each

    done: list[Result] = []
    failed = False
    stdout = sys.stdout  # What a system prints goes to stderr, here as in its workers.
    with (
        redirect_stdout(sys.stderr),
        Runner(
            data=data or (), jobs=jobs, timeout=timeout, scheduler=scheduler, progress=True
        ) as runner,
    ):
        protocol = runner.protocol(dataset)
        for outcome in run_each(
            runner,
            system,
            degrade(protocol, scale=scale, fps=fps, audio_loss=audio_loss, seed=seed),
            train=train,
            parameters=parse_assignments(assignments or ()),
            name=name,
            results=results or RUNS,
            replace=replace,
            sweep=parse_sweeps(sweep or ()),
            conditions=Conditions(told, finder, threshold),
        ):
            if isinstance(outcome, NotRun):
                verdict = "Skipped" if outcome.skipped else "Error in"
                complain(f"{verdict} {outcome.system}: {outcome.reason}")
                failed |= not outcome.skipped
                continue
            done.append(outcome)
            failed |= bool(outcome.failures)
            _remark(outcome)
            if as_json:
                with redirect_stdout(stdout):
                    print_json(outcome.summary())
    if done:
        show(done, results, data or (), quiet=as_json)
    if failed or not done:
        raise typer.Exit(FAILED if failed else NOTHING_TO_RUN)


def _remark(result: "Result") -> None:
    from ...errors import some
    from ...locations import cache_folder
    from ...running.local_paths import CACHE

    for note in filter(None, (*result.notes, result.seating_note)):
        warn(f"{result.name}: {note}")
    for reason in dict.fromkeys(result.failures.values()):
        ids = some((id for id, why in result.failures.items() if why == reason), 20)
        complain(
            f"Error: {result.name} failed on {ids}: {reason.replace(CACHE, str(cache_folder()))}"
        )
    if result.unranked:
        warn(f"{result.name} is not ranked: {result.unranked}.")
