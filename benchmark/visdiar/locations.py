"""Where data is sought and the cache is kept, and how a file is written safely."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import platformdirs

from .errors import InputError


def cache_folder() -> Path:
    """`VISDIAR_CACHE`, else the user's cache folder."""
    named = os.environ.get("VISDIAR_CACHE") or platformdirs.user_cache_dir("visdiar")
    return _resolved(os.path.abspath(named))  # noqa: PTH100


@lru_cache
def _resolved(absolute: str) -> Path:
    return Path(absolute).resolve()


def data_folder() -> Path:
    """Where corpora and models go unless the user names a place."""
    return Path(platformdirs.user_data_dir("visdiar"))


def data_roots(data: Iterable[Path | str] = ()) -> tuple[Path, ...]:
    """The search path for corpora: `data`, else `VISDIAR_DATA`, else the user's data folder."""
    listed = filter(None, os.environ.get("VISDIAR_DATA", "").split(os.pathsep))
    roots = list(data) or list(listed) or [data_folder()]
    return tuple(Path(root).expanduser().resolve() for root in roots)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` once the block succeeds: all of it, or nothing.

    An error in writing it, such as a full disk, names `path`.
    """
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno and (not error.filename or scratch.name in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        scratch.unlink(missing_ok=True)
