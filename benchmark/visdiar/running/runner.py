"""Running systems on protocols: the Python side of `bench run`."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from .. import registry
from ..errors import InputError
from ..locations import data_roots
from ..protocol import Example, Fold, Protocol
from ..recording import Recording
from ..results.result import Result
from ..results.store import Store, Whereabouts, read_entry
from ..system import System
from ..turns import Turns
from .cache.features import Request
from .cache.keys import reread_sources, source_digest
from .execution import Execution, Outputs, decode_missing
from .parameters import configure, require_recorded
from .planning import Plan, plan
from .provenance import result_of
from .workers.executor import Workers

Dataset = str | Path | Protocol


class Runner:
    """Worker processes for any number of runs. Use it in a `with` block."""

    def __init__(
        self,
        *,
        data: Iterable[Path | str] = (),
        jobs: int | None = None,
        timeout: float | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> None:
        self._data = data_roots(data)
        self._workers = Workers(jobs, timeout, scheduler, progress)
        self._protocols: dict[Dataset, Protocol] = {}
        self._last: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.executor.close()

    def protocol(self, dataset: Dataset) -> Protocol:
        """The protocol for a name or folder, loaded once."""
        if dataset not in self._protocols:
            self._protocols[dataset] = registry.load_protocol(dataset, self._data)
        return self._protocols[dataset]

    def run(
        self,
        system: str | System,
        dataset: Dataset = "demo/meeting",
        *,
        train: Dataset | None = None,
        parameters: Mapping[str, object] | None = None,
        name: str | None = None,
        results: Path | str | None = None,
        replace: bool = False,
    ) -> Result:
        """Train, predict and score; and save, if `results` names a folder.

        Raises `Unsupported` if the dataset lacks what the system needs. A recording that fails is
        listed in `Result.failures`.
        """
        planned = self._plan(configure(system, parameters), dataset, train)
        if results is not None and not name:
            require_recorded(planned.system)
        outputs = self._execute(planned)
        result = result_of(planned, outputs, name)
        if results is not None:
            store = Store(results)
            local = Whereabouts(
                folder=planned.protocol.manifest, data=self._data, sources=_sources(planned)
            )
            try:
                again = replace or _is_rerun(store, result, local)
                store.save(result, outputs.turns, whereabouts=local, replace=again)
            except OSError as error:
                raise InputError(
                    f"The result cannot be saved in {results} ({error.strerror}). Make room or "
                    "name another folder with --results; a rerun resumes from the cache."
                ) from error
        return result

    def outputs(
        self, system: str | System, dataset: Dataset, train: Dataset | None = None
    ) -> Outputs:
        """The system's turns on each test recording, unscored."""
        return self._execute(self._plan(configure(system), dataset, train))

    def label(
        self,
        system: str | System,
        recordings: Sequence[Recording],
        examples: Sequence[Example] = (),
        *,
        confidence: bool = False,
    ) -> Outputs:
        """The system's turns on recordings without a reference, after training on `examples`."""
        blank = tuple(Example(r, Turns(), np.empty((0, 2)), r.id, r.id) for r in recordings)
        protocol = Protocol("the input", (Fold("all", tuple(examples), blank),))
        return self._execute(plan(configure(system), protocol), confidence)

    def prefetch(
        self, systems: Iterable[System], dataset: Dataset, train: Dataset | None = None
    ) -> None:
        """Decode each camera once for all these systems. Faults are left for each run to report."""
        self._workers.executor.restart()
        reread_sources()
        requests: list[Request] = []
        for system in systems:
            with suppress(Exception, SystemExit):
                requests += Execution(self._plan(system, dataset, train), self._workers).requests()
        decode_missing(requests, self._workers, "Decoding")
        self._workers.executor.restart()

    def _plan(self, system: System, dataset: Dataset, train: Dataset | None) -> Plan:
        return plan(system, self.protocol(dataset), None if train is None else self.protocol(train))

    def _execute(self, planned: Plan, confidence: bool = False) -> Outputs:
        # New processes keep one system's memory and global state away from the next.
        reread_sources()
        code = source_digest(type(planned.system))
        if self._last not in (None, code):
            self._workers.executor.restart()
        self._last = code
        return Execution(planned, self._workers, confidence).outputs()


def run(
    system: str | System,
    dataset: Dataset = "demo/meeting",
    *,
    train: Dataset | None = None,
    parameters: Mapping[str, object] | None = None,
    name: str | None = None,
    results: Path | str | None = None,
    replace: bool = False,
    data: Iterable[Path | str] = (),
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Result:
    """One run on its own `Runner`; see `Runner.run`."""
    with Runner(
        data=data, jobs=jobs, timeout=timeout, scheduler=scheduler, progress=progress
    ) as runner:
        return runner.run(
            system,
            dataset,
            train=train,
            parameters=parameters,
            name=name,
            results=results,
            replace=replace,
        )


def _sources(planned: Plan) -> tuple[Path, ...]:
    kind, teacher = type(planned.system), planned.teacher
    file = Path(inspect.getfile(kind)) if kind.__module__.startswith(registry.FROM_FILE) else None
    foreign = teacher.manifest != planned.protocol.manifest and planned.system.trains
    return tuple(filter(None, (file, teacher.manifest if foreign else None)))


def _is_rerun(store: Store, result: Result, local: Whereabouts) -> bool:
    """Whether the stored result of this name came from the same command, and may give way."""
    try:
        stored = read_entry(store.folder_of(result))
    except FileNotFoundError:
        return True
    except InputError:  # It may be a sound result of a later release.
        return False
    # A source that is gone has been moved; one that is still there is another of the same name.
    if any(each.exists() for each in set(stored.whereabouts().sources) - set(local.sources)):
        return False
    return stored.result.origin == "run" and stored.result.command == result.command
