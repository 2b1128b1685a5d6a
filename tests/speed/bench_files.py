"""Reading large files: AVA's CSVs against pandas, and manifests and drafts at tenfold size."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from speed.timing import Figure, side_by_side
from visdiar import Turns
from visdiar.formats import draft_manifest, read_manifest, write_elan, write_turns
from visdiar.scoring.files import score_ava

TURNS = Turns([(1, 4, "A"), (5, 7.5, "B")])


def ava_files(folder, rows):
    """Made-up labels in tracks of 100 rows, and shuffled predictions for them."""
    rng, track = np.random.default_rng(0), np.arange(rows) // 100
    film = pd.Series(track % 33).map("film{:07d}".format)
    table = pd.DataFrame({"video_id": film})
    table["frame_timestamp"] = (900 + track // 33 * 2 + np.arange(rows) % 100 * 0.04).round(2)
    for side in "x1", "y1", "x2", "y2":
        table[f"entity_box_{side}"] = rng.random(rows).round(6)
    table["label"] = np.where(rng.random(rows) < 0.3, "SPEAKING_AUDIBLE", "NOT_SPEAKING")
    table["entity_id"] = film + pd.Series(track).map("_0900_0960:{}".format)
    table.to_csv(folder / "labels.csv", index=False)
    table = table.assign(label="SPEAKING_AUDIBLE", score=rng.random(rows).round(8))
    table.sample(frac=1, random_state=0).to_csv(folder / "predictions.csv", index=False)
    return folder / "labels.csv", folder / "predictions.csv"


def manifest(folder, count):
    """Each recording has a reference file of its own, and a video that is not there."""
    lines = ['name = "many"']
    for n in range(count):
        write_turns(folder / f"{n}.rttm", {"clip": TURNS})
        lines += ["[[recording]]", f'id = "{n}"', f'reference = "{n}.rttm"', f'video = "{n}.mp4"']
    (folder / "dataset.toml").write_text("\n".join(lines))
    return partial(read_manifest, folder)


def draft(folder, count):
    for n in range(count):
        (folder / f"s{n}.mp4").touch()
        write_elan(folder / f"s{n}.eaf", TURNS, media=[folder / f"s{n}.mp4"] * (n % 2))
    return lambda: draft_manifest(folder).path.unlink()


def figures():
    with tempfile.TemporaryDirectory() as scratch:
        files = ava_files(Path(scratch), 1_000_000)
        ours, theirs = side_by_side(lambda: score_ava(*files), lambda: [*map(pd.read_csv, files)])
        what = "Scoring a million AVA rows, against pandas reading the two files"
        yield Figure(what, ours / theirs, at_most=2, detail=f"{ours:.2f} s and {theirs:.2f} s")
        for what, job, count in ("Reading a manifest", manifest, 300), ("Drafting", draft, 100):
            jobs = [job(Path(tempfile.mkdtemp(dir=scratch)), n) for n in (count, 10 * count)]
            small, large = side_by_side(*jobs, rounds=2)
            what += f" of {10 * count:,} recordings, against {count}"
            yield Figure(what, large / small, at_most=12, detail=f"{large:.2f} s and {small:.2f} s")
