"""One result in detail: by group, recording and person, and where its errors lie."""

from collections import Counter
from collections.abc import Mapping
from heapq import nlargest

from ...display import labels
from ...display.table import Cell, Column, Table
from ...results.result import Result
from ...scoring import METRICS, Errors, percent
from ..rows import Rates, group_names, rate_column, rates_by
from ..standings import Leaderboard

MOST_CONFUSIONS, MOST_COLUMNS = 10, 8
MOST_ROWS = 100
"""Of recordings or groups on a page."""


def worst(rates: Mapping[str, Rates], metric: str) -> dict[str, Rates]:
    """As many as a page shows, in their order."""
    sign = 1 if METRICS[metric].lower_is_better else -1
    kept = set(nlargest(MOST_ROWS, rates, key=lambda name: sign * (rates[name][metric] or 0)))
    return {name: each for name, each in rates.items() if name in kept}


def group_rates(result: Result) -> dict[str, Rates]:
    """The rates by group of people, unless the totals or the recordings say the same."""
    if not 1 < len(names := group_names(result)) < len(result.recordings):
        return {}
    return {names[group]: each for group, each in rates_by(result, "group").items()}


def recordings_table(result: Result, rates: Mapping[str, Rates], board: Leaderboard) -> Table:
    """Every recording's rates, for a spreadsheet."""
    facts = {"Disclosure": result.method.disclosure, "Signature": board.task.signature}
    columns = [Column("Recording"), *(rate_column(key, board.task) for key in board.columns)]
    rows: list[list[Cell]] = [[id, *map(own.get, board.columns)] for id, own in rates.items()]
    return Table(result.label, columns, {"": rows}, caveat=board.caveat, facts=facts)


def error_rates(errors: Mapping[str, Errors]) -> dict[str, Rates]:
    """Each kind of time with its errors, in percent of all reference time and of its own."""
    total = sum(each.reference for each in errors.values())
    return {
        name: {
            "share": percent(each.reference, total),
            "miss": percent(each.miss, total),
            "false_alarm": percent(each.false_alarm, total),
            "confusion": percent(each.confusion, total),
            "rate": percent(each.miss + each.false_alarm + each.confusion, each.reference),
        }
        for name, each in errors.items()
    }


def confusion_table(result: Result) -> Table | None:
    """The longest confusions of one person with another."""
    pairs = [
        (id, person, other, seconds)
        for id, people in result.breakdown.confused.items()
        for person, others in people.items()
        for other, seconds in others.items()
    ]
    rows = nlargest(MOST_CONFUSIONS, pairs, key=lambda pair: pair[-1])
    columns = [Column("Recording"), Column("Active"), Column("Taken for"), Column("Seconds", 1)]
    notes = [f"The longest {len(rows)} of {len(pairs)} pairs."] * (len(pairs) > len(rows))
    return Table("Who is confused with whom", columns, {"": rows}, notes) if rows else None


def people_table(result: Result, id: str) -> Table:
    """One recording's people: their scores, and the seconds in which each is taken for another."""
    confused = result.breakdown.confused.get(id, {})
    taken: Counter[str] = Counter()
    for others in confused.values():
        taken.update(others)
    others_shown = sorted(name for name, _ in taken.most_common(MOST_COLUMNS))
    metrics = "precision", "recall", "f", "jer"

    people = result.recordings[id].tally.people
    rows: list[list[Cell]] = [
        [
            *(person.name, person.label, person.reference, *map(person.rates.get, metrics)),
            *map(confused.get(person.name, {}).get, others_shown),
        ]
        for person in people
        if person.name is not None
    ]
    columns = [Column("Person"), Column("Label"), Column("Active (s)", 0)]
    columns += [
        *(rate_column(key, result.task) for key in metrics),
        *(Column(f"As {o} (s)", 1) for o in others_shown),
    ]
    stray = [person.output for person in people if person.name is None]
    note = f"Labels that stand for nobody in the reference: {len(stray)}, for {sum(stray):.1f} s."
    return Table(id, columns, {"": rows}, [note] if stray else [])


def facts(result: Result, rescorable: bool) -> dict[str, str]:
    """What a reader should know of how the result came about, as far as it is recorded."""
    method, cost, latency = result.method, result.cost, result.method.latency
    found = {
        "System": method.system,
        "Source": labels.source(result)[1],
        "Outputs": "kept, so it can be rescored" if rescorable else "not kept: scores alone",
        "Authors": method.authors,
        "Paper": method.paper,
        "Code": method.code,
        "Inputs": labels.inputs(result),
        "Told": "" if method.chance else labels.TOLD[method.told].removeprefix("told "),
        "Finder": method.finder,
        "Evidence": method.evidence,
        "Pretrained on": "; ".join(method.pretrained),
        "Training": "; ".join(method.training) or "none recorded",
        "Names people": "yes" if method.named else "no",
        "Online": "no" if latency is None else f"yes, with {latency:g} s of look-ahead",
    }
    if cost:
        found |= {
            "CPU time": f"{cost.cpu_seconds:,.1f} s for {cost.media_seconds / 60:,.1f} min of "
            f"recording, and {cost.training_cpu_seconds:,.1f} s to train",
            "Peak memory": f"{cost.peak_memory_mb:,.0f} MB",
            "Hardware": cost.hardware,
        }
    found["Date"] = result.created[:10]
    return {name: text for name, text in found.items() if text}
