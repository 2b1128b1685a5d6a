"""Trees in the layouts of MSDWild and AVA, made of the first seconds of FindWho's clips."""

import av
import numpy as np

import visdiar
from visdiar.running import ready

CLIPS = ("023", "035", "025", "068")
"""These have sound, 25 frames a second, and 1280×720 pixels. In 035, one face has few boxes."""


def clips(data, frames):
    """Each clip's id, its file, and by face whether it speaks and its box, in each frame."""
    protocol = visdiar.load_protocol("findwho/small", [data]).testing(CLIPS)
    ready(protocol, [each.recording for each in protocol.tests], jobs=1)
    for each in sorted(protocol.tests, key=lambda each: CLIPS.index(each.id)):
        rows = np.loadtxt(data / f"findwho-boxes/{each.id}.csv", str, delimiter=",", skiprows=1)
        faces = {}
        for name in np.unique(rows[:, 1]):
            own = rows[rows[:, 1] == name][:, [0, 2, 3, 4, 5]].astype(int)
            own = own[own[:, 0] < frames]
            own[:, 3:] += own[:, 1:3]
            speaks = each.reference.mask((own[:, 0] + 0.5) / 25, [name])[:, 0]
            faces[int(name.removeprefix("face"))] = list(zip(own.tolist(), speaks, strict=True))
        yield each, faces


def shorten(clip, path, seconds):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(clip) as source, av.open(path, "w") as target:
        streams = [target.add_stream_from_template(each) for each in source.streams]
        for packet in source.demux():
            if packet.size and packet.dts * packet.time_base < seconds:
                packet.stream = streams[packet.stream_index]
                target.mux(packet)


def write_msdwild(data, root, seconds):
    """Two clips to train on and two to test on. In the last, a voice is heard off screen."""
    folder, lines = root / "msdwild/RELEASED_dark_labels", []
    for each, faces in clips(data, 25 * seconds):
        id = f"00{each.id}"
        shorten(each.recording.files()[0], folder / f"{id}.mp4", seconds)
        rows = [
            f"{frame},face,{face},{x1},{y1},{x2},{y2},0\n"
            for face in faces
            for (frame, x1, y1, x2, y2), _ in faces[face]
        ]
        (folder / f"{id}.csv").write_text("".join(rows))
        turns = [*each.reference.crop(0, seconds), *[(0, 1, "h1")] * (each.id == CLIPS[-1])]
        lines.append(
            "".join(
                f"SPEAKER {id} 0 {start:.3f} {end - start:.3f} <NA> <NA> "
                f"{name.removeprefix('face')} <NA> <NA>\n"
                for start, end, name in turns[::-1]
            )
        )
    (root / "msdwild/rttms").mkdir()
    for name, own in {"few.train": lines[:2], "few.val": lines[2:], "many.val": lines[3:]}.items():
        (root / f"msdwild/rttms/{name}.rttm").write_text("".join(own))


def write_ava(data, root, seconds):
    """Four films. Each face has two tracks, and each begins a little after the one before."""
    folder = root / "ava/annotations/ava_activespeaker_val_v1.0/inside"
    folder.mkdir(parents=True)
    for each, faces in clips(data, 25 * seconds):
        film, rows = f"-film{each.id}", []
        shorten(each.recording.files()[0], root / f"ava/trainval/{film}.mp4", seconds)
        for face in faces:
            for (frame, *box), speaks in faces[face][3 * face :]:
                corners = ",".join(f"{side:.6f}" for side in np.divide(box, [1280, 720] * 2))
                label = "SPEAKING_AUDIBLE" if speaks else "NOT_SPEAKING"
                track = f"{film}_0000_0060:{face}{2 * frame // (25 * seconds)}"
                rows.append(f"{film},{frame / 25:.2f},{corners},{label},{track}\n")
        (folder / f"{film}-activespeaker.csv").write_text("".join(rows))
