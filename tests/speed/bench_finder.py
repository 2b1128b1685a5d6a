"""The finder on four faces in 720p: its cost beside the decoding, and its memory."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import av
import cv2

from findwho_edits import video
from speed.footage import bare_decoding
from speed.timing import Figure, side_by_side
from visdiar import View
from visdiar_baselines.finder import FaceFinder

PEAK = """
import resource, sys, pathlib, visdiar, visdiar_baselines.finder as finder
found = finder.FaceFinder().find(visdiar.View(pathlib.Path(sys.argv[1])), 0, float(sys.argv[2]))
usage = resource.getrusage(resource.RUSAGE_SELF)
print(len(found), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), usage.ru_utime)
"""


def looped(source, path, seconds):
    """The same packets again and again."""
    with av.open(str(source)) as clip, av.open(str(path), "w") as copy:
        own = clip.streams.video[0]
        stream, packets = copy.add_stream_from_template(own), [p for p in clip.demux(own) if p.size]
        for shift in range(0, int(seconds / own.time_base), own.duration):
            for packet in packets:
                again = av.Packet(bytes(packet))
                again.pts, again.dts = packet.pts + shift, packet.dts + shift
                again.stream, again.time_base = stream, packet.time_base
                again.is_keyframe = packet.is_keyframe
                copy.mux(again)
    return path


def alone(path, seconds):
    """The people found, the peak MB and the CPU seconds of a process that does nothing else."""
    command = [sys.executable, "-c", PEAK, str(path), str(seconds)]
    return [float(each) for each in subprocess.check_output(command).split()]


def figures():
    cv2.setNumThreads(1)
    clip = video(Path(os.environ["VISDIAR_TEST_DATA"]), "012")
    both, decoding = side_by_side(
        lambda: FaceFinder().find(View(clip), 0, 60), lambda: bare_decoding(clip), rounds=5
    )
    yield Figure(
        "finding and tracking four faces in 720p, against the decoding",
        both / decoding - 1,
        at_most=1,
        detail=f"{both:.2f} s with the decoding, for 16.5 s of FindWho 012",
    )
    with tempfile.TemporaryDirectory() as folder:
        path = looped(clip, Path(folder) / "long.mp4", 3000)
        (_, little, brief), (people, much, long) = alone(path, 300), alone(path, 3000)
    detail = f"{little:.0f} and {much:.0f} MB; {people:.0f} people"
    yield Figure(
        "the finder, 50 against 5 minutes: memory", much / little, at_most=1.2, detail=detail
    )
    yield Figure("the finder, 50 against 5 minutes: time", long / brief, at_most=11)
