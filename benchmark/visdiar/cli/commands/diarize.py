"""`bench diarize`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ...errors import InputError
from .. import options
from ..terminal import complain, print_json, warn

if TYPE_CHECKING:
    from ...labelling import Estimate, Labelling


def command(
    videos: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or globs. Each video is a session.")
    ] = None,
    people: Annotated[
        str | None,
        typer.Option(
            help="How many, or their names in reading order: Ana,Ben. Default: all who are found."
        ),
    ] = None,
    together: Annotated[
        bool, typer.Option("--together", help="The videos are the cameras of one session.")
    ] = False,
    dataset: Annotated[
        str | None,
        typer.Option(
            "--dataset", "-d", help="Learn from a dataset's annotations, and label the rest."
        ),
    ] = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A .eaf, .TextGrid, .rttm or .csv file, or a folder."),
    ] = Path(),
    format: Annotated[
        str | None, typer.Option(help="Of the files in a folder. Default: eaf.")
    ] = None,
    add_to: Annotated[
        Path | None, typer.Option(help="Write a copy of this .eaf or .TextGrid with tiers added.")
    ] = None,
    begun: Annotated[
        Path | None,
        typer.Option(
            "--finish",
            help="Label the rest of this partly annotated .eaf or .TextGrid, in a copy.",
        ),
    ] = None,
    tiers: Annotated[
        str | None, typer.Option(help="For --finish: the tiers that are people, as in A,B.")
    ] = None,
    annotated_video: Annotated[
        Path | None, typer.Option(help="Also draw the labels into this .mp4 file, or folder.")
    ] = None,
    modality: Annotated[
        Literal["speech", "sign"] | None, typer.Option(help="Default: judged from the video.")
    ] = None,
    system: Annotated[
        str | None, typer.Option("--system", "-s", help="Default: the best that the input allows.")
    ] = None,
    assignments: options.Parameters = None,
    train: Annotated[str | None, typer.Option(help="Learn from this annotated dataset.")] = None,
    data: options.Data = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Label who speaks or signs when in your own videos. Never overwrites."""
    from ...labelling import Destination, diarize, diarize_dataset, finish, sessions
    from ...running import parse_assignments

    to = Destination(output, format, add_to, annotated_video)
    how: dict[str, Any] = {"system": system, "parameters": parse_assignments(assignments or ())}
    how |= {"train": train, "modality": modality, "data": data or (), "jobs": jobs}
    how["progress"] = True
    if tiers and not begun:
        raise InputError("--tiers names tiers of the file that --finish is given. Add --finish.")
    if dataset is None:
        recordings = sessions(videos or (), people, together=together)
        done = (
            finish(recordings, begun, to, tiers=tiers, **how)
            if begun
            else diarize(recordings, to, **how)
        )
    elif videos or people or together or begun:
        raise InputError(
            "--dataset lists its own videos and people. To label other videos after learning from "
            "a dataset, use --train."
        )
    else:
        done = diarize_dataset(dataset, to, **how)
    for note in done.notes:
        warn(note)
    for id, names in done.estimate.seating.items() if done.estimate else ():
        places = " and ".join(f"{who} is where {name} is listed" for name, who in names.items())
        warn(f"By your annotations of {id}, {places}. Correct the order, and run again.")
    if as_json:
        print_json(done.summary())
    else:
        _show(done)
    for id, reason in done.failures.items():
        complain(f"Error: {id} was not labelled: {reason}")
    if done.failures:
        raise typer.Exit(1)


def _show(done: "Labelling") -> None:
    if done.estimate and done.estimate.error is not None and not done.estimate.beats_chance:
        typer.echo(
            "These labels are no better than chance: on your annotations, an answer that never "
            "changes did as well. Do not rely on them.\n"
        )
    for system, why in dict.fromkeys((each.system, each.why) for each in done.labelled.values()):
        typer.echo(f"Used {system}: {why.rstrip('.')}.")
        for id, each in done.labelled.items():
            if (each.system, each.why) == (system, why):
                drawn = f", drawn in {each.video}" if each.video else ""
                typer.echo(f"  {id}: {len(each.turns)} turns in {each.file}{drawn}")
                if each.picture:
                    typer.echo(f"  Who is who: {each.picture}")
    for file in done.kept.values():
        typer.echo(f"Kept {file}, which exists already.")
    if done.estimate:
        typer.echo(_expectation(done.estimate))


def _expectation(estimate: "Estimate") -> str:
    def shown(value: float | None, unit: str, digits: int = 1) -> str:
        return "undefined" if value is None else f"{value:.{digits}f}{unit}"

    turns, errors = estimate.turns, estimate.candidates.items()
    part, parts = ("group", "groups") if estimate.held_out == "groups" else ("stretch", "stretches")
    count = f"{estimate.groups} " if estimate.held_out == "groups" else "the annotated "
    recordings = f"{estimate.recordings} annotated recording{'s' * (estimate.recordings > 1)}"
    lines = [
        "",
        f"What to expect, from {recordings}, "
        f"leaving out each of {count}{parts} in turn, with pauses scored:",
        f"  Turns found            {turns.found} of {turns.found + turns.missed}",
        f"  Turns missed           {turns.missed}",
        f"  Spurious turns         {turns.spurious}",
        f"  Median boundary error  {shown(turns.median_boundary_error, ' s', 2)}",
        f"  Error by time          {shown(estimate.error, '%')}",
        f"  Error of chance        {shown(estimate.chance, '%')}",
    ]
    if len(errors) > 1:
        lines += [
            f"Each {part} was labelled by the system that did best on the others. On all {parts}: "
            + ", ".join(f"{name} {shown(error, '%')}" for name, error in errors)
            + "."
        ]
    return "\n".join([*lines, estimate.caveat]).rstrip()
