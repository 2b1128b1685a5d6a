"""Which tiers are people, where nobody says."""

import pympi
import pytest

from visdiar import InputError, Turns
from visdiar.formats import read_contents, read_turns

TALK = {"Ana": [(1, 4), (8, 10)], "Ben": [(5, 7.5)]}
TURNS = Turns((*span, name) for name, spans in TALK.items() for span in spans)


def elan(folder, tiers, types=()):
    eaf = pympi.Eaf()
    for name, spans in tiers.items():
        eaf.add_linguistic_type(kind := name if name in types else "speech")
        eaf.add_tier(name, kind)
        for start, end, *text in spans:
            eaf.add_annotation(name, int(1000 * start), int(1000 * end), *text or ["words"])
    eaf.to_file(str(folder / "a.eaf"))
    return folder / "a.eaf"


@pytest.mark.parametrize(
    "name", ["Comments", "notes Ana", "Kommentar", "on-off", "code_random", "Gesture", "Ana gaze"]
)
def test_asides_are_left_out_with_a_note(tmp_path, name):
    contents = read_contents(elan(tmp_path, TALK | {name: [(0, 3)]}))
    assert contents.turns == {"a": TURNS} and f"not {name}." in contents.notes[0]


@pytest.mark.parametrize(
    ("name", "spans"),
    [
        ("picked", [(0, 12)]),
        ("picked", [(60, 120), (600, 660)]),
        ("Ana (nods)", [(0, 1)]),
        ("Task giver", [(0, 1)]),
        ("Speech", [(0, 1)]),
        ("typed", [(0, 1)]),
    ],
)
def test_a_doubtful_tier_is_refused_with_the_option_to_give(tmp_path, name, spans):
    with pytest.raises(InputError) as refused:
        read_turns(elan(tmp_path, TALK | {name: spans}, types=["typed"]))
    assert f"people: {name}. " in str(refused.value) and '--tiers "Ana,Ben"' in str(refused.value)


def test_a_third_person_is_kept_even_one_who_talks_through_the_other(tmp_path):
    assert len(read_turns(elan(tmp_path, TALK | {"Mark": [(2, 6)]}))["a"].people) == 3
    assert len(read_turns(elan(tmp_path, {"Ana": [(0, 90)], "Ben": [(5, 6)]}))["a"].people) == 2


def test_a_persons_hands_and_layers_are_not_more_people(tmp_path):
    tiers = {"GlossL S1": [(0, 2)], "GlossR S1": [(1, 3)], "S1 head": [(0, 9)], "RH S2": [(4, 5)]}
    assert read_turns(elan(tmp_path, tiers))["a"] == Turns([(0, 3, "S1"), (4, 5, "RH S2")])


@pytest.mark.parametrize(
    ("active", "quiet"),
    [("sounding", "silent"), ("no", "<sil>"), ("1", "0"), ("a", "sp"), ("x", "Non-speech")],
)
def test_intervals_that_mark_pauses_are_no_turns(tmp_path, active, quiet):
    grid = pympi.TextGrid(xmax=12)
    for name, spans in TALK.items():
        grid.add_tier(name).intervals = [(0, 1, quiet), *((*span, active) for span in spans)]
    grid.to_file(tmp_path / "a.TextGrid")
    assert read_turns(tmp_path) == {"a": TURNS}


def test_one_tier_whose_texts_are_the_speakers(tmp_path):
    assert read_turns(elan(tmp_path, {"speaker": list(TURNS)})) == {"a": TURNS}
