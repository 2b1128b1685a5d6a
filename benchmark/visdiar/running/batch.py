"""Several systems on one dataset, where no system's fault stops another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from .. import registry
from ..errors import InputError, Unsupported, VisdiarError, some, unknown
from ..results.result import Result
from ..system import System
from .conditions import Conditions
from .parameters import assignments, configure, declared, parameter_fields
from .preflight import Unequipped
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
    sweep: Mapping[str, Sequence[object]] | None = None,
    conditions: Conditions | None = None,
) -> Iterator[Result | NotRun]:
    """Run each system, or every registered one for "all", decoding each camera once for them all.

    A parameter goes to those systems that have it. Each combination of the values in `sweep` is a
    run of its own.
    """
    parameters, sweep = parameters or {}, sweep or {}
    if name and len(registry.expand_systems(systems)) > 1:
        raise InputError("--name names one result. Run one system with it.")
    if twice := parameters.keys() & sweep.keys():
        raise InputError(f"{some(sorted(twice))} is both set and swept. Keep one of the two.")
    runs: dict[tuple[str, str], System] = {}
    broken: dict[NotRun, None] = {}
    for values in product(*sweep.values()):
        swept = dict(zip(sweep, values, strict=True))
        configured, refused = configure_each(systems, {**parameters, **swept})
        broken |= dict.fromkeys(refused)
        for each, system in configured.items():
            own = (key for key in swept if key in system.parameters)
            runs[each, ",".join(assignments(declared(system), own))] = system
    yield from broken
    protocol = runner.protocol(dataset)
    teacher = None if train is None else runner.protocol(train)
    if len(runs) > 1:
        runner.prefetch(runs.values(), protocol, teacher, conditions)
    for (each, variant), system in runs.items():
        try:
            with blamed():
                result = runner.run(
                    system,
                    protocol,
                    train=teacher,
                    name=f"{name}[{variant}]" if name and variant else name,
                    results=results,
                    replace=replace,
                    conditions=conditions,
                )
        except (VisdiarError, OSError) as error:
            yield NotRun(each, str(error), skipped=isinstance(error, Unequipped | Unsupported))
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
