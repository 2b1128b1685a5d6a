"""What `fusion` reads from a recording: signals per person and step, grouped into cues."""

import numpy as np

from visdiar import Floats, Recording, cached

from ..features.activity import activity
from ..features.lip_motion import lip_activity
from ..features.mhi import motion_energy
from ..features.slides import slide_age
from ..features.sound import room_cues
from ..features.sound_headsets import headset_cues
from ..hung_ba.gaze_evidence import gaze_likelihoods, gaze_source
from ..hung_ba.pose_models import PoseModels
from ..inference.windows import around, frame_times, known_mean, middles, ratio
from .descriptors import LONGEST_WAIT, RATE
from .stacking import Cues

SOUND_CUES = ("room microphone", "headsets")


@cached
def read_cues(recording: Recording, poses: PoseModels, lips: bool) -> Cues:
    """Each cue that the recording offers, shape (steps, people, signals), at `RATE`."""
    inputs, frames = recording.inputs, frame_times(recording)
    times = middles(recording.edges(RATE))
    cues: dict[str, Floats] = {}

    def add(name: str, signals: Floats) -> None:
        by_step = around(signals, recording, times, 1 / RATE).astype(np.float32)
        cues[name] = np.broadcast_to(by_step, (len(times), len(recording.people), signals.shape[2]))

    if lips and "video" in inputs:
        add("lips", lip_activity(recording, frames)[..., None])
    if inputs & {"video", "side"}:
        add("motion", _motion(recording, frames))
    if source := gaze_source(recording):
        add(source, _gaze(gaze_likelihoods(recording, frames, poses)))
    if "screen" in inputs:
        add("slides", np.log1p(slide_age(recording, frames).clip(0, LONGEST_WAIT))[:, None, None])
    if "audio" in inputs:
        add("room microphone", room_cues(recording, frames)[:, None])
    if "headsets" in inputs:
        add("headsets", headset_cues(recording, frames))
    return cues


def _motion(recording: Recording, frames: Floats) -> Floats:
    """Head, hands and whole picture, each relative to the person's mean to suit any camera."""
    head, hands = activity(recording, "head", frames), activity(recording, "hands", frames)
    amounts = np.stack([head, hands, motion_energy(recording, frames)], axis=2)
    return np.log1p(ratio(amounts, known_mean(amounts)))


def _gaze(logs: Floats) -> Floats:
    """Probabilities of targets, with a column for every person: one's own is 0."""
    weights = np.exp(logs - logs.max(axis=2, keepdims=True))
    shares = weights / weights.sum(axis=2, keepdims=True)
    people = range(logs.shape[1])
    return np.stack([np.insert(shares[:, k], k, 0 * shares[:, k, 0], axis=1) for k in people], 1)
