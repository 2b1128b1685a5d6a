"""Unpacking a downloaded archive. Only plain files are written, and none outside its folder."""

import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

from ..errors import InputError


def unpack(archive: Path, folder: Path, tar: bool) -> None:
    """Add the content of a zip or tar archive to `folder`. Raises `InputError` if it is damaged."""
    (content := archive.resolve().with_name("content")).mkdir()
    try:
        (_untar if tar else _unzip)(archive, content)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError) as error:
        if getattr(error, "errno", None):  # Without one, it comes from the decompressor.
            raise
        raise InputError(f"it is no whole {'tar' if tar else 'zip'} archive ({error})") from error
    # Most archives wrap their content in one folder.
    if len(top := list(content.iterdir())) == 1 and top[0].is_dir():
        content = top[0]
    if folder.exists():
        shutil.copytree(content, folder, dirs_exist_ok=True)
    else:
        content.rename(folder)


def _unzip(archive: Path, content: Path) -> None:
    with zipfile.ZipFile(archive) as members:
        members.extractall(content)


def _untar(archive: Path, content: Path) -> None:
    """By hand, since `extractall` is safe only from Python 3.11.4 on."""
    with tarfile.open(archive) as members:
        for member in members:
            if not (target := (content / member.name).resolve()).is_relative_to(content):
                raise tarfile.TarError(f"{member.name} lies outside it")
            if member.isfile() and (source := members.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(source, file)
