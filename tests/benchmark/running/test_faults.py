import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import visdiar
from toy_corpus import write_corpus


def start(system, *more, **env):
    command = [sys.executable, "-m", "visdiar", "run", "-s", f"systems.py:{system}", "-d", "toy"]
    return subprocess.Popen(
        [*command, "--json", *more],
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def logged(event):
    """The (process id, time) of each such event."""
    lines = Path("log").read_text().splitlines() if Path("log").exists() else []
    return [(int(pid), float(at)) for name, pid, at in map(str.split, lines) if name == event]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("raise", "no such layer"), ("crash", "crashed"), ("hang", "timeout"), ("full", "No space")],
)
def test_a_fault_loses_one_recording_and_a_rerun_does_only_that(run_toy, events, fault, reason):
    limit = ("--timeout", 5) if fault == "hang" else ()
    summary, stderr = run_toy("Faulty", "-j", 1, *limit, env={"TOY_FAULT": fault}, code=1)
    assert "failed on r1" in stderr and reason in stderr and "incomplete" in summary["unranked"]
    assert [each["miss"] == pytest.approx(100) for each in summary["recordings"].values()] == [
        0,
        1,
        0,
    ]
    events()
    result = visdiar.run("systems.py:Faulty", "toy", jobs=1, results="reports/runs")
    assert events()["predict"] == 1 and not result.unranked
    assert len(visdiar.Store().entries()) == 1


def test_a_failed_run_keeps_the_complete_result_of_its_name(monkeypatch):
    good = visdiar.run("systems.py:Faulty", "toy", jobs=1, results="out")
    visdiar.running.clear_cache(["outputs"])
    monkeypatch.setenv("TOY_FAULT", "raise")
    assert visdiar.run("systems.py:Faulty", "toy", jobs=1, results="out").failures
    assert visdiar.Store("out").find("Faulty").result == good


def test_a_broken_video_does_not_cost_the_folds_that_would_train_on_it(toy):
    (toy / "r1-A.avi").write_bytes(b"not a video")
    result = visdiar.run("systems.py:Learner", "toy", jobs=1)
    assert list(result.failures) == ["r1"] and "r1-A.avi" in result.failures["r1"]
    assert result.summary()["recordings"]["r0"]["der"] < 15


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_no_worker_outlives_the_run(how):
    run = start("Faulty", "-j", "2", TOY_FAULT="hang")
    wait_until(lambda: logged("hanging"))
    workers = psutil.Process(run.pid).children(recursive=True)
    run.send_signal(getattr(signal, how))
    _, stderr = run.communicate(timeout=60)
    assert run.returncode != 0 and "Traceback" not in stderr and len(workers) == 2
    wait_until(lambda: all(map(gone, workers)))


def test_killed_at_twenty_random_moments_it_scores_as_an_unbroken_run(toy, run_toy):
    write_corpus(toy, recordings=24)
    unbroken, _ = run_toy("Learner", "-j", 1, "--results", "whole", env={"VISDIAR_CACHE": "other"})
    steps = len(Path("log").read_text().splitlines())
    Path("log").write_text("")
    rng, interrupted = random.Random(0), 0
    # Counting logged steps spreads the kills over decoding, training and predicting on any machine.
    for moment in sorted(rng.sample(range(steps), 20)):
        run = start("Learner", "-j", "2", TOY_SLEEP="0.03")
        target = max(moment, Path("log").read_text().count("\n") + 1)
        wait_until(lambda: Path("log").read_text().count("\n") >= target or run.poll() is not None)  # noqa: B023
        time.sleep(rng.uniform(0, 0.01))
        run.kill()
        run.communicate()
        interrupted += run.returncode != 0
    resumed, _ = run_toy("Learner", "-j", 2)
    assert resumed == unbroken and interrupted >= 15


def test_two_runs_share_a_cache_and_a_results_folder():
    runs = [start(system) for system in ("Mover", "Mover", "Learner")]
    printed = [json.loads(run.communicate()[0]) for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0] and printed[0] == printed[1]
    assert {entry.result.name for entry in visdiar.Store().entries()} == {"Mover", "Learner"}


def test_a_heavy_system_loads_once_and_runs_alone():
    Path("weights.bin").touch()
    visdiar.run("systems.py:Heavy", "toy", jobs=3)
    assert len(logged("load")) == len({pid for pid, _ in logged("predict")}) == 1


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_scores(toy, run_toy):
    distributed = pytest.importorskip("distributed")
    write_corpus(toy, recordings=6)
    local, _ = run_toy("Learner", "--results", "local", env={"VISDIAR_CACHE": "other"})
    Path("log").unlink()
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        env = {**os.environ, "TOY_SLEEP": "0.5"}
        workers = [subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            run = start("Learner", "--scheduler", address)
            wait_until(lambda: logged("predict"))
            busy = psutil.Process(logged("predict")[0][0])
            ancestors = {each.pid for each in busy.parents()}
            (victim,) = (each for each in workers if each.pid in ancestors)
            victim.kill()
            stdout, stderr = run.communicate(timeout=120)
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert run.returncode == 0, stderr
    assert json.loads(stdout) == local and gone(busy)


def test_a_scheduler_without_workers_is_said_to_wait_and_a_lost_one_gets_one_message():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        run = start("Mover", "--scheduler", cluster.scheduler_address)
        assert "has no workers" in next(line for line in run.stderr if line.startswith("Waiting"))
    with run:
        message = run.stderr.read()
    assert "was lost" in message and message.count("\n") == 1 and run.returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_while_a_worker_starts_prints_no_traceback(tmp_path):
    # The worker, which runs with -P, is interrupted in its imports.
    (tmp_path / "hook").mkdir()
    (tmp_path / "hook" / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "def interrupt(event, args):\n"
        "    if event == 'import' and args[0] == 'psutil' and sys.flags.safe_path:\n"
        "        os.kill(os.getpid(), signal.SIGINT)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(interrupt)\n"
    )
    run = start("Mover", "-j", "1", PYTHONPATH=str(tmp_path / "hook"))
    assert "Traceback" not in run.communicate(timeout=120)[1] and run.returncode == 0


def test_a_crash_leaves_none_of_the_programs_that_the_system_started(monkeypatch):
    monkeypatch.setenv("TOY_FAULT", "abandon")
    assert "crashed" in visdiar.run("systems.py:Faulty", "toy", jobs=1).failures["r1"]
    pid = int(Path("child").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or gone(psutil.Process(pid)))


def test_a_result_that_cannot_be_saved_names_the_folder_and_loses_no_work(run_toy, events):
    Path("taken").touch()
    _, stderr = run_toy("Mover", "-j", 1, "--results", "taken", code=1)
    assert "cannot be saved in taken" in stderr and events()["predict"] == 3
    visdiar.run("systems.py:Mover", "toy", jobs=1, results="out")
    assert not events()
