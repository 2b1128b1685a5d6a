"""Start-up, the use of two cores, and every command as a process on a small and a large input.

To compare with release 0.1.0 too, set VISDIAR_EARLIER to the Python of an installation of it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from ami_tree import loop
from speed.footage import as_avi
from speed.looped_demo import write_looped_demo
from speed.timing import Figure, bench, side_by_side
from toy_corpus import write_corpus
from visdiar.running import clear_cache
from visdiar.running.workers.executor import Workers

COMPUTED = ("features", "steps", "models", "outputs", "degraded")
BARE = "import typer\ndef main(name: str = ''): 'A bare app.'\ntyper.run(main)"
COMMANDS = [
    "run -s mhi-online -s highsus -d {0}",
    "score {0}/reference.rttm {0}/reference.rttm",
    "inspect {0}",
    "inspect {0} --overlay -o overlay.png",
    "check -s mhi-online -d {0}",
    "compare mhi-online highsus -d {0}",
    "table mhi-online highsus -d {0} --format latex",
    "submit highsus -d {0} --name entry",
    "verify",
    "report -o site",
    "reproduce hung2009 -d {0}",
    "robustness -s mhi-online -d {0} --face-height 80",
    "diarize {1} --people 2 -o labels.eaf",
    "new idea",
    "cache",
]


def figures():
    with tempfile.TemporaryDirectory() as scratch:
        yield from start_up(Path(scratch))
        if earlier := os.environ.get("VISDIAR_EARLIER"):
            yield from against_earlier(Path(scratch), earlier)
        yield from tiny_jobs()
        yield from two_cores(Path(scratch))
        yield from commands(Path(scratch))


def start_up(folder):
    def process(*arguments):
        return partial(
            subprocess.run, [sys.executable, *arguments], check=True, capture_output=True
        )

    ours = [process("-m", "visdiar", each) for each in ("--help", "list")]
    bare, *times = side_by_side(
        process("-c", BARE, "--help"), *ours, rounds=10, clock=time.perf_counter
    )
    for name, seconds in zip(("--help", "list"), times, strict=True):
        what = f"`bench {name}` against a bare Typer app's help"
        yield Figure(what, seconds / bare, at_most=2, detail=f"{seconds:.2f} s")
    seconds, memory, _ = bench(folder, "run", "--system", "full")
    yield Figure(
        "`bench run --system full`, empty cache",
        seconds,
        "s",
        at_most=60,
        detail=f"{memory:.0f} MB",
    )


def against_earlier(folder, earlier):
    """Runs on three tiny recordings are nearly all start-up. Nothing computed is left cached."""
    write_corpus(folder / "toy")
    for command in (
        "run -s mhi-unsupervised -d toy",
        "run -s one-person -d toy",
        "check -s mhi-online",
        "check -s highsus",
    ):
        pythons = {"earlier": earlier, "now": sys.executable}
        runs = [partial(_cold, folder / k, python, command) for k, python in pythons.items()]
        before, now = side_by_side(*runs, rounds=4, clock=time.perf_counter)
        what = f"`bench {command}`, release 0.1.0 against now"
        yield Figure(what, before / now, at_least=2, detail=f"{before:.2f} s to {now:.2f} s")


def _cold(work, python, command):
    if not work.exists():
        shutil.copytree(work.with_name("toy"), work / "toy")
    for part in COMPUTED:
        shutil.rmtree(work / "cache" / part, ignore_errors=True)
    # An installation has its bytecode, which the first round writes here.
    env = {"VISDIAR_CACHE": "cache", "PYTHONDONTWRITEBYTECODE": ""}
    env |= {"PYTHONPYCACHEPREFIX": str(work / "bytecode"), "NUMBA_CACHE_DIR": str(work / "numba")}
    arguments = [python, "-m", "visdiar", *command.split()]
    subprocess.run(arguments, cwd=work, env=os.environ | env, check=True, capture_output=True)


def tiny_jobs(count=10_000):
    with Workers(2) as workers:
        jobs = [workers.job(partial(abs, number)) for number in range(count)]
        (seconds,) = side_by_side(partial(workers.do, "", jobs), clock=time.perf_counter)
    yield Figure("Sending a job to a worker and back", 1e6 * seconds / count, "µs")


def two_cores(folder):
    """Real footage, looped: four cameras for 40 minutes, as one recording and as four."""
    excerpt = Path(os.environ["VISDIAR_TEST_DATA"], "excerpts/is1002b-four")
    clips = [as_avi(excerpt / f"Closeup{n}.m4v", folder / f"{n}.avi") for n in range(1, 5)]
    for count in (1, 4):
        lines = [f'name = "cores-{count}"']
        for r in range(count):
            (folder / f"{r}.rttm").write_text(f"SPEAKER r{r} 1 0 9 <NA> <NA> p0 <NA> <NA>\n")
            lines += ["[[recording]]", f'id = "r{r}"', f'reference = "{r}.rttm"']
            for p, clip in enumerate(clips):
                # Unequal lengths, since the cache would recognise equal files.
                loop(clip, folder / f"{r}-{p}.avi", 2400 / count + r)
                lines += ["[[recording.person]]", f'name = "p{p}"', f'video = "{r}-{p}.avi"']
        (folder / "dataset.toml").write_text("\n".join(lines))

        for system in ("mhi-unsupervised", "highsus")[: 2 if count == 1 else 1]:
            jobs = (partial(cold_run, folder, system, cores) for cores in (1, 2))
            one, two = side_by_side(*jobs, rounds=1, clock=time.perf_counter)
            what = f"Two cores against one: `{system}`, {count} × 4 cameras"
            yield Figure(what, one / two, at_least=1.8, detail=f"{one:.1f} s to {two:.1f} s")


def cold_run(folder, system, cores):
    clear_cache(COMPUTED)
    bench(folder, "run", "-s", system, "-d", ".", "--jobs", cores)


def commands(folder):
    times = []
    for repeats in (1, 10):
        work = folder / f"work-{repeats}"
        dataset = write_looped_demo(work / "corpus", repeats)
        video = next(dataset.glob("*.L.avi"))
        times.append([])
        for command in COMMANDS:
            clear_cache(COMPUTED)
            words = (word.format(dataset, video) for word in command.split())
            times[-1].append(bench(work, *words)[0])
    for command, small, large in zip(COMMANDS, *times, strict=True):
        what = f"`bench {command.format('D', 'VIDEO')}`"
        yield Figure(what, small, "s", detail=f"{large:.1f} s at ten times the length")
