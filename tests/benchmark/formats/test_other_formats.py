"""Label files, ELAN's export, transcripts, and formats that are named but not read."""

import json

import pytest

from visdiar import InputError, Turns
from visdiar.formats import holds_scores, read_turns

TALK = Turns([(1, 4, "Ana M"), (5, 7.5, "Ben"), (8, 10, "Ana M")])
SEGMENTS = [{"start": start, "end": end, "speaker": name} for start, end, name in TALK]


def lines(row):
    return "".join(
        row.format(s=s, e=e, d=e - s, p=name, S=int(1000 * s), E=int(1000 * e)) + "\n"
        for s, e, name in TALK
    )


CUES = "WEBVTT\n\n" + lines("00:00:{s:06.3f} --> 00:00:{e:06.3f}\nVOICE{p}END\n")
FILES = [
    ("a.txt", lines("{s:f}\t{e:f}\t{p}\n\\\t100.0\t4000.0") + "11.0\t11.0\t\n"),
    ("a.txt", lines("{s:f}\t{e:f}\t{p}").replace(".", ",")),
    ("a.txt", "My study\n" + lines('"{s}"\t"{e}"\t"{p}"')),
    ("a.lab", lines("{s} {e}  {p}") + "10 12 sil\n"),
    ("a.txt", lines("{p}\t\t{s}\t{e}\t{d}\t12") + "Comments\t\t0.0\t12.0\t12.0\thm\n"),
    ("a.txt", '"#file:///a.mp4 -- offset: 0"\n\n' + lines("{p}\t1\t{S}\t{E}\t")),
    ("a.tsv", lines('"{p}"\t{s}\t{S}\t{e}\t{E}\t"a, b"')),
    ("b.txt", lines("{p}\tP\t00:00:{s:06.3f}\t{S}\t00:00:{e:06.3f}\t{E}\thi\ta.eaf\tC:/x/a.eaf")),
    ("a.txt", "start,end,person\n" + lines("{s},{e},{p}")),
    ("a.json", json.dumps({"segments": [*SEGMENTS, {"start": 11, "end": 12}], "language": "en"})),
    ("a.JSON", json.dumps(SEGMENTS)),
    ("a.vtt", CUES.replace("VOICE", "<v.loud ").replace("END", ">Note: hi</v>")),
    ("a.vtt", CUES.replace("VOICE", "[").replace("END", "]: hi")),
    ("a.vtt", CUES.replace("VOICE", "").replace("END", ": hi")),
]


@pytest.mark.parametrize(("name", "text"), FILES)
def test_all_give_the_same_turns(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_turns(tmp_path) == {"a": TALK} and not holds_scores(tmp_path)


def test_two_voices_in_one_cue_and_rttm_under_any_suffix(tmp_path):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.500\n<v A&amp;B>a\n<v C>b\n")
    (tmp_path / "b.json").write_text("SPEAKER <NA> 1 0 1 <NA> <NA> A\n")
    assert read_turns(tmp_path / "*") == {
        "a": Turns([(1, 2.5, "A&B"), (1, 2.5, "C")]),
        "b": Turns([(0, 1, "A")]),
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.npz", b"PK\x03\x04\xff", "arrays.*bench submit"),
        ("a.xlsx", b"PK\x03\x04\xff", "workbook"),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:04,000\nhi\n", "SRT"),
        ("a.stm", b"a 1 Ana 1.0 4.0 hi\n", "STM"),
        ("a.mp4", b"\0\0\xff", "bench diarize"),
        ("a.json", b'{"segments": [{"start": 1, "end": 2}]}', "does not say who speaks"),
        ("a.json", b'{"segments": [{"start": 1}]}', "segments 1 end field required"),
        ("a.vtt", b"WEBVTT\n\n00:01.000 --> 00:02.000\nhi\n", "does not say who speaks"),
        ("a.vtt", b"WEBVTT\n\n00:01,000 --> 00:02,000\n<v A>hi\n", "00:01,000"),
        ("a.lab", b"0 1 A\n1 B\n", "line 2: write a start, an end and a name"),
        ("a.lab", b"0 1\n", "line 1: 'label' is empty"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_turns(tmp_path / name)
