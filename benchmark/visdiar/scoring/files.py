"""Scoring files with no dataset set up: the Python side of `bench score`."""

from collections.abc import Collection
from dataclasses import dataclass

from ..errors import InputError, some
from ..formats.ava import ava_scores, read_ava_labels, read_ava_predictions
from ..formats.clocks import require_finished, require_one_clock
from ..formats.rows import Contents, with_names
from ..formats.text import Paths
from ..formats.tiered.tiers import NoSuchTier, TierMap
from ..formats.turn_files import read_contents
from ..formats.uem import read_uem
from ..regions import ALL_TIME, without
from ..settings import Settings
from ..turns import Turns
from .counting import tally_recording
from .definitions import rates
from .precision_recall import ava_average_precision
from .signature import reference_digest, signature_line
from .tally import Tally


@dataclass(frozen=True)
class Scorecard:
    """The scores of one output."""

    signature: str
    tallies: dict[str, Tally]
    notes: tuple[str, ...]
    """Recordings that are missing or left out, and other things to check."""

    @property
    def total(self) -> dict[str, float | None]:
        """The pooled rates, in percent."""
        return rates(self.tallies.values())

    def summary(self) -> dict[str, object]:
        """The object that `--json` prints."""
        return {
            "signature": self.signature,
            "total": self.total,
            "recordings": {id: rates([tally]) for id, tally in self.tallies.items()},
            "notes": self.notes,
        }

    def by_recording(self) -> list[dict[str, str | float | None]]:
        """A row of rates for each recording."""
        return [{"recording": id, **rates([tally])} for id, tally in self.tallies.items()]

    def by_person(self) -> list[dict[str, str | float | None]]:
        """A row for each person of each recording, and for each label that stands for nobody."""
        return [
            {"recording": id, "person": each.name, "label": each.label}
            | each.rates
            | {"reference_seconds": each.reference, "output_seconds": each.output}
            for id, tally in self.tallies.items()
            for each in tally.people
        ]


def score_files(
    reference: Paths,
    output: Paths,
    uem: Paths | None = None,
    settings: Settings | None = None,
    *,
    named: bool = False,
    tiers: TierMap | None = None,
    output_tiers: TierMap | None = None,
) -> Scorecard:
    """Score files, folders or globs. The UEM, else the reference, lists the recordings.

    `tiers` names each person's tiers in the reference, and in an output that has those tiers too.
    """
    settings = settings or Settings()
    truth, claims = _read_both(reference, output, tiers, output_tiers)
    regions = None if uem is None else read_uem(uem)
    if regions or (truth.anonymous and not claims.anonymous):
        truth = truth.with_ids(regions or claims.turns)
    scored = regions or dict.fromkeys(truth.turns, ALL_TIME)
    if not scored:
        raise InputError(
            "The reference holds no turn. Check its path, or list recordings in a UEM."
        )
    scored = {
        id: without(scored[id], truth.unscored[id]) if id in truth.unscored else scored[id]
        for id in sorted(scored)
    }
    outputs = claims.with_ids(scored).turns
    notes = [*truth.notes, *claims.notes]
    notes += match_recordings(scored, truth.turns, "reference", "scored as silence")
    notes += match_recordings(scored, outputs, "output", "counted as all missed")

    nobody = Turns()
    references = {id: truth.turns.get(id, nobody) for id in scored}
    outputs = {id: outputs.get(id, nobody) for id in scored}
    if named:
        outputs = {id: with_names(own, references[id].people) for id, own in outputs.items()}
    require_one_clock(references, outputs, scored)
    if truth.tiered and not regions:
        require_finished(references, outputs)
    tallies = {
        id: tally_recording(references[id], outputs[id], within, settings, named=named)
        for id, within in scored.items()
    }
    claimed = any(tally.output for tally in tallies.values())
    if not claimed and any(outputs.values()):
        notes.append("No turn of the output is in scored time.")
    if named and claimed and not any(tally.correct for tally in tallies.values()):
        notes.append("No label of the output is ever the right name. Does the system name people?")
    digests = {id: reference_digest(references[id], within) for id, within in scored.items()}
    return Scorecard(signature_line("files", digests, settings), tallies, tuple(notes))


def score_ava(labels: Paths, predictions: Paths) -> dict[str, float | None]:
    """AVA-ActiveSpeaker's average precision in percent, and the number of rows, from its files."""
    truth = read_ava_labels(labels)
    scores = ava_scores(truth, read_ava_predictions(predictions))
    return {"average_precision": ava_average_precision(scores, truth.values), "rows": len(scores)}


def match_recordings(
    listed: Collection[str], found: Collection[str], what: str, if_missing: str
) -> list[str]:
    """Notes on recordings that are missing or extra. Refuses ids of which none is listed."""
    missing = [id for id in listed if id not in found]
    extra = [id for id in found if id not in listed]
    if extra and len(missing) == len(listed):
        raise InputError(
            f"The {what} matches no recording. It has {some(extra)}; expected are {some(listed)}. "
            "Give the recordings the same ids in both."
        )
    kinds = (
        (missing, f"Not in the {what}, so {if_missing}"),
        (extra, f"Extra in the {what}, so left out"),
    )
    return [
        f"{verdict}: {len(ids)} recording{'s' * (len(ids) > 1)} ({some(ids)})."
        for ids, verdict in kinds
        if ids
    ]


def _read_both(
    reference: Paths, output: Paths, tiers: TierMap | None, output_tiers: TierMap | None
) -> tuple[Contents, Contents]:
    truth = read_contents(reference, tiers)
    try:
        claims = read_contents(output, output_tiers or tiers)
    except NoSuchTier:
        if output_tiers or not truth.tiered:
            raise
        claims = read_contents(output)
    if (tiers and not truth.tiered and not claims.tiered) or (output_tiers and not claims.tiered):
        raise InputError("These files have no tiers to choose from. Leave that option out.")
    return truth, claims
