"""FindWho's clips: how well tracks hold their labelled faces, and edits composed from them."""

import csv
from collections import defaultdict
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from visdiar import Person, Recording, Turns, View, frames, load_protocol
from visdiar.scoring.metrics import DiarizationErrorRate
from visdiar_baselines.finder import FaceFinder
from visdiar_baselines.lips import Lips

CLIPS = ("011", "012", "021", "022", "023", "025", "035", "053", "068", "071")
WIDTH, HEIGHT = 640, 360
"""Of the edits: half that of the clips."""
SHOT_SECONDS = 2.5


def video(real_data, clip):
    return real_data / "findwho" / "Our_database" / "raw_videos" / f"{clip}.mp4"


@cache
def found(real_data, clip):
    return FaceFinder().find(View(video(real_data, clip)), 0, np.inf)


def labelled_boxes(real_data, clip):
    """By name, rows of frame, x, y, width and height."""
    boxes = defaultdict(list)
    with (real_data / "findwho-boxes" / f"{clip}.csv").open(encoding="utf-8") as file:
        for frame, name, *box in list(csv.reader(file))[1:]:
            boxes[name].append([int(frame), *map(int, box)])
    return {name: np.array(rows) for name, rows in boxes.items()}


@cache
def clock(path):
    """The time of each frame."""
    with av.open(str(path)) as file:
        stream = file.streams.video[0]
        stamps = sorted(each.pts for each in file.demux(stream) if each.pts is not None)
        return next(frames(View(path))).time + np.subtract(stamps, stamps[0]) * float(
            stream.time_base
        )


def held(track, rows, path):
    """The share of labelled frames in which the track's box covers a third of the labelled one.

    The labels are a landmark tracker's, and slip off a turned face by half its width.
    """
    times = clock(path)
    rows = rows[rows[:, 0] < len(times)]
    ours, theirs = track.at(np.take(times, rows[:, 0])), rows[:, 1:]
    low = np.maximum(ours[:, :2], theirs[:, :2])
    high = np.minimum(ours[:, :2] + ours[:, 2:], theirs[:, :2] + theirs[:, 2:])
    return np.mean((high - low).clip(0).prod(axis=1) >= theirs[:, 2:].prod(axis=1) / 3)


def looking_at(image, x, y, height, size=(WIDTH, HEIGHT), roll=0.0):
    """What a camera shows that is aimed at x and y, and takes in so many rows."""
    matrix = cv2.getRotationMatrix2D((x, y), roll, size[1] / height)
    matrix[:, 2] += size[0] / 2 - x, size[1] / 2 - y
    return cv2.warpAffine(image, matrix, size)


def close_up(image, face, size=(WIDTH, HEIGHT)):
    """A face's usual place, as x, y and height; the neighbours are blacked out."""
    x, y, height = face
    rows = min(2.4 * height, len(image))
    y = np.clip(y + 0.2 * height, rows / 2, len(image) - rows / 2)
    shot = looking_at(image, x, y, rows, size)
    margin = max(round(size[0] / 2 - size[1] * height / rows), 0)
    shot[:, :margin] = shot[:, size[0] - margin :] = 0
    return shot


def cuts(faces, reference):
    """The wide shot and close-ups by turns. A close-up shows whoever then speaks most."""

    def edit(image, time):
        shot = int(time / SHOT_SECONDS)
        times = np.linspace(shot, shot + 1) * SHOT_SECONDS
        speech = reference.mask(times, reference.people).sum(axis=0)
        speaker = reference.people[speech.argmax()]
        if shot % 2 and speaker in faces:
            return close_up(image, faces[speaker])
        return looking_at(image, 640, 360, 720)

    return edit


def tiles(faces, reference):
    """A video call of two rows, in the reverse of the order of the faces."""

    def edit(image, time):
        shots = [close_up(image, face, (WIDTH // 2, HEIGHT // 2)) for face in faces.values()][::-1]
        shots += [np.zeros_like(shots[0])] * (4 - len(shots))
        return np.vstack([np.hstack(shots[:2]), np.hstack(shots[2:4])])

    return edit


def shaking(faces, reference):
    """A hand-held camera: a sway of 20 pixels, a tremor of 5, and half a degree of roll."""
    hertz, pixels = np.array([0.4, 1.1, 2.7, 5.3]), np.array([20, 10, 5, 3])
    phases = np.random.default_rng(0).uniform(0, 7, (3, 4))

    def edit(image, time):
        x, y, roll = np.sin(2 * np.pi * hertz * time + phases) @ pixels
        return looking_at(image, 640 + x, 360 + y / 2, 670, roll=roll / 50)

    return edit


def panning(faces, reference):
    """The camera swings from side to side, and zooms out and in by a third."""

    def edit(image, time):
        return looking_at(image, 640 + 120 * np.sin(time), 340, 760 + 110 * np.cos(0.8 * time))

    return edit


EDITS = cuts, tiles, shaking, panning


def usual_places(real_data, clip, tracks):
    """Each track's x, y and height, under its face's name if that is labelled."""
    labelled, places = labelled_boxes(real_data, clip), {}
    path = video(real_data, clip)
    for i, track in enumerate(tracks):
        names = (name for name, rows in labelled.items() if held(track, rows, path) > 0.5)
        x, y, width, height = np.nanmedian(track.boxes, axis=0).tolist()
        places[next(names, i)] = x + width / 2, y + height / 2, height
    return places


def write_edits(source, edits):
    """`edits` maps each file to write to its edit. Their first frame is at time 0."""
    files = {path: av.open(str(path), "w") for path in edits}
    rate = Fraction(1 / np.diff(clock(source)).mean()).limit_denominator(1001)
    options = {"preset": "ultrafast", "crf": "20"}
    streams = {
        path: file.add_stream("libx264", rate, options, width=WIDTH, height=HEIGHT)
        for path, file in files.items()
    }
    for i, frame in enumerate(frames(View(source))):
        image = cv2.blur(frame.bgr(), (2, 2))
        for path, edit in edits.items():
            picture = av.VideoFrame.from_ndarray(edit(image, float(i / rate)), "bgr24")
            files[path].mux(streams[path].encode(picture))
    for path, file in files.items():
        file.mux(streams[path].encode())
        file.close()


def lips_errors(real_data, clips, folder):
    """The DER of untrained `lips` on these clips, told nothing: as they are, and in each edit."""
    errors = defaultdict(DiarizationErrorRate)
    references = {
        e.recording.id: e.reference for e in load_protocol("findwho/small", [real_data]).tests
    }
    for clip in clips:
        reference = references[clip]
        source, tracks = video(real_data, clip), found(real_data, clip)
        faces = usual_places(real_data, clip, tracks)
        paths = {edit: folder / f"{edit.__name__}.mp4" for edit in EDITS}
        write_edits(source, {path: edit(faces, reference) for edit, path in paths.items()})
        for path in (source, *paths.values()):
            view, (start, *_, end) = View(path), clock.__wrapped__(path)
            own = tracks if path == source else FaceFinder().find(view, 0, np.inf)
            people = tuple(Person(str(i), view, track=track) for i, track in enumerate(own))
            turns = Lips().predict(Recording(clip, people, start, end))
            turns = Turns((a - start, b - start, name) for a, b, name in turns)
            errors["original" if path == source else path.stem](reference, turns)
    return {name: 100 * abs(metric) for name, metric in errors.items()}
