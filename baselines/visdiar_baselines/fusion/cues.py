"""What `fusion` reads from a recording: signals per person and step, grouped into cues."""

import numpy as np

from visdiar import Floats, Recording, Series, cached

from ..features.activity import activity
from ..features.hands import activity as signing
from ..features.hands import motion as hand
from ..features.lip_motion import lip_activity
from ..features.mhi import motion_energy
from ..features.slides import slide_age
from ..features.sound import room_cues
from ..features.sound_headsets import headset_cues
from ..hung_ba.gaze_evidence import gaze_likelihoods, gaze_source
from ..hung_ba.pose_models import PoseModels
from ..inference.windows import around, frame_times, known_mean, middles, ratio
from ..neural.logits import speech_odds
from ..neural.lr_asd import LrAsdVisual
from .descriptors import LONGEST_WAIT, RATE
from .stacking import Cues

SOUND_CUES = ("room microphone", "headsets")
NETWORK = LrAsdVisual()


@cached
def read_cues(
    recording: Recording, poses: PoseModels, lips: bool, hands: bool, network: bool
) -> Cues:
    """Each cue that the recording offers, shape (steps, people, signals), at `RATE`."""
    inputs, frames = recording.inputs, frame_times(recording)
    times = middles(recording.edges(RATE))
    cues: dict[str, Floats] = {}

    def add(name: str, signals: Floats) -> None:
        by_step = around(signals, recording, times, 1 / RATE).astype(np.float32)
        cues[name] = np.broadcast_to(by_step, (len(times), len(recording.people), signals.shape[2]))

    if lips and "video" in inputs:
        add("lips", lip_activity(recording, frames)[..., None])
    if network and "video" in inputs:
        heads = [speech_odds(recording, NETWORK.weights, h, frames) for h in ("visual", "deaf")]
        add("network", np.stack(heads, axis=2))
    if hands and "video" in inputs:
        add("hands", _hands(recording, frames))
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


def _hands(recording: Recording, frames: Floats) -> Floats:
    """The evidence for signing, and for smaller gestures the hands' greatest height and speed."""
    edges = recording.edges(hand.RATE)
    motion = hand.hand_motion(recording, middles(edges))
    height, speed, visible = np.moveaxis(motion, 3, 0)
    signals = signing.activity(motion), height.max(2), np.log1p(speed * (visible > 0)).max(2)
    return np.stack([Series(edges[:-1], each).at(frames) for each in signals], axis=2)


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
