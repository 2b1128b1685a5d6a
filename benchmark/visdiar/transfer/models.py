"""Pretrained models, which arrive on first use."""

import os
from pathlib import Path

from ..errors import MissingData
from ..locations import data_folder
from ..protocol import Download


def model_download(url: str, file: str, sha256: str, size: int, licence: str) -> Download:
    """A model's address and its place: in `VISDIAR_MODELS`, else in the data folder."""
    folder = Path(os.environ.get("VISDIAR_MODELS") or data_folder() / "models").expanduser()
    return Download(url, folder.resolve() / file, sha256, size, licence=licence)


def model_file(model: Download) -> Path:
    """The model's file, checked. Raises `MissingData`, with the remedy, if it cannot be had."""
    from .downloads import download, is_there

    if not is_there(model):
        if os.environ.get("HF_HUB_OFFLINE"):
            raise MissingData(f"{model.path} is missing. Download {model.url} to that place.")
        download([model], progress=True)
    return model.path
