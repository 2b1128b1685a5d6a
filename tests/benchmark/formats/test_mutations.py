"""Whatever is done to a file, it is read or refused with a message."""

import os
import random
import re
from contextlib import suppress

import numpy as np
import pytest

from visdiar import InputError, Recording, Turns, formats
from visdiar.formats.track_table import TrackTable

ROUNDS = int(os.environ.get("MUTATIONS", "100"))
TURNS = Turns([(1, 4, "Ana M"), (5, 7.5, "Ben"), (8, 10, "Ana M")])
ODD = [
    *(b"1e-99999999999999999999", b"1e999", b"9" * 5000, b"nan", b"-inf", b"-1", b"0", b"1_0"),
    *(b"", b'"', b"\t", b",", b";", b"\n", b"\0", b"\xff", b"[", b"%", b"<NA>", b"1:2:3:4"),
    *("²".encode(), "٣".encode(), b"true", b"[]", b"{}", b"percent-encoded"),
]
AVA = "".join(f"f,{900 + n},0.1,0.1,0.5,0.5,SPEAKING_AUDIBLE,f_1:{n % 2},0.{n}\n" for n in range(4))
MANIFEST = """name = "x"\ncollar = 0.25\n[[recording]]\nid = "a"\nreference = "turns.rttm"
scored = [[0, 12]]\nperson = [{name = "Ana M", video = "a.mp4", box = [0, 0, 9, 9]}, {name = "Ben"}]
[[recording]]\nid = "b"\nvideo = "b.mp4"\ntracks = "turns.rttm"\naudio = false\n"""


def ava(path):
    return formats.ava_scores(formats.read_ava_labels(path), formats.read_ava_predictions(path))


def tracks(path):
    return TrackTable(path).read(Recording("a", ()))


SAMPLES = {
    **dict.fromkeys(("a.rttm", "a.csv", "a.eaf", "a.TextGrid"), (None, formats.read_turns)),
    "tiers.tsv": ("Tier\tBegin\tEnd\tactive\nA\t0:01\t0:02,5\t1\nB\t3\t4\t1\n", formats.read_turns),
    "elan.txt": ("A\tP\t00:00:01.000\t1.0\t00:00:04.000\t4.0\thi\n" * 2, formats.read_turns),
    "a.lab": ("1.0 4.0 Ana\n5.0 7.5 Ben\n", formats.read_turns),
    "a.vtt": ("WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ana>hi</v>\n", formats.read_turns),
    "a.json": ('{"segments": [{"start": 1, "end": 4.5, "speaker": "A"}]}', formats.read_turns),
    "a.uem": ("a 1 0 12.5\nb 1 3 4\n", formats.read_uem),
    "a.npz": (None, formats.read_scores),
    "wide.csv": ("time,A,B\n0,0.1,2\n0.04,,1\n", formats.read_scores),
    "long.csv": ("file,time,person,score\na,0,A,0.1\na,0,B,1\n", formats.read_scores),
    "tracks.csv": ("time,person,x,y,width,height\n0,A,1,2,3,4\n1,A,1,2,3,4\n", tracks),
    "ava.csv": (AVA, ava),
    "dataset.toml": (MANIFEST, formats.read_manifest),
}


def mutated(content, rng):
    for _ in range(rng.randint(1, 3)):
        token = rng.choice([*re.finditer(rb"[\w.]+|\W", content)] or [re.match(b"", b"")])
        start, stop = token.span()
        content = rng.choice(
            [
                *[content[:start] + rng.choice(ODD) + content[stop:]] * 4,
                content[:start] + rng.randbytes(1) + content[start + 1 :],
                content[:start] + content[rng.randint(0, len(content)) :],
                content[:start],
            ]
        )
    return content


@pytest.mark.parametrize("name", SAMPLES)
def test_no_mutation_gives_a_traceback(tmp_path, name):
    (text, read), path, rng = SAMPLES[name], tmp_path / name, random.Random(name)
    formats.write_turns(tmp_path / "turns.rttm", {"a": TURNS})
    if text:
        path.write_text(text)
    elif name == "a.npz":
        np.savez_compressed(path, times=[0, 0.04], values=[[0.1], [0.2]], people=["A"])
    else:
        formats.write_turns(path, {"a": TURNS})
    read(path)
    content = re.sub(rb'DATE="[^"]*"', b'DATE=""', path.read_bytes())
    for _ in range(ROUNDS):
        path.write_bytes(mutated(content, rng))
        with suppress(InputError):
            read(path)
