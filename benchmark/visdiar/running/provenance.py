"""What a result records of a run: its name, method, cost and command."""

import shlex

from .. import registry, scoring
from ..inputs import INPUTS
from ..results.evaluation import evaluate
from ..results.leakage import leaks
from ..results.result import Cost, Method, Result
from .cache.keys import source_digest
from .execution import Outputs, scores_of
from .parameters import assignments, declared
from .planning import Plan
from .workers.usage import hardware


def result_of(plan: Plan, outputs: Outputs, name: str | None) -> Result:
    """Score a finished run. Without a name, each parameter set and training set gets its own."""
    protocol, method = plan.protocol, _method(plan, outputs)
    foreign = plan.teacher.name if method.training and plan.teacher is not plan.protocol else None
    settings = assignments(method) + ([f"train={foreign}"] if foreign else [])
    short = method.system.rpartition(":")[2]
    scores = scores_of(outputs.predictions.values())
    precision = (
        scoring.average_precision(scores, protocol.settings, named=method.named) if scores else None
    )
    notes = list(outputs.notes)
    if foreign and plan.teacher.synthetic:
        notes.append(f"Trained on synthetic data ({foreign}).")
    result = evaluate(
        protocol,
        outputs.turns,
        name=name or (f"{short}[{','.join(settings)}]" if settings else short),
        method=method,
        origin="run",
        average_precision=precision,
        failures=outputs.failures,
        leaks=leaks(outputs.folds),
        notes=notes,
        cost=_cost(outputs),
        command=_command(plan, method, foreign, name),
    )
    versions = {**result.versions, "system": source_digest(type(plan.system))[:12]}
    return result.model_copy(update={"versions": versions})


def _method(plan: Plan, outputs: Outputs) -> Method:
    evidence = {prediction.evidence for _, prediction in outputs.predictions.values()}
    learnt = {each.id for fold in outputs.folds for each in (*fold.train, *fold.dev)}
    how = ", one group left out at a time" if len(outputs.folds) > 1 else ""
    synthetic = "synthetic " if plan.teacher.synthetic else ""
    training = f"{plan.teacher.name} ({len(learnt)} {synthetic}recordings{how})"
    return declared(plan.system).model_copy(
        update={
            "inputs": tuple(kind for kind in INPUTS if kind in plan.inputs),
            "evidence": "; ".join(sorted(evidence - {""})),
            "training": (training,) if learnt else (),
            "decisions": outputs.decisions,
        }
    )


def _cost(outputs: Outputs) -> Cost | None:
    if not (done := outputs.predictions):
        return None
    firsts = (next((e.id for e in fold.test if e.id in done), None) for fold in outputs.folds)
    training = [done[id][1].training for id in firsts if id is not None]
    testing = [prediction.usage for _, prediction in done.values()]
    return Cost(
        cpu_seconds=sum(each.cpu_seconds for each in testing),
        training_cpu_seconds=sum(each.cpu_seconds for each in training),
        media_seconds=sum(e.recording.end - e.recording.start for e, _ in done.values()),
        peak_memory_mb=max(each.peak_memory_mb for each in (*testing, *training)),
        hardware=hardware(),
    )


def _command(plan: Plan, method: Method, foreign: str | None, name: str | None) -> str:
    def place(dataset: str) -> str:
        return dataset if dataset in registry.names("dataset") else f"path/to/{dataset}"

    words = ["bench", "run", "--system", method.system, "--dataset", place(plan.protocol.name)]
    words += ["--train", place(foreign)] if foreign else []
    words += [word for each in assignments(method) for word in ("--set", each)]
    words += [f"--{option}" for option in plan.protocol.variant.split()]
    words += ["--name", name] if name else []
    return shlex.join(words)
