"""The finder on the ten FindWho clips that it was developed on, and `lips` on edits of them."""

import os
import tempfile
from pathlib import Path

from findwho_edits import CLIPS, found, held, labelled_boxes, lips_errors, video
from speed.timing import Figure


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    shares = [
        100 * max(held(track, rows, video(data, clip)) for track in found(data, clip))
        for clip in CLIPS
        for rows in labelled_boxes(data, clip).values()
    ]
    what = f"the worst of {len(shares)} labelled faces: frames held under one identity"
    yield Figure(what, min(shares), "%", at_least=95)
    with tempfile.TemporaryDirectory() as folder:
        errors = lips_errors(data, CLIPS, Path(folder))
    original = errors.pop("original")
    yield Figure("lips, untrained and told nothing: DER", original, "%", at_most=29)
    for edit, error in errors.items():
        yield Figure(f"lips, {edit}: DER lost", error - original, "points", at_most=5)
