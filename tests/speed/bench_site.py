"""Building and refreshing a site, and the timeline's frames in Chromium."""

import os
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from pyannote.core import Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from browsing import BROWSER, chromium, visiting
from speed.timing import Figure, bench, side_by_side
from stored_results import conversation, cost, enter, shortened, write_corpus
from visdiar import Store, load_protocol
from visdiar.formats import read_turns
from visdiar.report import refresh_site, write_site

ZOOM = """async (step) => {
    const canvas = document.querySelector("[role=application]");
    const { left, width } = canvas.getBoundingClientRect();
    const deltaY = step % 60 < 30 ? -40 : 40, clientX = left + width * (0.2 + (step % 7) / 10);
    const turn = { deltaY, clientX, ctrlKey: true, cancelable: true };
    canvas.dispatchEvent(new WheelEvent("wheel", turn));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def figures():
    with tempfile.TemporaryDirectory() as folder:
        if data := os.environ.get("VISDIAR_TEST_DATA"):
            yield from building(Path(folder), Path(data))
        yield from refreshing(Path(folder) / "refresh")
        yield from many_recordings(Path(folder) / "many")
        if BROWSER:
            yield from drawing(Path(folder) / "hour")


def building(folder, data):
    """100 results on AMI's 16 test meetings: the seven real outputs, their turns cut variously."""
    protocol = load_protocol("ami/standard", [data])
    real = [read_turns(file) for file in sorted((data / "outputs").glob("*.rttm"))]
    for i in range(100):
        outputs = {e.id: shortened(real[i % 7][e.id], i // 7 / 50) for e in protocol.tests}
        place = folder / "all" / ("ten" if i < 10 else "ninety")
        method = {"inputs": ["audio"], "named": False}
        enter(place, protocol, f"s{i}", outputs=outputs, method=method, cost=cost(i + 1))
    three = [
        (
            each.reference.to_annotation(),
            outputs[each.id].to_annotation(),
            Timeline([Segment(*region) for region in each.scored]),
        )
        for outputs in real[2:5]
        for each in protocol.tests
    ]

    def score():
        metric = DiarizationErrorRate()
        for reference, output, uem in three:
            metric(reference, output, uem=uem)

    def build(part="", **options):
        write_site(Store(folder / "all" / part), folder / f"site{part}", data=[data], **options)

    theirs, ours, tenth = side_by_side(score, build, lambda: build("ten"), rounds=2)
    yield Figure(
        "A site of 100 results with timelines, against pyannote's DER of three",
        theirs / ours,
        at_least=1,
        detail=f"{ours:.2f} s against {theirs:.2f} s",
    )
    yield Figure("Time for 100 results over that for 10", ours / tenth, at_most=10)
    tracemalloc.start()
    build()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Figure("Peak memory allocated for that site", peak, "MB")


def refreshing(folder):
    """One new result, with 30 and with 300 results on three other boards."""
    own = write_corpus(folder / "own", name="own")
    others = [write_corpus(folder / f"c{i}", name=f"c{i}") for i in range(3)]
    for count in 30, 300:
        for i in range(count):
            enter(folder / str(count), others[i % 3], f"s{i}", i / 400, cost=cost(i + 1))
        refresh_site(folder / str(count))

    def refresh(count):
        enter(folder / str(count), own, "new")
        refresh_site(folder / str(count))

    few, many = side_by_side(lambda: refresh(30), lambda: refresh(300), rounds=5)
    yield Figure(
        "A refresh beside 300 results of other boards, over one beside 30",
        many / few,
        at_most=2,
        detail=f"{1000 * many:.0f} ms against {1000 * few:.0f} ms",
    )


def many_recordings(folder):
    """`bench report` of three results on 300 and on 3,000 clips of a minute."""
    seconds = {}
    for count in 300, 3000:
        references = {f"clip{i}": conversation(60, i) for i in range(count)}
        protocol = write_corpus(folder / f"c{count}", references, seconds=60)
        for i in range(3):
            missed = np.random.default_rng(i).uniform(0.1, 0.3, count)
            enter(folder / str(count), protocol, f"s{i}", missed, cost=cost(i + 1))
        began = sum(os.times()[2:4])
        _, megabytes, _ = bench(folder, "report", "--results", count)
        seconds[count] = sum(os.times()[2:4]) - began
    yield Figure(
        "CPU time of `bench report` on 3,000 recordings, over that on 300",
        seconds[3000] / seconds[300],
        at_most=10,
        detail=f"{seconds[3000]:.1f} s against {seconds[300]:.1f} s",
    )
    yield Figure("Its peak memory on 3,000", megabytes, "MB", at_most=500)
    page = next(folder.glob("3000/site/*/timeline.html"))
    yield Figure("Its timeline page", page.stat().st_size / 1e3, "kB", at_most=200)


def drawing(folder):
    """An hour in which the reference and each of two systems has 20,000 turns."""
    turns = [conversation(3600, seed, 0.18, "ABCD") for seed in range(3)]
    protocol = write_corpus(folder / "corpus", {"hour": turns[0]}, seconds=3600)
    for name, output in zip("ab", turns[1:], strict=True):
        enter(folder / "results", protocol, name, outputs={"hour": output})
    write_site(Store(folder / "results"), folder / "site")
    with chromium() as browser, visiting(browser, next(folder.glob("*/*/timeline.html"))) as page:
        page.wait_for_selector("#timeline[data-to]")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        began = busy()
        page.locator("[name=b]").select_option(index=2)
        page.wait_for_function("readout.textContent.split('·').length == 4")
        clock = [busy()]
        for step in range(120):
            page.evaluate(ZOOM, step)
            clock.append(busy())
    opening, frames = clock[0] - began, 1000 * np.diff(clock)
    yield Figure(
        "CPU time of a frame while zooming an hour of 3 × 20,000 turns, 95th percentile",
        float(np.percentile(frames, 95)),
        "ms",
        at_most=16.7,
        detail=f"median {np.median(frames):.1f} ms, no GPU; both systems open in {opening:.2f} s",
    )
