"""How the commands grow from 300 to 3,000 short synthetic recordings without splits."""

import os
import tempfile
from pathlib import Path

import numpy as np

from speed.timing import Figure, bench
from toy_corpus import write_camera

COMMANDS = {
    "run, a chance system": ["run", "-s", "everyone", "-d", "clips"],
    "run, a trained system": ["run", "-s", "mhi-online", "-d", "clips"],
    "submit": ["submit", "output.rttm", "-d", "clips", "--name", "mine", "--inputs", "video"],
    "report": ["report"],
    "verify": ["verify", "--dataset", "clips", "--strict"],
}


def write_clips(folder, count):
    rng = np.random.default_rng(count)
    manifest, lines = (
        ['name = "clips"', "publish_reference = true"],
        {"reference": [], "output": []},
    )
    (folder / "clips").mkdir()
    for index in range(count):
        id, change = f"c{index}", rng.uniform(0.5, 1.5)
        manifest += ["[[recording]]", f'id = "{id}"', 'reference = "reference.rttm"']
        for who, name in enumerate("AB"):
            active = (np.arange(20) > 10 * change) == who
            write_camera(folder / f"clips/{id}-{name}.avi", active, 2 * index + who)
            manifest += ["[[recording.person]]", f'name = "{name}"', f'video = "{id}-{name}.avi"']
        for kind, at in ("reference", change), ("output", change + rng.uniform(-0.3, 0.3)):
            lines[kind] += [
                f"SPEAKER {id} 1 {start:.3f} {end - start:.3f} <NA> <NA> {name} <NA> <NA>"
                for start, end, name in ((0, at, "A"), (at, 2, "B"))
            ]
    (folder / "clips/dataset.toml").write_text("\n".join(manifest))
    (folder / "clips/reference.rttm").write_text("\n".join(lines["reference"]))
    (folder / "output.rttm").write_text("\n".join(lines["output"]))


def figures():
    measured = []
    for count in (300, 3000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["VISDIAR_CACHE"] = f"{folder}/cache"
            write_clips(Path(folder), count)
            measured.append({what: bench(folder, *words)[:2] for what, words in COMMANDS.items()})
    for what in COMMANDS:
        (few, _), (many, memory) = (each[what] for each in measured)
        detail = f"{few:.1f} s, then {many:.1f} s"
        yield Figure(f"{what}: 3,000 against 300", many / few, at_most=10, detail=detail)
        yield Figure(f"{what}: memory at 3,000", memory, "MB", at_most=500)
