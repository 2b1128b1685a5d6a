"""Pretrained models, which arrive on first use."""

import os
import sys
from pathlib import Path

from ..errors import MissingData
from ..locations import data_folder
from ..protocol import Download
from .integrity import fault, is_there

HUB = "https://huggingface.co"


def model_download(url: str, file: str, sha256: str, size: int, licence: str) -> Download:
    """A model's address and its place: in `VISDIAR_MODELS`, else in the data folder."""
    folder = Path(os.environ.get("VISDIAR_MODELS") or data_folder() / "models").expanduser()
    if url.startswith(f"{HUB}/"):
        url = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/") + url.removeprefix(HUB)
    return Download(url, folder.resolve() / file, sha256, size, licence=licence)


def model_file(model: Download, mirror: str | None = None, progress: bool = True) -> Path:
    """The model's file, checked. Raises `MissingData`, with the remedy, if it cannot be had."""
    if is_there(model):
        return model.path
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise _lacking(model, "HF_HUB_OFFLINE is set")

    from rich.filesize import decimal

    from .downloads import Failed, from_mirror, obtain
    from .progress import meters

    if progress:
        facts = [decimal(model.size)] if model.size else []
        facts += [f"licence: {model.licence}"] if model.licence else []
        print(f"Downloading {model.path.name} ({', '.join(facts)})", file=sys.stderr)
    try:
        with meters(1, progress and sys.stderr.isatty()) as meter:
            obtain(from_mirror(model, mirror), meter(model), patient=False)
    except (Failed, OSError) as error:
        raise _lacking(model, str(error)) from error
    return model.path


def _lacking(model: Download, why: str) -> MissingData:
    path = model.path
    state = f"is not the right file ({fault(path, model)})" if path.is_file() else "is missing"
    return MissingData(
        f"The model {path.name} {state}, and cannot be downloaded: {why}. Run `bench fetch "
        f"--system NAME` when online, or save {model.url} as {path}. VISDIAR_MODELS names "
        "another folder."
    )
