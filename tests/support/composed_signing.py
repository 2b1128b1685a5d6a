"""Two-signer videos with known turns, composed from clips of isolated ASL signs.

Each signer is one clip, played forwards and back without a cut. They sign at full speed in their
turns, and listen at the speed that gives a quarter of the other's motion energy. The pictures
overlap, and the darker pixel shows, so that hands reach into the other's signing space. The pair
stands left of the middle.
"""

from dataclasses import replace

import av
import cv2
import numpy as np

from literal_gebre import energy_images, shared_energy
from visdiar import Turns, View, frames, load_protocol
from visdiar.formats import write_turns
from visdiar.running import Runner
from visdiar_baselines.gebre.mhi_online import MhiOnline, forward, most_probable

RATE, SIZE, WIDTH, WALL = 25, (320, 180), 120, 200
TURNS = (3, 5, 4, 3, 5, 4)
"""Seconds, by turns left and right: 12 each."""
SPEEDS = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 1.0)
PAIRS = {
    "train": [("bird", "night"), ("learn", "student")],
    "test": [("school", "brother"), ("sister", "sorry"), ("again", "walk")],
}


def signer(clip):
    """The middle of a clip, in grey, fading into the wall at the sides."""
    pictures = [frame.luma[:, 160:440] for frame in frames(View(clip))]
    middle = pictures[len(pictures) // 5 : -len(pictures) // 4]
    small = [cv2.resize(each, (WIDTH, SIZE[1]), interpolation=cv2.INTER_AREA) for each in middle]
    fade = np.minimum(np.minimum(np.arange(WIDTH), np.arange(WIDTH)[::-1]) / 10, 1)
    return WALL + (np.float32(small) - WALL) * np.float32(fade)


def played(pictures, speeds):
    """One picture for each speed; between two of the clip's, a blend."""
    last = len(pictures) - 1
    positions = np.abs((np.cumsum(speeds) + last) % (2 * last) - last).clip(max=last - 1e-6)
    index, part = positions.astype(int), np.float32(positions % 1)[:, None, None]
    return (pictures[index] * (1 - part) + pictures[index + 1] * part).astype(np.uint8)


def energies(pictures):
    """The mean motion energy at each of `SPEEDS`."""
    videos = (played(pictures[:, ::2, ::2], [speed] * 150) for speed in SPEEDS)
    return np.maximum.accumulate([np.mean(list(energy_images(each))[RATE:]) for each in videos])


def compose(path, clips, lefts=(50, 125)):
    """Write the video and return its turns."""
    edges, names = np.cumsum([0, *TURNS]), ("left", "right")
    reference = Turns((edges[i], edges[i + 1], names[i % 2]) for i in range(len(TURNS)))
    signing = reference.mask(np.arange(edges[-1] * RATE) / RATE, names)
    images = np.full((len(signing), *SIZE[::-1]), WALL, np.uint8)
    signers = [signer(clip) for clip in clips]
    energy = [energies(pictures) for pictures in signers]
    for i, left in enumerate(lefts):
        speeds = np.where(signing[:, i], 1, np.interp(energy[1 - i][-1] / 4, energy[i], SPEEDS))
        place = images[..., left : left + WIDTH]
        np.minimum(place, played(signers[i], speeds), out=place)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg4", RATE, {"b": "1M"})
        stream.width, stream.height = SIZE
        for image in images:
            planes = np.vstack([image, np.full_like(image[::2], 128)])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())
    return reference


def compose_dataset(folder, clips):
    """A dataset in `folder` whose training and test videos share no clip."""
    manifest = 'name = "composed"\nmodality = "sign"\n'
    for split, pairs in PAIRS.items():
        for pair in pairs:
            id = "-".join(pair)
            reference = compose(folder / f"{id}.avi", [clips / f"{sign}.mkv" for sign in pair])
            write_turns(folder / f"{id}.rttm", {id: reference})
            manifest += f'[[recording]]\nid = "{id}"\nreference = "{id}.rttm"\nsplit = "{split}"\n'
            for name in ("left", "right"):
                manifest += f'[[recording.person]]\nname = "{name}"\nvideo = "{id}.avi"\n'
    (folder / "dataset.toml").write_text(manifest, encoding="utf-8")
    return folder


def error_rates(folder):
    """DER by system. With a fixed midline, each signer is boxed into half of the picture."""
    halves, (width, height) = folder / "midline.toml", SIZE
    manifest = (folder / "dataset.toml").read_text(encoding="utf-8")
    for name, x in (("left", 0), ("right", width // 2)):
        line = f'name = "{name}"\n'
        manifest = manifest.replace(line, f"{line}box = {[x, 0, width // 2, height]}\n")
    halves.write_text(manifest, encoding="utf-8")
    runs = {name: (name, folder) for name in ("one-person", "mhi-online", "mhi-unsupervised")}
    runs["mhi-online with a fixed midline"] = ("mhi-online", halves)
    with Runner(jobs=1) as runner:
        return {name: runner.run(*run).summary()["total"]["der"] for name, run in runs.items()}


def k_means_agreement(folder):
    """The percentage of frames in which the fast and the literal k-means pick the same signer."""
    protocol = load_protocol(folder)
    examples = [
        replace(e, recording=replace(e.recording, end=sum(TURNS))) for e in protocol.examples
    ]
    system, same = MhiOnline(), []
    system.fit(examples[: len(PAIRS["train"])])
    for recording in (each.recording for each in examples):
        images = energy_images(frame.luma for frame in frames(*recording.views()))
        literal = np.array(list(shared_energy(images, 2))) * 2 / np.prod(SIZE)
        picked = most_probable(forward(system.model.evidence(literal), 0.9, np.full(2, 0.5)))
        ours = system.predict(recording).mask(
            (np.arange(len(picked)) + 0.5) / RATE, recording.names
        )
        same += (ours == picked).all(axis=1).tolist()
    return 100 * np.mean(same)
