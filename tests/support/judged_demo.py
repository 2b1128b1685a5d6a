"""Hung and Ba's features against what the demo really shows. Synthetic: it proves plumbing."""

import numpy as np

import visdiar
from judged_heads import analysed
from visdiar.running import ready
from visdiar_baselines.features.body.picture import BLOCK
from visdiar_baselines.features.slides import slide_changes
from visdiar_datasets.demo import truth


def meetings(*inputs):
    demo = visdiar.load_protocol("demo/meeting")
    return ready(demo, [example.recording.only(inputs) for example in demo.tests])


def slides_found(recordings):
    """The numbers of true changes, of those found within half a second, and of false ones."""
    true = found = reported = 0
    for recording in recordings:
        changes, ours = truth.slides(recording)[0], slide_changes(recording)
        true, reported = true + len(changes), reported + len(ours)
        found += sum(bool((np.abs(ours - change) <= 0.5).any()) for change in changes)
    return true, found, reported - found


def splits(recording):
    """Per person and frame of the side views: whether the split parts the head's box from both
    hands' boxes, whether any level line could, our pan, and the true pan."""
    rows = []
    for view in recording.views("side"):
        tracks = truth.tracks(recording, view)
        for i, (_, analysis) in enumerate(analysed(visdiar.frames(view), len(view.people))):
            for body, name in zip(analysis.bodies, view.people, strict=True):
                track = tracks[name]
                chin, hands = track.head[i, 1] + track.head[i, 3], track.hands[i, :, 1].min()
                right = chin <= BLOCK * body.split <= hands
                rows.append((right, chin <= hands, body.pose[0], track.pose[i, 0]))
    return np.transpose(rows)
