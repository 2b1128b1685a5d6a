"""Running systems at falling face heights and rising audio loss."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence

from .. import registry
from ..degradation import degrade
from ..errors import InputError, MediaError, MissingData, Unsupported, some
from ..inputs.kinds import inputs_of
from ..protocol import Protocol
from ..results.result import Result
from ..running.batch import NotRun, run_each
from ..running.preflight import ready
from ..running.runner import Dataset, Runner
from .curves import Curves, Point

HEIGHTS = (160.0, 80.0, 40.0, 30.0, 20.0)
LOSSES = (0.25, 0.5, 0.75, 1.0)
PICTURES = frozenset(inputs_of("picture"))
SOUNDS = frozenset(inputs_of("sound"))
MEASURED = 12
"""The most recordings whose faces are measured."""


def sweep(
    runner: Runner,
    systems: Sequence[str],
    dataset: Dataset = "demo/meeting",
    *,
    train: Dataset | None = None,
    parameters: Mapping[str, object] | None = None,
    face_height: float | None = None,
    heights: Sequence[float] = HEIGHTS,
    losses: Sequence[float] = LOSSES,
    seed: int = 0,
) -> Curves:
    """Each system's rates on the dataset as it is, and degraded step by step. Nothing is saved.

    `face_height` is that of the dataset in pixels, measured if not given. Frames are shrunk to each
    of the smaller `heights`, and each share in `losses` of the sound is silenced.
    """
    for height in (*heights, *([] if face_height is None else [face_height])):
        if not 0 < height < math.inf:
            raise InputError(f"A face height is a number of pixels above 0, not {height:g}.")
    protocol = runner.protocol(dataset)
    lossy = {s: degrade(protocol, audio_loss=s, seed=seed) for s in sorted(set(losses) - {0})}
    curves = Curves(protocol.name, protocol.caveat, seed)

    def run(variant: Protocol) -> Iterator[Result]:
        where = f" at {variant.variant}" if variant.variant else ""
        for each in run_each(runner, systems, variant, train=train, parameters=parameters):
            if isinstance(each, NotRun):
                if not each.skipped:
                    curves.failures.append(f"{each.system} failed{where}: {each.reason}")
                elif f"Skipped {each.system}: {each.reason}" not in curves.notes:
                    curves.notes.append(f"Skipped {each.system}{where}: {each.reason}")
                continue
            for reason in dict.fromkeys(each.failures.values()):
                curves.failures.append(f"{each.name} failed{where}, counted as missed: {reason}")
            yield each

    clean = list(run(protocol))
    if not clean:
        raise Unsupported("\n".join(curves.failures + curves.notes))
    curves.notes.extend(f"{each.name}: {each.unranked}." for each in clean if each.unranked)
    used = {kind for each in clean for kind in each.method.inputs}
    if not used & (PICTURES | SOUNDS):
        raise Unsupported(
            f"{some(each.name for each in clean)} read no video and no sound of {protocol.name}, "
            "so there is nothing to degrade. Choose another system or dataset."
        )

    def points(steps: Mapping[float, Protocol]) -> list[Point]:
        # A system whose inputs a step leaves alone finds its outputs in the cache.
        return [
            Point.of(result, x)
            for x, variant in steps.items()
            for result in (clean if variant is protocol else run(variant))
        ]

    if used & PICTURES:
        full = face_height or _face_height(protocol)
        smaller = [h for h in sorted(set(heights), reverse=True) if h < full]
        shrunk = {h: degrade(protocol, scale=float(f"{h / full:.3g}")) for h in smaller}
        curves.by_face_height.extend(points({round(full, 1): protocol, **shrunk}))
    if used & SOUNDS:
        curves.by_audio_loss.extend(points({0.0: protocol, **lossy}))
    return curves


def _face_height(protocol: Protocol) -> float:
    remedy = "Or give the faces' height in pixels with --face-height."
    filmed = [e.recording.only({"video"}) for e in protocol.tests if "video" in e.recording.inputs]
    measure, found = registry.load("measure", "face-height"), []
    for recording in filmed[:: max(1, math.ceil(len(filmed) / MEASURED))]:
        try:
            found.append(measure(*ready(protocol, [recording], jobs=1)))
        except MediaError:
            continue  # The run itself reports it.
        except MissingData as error:
            raise MissingData(f"{error} {remedy}") from error
    if not (known := [height for height in found if math.isfinite(height)]):
        raise Unsupported(f"No face was found in {protocol.name}. Check its videos. {remedy}")
    return float(statistics.median(known))
