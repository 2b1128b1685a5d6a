"""Entering a finished run, or outputs made anywhere: the Python side of `bench submit`."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .. import formats, registry, scoring
from ..errors import InputError, MissingData, some
from ..locations import data_roots
from ..protocol import Protocol
from ..results.entry import RESULT, Entry, Whereabouts, read_entry
from ..results.evaluation import describe_task, evaluate
from ..results.result import Result
from ..results.store import PUBLISHED, RUNS, Store
from ..results.training_data import declared_leaks
from ..scores import Scores
from ..turns import Turns
from .alignment import fit_scores, fit_turns
from .declaration import Declaration
from .local_paths import without_parameter_folders
from .output_files import read_outputs

Output = Path | str | Mapping[str, Turns] | Mapping[str, Scores]
Dataset = Path | str | Protocol
_Scored = tuple[Result, Mapping[str, Turns], Mapping[str, Scores] | None]


def submit(
    output: Output,
    declaration: Declaration | None = None,
    *,
    name: str | None = None,
    dataset: Dataset | None = None,
    threshold: float | None = None,
    tiers: Mapping[str, Sequence[str]] | None = None,
    keep_outputs: bool = True,
    maintainer: bool = False,
    replace: bool = False,
    data: Iterable[Path | str] = (),
    results: Path | str = PUBLISHED,
) -> Entry:
    """Check, score and store an entry. No score is taken on trust, not even a run's.

    `output` is a run (its folder, or its name in reports/runs), files of turns or scores, or those
    by recording id. `tiers` names each person's tiers in such files. `maintainer` keeps a run
    marked as a maintainer's.
    """
    declaration, roots = declaration or Declaration(), data_roots(data)
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= 200):
        raise InputError("A name must be one line of 1 to 200 characters. Choose another.")
    if run := _finished_run(output, dataset):
        known = declaration.latency, declaration.told, threshold
        if declaration.inputs or declaration.named or known != (None, None, None):
            raise InputError(
                "A run records its inputs, naming, latency, threshold and what it was told. "
                "Leave those options out."
            )
        protocol = _protocol_of(run, dataset, roots)
        result, turns, scores = _rescored(run, protocol)
    elif maintainer:
        raise InputError("--maintainer marks a finished run. Leave it out for bare outputs.")
    elif name is None or dataset is None:
        raise InputError("Bare outputs need --name, --dataset and --inputs.")
    else:
        protocol = registry.load_protocol(dataset, roots)
        result, turns, scores = _bare(output, name, protocol, declaration, threshold, tiers)

    method, declared = declaration.credited(result.method, protocol, roots)
    leaks, words = declared_leaks(declared, protocol, roots)
    notes = [f"Training data that was not checked for overlap: {some(words)}."] if words else []
    result = result.model_copy(
        update={
            "name": name.strip() if name else result.name,
            "origin": result.origin if maintainer else "submitted",
            "method": method,
            "leaks": tuple(dict.fromkeys((*result.leaks, *leaks))),
            "notes": tuple(dict.fromkeys((*result.notes, *notes))),
        }
    )
    local = Whereabouts(folder=protocol.manifest, data=roots)
    kept = (turns, scores) if keep_outputs else (None, None)
    return Store(results).save(result, *kept, whereabouts=local, replace=replace)


def _finished_run(output: Output, dataset: Dataset | None) -> Entry | None:
    if isinstance(output, Mapping):
        return None
    path = Path(output)
    if path.name == RESULT or (path / RESULT).is_file():
        return read_entry(path.parent if path.name == RESULT else path)
    if path.exists():
        return None
    runs = Store(RUNS)
    stored = [each.result for each in runs.entries()]
    if any(each.name == str(output) or each.method.is_called(str(output)) for each in stored):
        return runs.find(str(output), dataset.name if isinstance(dataset, Protocol) else dataset)
    if not {*str(output)} & {*"*?["}:
        known = some(sorted({each.name for each in stored})) or "none"
        raise InputError(f"{output} is no file, folder or run. The runs in {RUNS} are: {known}.")
    return None


def _protocol_of(run: Entry, dataset: Dataset | None, roots: tuple[Path, ...]) -> Protocol:
    if dataset is None:
        protocol = run.protocol(roots)
    else:
        protocol = run.restore(registry.load_protocol(dataset, roots))
    if protocol is None:
        raise MissingData(
            f"The run was scored on {run.result.task.signature}, which is not here or has changed. "
            "Name it with --dataset and --data, or run the system again."
        )
    return protocol


def _rescored(run: Entry, protocol: Protocol) -> _Scored:
    stored, turns = without_parameter_folders(run.result), run.outputs()
    if stored.failures or turns is None:
        lacking = f"failed on {some(stored.failures)}" if stored.failures else "kept no outputs"
        raise InputError(f"The run in {run.folder} {lacking}. Run it again, to the end.")
    derived = {"task", "recordings", "breakdown", "curve", "created"}
    task, scores = describe_task(protocol), run.scores()
    if stored.format == 1:  # It stays so, since nothing tells who was where when it ran.
        task = task.model_copy(update={"signature": scoring.without_layout(task.signature)})
    else:
        derived.add("average_precision")
    kept = {key: value for key, value in stored if key not in derived}
    return evaluate(protocol, turns, scores=scores, task=task, **kept), turns, scores


def _bare(
    output: Output,
    name: str,
    protocol: Protocol,
    declaration: Declaration,
    threshold: float | None,
    tiers: Mapping[str, Sequence[str]] | None,
) -> _Scored:
    if not protocol.tests:
        raise InputError(f"{protocol.name} has no recording with a reference to score on.")
    ava = not isinstance(output, Mapping) and formats.holds_ava(output)
    if ava and declaration.inputs:  # Such a file has a score for each of the given faces.
        inputs = (*declaration.inputs, "tracks")
        declaration = dataclasses.replace(declaration, inputs=inputs, named=True)
    method = declaration.method(name, protocol)
    output, unread = (
        (output, ()) if isinstance(output, Mapping) else read_outputs(output, protocol, tiers)
    )
    scores = {id: each for id, each in output.items() if isinstance(each, Scores)}
    turns = {id: each for id, each in output.items() if isinstance(each, Turns)}
    if len(output) not in (len(scores), len(turns)):
        raise InputError("Outputs must be all Turns or all Scores, by recording id.")
    if threshold is not None and not (scores and math.isfinite(threshold)):
        raise InputError("--threshold takes a finite number, and applies to scores only.")
    if scores:
        fitted = fit_scores(scores, protocol, method, threshold)
    else:
        fitted = fit_turns(turns, protocol, method)

    offered = {kind for each in protocol.tests for kind in each.recording.inputs}
    beyond = [kind for kind in method.inputs if kind not in offered]
    notes = [f"It reads {some(beyond)}, which {protocol.name} does not offer."] if beyond else []
    source = "" if not scores else "fitted" if threshold is None else "stated"
    method = method.model_copy(update={"decisions": fitted.decisions, "threshold": source})
    turns, scores, notes = fitted.turns, fitted.scores, [*unread, *fitted.notes, *notes]
    result = evaluate(protocol, turns, name=name, method=method, scores=scores, notes=notes)
    return result, turns, scores
