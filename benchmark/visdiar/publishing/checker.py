"""The verdict on one stored result."""

from collections.abc import Iterable
from pathlib import Path

from .. import registry
from ..errors import InputError, VisdiarError, some
from ..protocol import Protocol
from ..results.entry import Entry
from ..results.evaluation import describe_task
from ..results.result import Task
from ..results.training_data import declared_leaks
from .rescoring import (
    check_without_outputs,
    contradictions,
    copying,
    rescore,
    reworded,
    task_faults,
)
from .review import Verdict


class Checker:
    """Gives verdicts, loading each protocol once."""

    def __init__(
        self, data: tuple[Path, ...], datasets: Iterable[Path | str], trusting: bool
    ) -> None:
        self._data, self._trusting = data, trusting
        self._given = {p.name: p for p in (registry.load_protocol(each, data) for each in datasets)}
        self._loaded: dict[object, Protocol] = {}
        self._tasks: dict[tuple[Protocol, str], Task] = {}

    def check(self, entry: Entry) -> Verdict:
        result = entry.result
        faults, gap = list(contradictions(result)), None
        remarks: list[str] = []
        data = (*self._data, *entry.whereabouts().data) if self._trusting else self._data
        try:
            whole = self._protocol(entry, data)
        except (VisdiarError, OSError) as error:
            gap = str(error).partition("\n")[0]
        else:
            try:
                found, remarks = self._against(entry, whole, data)
            except VisdiarError as error:
                found = [str(error)]
            faults = found or faults
            gap = None if entry.rescorable else "Its outputs are not stored."
        if faults:
            return Verdict(result.name, result.task.name, "failed", tuple(faults), tuple(remarks))
        if gap:
            return Verdict(result.name, result.task.name, "not rescored", (gap,), tuple(remarks))
        return Verdict(result.name, result.task.name, "verified", (), tuple(remarks))

    def _protocol(self, entry: Entry, data: tuple[Path, ...]) -> Protocol:
        task = entry.result.task
        folder = entry.whereabouts().folder if self._trusting else None
        if task.name in self._given:
            whole = self._given[task.name]
        elif folder or task.name in registry.names("dataset"):
            if (key := (folder or task.name, data)) not in self._loaded:
                self._loaded[key] = registry.load_protocol(*key)
            whole = self._loaded[key]
        else:
            raise InputError(f"{task.name} is not registered. Give its folder with --dataset.")
        if whole.version != task.version:
            raise InputError(f"It is on version {task.version}, and {whole.version} is installed.")
        return whole

    def _against(
        self, entry: Entry, whole: Protocol, data: tuple[Path, ...]
    ) -> tuple[list[str], list[str]]:
        result, protocol = entry.result, entry.restore(whole)
        if protocol is None:
            return [f"Its signature is not that of {whole.name} here: one has changed."], []
        remarks = []
        if len(protocol.tests) < len(whole.tests):
            remarks.append(
                f"It is scored on {len(protocol.tests)} of {len(whole.tests)} recordings."
            )
        if parts := reworded(result.task, protocol):
            remarks.append(f"It describes the protocol otherwise than it is now: {some(parts)}.")
        if (key := (whole, result.task.signature)) not in self._tasks:
            self._tasks[key] = describe_task(protocol)
        if (outputs := entry.outputs()) is None:
            faults = check_without_outputs(result, protocol)
        else:
            faults = rescore(result, protocol, self._tasks[key], outputs, entry.scores())
            if why := copying(protocol, outputs, result.total["der"]):
                remarks.append(f"Suspiciously close to the reference: {why}.")
        faults += task_faults(result, self._tasks[key])
        if result.format == 1 and result.method.decisions:
            remarks.append("Format 1 keeps no scores to check its thresholds and AP against.")
        elif result.method.threshold == "fitted with the model":
            remarks.append("Its thresholds give its turns, but cannot be fitted again.")
        declared = *result.method.training, *result.method.pretrained
        if not result.leaks and (leaks := declared_leaks(declared, protocol, data)[0]):
            faults.append(f"It does not admit that it was trained on {some(leaks)}.")
        return faults, remarks
