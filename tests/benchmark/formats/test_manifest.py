"""`dataset.toml`."""

import csv
import math
import shutil

import av
import numpy as np
import pytest

from visdiar import InputError, Microphone, Settings, Turns, View
from visdiar.formats import read_manifest, write_elan, write_turns

TURNS = Turns([(1, 2, "left"), (2.2, 3, "left"), (4, 5, "right")])
VIDEO = 'video = "a.mpg"\n'
PEOPLE = 'person = [{name = "left", video = "a.mpg"}, {name = "right", video = "a.mpg"}]'


def recording(id="a", keys="", people=PEOPLE, reference="all.rttm"):
    return f'[[recording]]\nid = "{id}"\nreference = "{reference}"\n{keys}\n{people}\n'


@pytest.fixture
def read(tmp_path):
    write_turns(tmp_path / "all.rttm", dict.fromkeys("abc", TURNS))

    def read(*parts, encoding="utf-8", newline=None):
        text = "\n".join(['name = "mine"', *parts])
        (tmp_path / "dataset.toml").write_text(text, encoding=encoding, newline=newline)
        return read_manifest(tmp_path)

    return read


def test_defaults(read, tmp_path):
    protocol = read(recording("a"), recording("b"), f'[[recording]]\nid = "new"\n{PEOPLE}')
    assert [(f.test[0].id, f.train[0].id) for f in protocol.folds] == [("a", "b"), ("b", "a")]
    assert [each.id for each in protocol.unlabelled] == ["new"]
    assert protocol.restricted and protocol.metric == "der" and protocol.settings == Settings()
    first = protocol.tests[0]
    assert first.scored.tolist() == [[0, math.inf]] and first.recording.end == math.inf
    assert first.reference == TURNS and not first.identities
    assert first.recording.views() == (View(tmp_path / "a.mpg", people=("left", "right")),)


def test_every_key(read, tmp_path):
    write_elan(tmp_path / "a.eaf", Turns([(1, 2, "L1"), (2.2, 3, "R1"), (4, 5, "right")]))
    (tmp_path / "gaze.csv").write_text("start,end,speaker\n0,3,right\n3,9,@screen\n")
    people = """
        [[recording.person]]
        name = "left"
        identity = "Ann"
        tiers = ["L1", "R1"]
        video = "a.mpg"
        box = [0, 0, 360, 576]
        side = "side.avi"
        headset = "both.wav"
        headset_channel = 1
        gaze = "gaze.csv"
        [[recording.person]]
        name = "right"
        side = "side.avi"
    """
    keys = """
        split = "Test"
        scored = [[5, 9], [0.0, 3], [2, 4]]
        audio = "room.wav"
        screen = "c.avi"
        screen_box = [1, 2, 3, 4]
    """
    protocol = read(
        'modality = "sign"\nmetric = "mean_f"\npublish_reference = true\nversion = 2',
        "collar = 0.25\nspeech_only = true\nfill_gaps = 0.3",
        recording("a", keys, people, "a.eaf"),
        recording("b", 'split = "train"'),
        recording("c", 'split = "dev"'),
    )
    assert (protocol.metric, protocol.restricted, protocol.version) == ("mean_f", False, 2)
    assert protocol.settings == Settings(0.25, speech_only=True)
    (fold,) = protocol.folds
    assert [part[0].id for part in (fold.test, fold.train, fold.dev)] == ["a", "b", "c"]
    example = fold.test[0]
    assert example.reference == Turns([(1, 3, "left"), (4, 5, "right")])
    assert example.scored.tolist() == [[0, 4], [5, 9]] and example.identities == {"Ann"}
    left, right = example.recording.people
    assert left.video == View(tmp_path / "a.mpg", (0, 0, 360, 576), ("left",)) and not right.video
    assert left.side == right.side == View(tmp_path / "side.avi", people=("left", "right"))
    assert left.headset == Microphone(tmp_path / "both.wav", 1)
    assert left.gaze == example.gaze["left"] == Turns([(0, 3, "right"), (3, 9, "@screen")])
    assert example.recording.screen.box == (1, 2, 3, 4) and len(example.recording.inputs) == 6


def test_a_file_saved_on_windows(read, tmp_path):
    (tmp_path / "Vidéos").mkdir()
    (tmp_path / "Vidéos/A.MPG").touch()
    people = PEOPLE.replace('"a.mpg"', r"'vidéos\a.mpg'")
    protocol = read(recording("a", "", people, "ALL.rttm"), encoding="utf-8-sig", newline="\r\n")
    (video,) = protocol.tests[0].recording.files()
    assert video.samefile(tmp_path / "Vidéos/A.MPG")


