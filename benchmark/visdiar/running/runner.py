"""Running systems on protocols: the Python side of `bench run`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from .. import registry
from ..digests import digest
from ..errors import Unsupported
from ..inputs.kinds import INPUTS
from ..locations import data_roots
from ..protocol import Download, Example, Protocol
from ..recording import Recording
from ..results.result import Result
from ..results.store import Store
from ..system import System
from ..turns import Turns
from .cache import reads
from .cache.features import Request
from .cache.keys import files_digest, reread_sources, source_digest
from .conditions import Conditions, Setup, set_up, unsuitable
from .execution import Execution, Outputs, label
from .parameters import configure, require_recorded
from .planning import Plan, plan
from .prediction import decode_missing
from .preflight import equip
from .preparation import Preparation
from .provenance import result_of
from .saved_runs import save_run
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
        conditions: Conditions | None = None,
    ) -> Result:
        """Train, predict and score; and save, if `results` names a folder.

        Raises `Unsupported` if the dataset lacks what the system needs. A recording that fails is
        listed in `Result.failures`.
        """
        planned = self._plan(configure(system, parameters), dataset, train, conditions)
        if results is not None and not name:
            require_recorded(planned.system)
        outputs = self._execute(planned)
        result = result_of(planned, outputs, name, self._data)
        if results is not None:
            save_run(Store(results), result, planned, outputs, self._data, replace)
        return result

    def outputs(
        self,
        system: str | System,
        dataset: Dataset,
        train: Dataset | None = None,
        conditions: Conditions | None = None,
    ) -> Outputs:
        """The system's turns on each test recording, unscored."""
        return self._execute(self._plan(configure(system), dataset, train, conditions))

    def label(
        self,
        system: str | System,
        recordings: Sequence[Recording],
        examples: Sequence[Example] = (),
        *,
        conditions: Conditions | None = None,
    ) -> Outputs:
        """The system's turns on recordings without a reference, after training on `examples`."""
        system = configure(system)
        lacks = unsuitable(system, recordings)
        unlearnable = unsuitable(system, [each.recording for each in examples])
        examples = [each for each in examples if each.id not in unlearnable]
        if not (recordings := [each for each in recordings if each.id not in lacks]):
            raise Unsupported(f"{next(iter(lacks.values()), 'no recording')} in the input")
        if system.trains and system.training == "required" and not examples:
            raise Unsupported("it must train. Name annotated recordings with --train")
        taught = [each.recording for each in examples if system.trains]
        setup = set_up(system, [*recordings, *taught], conditions or Conditions())
        self._begin(setup, [*recordings, *taught])
        outputs = label(setup, recordings, examples, self._workers)
        outputs.failures |= lacks
        return outputs

    def find(self, recordings: Sequence[Recording], finder: str | None = None) -> Outputs:
        """The `recordings` with their people, face tracks and ends; and the `failures`."""
        system, conditions = _Watcher(), Conditions(finder=finder)
        setup = Setup(system, conditions, frozenset(INPUTS) - {"tracks"}, tracks=True)
        self._begin(setup, recordings)
        outputs = Outputs()
        for each in Preparation(setup, self._workers).recordings(recordings):
            if each.failure:
                outputs.failures[each.recording.id] = each.failure.reason
            else:
                outputs.recordings[each.recording.id] = each.recording
            outputs.notes += filter(None, [each.note])
        return outputs

    def prefetch(
        self,
        systems: Iterable[System],
        dataset: Dataset,
        train: Dataset | None = None,
        conditions: Conditions | None = None,
    ) -> None:
        """Decode each camera once for those of these systems that have the same models.

        One decode for all would charge a light system with a network's memory. Faults are left for
        each run to report.
        """
        self._workers.executor.restart()
        _reread()
        requests: dict[frozenset[Download], list[Request]] = defaultdict(list)
        for system in systems:
            with suppress(Exception, SystemExit):
                planned = self._plan(system, dataset, train, conditions)
                equip(planned, (recording for _, recording in planned.read()))
                wanted = Execution(planned, self._workers).requests()
                requests[frozenset(system.downloads())] += wanted
        for models in sorted(requests, key=len):
            self._workers.executor.restart()
            decode_missing(requests[models], self._workers, "Decoding")
        self._workers.executor.restart()

    def _plan(
        self, system: System, dataset: Dataset, train: Dataset | None, conditions: Conditions | None
    ) -> Plan:
        teacher = None if train is None else self.protocol(train)
        return plan(system, self.protocol(dataset), teacher, conditions)

    def _execute(self, planned: Plan) -> Outputs:
        self._begin(planned, (recording for _, recording in planned.read()))
        return Execution(planned, self._workers).outputs()

    def _begin(self, setup: Setup, recordings: Iterable[Recording]) -> None:
        # New processes keep one system's memory, and the files that it has read, from the next.
        _reread()
        equip(setup, recordings)
        kind = type(setup.system)
        code = digest(source_digest(kind), files_digest(setup.system), reads.list_name(kind))
        if self._last not in (None, code):
            self._workers.executor.restart()
        self._last = code


class _Watcher(System):
    needs_faces = True

    def predict(self, recording: Recording) -> Turns:
        return Turns()


def _reread() -> None:
    reread_sources()
    reads.forget()


def run(
    system: str | System,
    dataset: Dataset = "demo/meeting",
    *,
    train: Dataset | None = None,
    parameters: Mapping[str, object] | None = None,
    name: str | None = None,
    results: Path | str | None = None,
    replace: bool = False,
    conditions: Conditions | None = None,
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
            conditions=conditions,
        )
