"""How well scores order active time before inactive time, whatever the threshold."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..protocol import Example
from ..scores import Scores
from ..settings import Settings
from .score_rows import score_rows
from .tally import percent


def average_precision(
    pairs: Iterable[tuple[Scores, Example]], settings: Settings, *, named: bool = True
) -> float | None:
    """The area under precision against recall of unsmoothed scores, in percent.

    It pools the scored seconds of all people and recordings. Reference time without a score is
    never recalled. Unless `named`, each person takes the column that is highest while they are
    active, against its own mean.
    """
    reference, cells = 0.0, [np.empty((3, 0))]
    for scores, example in pairs:
        rows = score_rows(scores, example, settings)
        people, columns = rows.namesakes
        if not named:
            known = np.ma.masked_invalid(scores.values)
            lift = rows.active @ (known - known.mean(axis=0)).filled(0.0)
            people, columns = linear_sum_assignment(lift, maximize=True)
        correct = np.zeros(scores.values.shape)
        correct[:, columns] = rows.active[people].T
        claimed = np.broadcast_to(rows.seconds[:, None], correct.shape)
        kept = (claimed > 0) & ~np.isnan(scores.values)
        cells.append(np.stack((scores.values[kept], correct[kept], claimed[kept])))
        reference += rows.spoken.sum()

    table = np.concatenate(cells, axis=1)
    values, correct, claimed = table[:, table[0].argsort()[::-1]]
    last = np.ones(len(values), bool)
    last[:-1] = values[1:] != values[:-1]
    correct, claimed = correct.cumsum()[last], claimed.cumsum()[last]
    return percent(float(np.diff(correct, prepend=0.0) @ (correct / claimed)), float(reference))
