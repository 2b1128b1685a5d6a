"""What a recording says about where people look: given gaze, or else their head pose."""

from collections.abc import Iterable

import numpy as np

from visdiar import Example, Floats, Recording

from ..features.pose import head_pose
from ..inference.windows import frame_times
from .gaze_dynamics import UNSEEN, looked_at, targets
from .pose_models import PoseModels


def gaze_source(recording: Recording) -> str:
    """Either "given gaze" or "head pose"; or empty, since without seats there is no pose model."""
    if "gaze" in recording.inputs:
        return "given gaze"
    seated = any(person.seat for person in recording.people)
    return "head pose" if seated and recording.inputs & {"video", "side"} else ""


def learn_poses(examples: Iterable[Example]) -> PoseModels:
    """The pose models of every seat for which some example has gaze labels."""
    models = PoseModels()
    for example in examples:
        recording = example.recording
        if example.gaze and gaze_source(recording) == "head pose":
            times = frame_times(recording)
            pose = head_pose(recording, times)
            for k, name in enumerate(recording.names):
                gaze = looked_at(example.gaze.get(name), targets(recording.names, k), times)
                models.add(recording, k, pose[:, k], gaze)
    return models


def gaze_likelihoods(recording: Recording, times: Floats, models: PoseModels) -> Floats:
    """log p(θ_t | f_t), shape (times, people, targets); NaN without evidence.

    Given gaze rules out every target but one.
    """
    names, source = recording.names, gaze_source(recording)
    looks = np.full((len(times), len(names), len(targets(names, 0))), np.nan)
    if source == "head pose":
        pose = head_pose(recording, times)
        for k in range(len(names)):
            looks[:, k] = models.likelihoods(recording, k, pose[:, k])
    elif source:
        for k, person in enumerate(recording.people):
            gaze = looked_at(person.gaze, targets(names, k), times)
            labelled = np.flatnonzero(gaze != UNSEEN)
            looks[labelled, k] = -np.inf
            looks[labelled, k, gaze[labelled]] = 0
    return looks
