"""Several systems on one dataset, where no system's fault stops another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import registry
from ..errors import InputError, MissingData, Unsupported, VisdiarError, some, unknown
from ..results.result import Result
from ..system import System
from .cache.keys import weight_files
from .parameters import configure, parameter_fields
from .runner import Dataset, Runner
from .workers.process import blamed


@dataclass(frozen=True)
class NotRun:
    """A system that gave no result. If `skipped`, it lacks an input and is not at fault."""

    system: str
    reason: str
    skipped: bool


def run_each(
    runner: Runner,
    systems: Sequence[str],
    dataset: Dataset,
    *,
    train: Dataset | None = None,
    parameters: Mapping[str, object] | None = None,
    name: str | None = None,
    results: Path | str | None = None,
    replace: bool = False,
) -> Iterator[Result | NotRun]:
    """Run each system, or every registered one for "all", decoding each camera once for them all.

    A parameter goes to those systems that have it.
    """
    if name and len(registry.expand_systems(systems)) > 1:
        raise InputError("--name names one result. Run one system with it.")
    configured, broken = configure_each(systems, parameters or {})
    yield from broken
    protocol = runner.protocol(dataset)
    teacher = None if train is None else runner.protocol(train)

    if len(configured) > 1:
        runner.prefetch(configured.values(), protocol, teacher)
    for each, system in configured.items():
        equipped = False
        try:
            with blamed():
                weight_files(system)
                equipped = True
                result = runner.run(
                    system, protocol, train=teacher, name=name, results=results, replace=replace
                )
        except (VisdiarError, OSError) as error:
            unequipped = isinstance(error, MissingData) and not equipped
            yield NotRun(each, str(error), skipped=unequipped or isinstance(error, Unsupported))
        else:
            yield result


def configure_each(
    systems: Sequence[str], parameters: Mapping[str, object]
) -> tuple[dict[str, System], list[NotRun]]:
    """The systems that can be set up, each with the parameters that it has; and the others."""
    wanted = registry.expand_systems(systems)
    known: set[str] = set()
    configured, broken = {}, []
    for each in wanted:
        try:
            kind = registry.load_system(each)
            known.update(own := parameter_fields(kind))
            configured[each] = configure(kind, {k: v for k, v in parameters.items() if k in own})
        except (VisdiarError, OSError) as error:
            if len(wanted) == 1:
                raise
            broken.append(NotRun(each, str(error), skipped=False))
    for key in parameters:
        if key not in known and broken:  # It may be a parameter of that one.
            raise InputError(broken[0].reason)
        if key not in known:
            raise unknown(f"parameter of {some(wanted)} named", key, sorted(known))
    return configured, broken
