"""Systems by datasets, with the results that differ in one parameter alone as their mean."""

import json
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..display import labels
from ..display.table import Cell, Column, Table
from ..errors import unknown
from ..results.entry import Entry
from ..results.result import Result, Task
from ..results.store import Store
from ..scoring import METRICS
from .lookup import entries_by_dataset
from .rows import CSV_FACTS, Row, caveat, csv_facts, notes
from .standings import rows_of

UNRANKED = "‡"


@dataclass(frozen=True)
class Mean:
    """One system on one dataset."""

    row: Row
    """Its rates are the means of its members'."""
    members: Sequence[Row]

    def cell(self, metric: str, rows: Sequence[Row]) -> Cell:
        figure = self.row.figure(metric, self.row.rivals(rows))
        if figure.value is None:
            return None
        values = [each.rates[metric] or 0.0 for each in self.members]
        mark = labels.DISCLOSED * bool(self.row.disclosure) + UNRANKED * bool(self.row.unranked)
        deviation = statistics.stdev(values) if len(values) > 1 else None
        return replace(figure, deviation=deviation, mark=mark)


def grid_table(
    store: Store,
    names: Sequence[str],
    datasets: Sequence[str | Path],
    metrics: Sequence[str],
    over: str | None,
) -> Table:
    """A row for each system, and for each dataset the given rates, or else the one that ranks."""
    boards = entries_by_dataset(store, names, datasets, whole_systems=bool(over) or len(names) == 1)
    results = [entry.result for entries in boards for entry in entries]
    known = {name for each in results for name in each.method.parameters}
    if over and over not in known:
        raise unknown("parameter of these results named", over, sorted(known))
    means = [dict(_means(entries, over)) for entries in boards]
    systems = _in_order(means, names)

    columns, facts, said = [Column("System")], list[Column](), list[str]()
    cells: dict[str, list[Cell]] = {name: [name] for name in systems}
    details: dict[str, list[Cell]] = {name: [] for name in systems}
    for entries, own in zip(boards, means, strict=True):
        task, rows = entries[0].result.task, [each.row for each in own.values()]
        title, keys = labels.title(task), metrics or [task.metric]
        columns += [Column(f"{title} {labels.heading(key, task)}", 1) for key in keys]
        facts += [replace(each, name=f"{title} {each.name}") for each in CSV_FACTS]
        for name in systems:
            mean = own.get(name)
            cells[name] += [mean.cell(key, rows) if mean else None for key in keys]
            details[name] += csv_facts(mean.row, task) if mean else [""] * len(CSV_FACTS)
        said += _notes(rows, task)
    shown = dict.fromkeys(metrics or (entries[0].result.task.metric for entries in boards))
    meanings = (f"{METRICS[key].heading}, {labels.direction(key)}" for key in shown)
    return Table(
        f"In percent: {'; '.join(meanings)}",
        columns + facts,
        {"": [cells[name] + details[name] for name in systems]},
        [f"Means ± standard deviations are over {over}, and are not tested." * bool(over), *said],
        " ".join(
            f"{labels.title(entries[0].result.task)}: {text}"
            for entries in boards
            if (text := caveat(each.result for each in entries))
        ),
    ).without_empty_columns()


def _in_order(means: Sequence[dict[str, Mean]], names: Sequence[str]) -> list[str]:
    """As they were named, or else by name with chance last."""
    results = {name: each.row.result for own in means for name, each in own.items()}

    def place(name: str) -> tuple[int, bool, str]:
        result = results[name]
        assert result
        fits = (i for i, each in enumerate(names) if each == name or result.method.is_called(each))
        return next(fits, len(names)), result.method.chance, name

    return sorted(results, key=place)


def _notes(rows: Sequence[Row], task: Task) -> list[str]:
    results = [row.result for row in rows if row.result and not row.result.method.chance]
    said = notes(rows) + [f"{UNRANKED} marks an unranked figure."] * any(
        row.unranked for row in rows
    )
    said += labels.gathered((each.name, each.method.evidence) for each in results)
    if len({labels.group(each.method) for each in results}) > 1:
        said += labels.gathered(
            (each.name, labels.group(each.method)[1].lower()) for each in results
        )
        said.append("Bold is best among those with the same inputs, told the same.")
    return [f"On {labels.title(task)}: {' '.join(said)} Signature: {task.signature}"]


def _means(entries: Sequence[Entry], over: str | None) -> Iterator[tuple[str, Mean]]:
    alike: dict[str, list[tuple[Row, Result]]] = {}
    for row in rows_of(entries):
        result = row.result
        assert result
        method = result.method
        others = {name: value for name, value in method.parameters.items() if name != over}
        key = [method.system, others, method.told, method.inputs, method.training]
        key = key if over in method.parameters else [result.name]
        alike.setdefault(json.dumps(key, sort_keys=True), []).append((row, result))
    taken: set[str] = set()
    for members in alike.values():
        values = {labels.value(each.method.parameters.get(over or "")) for _, each in members}
        stems = dict.fromkeys(_stem(each, over) for _, each in members)
        parts = {" + ".join(stems): members}
        if len(values) < len(members):  # Such as a local run beside the published one.
            parts = {s: [each for each in members if _stem(each[1], over) == s] for s in stems}
        for name, part in parts.items():
            name = " + ".join(each.name for _, each in part) if name in taken else name
            taken.add(name)
            yield name, _mean(name, part, over)


def _stem(result: Result, over: str | None) -> str:
    """Its name without the parameter: `hmm[states=3]` for `hmm[seed=1,states=3]`."""
    if over not in result.method.parameters:
        return result.name
    assignment = re.escape(f"{over}={labels.value(result.method.parameters[over])}")
    return re.sub(rf"\[{assignment}\]|,{assignment}(?=[,\]])|(?<=\[){assignment},", "", result.name)


def _mean(name: str, members: Sequence[tuple[Row, Result]], over: str | None) -> Mean:
    rows = [row for row, _ in members]
    rates: dict[str, float | None] = {}
    for key in rows[0].rates:
        known = [value for row in rows if (value := row.rates[key]) is not None]
        rates[key] = statistics.fmean(known) if len(known) == len(rows) else None
    # One member's disclosure, or reason to be unranked, holds for the mean.
    result = max((each for _, each in members), key=lambda each: len(each.method.disclosure))
    values = [
        labels.value(each.method.parameters[over])
        for _, each in members
        if over in each.method.parameters
    ]
    row = Row(
        name,
        rates,
        result.model_copy(update={"name": name}),
        unranked=max((each.unranked for each in rows), key=len),
        remark=f"{over} {', '.join(values)}" if values else "",
        scores_alone=any(each.scores_alone for each in rows),
    )
    return Mean(row, rows)
