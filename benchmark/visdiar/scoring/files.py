"""Scoring files with no dataset set up: the Python side of `bench score`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..errors import InputError, some
from ..formats.rows import Contents
from ..formats.text import Paths
from ..formats.turn_files import read_contents
from ..formats.uem import read_uem
from ..regions import ALL_TIME, without
from ..settings import Settings
from ..turns import Turns
from .counting import tally_recording
from .signature import reference_digest, signature_line
from .tally import Tally, rates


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
) -> Scorecard:
    """Score files, folders or globs. The UEM, else the reference, lists the recordings."""
    settings = settings or Settings()
    truth, claims = read_contents(reference), read_contents(output)
    regions = None if uem is None else read_uem(uem)
    references = _with_ids(truth, regions or (() if claims.anonymous else claims.turns))
    scored = regions or dict.fromkeys(references, ALL_TIME)
    if not scored:
        raise InputError(
            "The reference holds no turn. Check its path, or list recordings in a UEM."
        )
    scored = {
        id: without(scored[id], truth.unscored[id]) if id in truth.unscored else scored[id]
        for id in sorted(scored)
    }
    outputs = _with_ids(claims, scored)
    notes = match_recordings(scored, references, "reference", "scored as silence")
    notes += match_recordings(scored, outputs, "output", "counted as all missed")

    nobody = Turns()
    references = {id: references.get(id, nobody) for id in scored}
    tallies = {
        id: tally_recording(references[id], outputs.get(id, nobody), within, settings, named=named)
        for id, within in scored.items()
    }
    claimed = any(tally.output for tally in tallies.values())
    if not claimed and any(outputs.get(id) for id in scored):
        notes.append("No turn of the output is in scored time. Are its times in seconds?")
    if named and claimed and not any(tally.correct for tally in tallies.values()):
        notes.append("No label of the output is ever the right name. Does the system name people?")
    digests = {id: reference_digest(references[id], within) for id, within in scored.items()}
    return Scorecard(signature_line("files", digests, settings), tallies, tuple(notes))


def match_recordings(
    listed: Collection[str], found: Collection[str], what: str, if_missing: str
) -> list[str]:
    """Notes on recordings that are missing or extra. Refuses ids of which none is listed."""
    missing = [id for id in listed if id not in found]
    extra = [id for id in found if id not in listed]
    if extra and len(missing) == len(listed):
        raise InputError(
            f"The {what} matches no recording. It has {some(extra)}; expected are {some(listed)}. "
            "Ids must be equal, letter case included."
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


def _with_ids(contents: Contents, ids: Collection[str]) -> Mapping[str, Turns]:
    """A lone file that names no recording is about the only one there is."""
    if contents.anonymous and len(ids) == 1:
        return dict(zip(ids, contents.turns.values(), strict=True))
    return contents.turns
