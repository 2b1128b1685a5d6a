"""Batches of jobs, and what they cost."""

import os
import subprocess
import sys
import time
from functools import partial

import pytest

from visdiar.running.workers.executor import NOT_RUN, Workers
from visdiar.running.workers.usage import measured

BUSY = """
import time
held = b"x" * 200_000_000
while time.process_time() < 0.6: pass
print(flush=True)
time.sleep({})
"""


def test_a_crash_or_a_hang_among_tiny_jobs_costs_only_itself():
    calls = [partial(abs, -number) for number in range(2000)]
    calls[700], calls[1200] = partial(os._exit, 3), partial(time.sleep, 600)
    with Workers(1, timeout=2) as workers:
        values = workers.do("", [workers.job(each) for each in calls])
    assert "timeout" in values.pop(1200).reason and "exit code 3" in values.pop(700).reason
    assert values == [number for number in range(2000) if number not in (700, 1200)]


def test_a_batch_can_be_stopped_by_a_value():
    with Workers(1) as workers:
        jobs = [workers.job(partial(abs, number)) for number in range(5)]
        assert workers.do("", jobs, stop=lambda value: value == 1) == [0, 1, *[NOT_RUN] * 3]
        assert workers.do("", jobs) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("fate", ["waited for", "still running", "never waited for"])
def test_programs_count_in_time_and_memory_once(fate):
    with measured() as alone:
        pass
    code = BUSY.format(600 if fate == "still running" else 0.3)
    with measured() as usage:
        child = subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE)
        child.stdout.readline()
        if fate != "still running":
            child.stdout.read()
        if fate == "waited for":
            child.wait()
    with measured() as later:
        child.kill()
        child.communicate()
    assert 0.5 < usage.cpu_seconds < 1 and later.cpu_seconds < 0.25
    assert 190 < usage.peak_memory_mb - alone.peak_memory_mb < 260
