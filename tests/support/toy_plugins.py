"""Small plugins, written to files as people would."""

from pathlib import Path
from textwrap import dedent

HEAD = """\
from __future__ import annotations
import os, sys
from dataclasses import dataclass, field
from pathlib import Path
import numpy as np
import visdiar

class Until(visdiar.System):
    def end(self, recording):
        return 5
    def predict(self, recording):
        return visdiar.Turns([(0, self.end(recording), "A")])
"""


def plugin(source, file="mine.py"):
    """Write a file whose class `Mine` extends `Until`, and give its name as a system."""
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(HEAD + dedent(source))
    return f"{file}:Mine"


def ends(runner, system):
    """Where the one turn of each recording ends."""
    outputs = runner.outputs(system, "toy")
    assert not outputs.failures
    return {float(each.ends[0]) for each in outputs.turns.values()}
