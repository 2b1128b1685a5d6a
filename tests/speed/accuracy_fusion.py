"""`fusion` beside `full` on AMI's gaze labels, and on the AMI excerpts."""

import os
from pathlib import Path

from speed.accuracy_hung_ba import figure
from speed.timing import Figure
from visdiar.running import Runner
from visdiar.scoring import rates

DEVELOPMENT = ("IS1000", "IS1001", "IS1003")
"""The series whose test scores were seen while `fusion` was designed."""


def figures():
    data = Path(os.environ["VISDIAR_TEST_DATA"])
    with Runner(data=[data], jobs=1) as runner:
        for system, least in (("fusion", 67), ("full", 60)):
            result = runner.run(system, "ami/gaze")
            yield figure(result, at_least=least)
            for seen, groups in ((True, "development"), (False, "unseen")):
                tallies = [
                    each.tally
                    for each in result.recordings.values()
                    if each.meeting.startswith(DEVELOPMENT) == seen
                ]
                yield Figure(f"{system} on the {groups} groups: F", rates(tallies)["f"], "%")
        for excerpt in ("is1002b-two", "is1002b-four"):
            yield figure(runner.run("fusion", data / "excerpts" / excerpt, train="demo/meeting"))
