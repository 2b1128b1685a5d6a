"""The two sets of weights that the authors of LR-ASD publish, and the library that runs them."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from visdiar import Download, MissingData, model_download, model_file

if TYPE_CHECKING:
    from .network import Network

Weights: TypeAlias = Literal["talkset", "ava"]


class Published(NamedTuple):
    file: str
    sha256: str
    trained_on: tuple[str, ...]


AVA = "AVA-ActiveSpeaker's training split"
PUBLISHED: dict[Weights, Published] = {
    "talkset": Published(
        "finetuning_TalkSet.model",
        "6b4ef53694e874e96cf630198dc479c78aebb3993bbf166aee3d926dfe7d9342",
        (AVA, "TalkSet"),
    ),
    "ava": Published(
        "pretrain_AVA.model",
        "85e6c77fc981595234790d1e128ebb60352d37726b2445e0ef8891e2512fe9e3",
        (AVA,),
    ),
}
FOLDER = (
    "https://raw.githubusercontent.com/Junhua-Liao/LR-ASD/"
    "1b6dcd2d8fc2895683de6508ec6294ec47d388ca/weight/"
)


def download(weights: Weights) -> Download:
    file, sha256, _ = PUBLISHED[weights]
    return model_download(FOLDER + file, file, sha256, 3_426_337, "MIT")


def require_torch() -> None:
    if not find_spec("torch"):
        raise MissingData(
            'PyTorch is not installed. In your clone of visdiar, run: pip install -e ".[neural]"'
        )


@cache
def network(weights: Weights) -> "Network":
    """Importing PyTorch takes a second or two, so only a process that computes calls this."""
    require_torch()
    from .network import Network

    return Network(model_file(download(weights)))
