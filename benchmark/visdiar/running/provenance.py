"""What a result records of a run: its name, method, cost and command."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from .. import registry
from ..inputs.kinds import INPUTS
from ..recording import Told
from ..results.evaluation import evaluate
from ..results.leakage import leaks
from ..results.result import Cost, Method, Result
from ..results.training_data import declared_leaks
from .cache.keys import source_digest
from .execution import Outputs, names_people
from .local_paths import without_folders
from .parameters import absolute_paths, assignments, declared
from .planning import Plan
from .workers.usage import hardware

Option = tuple[str, str]


def result_of(plan: Plan, outputs: Outputs, name: str | None, data: Sequence[Path]) -> Result:
    """Score a finished run. Without a name, each set of parameters and conditions gets its own."""
    protocol, method = plan.protocol, _method(plan, outputs)
    foreign = plan.teacher.name if method.training and plan.teacher is not plan.protocol else None
    options = _options(plan, method, foreign)
    # A parameter is often called threshold too.
    marks = [f"score>{value}" if key == "threshold" else f"{key}={value}" for key, value in options]
    settings, short = ",".join(assignments(method) + marks), method.system.rpartition(":")[2]
    notes = list(outputs.notes)
    if foreign and plan.teacher.synthetic:
        notes.append(f"Trained on synthetic data ({foreign}).")
    known = absolute_paths(plan.system)
    result = evaluate(
        protocol,
        outputs.turns,
        name=name or (f"{short}[{settings}]" if settings else short),
        method=method,
        origin="run",
        scores=outputs.scores or None,
        failures={id: without_folders(why, known) for id, why in outputs.failures.items()},
        leaks=(*leaks(outputs.folds), *declared_leaks(method.pretrained, protocol, data)[0]),
        notes=notes,
        cost=_cost(outputs),
        command=_command(plan, method, options, name),
    )
    versions = {**result.versions, "system": source_digest(type(plan.system))[:12]}
    return result.model_copy(update={"versions": versions})


def _method(plan: Plan, outputs: Outputs) -> Method:
    system, tests, inputs = plan.system, plan.protocol.tests, plan.inputs
    learnt = {each.id for fold in outputs.folds for each in (*fold.train, *fold.dev)}
    how = f", in {len(outputs.folds)} folds" if len(outputs.folds) > 1 else ""
    synthetic = "synthetic " if plan.teacher.synthetic else ""
    training = f"{plan.teacher.name} ({len(learnt)} {synthetic}recordings{how})"
    told = {plan.given(each.recording).told for each in tests}
    order: tuple[Told, ...] = ("tracks", "people", "nothing")
    evidence = "; ".join(sorted(outputs.evidence - {""}))
    parts = [system, *([registry.load("finder", plan.finder)] if outputs.found else [])]
    name, corpus = plan.protocol.name, plan.protocol.name.partition("/")[0]
    seen = (each.disclosures.get(name) or each.disclosures.get(corpus) for each in parts)
    return declared(system).model_copy(
        update={
            "inputs": tuple(kind for kind in INPUTS if kind in inputs),
            "evidence": without_folders(evidence, absolute_paths(system)),
            "named": names_people(plan, outputs),
            # The finder sees the whole recording before the system starts.
            "latency": None if outputs.found else system.latency,
            "training": (training,) if learnt else (),
            "decisions": outputs.decisions,
            "threshold": _threshold(plan, outputs),
            "told": next(each for each in order if each in told),
            "finder": plan.finder if outputs.found else "",
            "disclosure": " ".join(filter(None, seen)),
        }
    )


def _threshold(plan: Plan, outputs: Outputs) -> str:
    if not outputs.decisions:
        return ""
    if plan.conditions.threshold is not None:
        return "stated"
    return (
        "fitted with the model"
        if plan.system.trains or plan.teacher is not plan.protocol
        else "fitted"
    )


def _cost(outputs: Outputs) -> Cost | None:
    if not outputs.recordings:
        return None
    return Cost(
        cpu_seconds=outputs.testing.cpu_seconds,
        training_cpu_seconds=outputs.training.cpu_seconds,
        media_seconds=sum(each.end - each.start for each in outputs.recordings.values()),
        peak_memory_mb=(outputs.testing + outputs.training).peak_memory_mb,
        hardware=hardware(),
    )


def _options(plan: Plan, method: Method, foreign: str | None) -> list[Option]:
    """The conditions that differ from those of a plain run on the protocol."""
    conditions, protocol = plan.conditions, plan.protocol
    usual = {protocol.told} if protocol.told else {e.recording.told for e in protocol.tests}
    options = {
        "train": foreign,
        "told": None if usual == {conditions.told} else conditions.told,
        "finder": method.finder
        if method.finder and method.finder != registry.default("finder")
        else None,
        "threshold": conditions.threshold,
    }
    return [(key, str(value)) for key, value in options.items() if value is not None]


def _command(plan: Plan, method: Method, options: Sequence[Option], name: str | None) -> str:
    def place(dataset: str) -> str:
        return dataset if dataset in registry.names("dataset") else f"path/to/{dataset}"

    system = registry.TYPED.get(type(plan.system), method.system)
    words = ["bench", "run", "--system", system, "--dataset", place(plan.protocol.name)]
    for key, value in options:
        words += [f"--{key}", place(value) if key == "train" else value]
    words += [word for each in assignments(method) for word in ("--set", each)]
    words += [f"--{option}" for option in plan.protocol.variant.split()]
    words += ["--name", name] if name else []
    return shlex.join(words)
