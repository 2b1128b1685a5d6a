"""Timestamped scores."""

import numpy as np
import pytest

from visdiar import InputError
from visdiar.formats import holds_scores, read_scores

VALUES = [[0.1, -2.5], [np.nan, 0.001]]


def check(path):
    [(id, scores)] = read_scores(path).items()
    assert holds_scores(path)
    assert (id, scores.times.tolist(), scores.people) == ("a", [0, 0.04], ("A", "B c"))
    np.testing.assert_array_equal(scores.values, VALUES)


@pytest.mark.parametrize(
    "text",
    [
        "frame,time,A,B c,notes\n0,0,0.1,-2.5,ok\n1,0.04,,1e-3\n",
        "Title\n\nRecording;B c;Time (ms);A\na;0,001;40;NaN\na;-2,5;0;0,1\n",
        "Unnamed: 0,frame_number,FPS,time,timestamp_ms,A,B c\n"
        "0,1,25,0,0,0.1,-2.5\n1,2,25,0.04,40,,1e-3",
        "time,person,score\n0,A,0.1\n0.04,B c,0.001\n0,B c,-2.5\n",
    ],
)
def test_tables(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    check(tmp_path)


def test_npz(tmp_path):
    np.savez(tmp_path / "a.npz", times=[0, 0.04], values=VALUES, people=["A", "B c"])
    check(tmp_path)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"people": np.array(["A", "B"], object)}, "holds no scores"),
        ({}, "people is not a file"),
        ({"people": ["A"]}, "one column per person"),
    ],
)
def test_bad_npz_is_refused_and_never_unpickled(tmp_path, arrays, message):
    np.savez(tmp_path / "a.npz", times=[0, 0.04], values=VALUES, **arrays)
    with pytest.raises(InputError, match=message):
        read_scores(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,A\n0,1\n1,high\n", "line 3: 'high' under 'A' is not a number"),
        ("time,A\n0,1\n0,2\n", "line 3: this time has a score already"),
        ("time,n,A\n" + "".join(f"{n / 25},{n},0.5\n" for n in range(9)), "'n' counts rows"),
        ("time,A,A\n0,1,2\n", "one column for each person"),
    ],
)
def test_bad_tables_are_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_scores(tmp_path)