def test_references_of_one_recording_silence_and_noscore(read, tmp_path):
    lines = "SPEAKER other 1 1 1 <NA> <NA> left\nNOSCORE other 1 3 2 <NA> <NA> <NA>\n"
    (tmp_path / "own.rttm").write_text(lines)
    (example,) = read(recording(reference="own.rttm")).tests
    assert len(example.reference) == 1 and example.scored.tolist() == [[0, 3], [5, math.inf]]
    silent = read(*map(recording, "abc"), recording("d", "scored = [[0, 9]]")).tests[-1]
    assert silent.id == "d" and not len(silent.reference)


def test_names_in_the_reference_are_spelt_as_listed(read):
    (example,) = read(recording(people=PEOPLE.replace("left", "Left"))).tests
    assert example.reference == TURNS.renamed({"left": "Left"})


def groups(protocol):
    return [[each.id for each in fold.test] for fold in protocol.folds]


def test_groups_in_two_spellings_are_one(read):
    typed = {"a": "pair", "b": "other", "c": "Pair"}
    protocol = read(*(recording(id, f'group = "{group}"') for id, group in typed.items()))
    assert groups(protocol) == [["a", "c"], ["b"]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Mary Smith", "Ann Smith", "smith_mary"], [["a", "c"], ["b"]]),
        (["Signer Left", "Mary", "Signer Left"], [["a"], ["b"], ["c"]]),
        (["Speaker B", "Speaker B", "Mary"], [["a"], ["b"], ["c"]]),
    ],
)
@pytest.mark.parametrize("listed", [True, False])
def test_a_first_and_last_name_is_one_person(read, tmp_path, names, expected, listed):
    named = dict(zip("abc", names, strict=True))
    write_turns(tmp_path / "all.csv", {id: Turns([(0, 1, name)]) for id, name in named.items()})
    people = {id: f'person = [{{name = "{name}"}}]' * listed for id, name in named.items()}
    assert groups(read(*(recording(id, VIDEO, people[id], "all.csv") for id in named))) == expected


def test_an_open_recording_offers_its_own_sound(read, tmp_path, real_data):
    shutil.copy(next((real_data / "clips/grid").glob("*.mpg")), tmp_path / "a.mpg")
    shutil.copy(real_data / "findwho/Our_database/raw_videos/071.mp4", tmp_path / "silent.mp4")
    heard, muted, silent = read(
        recording("a", VIDEO + 'mix = "all.wav"\nmix_channel = 1', ""),
        recording("b", VIDEO + "audio = false", ""),
        recording("c", 'video = "silent.mp4"', ""),
    ).tests
    assert heard.reference == TURNS and heard.recording.told == "nothing"
    assert heard.recording.cameras == (View(tmp_path / "a.mpg"),)
    assert heard.recording.audio == Microphone(tmp_path / "a.mpg")
    assert heard.recording.mix == Microphone(tmp_path / "all.wav", 1)
    assert muted.recording.inputs == silent.recording.inputs == {"video"}
    assert read(recording()).tests[0].recording.inputs == {"video"}


# The pictures of 035 start late, and those of 012 and 025 are stamped out of order.
@pytest.mark.parametrize(("clip", "start"), [("035", 2.3), ("012", 0), ("025", 1.8)])
def test_given_tracks_count_decoded_frames(read, real_data, clip, start):
    video = real_data / f"findwho/Our_database/raw_videos/{clip}.mp4"
    boxes = real_data / f"findwho-boxes/{clip}.csv"
    (example,) = read(recording("a", f"video = '{video}'\ntracks = '{boxes}'", "")).tests
    assert example.recording.told == "tracks"
    rows = list(csv.reader(boxes.read_text().splitlines()))[1:]
    with av.open(video) as container:
        rate = float(container.streams.video[0].guessed_rate)
    tracks = example.recording.tracks.read(example.recording)
    assert set(tracks) == {row[1] for row in rows}
    for person, track in tracks.items():
        own = np.array([[row[0], *row[2:]] for row in rows if row[1] == person], float)
        np.testing.assert_allclose(track.times, start + own[:, 0] / rate, atol=0.05)
        np.testing.assert_array_equal(track.boxes, own[:, 1:])


