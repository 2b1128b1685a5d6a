"""A reference that covers each person for different times: nobody is scored outside their own."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..protocol import Example
from ..regions import within
from ..scores import Scores
from ..settings import Settings
from ..turns import Turns
from .sweep import Sweep


def confined(example: Example, output: Turns, *, named: bool) -> Turns:
    """The output without each label's time outside that of the person whom it stands for."""
    if (covered := example.covered) is None or not len(output):
        return output
    people = {name: name for name in covered.people}
    if not named:
        sweep = Sweep(example.reference, output, example.scored, Settings())
        people = {sweep.labels[j]: sweep.people[i] for i, j in sweep.partners().items()}
    # A label that stands for nobody gets the last region, which holds all of the output.
    own, nobody = covered.fill_gaps(0), len(covered.people)
    regions = np.vstack((np.column_stack((own.starts, own.ends)), [0, output.ends.max()]))
    number = {name: i for i, name in enumerate(own.people)}
    of = np.array([number.get(people.get(label, ""), nobody) for label in output.people])
    return within(output, regions, np.append(own.who, nobody), of[output.who])


def covered_values(scores: Scores, example: Example, people: Sequence[str]) -> Floats:
    """The values, with NaN in rows that lie mostly outside the time of a column's person."""
    if (covered := example.covered) is None:
        return scores.values
    edges = scores.edges(example.recording.end)
    outside = ~covered.mask((edges[:-1] + edges[1:]) / 2, people) & np.isin(people, covered.people)
    return np.where(outside, np.nan, scores.values)
