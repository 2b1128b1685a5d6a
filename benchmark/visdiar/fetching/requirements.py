"""Working out what a run lacks, and fetching it: the Python side of `bench fetch`."""

import inspect
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rich.filesize import decimal

from .. import registry
from ..errors import InputError, MissingData, Unsupported
from ..protocol import Download, Protocol
from ..running.batch import configure_each
from ..running.planning import plan
from ..running.workers.process import blamed
from ..system import System
from ..transfer.downloads import download, from_mirror, is_there, sizes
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
    data: Iterable[Path | str] = (),
    annotations_only: bool = False,
    mirror: str | None = None,
    approve: Callable[[Offer], bool] = lambda offer: True,
    progress: bool = False,
) -> list[Path]:
    """Download what these systems need to run on a dataset; without systems, all of its media.

    Without a dataset, download only the systems' weights. `approve` sees each batch first, and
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

    weights = dict.fromkeys(file for each in configured.values() for file in each.downloads())
    batches: list[tuple[str, Iterable[Download], str]] = [("Weights", weights, "")]
    if protocols and None not in protocols:
        media = _media(configured, *filter(None, protocols))
        batches += [(f"Media of {p.name}", _downloads(p, media[p]), p.licence) for p in media]
    failures = []
    for batch in batches:
        try:
            errand.get(*batch)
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


def _media(
    systems: Mapping[str, System], protocol: Protocol, train: Protocol | None = None
) -> dict[Protocol, list[Path]]:
    """The media files that the runs would read, by the dataset that they belong to."""
    owners = [protocol, train] if train else [protocol]
    if not systems:
        return {p: [file for e in p.examples for file in e.recording.files()] for p in owners}
    files: dict[Protocol, list[Path]] = {each: [] for each in owners}
    refusals = []
    for name, system in systems.items():
        try:
            for tested, file in _read_by(system, protocol, train):
                files[protocol if tested else owners[-1]].append(file)
        except Unsupported as error:
            refusals.append(f"{name} cannot run: {error}.")
    if len(refusals) == len(systems):
        raise Unsupported("\n".join(refusals))
    return files


def _read_by(
    system: System, protocol: Protocol, train: Protocol | None
) -> Iterator[tuple[bool, Path]]:
    """Each file of one run, and whether it is of a test recording."""
    planned = plan(system, protocol, train)
    # Scores need a threshold, fitted on dev or training recordings; turns do not.
    returns = str(inspect.signature(system.predict).return_annotation)
    thresholded = "Scores" in returns or "Turns" not in returns
    for fold in planned.folds:
        tuning = (fold.dev or fold.train) if thresholded else ()
        for example in (*fold.test, *planned.learnt_from(fold), *tuning):
            for file in example.recording.only(planned.inputs).files():
                yield example in fold.test, file


def _downloads(protocol: Protocol, files: Sequence[Path]) -> Sequence[Download]:
    files = list(dict.fromkeys(files))
    downloads = protocol.source.downloads(files)
    offered = {each.path for each in downloads}
    missing = [file for file in files if file not in offered and not file.is_file()]
    if missing and not protocol.source.makers(missing):
        raise MissingData(protocol.source.advice(missing))
    return downloads


def _require_room(offer: Offer) -> None:
    folder = next(each for each in offer.downloads[0].path.parents if each.exists())
    if (free := shutil.disk_usage(folder).free) < offer.size:
        raise InputError(
            f"{folder} has {decimal(free)} free, and {decimal(offer.size)} are needed. Put a "
            "folder with more room first in --data, or fetch less with --system."
        )
