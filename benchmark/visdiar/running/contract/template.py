"""Writing a new system to start from."""

import keyword
import re
from pathlib import Path

from ...errors import InputError

TEMPLATE = '''\
import numpy as np

import visdiar
from visdiar_baselines.features.mhi import energy_features, motion_energy


class {name}(visdiar.System):
    """Whoever moves more than they usually do."""

    inputs = ("video",)  # or "side", "screen", "gaze", "audio", "mix", "headsets"
    named = True  # its labels are the people's names

    window: float = 2.0  # a parameter: --set window=4

    def features(self, recording):
        # Decoded once per camera, and cached. For pixels: visdiar.frames(person.video).
        return energy_features(recording)

    def predict(self, recording):
        edges = recording.edges(rate=10)
        energy = np.nan_to_num(motion_energy(recording, edges[:-1]))  # (steps, people)
        usual = energy.mean(axis=0) + 1e-9
        reach = round(self.window * 10 / 2)
        padded = np.pad(energy / usual, ((reach, reach), (0, 0)), mode="edge")
        smooth = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, 0).mean(axis=2)
        active = (smooth == smooth.max(axis=1, keepdims=True)) & (smooth > 0)
        return visdiar.Turns.from_mask(edges, active, recording.names)
'''


def new_system(name: str, folder: Path | str = ".") -> str:
    """Write `NAME.py`, and return the `file.py:Class` that runs it. Never overwrites."""
    stem = name.removesuffix(".py")
    kind = "".join(word[:1].upper() + word[1:] for word in re.split("[-_]", stem))
    if (
        not re.fullmatch(r"[^\W\d_][\w-]*", stem)
        or not kind.isidentifier()
        or keyword.iskeyword(kind)
    ):
        raise InputError(
            f"{name!r} cannot name a file and a class. "
            "Begin with a letter, and use letters, digits, - and _."
        )
    path = Path(folder) / f"{stem.replace('-', '_')}.py"
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(TEMPLATE.format(name=kind))
    except FileExistsError:
        raise InputError(f"{path} exists already. Choose another name.") from None
    return f"{path}:{kind}"
