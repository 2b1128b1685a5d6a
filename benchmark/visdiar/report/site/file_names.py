"""Names for a site's files, which are safe everywhere and say nothing of local paths."""

import hashlib

from ...results.result import Result
from ...results.store import slug


def board_key(signature: str) -> str:
    return key(signature.partition("@")[0], signature)


def result_key(result: Result) -> str:
    return key(result.name, f"{bool(result.failures)} {result.name}")


def key(name: str, identity: str) -> str:
    """A file name that reads like `name` and is unique to `identity`."""
    return f"{slug(name)}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
