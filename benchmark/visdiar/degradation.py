"""Protocols with smaller frames, fewer frames, or stretches of silence in place of their sound."""

import math
import random
from dataclasses import replace
from functools import cache

from .errors import InputError
from .protocol import Example, Fold, Protocol
from .recording import Microphone, Recording, View

BLOCK_SECONDS = 30.0
"""Each such block of a recording loses the same share of its sound, in one stretch."""
LONGEST_SECONDS = 48 * 3600.0
"""How far stretches are drawn for a recording whose end is not known without its media."""


def degrade(
    protocol: Protocol,
    *,
    scale: float = 1.0,
    fps: float | None = None,
    audio_loss: float = 0.0,
    seed: int | None = None,
) -> Protocol:
    """The protocol with every recording degraded, for training too, and with a new signature.

    Frames shrink by `scale` and drop to at most `fps` a second. All of a recording's microphones
    fall silent together for the share `audio_loss` of the time, in stretches that `seed` places.
    The reference stays as it is. With nothing to degrade, the protocol itself is returned.
    """
    if not 0 < scale <= 1:
        raise InputError(f"The scale must be above 0 and at most 1, such as 0.5, not {scale:g}.")
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"The frame rate must be a number above 0, not {fps:g}.")
    if not 0 <= audio_loss <= 1:
        raise InputError(f"Audio loss is a share from 0 to 1, such as 0.25, not {audio_loss:g}.")
    if seed is not None and not audio_loss:
        raise InputError("--seed places the stretches of --audio-loss, which is not given.")
    options = [f"scale={_exact(scale)}"] if scale < 1 else []
    options += [f"fps={_exact(fps)}"] if fps else []
    options += [f"audio-loss={_exact(audio_loss)} seed={seed or 0}"] if audio_loss else []
    if not options:
        return protocol
    if protocol.variant:
        raise InputError(
            f"{protocol.name} is degraded already ({protocol.variant}). "
            "Degrade the original, with all options at once."
        )

    def view(each: View) -> View:
        rate = min(filter(None, (each.max_fps, fps)), default=None)
        return replace(each, scale=each.scale * scale, max_fps=rate and float(rate))

    def recording(each: Recording) -> Recording:
        lost = _stretches(each, audio_loss, seed or 0) if audio_loss else ()

        def microphone(own: Microphone) -> Microphone:
            return replace(own, silenced=own.silenced + lost)

        return each.mapped(view, microphone)

    @cache
    def example(each: Example) -> Example:
        return replace(each, recording=recording(each.recording))

    folds = tuple(
        Fold(fold.name, *(tuple(map(example, part)) for part in (fold.train, fold.test, fold.dev)))
        for fold in protocol.folds
    )
    unlabelled = tuple(map(recording, protocol.unlabelled))
    return replace(protocol, folds=folds, unlabelled=unlabelled, variant=" ".join(options))


def reapply(protocol: Protocol, variant: str) -> Protocol:
    """The protocol degraded as a stored result's `variant` says, such as "scale=0.5 fps=12.5"."""
    try:
        options = dict(word.split("=") for word in variant.split())
        scale, loss = float(options.pop("scale", 1)), float(options.pop("audio-loss", 0))
        fps = float(options.pop("fps")) if "fps" in options else None
        seed = int(options.pop("seed")) if "seed" in options else None
        if options:
            raise ValueError(f"unknown option {next(iter(options))!r}")
    except ValueError as error:
        raise InputError(
            f"The variant {variant!r} cannot be read ({error}). Was it made by a newer visdiar?"
        ) from error
    return degrade(protocol, scale=scale, fps=fps, audio_loss=loss, seed=seed)


def _exact(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _stretches(recording: Recording, share: float, seed: int) -> tuple[tuple[float, float], ...]:
    """A stretch wraps round its block, so every moment is as likely to be lost as any other.

    Its start does not depend on the share, so a larger loss contains each smaller one.
    """
    # Python promises that this generator's `random()` never changes; NumPy's may.
    draw = random.Random(f"{seed} {recording.id}").random
    end = recording.end if math.isfinite(recording.end) else recording.start + LONGEST_SECONDS
    stretches = []
    for block in range(math.ceil((end - recording.start) / BLOCK_SECONDS)):
        begin = recording.start + block * BLOCK_SECONDS
        length, first = min(BLOCK_SECONDS, end - begin), draw()
        for low, high in ((0.0, first + share - 1), (first, min(first + share, 1))):
            if low < high:
                stretches.append((begin + low * length, begin + high * length))
    return tuple(stretches)
