"""Starting worker processes. This loads quickly, so that one can start before all other imports."""

import atexit
import os
import subprocess
import sys
from collections.abc import Sequence

YOUNG_OBJECTS = 50_000
"""Python seeks garbage after every 700 new objects, which costs a tenth of the time of imports."""

PROGRAM = f"""\
import gc, signal
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Even in the imports, Ctrl-C is for the parent.
gc.set_threshold({YOUNG_OBJECTS})
from visdiar.running.workers.process import serve
serve()
"""

# Recordings run side by side, and one thread each keeps sums identical for any --jobs.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)

_early: list[tuple["subprocess.Popen[bytes]", dict[str, str]]] = []
"""A process that no pool has taken yet, with the environment that it was given."""


def launch_early(words: Sequence[str]) -> None:
    """Start the first worker now, so that it imports while this process does.

    `words` are those of the command, among which it finds the systems to import.
    """
    _early.append((launch(words), dict(os.environ)))
    atexit.register(_dismiss)


def launch(words: Sequence[str] = ()) -> "subprocess.Popen[bytes]":
    """A new worker process, or the early one if a plugin has not changed the environment since."""
    try:
        process, environment = _early.pop()
    except IndexError:
        pass
    else:
        if environment == os.environ:
            return process
        _end(process)
    return subprocess.Popen(
        [sys.executable, "-Puc", PROGRAM, *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**ONE_THREAD, **os.environ},
    )


def _dismiss() -> None:
    while _early:
        _end(_early.pop()[0])


def _end(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()
