"""The systems that use LR-ASD, beside `lips`, on the AMI excerpts and on FindWho."""

import os
from pathlib import Path

from speed.timing import Figure
from visdiar.running import Runner

VIDEO = ("lips", "lr-asd-visual", "lips-neural")


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    with Runner(data=[data], jobs=1) as runner:
        for excerpt, least in ("is1002b-two", 90), ("is1002b-four", None):
            for system in VIDEO:
                total = runner.run(system, data / "excerpts" / excerpt).total
                what = f"{system}, {excerpt} (development data): F"
                yield Figure(what, total["f"], "%", least if system == "lips-neural" else None)
        for system in (*VIDEO, "lr-asd", "lips-neural-av"):
            total = runner.run(system, "findwho/small").total
            most = 22 if system == "lips-neural" else None
            yield Figure(f"{system}, findwho/small: DER", total["der"], "%", at_most=most)