def test_given_tracks_by_time(read, tmp_path):
    def tracks(*rows):
        (tmp_path / "t.csv").write_text("\n".join(["Time;Person;X;Y;Width;Height", *rows]))
        seen = read(recording("a", VIDEO + 'tracks = "t.csv"', "")).tests[0].recording
        return seen.tracks.read(seen)

    track = tracks("0,2;A;3;2;9;9", "0,1;A;1;2;9;9", "0,3;A;;;;")["A"]
    assert track.at([0.15])[0] == pytest.approx([2, 2, 9, 9]) and math.isnan(track.at([0.3])[0, 0])
    with pytest.raises(InputError, match="line 3: this person has a box at this time"):
        tracks("1;A;1;2;9;9", "1;A;1;2;9;9")


def test_tiers_are_chosen_in_an_open_recording_and_in_an_export_of_elan(read, tmp_path):
    (tmp_path / "a.txt").write_text("x\t\t1.0\t2.0\thi\ny\t\t3.0\t4.0\thi\n")
    (example,) = read(recording("a", VIDEO + 'tiers = ["y"]', "", "a.txt")).tests
    assert example.reference == Turns([(3, 4, "y")])


def test_short_media_is_declared(read):
    assert read("short_media = true", recording()).short_media
    assert not read(recording()).short_media


TRAIN, TEST = 'split = "train"\n', 'split = "test"\n'
KNOWN = PEOPLE.replace('"left",', '"left", identity = "Ann",')
MISTAKES = {
    "Did you mean 'collar'": ["colar = 1", recording()],
    "recording 'a', person 'left'.*Did you mean 'video'": [
        recording(people=PEOPLE.replace("video", "vidoe"))
    ],
    "collar: .*not -1": ["collar = -1", recording()],
    "collar: .*not True": ["collar = true", recording()],
    "recording: this key is required": [],
    "double brackets": ['[recording]\nid = "a"'],
    "write paths with /": [recording(keys=r'audio = "sound\s1.wav"')],
    "control character": [recording(keys=r'audio = "sound\new.wav"')],
    "id 'A' occurs twice": [recording("a"), recording("A")],
    "name 'left' occurs twice": [recording(people=PEOPLE.replace("right", "left"))],
    "turns of 'left', but the people listed are 'Lefty'": [
        recording(people=PEOPLE.replace("left", "Lefty"))
    ],
    "lists nobody": [recording(people="")],
    "no recording in all.rttm named 'aa'": [recording("aa", "scored = [[0, 9]]"), recording("b")],
    "has no turns for it": [*map(recording, "abcd")],
    "no file .*gone.rttm": [recording(reference="gone.rttm")],
    "0 <= start < end": [recording(keys="scored = [[9, 3]]")],
    r"list of \[start, end\] pairs": [recording(keys="scored = [3, 9]")],
    "right has no box": [recording(people=PEOPLE.replace('"left",', '"left", box = [0,0,9,9],'))],
    "`screen_box` is given, but `screen` is not": [recording(keys="screen_box = [0, 0, 9, 9]")],
    "no ELAN or TextGrid": [recording(people=PEOPLE.replace('"left",', '"left", tiers = ["x"],'))],
    "group 'g' is in both the train and the test": [
        recording("a", TRAIN + 'group = "g"'),
        recording("b", TEST + 'group = "g"'),
    ],
    "'Ann' takes part in the groups": [recording(id, f'group = "{id}"', KNOWN) for id in "ab"],
    "group 'pair' is in both": [
        recording("a", TRAIN + 'group = "pair"'),
        recording("b", TEST + 'group = "Pair"'),
    ],
    "one that all its people share": [recording(keys='video = "b.mpg"')],
    "boxes in one picture": [recording("a", 'video = ["a.mpg", "b.mpg"]\ntracks = "t"', "")],
    "not valid TOML: .*digits": [f"version = {'1' * 5000}"],
    "not valid TOML: .*(recursion|nested)": [f"version = {'[' * 5000}"],
    "no `split` for b": [recording("a", TEST), recording("b")],
    'has split = "test"': [recording("a", TRAIN)],
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(read, message):
    with pytest.raises(InputError, match=f"dataset.toml.*{message}"):
        read(*MISTAKES[message])


def test_a_folder_without_a_manifest_points_to_draft(tmp_path):
    with pytest.raises(InputError, match="bench draft"):
        read_manifest(tmp_path)
