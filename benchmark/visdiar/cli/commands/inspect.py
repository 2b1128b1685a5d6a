"""`bench inspect`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import options
from ..terminal import complain, console, print_json, warn

if TYPE_CHECKING:
    from ...protocol import Protocol
    from ...running import Runner

PICTURES = Path("reports/inspection")


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[DATASET]", help="The same as --dataset.")
    ] = None,
    dataset: options.Dataset = options.DEFAULT_DATASET,
    recording: Annotated[
        str | None, typer.Option(help="The recording to draw. Default: the first with video.")
    ] = None,
    overlay: Annotated[
        bool, typer.Option("--overlay", help="Draw what the features see, not who sits where.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help=f"The picture (.png, .jpg) or overlay video (.mp4). Default: in {PICTURES}.",
        ),
    ] = None,
    start: Annotated[
        float | None, typer.Option(min=0, help="Seconds to draw from. Default: the first turn.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.1, help="The overlay's length.")] = 20.0,
    motion: Annotated[
        bool, typer.Option("--motion", help="Set motion against speech; decodes all test video.")
    ] = False,
    results: options.Results = None,
    data: options.Data = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Describe a dataset: lengths, people, speech and overlap, files, and who sits where."""
    from dataclasses import asdict

    from ... import inspection
    from ...registry import load_protocol
    from ...results.store import Store
    from ...running import Runner

    protocol = load_protocol(name or dataset, data or ())
    with Runner(jobs=jobs, progress=True) as runner:
        picture = _draw(protocol, runner, recording, overlay, output, start, seconds)
        moving = inspection.motion_overlap(protocol, runner) if motion else None
    facts = inspection.describe(protocol)
    stored = Store(results).entries(facts.signature) if facts.signature else ()
    misplaced = [each.result for each in stored if each.result.seating]
    for result in misplaced:
        warn(f"The seating looks wrong by the result of {result.name}. {result.seating_note}")
    if as_json:
        extras = {"picture": picture and str(picture), "motion": moving and asdict(moving)}
        print_json(asdict(facts) | extras | {"seating": {e.name: e.seating for e in misplaced}})
    else:
        console().print(inspection.facts_table(facts))
        console().print(*inspection.file_lines(facts), sep="\n", soft_wrap=True)
        if moving:
            console().print("", inspection.motion_table(moving, protocol))
        if picture:
            print(f"{'Overlay' if overlay else 'Who sits where'}: {picture}")
    if moving and moving.failures:
        for id, reason in moving.failures.items():
            complain(f"Error: the motion of {id} is left out: {reason}")
        raise typer.Exit(1)


def _draw(
    protocol: "Protocol",
    runner: "Runner",
    id: str | None,
    overlay: bool,
    output: Path | None,
    start: float | None,
    seconds: float,
) -> Path | None:
    from dataclasses import replace

    from ... import inspection
    from ...errors import MediaError, MissingData, Unsupported
    from ...results.store import slug

    recording = inspection.sample_recording(protocol, id)
    recording = recording if start is None else replace(recording, start=start)
    name = f"{slug(protocol.name)}-{slug(recording.id)}{'-overlay' * overlay}.png"
    path = (output or PICTURES / name).resolve()
    try:
        recording = inspection.with_found_people(recording, runner)
    except (MissingData, MediaError) as error:
        warn(f"The people of {recording.id} could not be sought. {error}")
    if overlay:
        inspection.write_overlay(recording, path, seconds, protocol.caveat)
        return path
    try:
        inspection.write_seating(recording, path, protocol.caveat)
    except (Unsupported, OSError) as error:
        if output:
            raise
        if isinstance(error, OSError):
            warn(f"The picture of who sits where could not be written: {error}")
        return None
    return path
