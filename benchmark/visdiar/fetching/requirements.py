"""Working out what a run lacks, and fetching it: the Python side of `bench fetch`."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from .. import registry
from ..errors import InputError, MissingData, Unsupported
from ..protocol import Download, Protocol
from ..recording import Recording
from ..running.batch import configure_each
from ..running.conditions import Conditions
from ..running.planning import Plan, plan
from ..running.workers.process import blamed
from ..system import System
from ..transfer.downloads import download, from_mirror, sizes
from ..transfer.integrity import is_there
from ..transfer.models import model_file
from .missing import MissingAnnotations


@dataclass(frozen=True)
class Offer:
    """What is about to be downloaded."""

    what: str
    downloads: Sequence[Download]
    sizes: Sequence[int | None]
    """Bytes of each file; None where the server does not say."""
    licence: str

    @property
    def size(self) -> int:
        return sum(filter(None, self.sizes))

    def __str__(self) -> str:
        count, unknown = len(self.downloads), self.sizes.count(None)
        size = decimal(self.size) + (f" and {unknown} of unknown size" if unknown else "")
        size = "size unknown" if unknown == count else size
        licence = f" Licence: {self.licence}." if self.licence else ""
        return f"{self.what}: {count} file{'s' * (count > 1)}, {size}.{licence}"


@blamed()
def fetch(
    dataset: str | Path | None = None,
    systems: Sequence[str] = (),
    *,
    train: str | Path | None = None,
    parameters: Mapping[str, object] | None = None,
    conditions: Conditions | None = None,
    data: Iterable[Path | str] = (),
    annotations_only: bool = False,
    mirror: str | None = None,
    approve: Callable[[Offer], bool] = lambda offer: True,
    progress: bool = False,
) -> list[Path]:
    """Download what these systems need to run on a dataset; without systems, all of its media.

    Without a dataset, download only the systems' models. `approve` sees each batch first, and
    may turn it down. Returns the paths that are new.
    """
    if dataset is None and (annotations_only or train or not systems):
        raise InputError("Name a protocol, as in `bench fetch ami/gebre2014`. See `bench list`.")
    configured, broken = configure_each(systems, parameters or {})
    if broken:
        raise InputError(broken[0].reason)
    errand, data = _Errand(mirror, approve, progress), list(data)
    protocols = [errand.open(name, data) for name in (dataset, train) if name is not None]
    if annotations_only:
        return errand.fetched

    owners = list(filter(None, protocols))
    if configured and protocols and None not in protocols:
        plans = _plans(configured, conditions, *owners)
        read = [(each, list(each.read())) for each in plans]
        models = [m for each, own in read for m in each.downloads(r for _, r in own)]
        recordings = [pair for _, own in read for pair in own]
    else:
        models = [model for each in configured.values() for model in each.downloads()]
        recordings = [(p, e.recording) for p in owners if not configured for e in p.examples]
    steps = [partial(errand.get_model, model) for model in dict.fromkeys(models)]
    for name, owner in {each.name: each for each in owners}.items():
        steps += [partial(errand.get_media, owner, [r for p, r in recordings if p.name == name])]
    failures = []
    for step in steps:
        try:
            step()
        except MissingData as error:
            failures.append(str(error))
    if failures:
        raise MissingData("\n".join(failures))
    return errand.fetched


@dataclass
class _Errand:
    mirror: str | None
    approve: Callable[[Offer], bool]
    progress: bool
    fetched: list[Path] = field(default_factory=list)

    def get(self, what: str, downloads: Iterable[Download], licence: str) -> bool:
        """Download those that are lacking. False if that was turned down."""
        if lacking := [each for each in downloads if not is_there(each)]:
            lacking = [from_mirror(each, self.mirror) for each in lacking]
            if not self.approve(offer := Offer(what, lacking, sizes(lacking), licence)):
                return False
            _require_room(offer)
            self.fetched += download(lacking, self.mirror, self.progress)
        return True

    def get_model(self, model: Download) -> None:
        if not is_there(model):
            offer = Offer(
                model.path.name, [from_mirror(model, self.mirror)], [model.size], model.licence
            )
            if self.approve(offer):
                self.fetched.append(model_file(model, self.mirror, self.progress))

    def get_media(self, protocol: Protocol, recordings: Iterable[Recording]) -> None:
        """Download what can be, and then say how to get any file that is still lacking."""
        source, files = protocol.source, _files(recordings)
        if self.get(f"Media of {protocol.name}", source.downloads(files), protocol.licence):
            missing = [file for file in files if not file.is_file()]
            if missing and not source.makers(missing):
                raise MissingData(source.advice(missing))

    def open(self, dataset: str | Path, data: Sequence[Path | str]) -> Protocol | None:
        """The protocol, once its annotations are there. None if they were turned down."""
        asked: set[Download] = set()
        while True:
            try:
                return registry.load_protocol(dataset, data)
            except MissingAnnotations as lack:
                if asked.issuperset(lack.downloads):
                    raise
                asked.update(lack.downloads)
                if not self.get(f"Annotations of {dataset}", lack.downloads, lack.licence):
                    return None


def _plans(
    systems: Mapping[str, System],
    conditions: Conditions | None,
    protocol: Protocol,
    train: Protocol | None = None,
) -> list[Plan]:
    """The runs of those systems that can run."""
    plans, refusals = [], []
    for name, system in systems.items():
        try:
            plans.append(plan(system, protocol, train, conditions))
        except Unsupported as error:
            refusals.append(f"{name} cannot run: {error}.")
    if not plans:
        raise Unsupported("\n".join(refusals))
    return plans


def _files(recordings: Iterable[Recording]) -> list[Path]:
    files: list[Path] = []
    for each in recordings:
        files += [*each.files(), *([each.tracks.path] if each.tracks else [])]
    return list(dict.fromkeys(files))


def _require_room(offer: Offer) -> None:
    folder = next(each for each in offer.downloads[0].path.parents if each.exists())
    if (free := shutil.disk_usage(folder).free) < offer.size:
        raise InputError(
            f"{folder} has {decimal(free)} free, and {decimal(offer.size)} are needed. Put a "
            "folder with more room first in --data, or fetch less with --system."
        )
