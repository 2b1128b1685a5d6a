"""Saving a run: it replaces its own earlier result, and no other."""

import inspect
from pathlib import Path

from .. import registry
from ..errors import InputError
from ..results.entry import Whereabouts, read_entry
from ..results.result import Result
from ..results.store import Store
from .execution import Outputs
from .planning import Plan


def save_run(
    store: Store,
    result: Result,
    plan: Plan,
    outputs: Outputs,
    data: tuple[Path, ...],
    replace: bool,
) -> None:
    local = Whereabouts(folder=plan.protocol.manifest, data=data, sources=_sources(plan))
    scores = outputs.tuning_scores | outputs.scores or None
    try:
        again = replace or _is_rerun(store, result, local)
        store.save(result, outputs.turns, scores=scores, whereabouts=local, replace=again)
    except OSError as error:
        raise InputError(
            f"The result cannot be saved in {store.folders[0]} ({error.strerror}). Make room or "
            "name another folder with --results; a rerun resumes from the cache."
        ) from error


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
    return stored.result.origin == "run" and _bare(stored.result) == _bare(result)


def _bare(result: Result) -> tuple[str, str]:
    """Its command, apart from the folder from which the system's file was named."""
    return result.method.system, result.command.partition(" --dataset ")[2]
