import tracemalloc

import numpy as np
import pytest
from scipy import stats

from speed.accuracy_statistics import ami_systems, simulate, synthetic_population, tally
from visdiar import InputError
from visdiar.scoring import holm, interval, paired_test, rank, rates


def result(misses, false_alarms=0):
    rows = np.broadcast_arrays(100.0 + 10 * np.arange(len(misses)), misses, false_alarms)
    return {f"m{i}": [tally(*row)] for i, row in enumerate(zip(*rows, strict=True))}


@pytest.mark.parametrize(("metric", "error"), [("der", 0), ("f", 2 / 64)])
def test_p_values_are_those_of_scipys_exact_test(metric, error):
    """Where the denominator depends on the system, as F's does, they are so to first order."""
    rng = np.random.default_rng(1)
    a, b = (result(*rng.uniform(5, high, (2, 7))) for high in (30, 40))
    tallies = [each for side in (a, b) for [each] in side.values()]

    def difference(x, y):
        return rates(tallies[i] for i in x)[metric] - rates(tallies[i] for i in y)[metric]

    sides = np.arange(14).reshape(2, 7)
    expected = stats.permutation_test(sides, difference, permutation_type="samples")
    found = paired_test(a, b, metric)
    assert found.difference == pytest.approx(expected.statistic)
    assert abs(found.p_value - expected.pvalue) <= error


@pytest.mark.parametrize("metric", ["der", "f"])
def test_an_interval_leaves_out_zero_exactly_where_the_test_rejects(metric):
    verdicts = []
    for seed in range(120):
        rng = np.random.default_rng(seed)
        # Whole numbers bring ties, and meetings in which the two do not differ.
        misses = rng.integers(10, 40, [6, 7, 9, 12, 17][seed % 5])
        a, b = result(misses), result(misses + rng.geometric(0.3, len(misses)) - 2, seed % 2)
        found = paired_test(a, b, metric)
        low, high = found.interval
        verdicts.append(found.p_value <= 0.05)
        assert low <= found.difference <= high
        assert verdicts[-1] == (not low <= 0 <= high) == ((1, 2) not in rank([a, b], metric).ranges)
    assert 20 < sum(verdicts) < 100


def test_the_ends_of_the_interval_are_where_the_test_starts_to_reject():
    misses = np.array([5, 30, 10, 50, 20, 15, 22, 31, 12])
    a, others = result(misses), misses + np.array([3, 9, -2, 20, 4, 1, 7, 5, 2])
    low, high = paired_test(a, result(others), "der").interval
    lengths = 100.0 + 10 * np.arange(9)
    rejected = [
        paired_test(a, result(others + shift / 100 * lengths), "der").p_value <= 0.05
        for shift in (low - 1e-3, low + 1e-3, high - 1e-3, high + 1e-3)
    ]
    assert rejected == [True, False, False, True]


def test_a_rates_interval_stays_sensible_beside_an_outlier():
    low, high = interval(result([40, 44, 47, 53, 56, 110]), "der")
    assert 25 < low < 46.7 < high < 80
    low, high = interval(result([0, 0, 0, 1, 0, 20]), "f")
    assert 50 < low < high < 100


@pytest.mark.parametrize("meetings", [7, 12])
def test_intervals_cover_and_the_test_keeps_its_level(meetings):
    found = simulate(*synthetic_population(), meetings, rounds=4200)
    assert 93 <= found["interval covers"] < 98.5
    assert 93 <= found["interval of a difference covers"] < 98.5
    assert found["test's false positives"] < 6.5


@pytest.mark.parametrize("meetings", [5, 8, 40])
def test_on_equal_meetings_the_interval_is_students_on_the_log_scale(meetings):
    misses = np.random.default_rng(0).uniform(10, 40, meetings)
    found = interval({str(i): [tally(100.0, each, 0)] for i, each in enumerate(misses)}, "der")
    reach = stats.t.interval(0.95, meetings - 2.5, scale=stats.sem(misses) / misses.mean())
    assert found == pytest.approx(misses.mean() * np.exp(reach), rel=1e-3)


def test_windows_of_a_meeting_move_together():
    whole = result([5, 30, 10, 50, 20, 15])
    halves = {id: 2 * [tally(t.reference / 2, t.miss / 2, 0)] for id, [t] in whole.items()}
    assert interval(halves, "der") == pytest.approx(interval(whole, "der"))


def test_equal_results_do_not_differ():
    same = result([5, 30, 10, 50, 20, 15])
    assert vars(paired_test(same, same, "der")) == {
        "difference": 0,
        "interval": (0, 0),
        "p_value": 1,
    }


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@pytest.mark.parametrize("metric", ["der", "f"])
@pytest.mark.parametrize(
    ("meetings", "ranges", "note"),
    [
        (4, ((1, 3), (1, 3), (1, 3)), "untested"),
        (5, ((1, 3), (1, 3), (1, 3)), "no test can tell"),
        (6, ((3, 3), (1, 2), (1, 2)), "no correction"),
        (20, ((3, 3), (1, 2), (1, 2)), "no correction"),
    ],
)
def test_the_rank_is_the_place_and_its_range_is_what_tests_leave_open(
    meetings, ranges, note, metric
):
    misses = np.linspace(10, 30, meetings)
    close = misses + 0.1 + (-1) ** np.arange(meetings)
    board = [result(misses + 20), result(misses), result(close)]
    found = rank(board, metric)
    assert (found.ranks, found.ranges, found.tested) == ((3, 1, 2), ranges, meetings >= 5)
    assert note in found.note
    assert (interval(board[0], metric) is None) == (meetings < 5)
    assert (paired_test(*board[:2], metric).interval is None) == (meetings < 6)


def test_no_verdict_depends_on_who_else_has_entered():
    rng = np.random.default_rng(0)
    board = [result(rng.uniform(10, 20, 8) + 2 * i) for i in range(5)]
    worse = [result(np.full(8, 80 + i)) for i in range(20)]
    assert len(set(rank(board, "der").ranges)) > 2
    assert rank(board + worse, "der").ranges[:5] == rank(board, "der").ranges


def test_thousands_of_meetings_need_little_memory():
    misses = np.random.default_rng(0).uniform(10, 30, 3000)
    board = [result(misses), result(misses + 1)]
    tracemalloc.start()
    assert rank(board, "der").ranges == ((1, 1), (2, 2))
    assert paired_test(*board, "der").p_value == 1e-4
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


def test_other_meetings_or_an_undefined_rate_cannot_be_compared():
    with pytest.raises(InputError, match="lacks m5"):
        paired_test(result([1] * 5), result([1] * 6), "der")
    with pytest.raises(InputError, match="undefined"):
        paired_test(result([1] * 5), result([1] * 5), "ier")


def test_published_systems_tie_where_they_should(real_data):
    board = {
        name: {str(i): [each] for i, each in enumerate(tallies)}
        for name, tallies in ami_systems(real_data).items()
    }
    ranges = dict(zip(board, rank(list(board.values()), "der").ranges, strict=True))
    assert ranges["diart-4s"][1] == ranges["diart-5s"][1] == 6
    assert ranges["diart-1s"] == (7, 7)
    assert paired_test(board["diart-4s"], board["diart-5s"], "der").p_value > 0.05
    assert paired_test(board["pyannote-3.1-headset"], board["diart-1s"], "der").p_value < 0.001
