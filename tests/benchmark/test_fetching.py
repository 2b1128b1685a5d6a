"""`bench fetch`, against a server on loopback with AMI's layout."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

import pytest

import ami_tree
from corpus_server import serving
from visdiar import Download, InputError, MissingData, load_protocol, model_download, model_file
from visdiar.fetching import download, fetch
from visdiar.running import new_system
from visdiar.transfer import downloads
from visdiar_datasets.ami import tree

PROTOCOL = "ami/gebre2014"
VIDEO = "IN1009.Closeup2.avi"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin")
    ami_tree.write_annotations(folder / "ami")
    ami_tree.write_closeups(folder / "site/AMICorpusMirror/amicorpus")
    ami_tree.write_archives(folder / "ami", folder / "site")
    return folder


@pytest.fixture(autouse=True)
def server(origin, monkeypatch):
    """Every test has a mirror, so that none can reach the real servers."""
    archive = (origin / "site" / tree.ANNOTATIONS).read_bytes()
    monkeypatch.setattr(tree, "ANNOTATIONS_SHA256", hashlib.sha256(archive).hexdigest())
    monkeypatch.setattr(tree, "ANNOTATIONS_SIZE", len(archive))
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0))
    with serving(origin / "site") as server:
        monkeypatch.setenv("VISDIAR_MIRROR", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def closeups(data, **options):
    return fetch(PROTOCOL, ["mhi-online"], data=[data], **options)


def test_it_fetches_annotations_then_what_the_system_reads_and_only_once(origin, server, tmp_path):
    offers = []
    closeups(tmp_path, approve=lambda offer: offers.append((offer, len(server.asked))) or True)
    media = files(origin / "site/AMICorpusMirror/amicorpus")
    assert files(tmp_path / "ami/amicorpus") == media
    for part in "annotations", "diarization-setup":
        assert files(tmp_path / "ami" / part) == files(origin / "ami" / part)
    assert [asked_before for _, asked_before in offers] == [0, 2]
    assert offers[1][0].size == sum(map(len, media.values()))
    assert "CC BY 4.0" in str(offers[0][0])
    assert closeups(tmp_path) == [] and len(server.asked) == 2 + 28


def test_annotations_alone(server, tmp_path):
    fetch(PROTOCOL, data=[tmp_path], annotations_only=True)
    assert len(load_protocol(PROTOCOL, [tmp_path]).tests) == 7
    assert len(server.asked) == 2


@pytest.mark.parametrize("fault", ["dropped", "unannounced", "short", "page", 503])
def test_a_passing_fault_is_retried(fault, origin, server, tmp_path):
    server.faults = {VIDEO: repeat(fault, 2), tree.SETUP.rpartition("/")[2]: repeat(fault, 2)}
    closeups(tmp_path)
    assert files(tmp_path / "ami/amicorpus") == files(origin / "site/AMICorpusMirror/amicorpus")
    assert server.asked.count(VIDEO) == 3


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (404, "answered 404", 1),
        ("dropped", "connection failed", 4),
        ("unannounced", "cut short", 4),
        ("page", "web page", 4),
        ("other", "no .avi file", 4),
    ],
)
def test_a_lasting_fault_costs_one_file_and_leaves_nothing(fault, cause, tries, server, tmp_path):
    server.faults[VIDEO] = repeat(fault)
    with pytest.raises(MissingData, match=f"{VIDEO}: .*{cause}"):
        closeups(tmp_path)
    kept = [path.name for path in files(tmp_path / "ami/amicorpus")]
    assert len(kept) == 27 and VIDEO not in kept
    assert server.asked.count(VIDEO) == tries
    server.faults.clear()
    assert [path.name for path in closeups(tmp_path)] == [VIDEO]


def test_an_archive_with_another_checksum_is_not_unpacked(server, tmp_path):
    server.faults[tree.ANNOTATIONS.rpartition("/")[2]] = repeat("other")
    with pytest.raises(MissingData, match="its SHA-256 is"):
        closeups(tmp_path)
    assert [path.name for path in (tmp_path / "ami").iterdir()] == ["diarization-setup"]


def test_it_mends_a_cut_file_and_an_incomplete_folder(tmp_path):
    closeups(tmp_path)
    whole = files(tmp_path)
    video = next(tmp_path.rglob(VIDEO))
    video.write_bytes(video.read_bytes()[:3000])
    next(tmp_path.rglob("IN1005.uem")).unlink()
    assert len(closeups(tmp_path)) == 2
    assert files(tmp_path) == whole


def test_files_anywhere_on_the_search_path_are_not_fetched(origin, server, tmp_path):
    shutil.copytree(origin / "site/AMICorpusMirror/amicorpus", tmp_path / "amicorpus")
    next(tmp_path.rglob(VIDEO)).unlink()
    new = fetch(PROTOCOL, ["mhi-online"], data=[tmp_path / "own", tmp_path / "amicorpus", origin])
    assert new == [tmp_path / "own/ami/amicorpus/IN1009/video" / VIDEO]
    assert server.asked == [VIDEO]


def test_it_gives_up_on_a_server_that_fails_throughout(origin, server, tmp_path):
    server.faults = {path.name: repeat(503) for path in origin.rglob("*.avi")}
    with pytest.raises(MissingData, match="The other 25 files were not asked for"):
        closeups(tmp_path)


def test_each_system_gets_its_own_inputs(origin, tmp_path):
    def wanted(*systems, **options):
        offers = []
        fetch(PROTOCOL, systems, data=[tmp_path, origin], approve=offers.append, **options)
        return {d.path.name.split(".")[1] for offer in offers for d in offer.downloads}

    assert wanted("one-person") == set()
    assert wanted("highsus") == {"L", "R"}
    assert wanted("highsus", parameters={"feature": "closehead"}) == wanted("mhi-online")
    assert len(wanted()) == 13 and "Mix-Headset" in wanted()


def test_weights_are_replaced_when_their_checksum_differs(origin, tmp_path):
    content = (origin / "site" / tree.SETUP).read_bytes()
    checksum, path = hashlib.sha256(content).hexdigest(), tmp_path / "weights.bin"
    path.write_bytes(content[::-1])
    wanted = [Download("unused", path, checksum, mirrored=tree.SETUP)]
    assert download(wanted) == [path] and path.read_bytes() == content
    assert download(wanted) == []


def test_a_system_needs_tuning_media_only_if_it_declares_scores(real_data, tmp_path, monkeypatch):
    def wanted(system):
        offers = []
        fetch("ami/video", [system], data=[tmp_path, real_data], approve=offers.append)
        return sum(len(offer.downloads) for offer in offers)

    monkeypatch.setattr(sys, "path", list(sys.path))
    new = new_system("idea", tmp_path)
    assert wanted(new) == 59
    with (tmp_path / "idea.py").open("a") as file:
        file.write('    predicts = "scores"\n')
    assert wanted(new) > 59


def test_a_killed_download_leaves_nothing_after_the_next(origin, server, tmp_path):
    server.faults[VIDEO] = iter(["stalled"])
    command = [sys.executable, "-m", "visdiar", "fetch", PROTOCOL, "-s", "mhi-online"]
    with subprocess.Popen([*command, "--data", tmp_path, "--data", origin]) as process:
        while VIDEO not in server.asked and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert list(tmp_path.rglob(".*.part"))
    fetch(PROTOCOL, ["mhi-online"], data=[tmp_path, origin])
    assert files(tmp_path / "ami/amicorpus") == files(origin / "site/AMICorpusMirror/amicorpus")
    assert not list(tmp_path.rglob(".*"))


def test_a_tar_archive_gives_its_plain_files_and_nothing_outside(origin, server, tmp_path):
    (text := tmp_path / "text").write_text("rows")
    link = tarfile.TarInfo("labels/link")
    link.type, link.linkname = tarfile.SYMTYPE, str(text)
    for name, member in {"good": "labels/a.csv", "escaping": "../../../out.csv"}.items():
        with tarfile.open(origin / "site" / f"{name}.tar.bz2", "w:bz2") as archive:
            archive.addfile(link)
            archive.add(text, member)
    good, escaping = (
        Download(f"{name}.tar.bz2", tmp_path / "data" / name, unzip=True)
        for name in ("good", "escaping")
    )
    server.faults["good.tar.bz2"] = iter(["short"])
    with pytest.raises(MissingData, match=r"escaping.tar.bz2: .*outside"):
        download([good, escaping])
    assert files(tmp_path) == {Path("text"): b"rows", Path("data/good/a.csv"): b"rows"}


@pytest.fixture
def model(origin, server, tmp_path, monkeypatch):
    """A model on the hub, which HF_ENDPOINT leads to loopback."""
    content = b"weights" * 1000
    (origin / "site/maker").mkdir(exist_ok=True)
    (origin / "site/maker/net.bin").write_bytes(content)
    monkeypatch.setenv("HF_ENDPOINT", server.url + "/")
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    monkeypatch.setenv("VISDIAR_MODELS", str(tmp_path / "models"))
    monkeypatch.delenv("VISDIAR_MIRROR")
    address, checksum = "https://huggingface.co/maker/net.bin", hashlib.sha256(content).hexdigest()
    made = model_download(address, "net.bin", checksum, len(content), "MIT")
    assert made.url == f"{server.url}/maker/net.bin"
    return made


def test_a_model_arrives_once_with_its_size_and_licence(model, server, capsys):
    server.faults["net.bin"] = iter([503, "dropped"])
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(model_file, [model] * 4)) == {model.path}
    assert server.asked == ["net.bin"] * 3 and list(model.path.parent.iterdir()) == [model.path]
    assert "net.bin (7.0 kB, licence: MIT)" in capsys.readouterr().err
    assert model_file(model) == model.path and not capsys.readouterr().err


def test_offline_asks_no_server_and_says_how_to_get_the_model(model, server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "true")
    with pytest.raises(MissingData, match="HF_HUB_OFFLINE is set") as raised:
        model_file(model, mirror=server.url)
    assert f"save {model.url} as {model.path}" in str(raised.value) and not server.asked


def test_a_server_that_cannot_be_reached_is_not_waited_for(model, server, monkeypatch):
    server.shutdown()
    server.server_close()
    monkeypatch.setattr(downloads, "PAUSES", (600,))
    monkeypatch.setattr(downloads, "_unreached", {})
    with pytest.raises(MissingData, match=r"cannot be reached\. Run `bench fetch"):
        model_file(model)


def test_mistakes(tmp_path):
    with pytest.raises(InputError, match="Name a protocol"):
        fetch()
    with pytest.raises(InputError, match="name it with --data"):
        closeups(tmp_path, mirror=str(tmp_path))
    with pytest.raises(MissingData, match="request access"):
        fetch("kata-kolok/gebre2014", data=[tmp_path])
    assert fetch("demo/meeting") == []


def test_from_the_server_to_a_score_without_writing_to_the_data(bench, origin, server, tmp_path):
    options = ("--system", "mhi-online", "--data", "data", "--data", origin)
    assert "28 files" in bench("fetch", PROTOCOL, *options, "--dry-run").stdout
    assert not server.asked and not (tmp_path / "data").exists()
    assert "Downloaded 28 files" in bench("fetch", PROTOCOL, *options).stdout

    corpus = tmp_path / "data/ami/amicorpus"
    paths = [corpus, *corpus.rglob("*"), *origin.rglob("*")]
    for video in corpus.rglob("*.avi"):
        video.chmod(0o444)
    before = [(path.stat().st_mtime_ns, path.stat().st_size) for path in paths]
    server.shutdown()
    options = ("--system", "mhi-online", "--data", corpus, "--data", origin / "ami", "--jobs", 1)
    total = json.loads(bench("run", "--dataset", PROTOCOL, *options, "--json").stdout)["total"]
    assert total["ier"] < 35  # Cameras given to the wrong people would make it about 100.
    assert [(path.stat().st_mtime_ns, path.stat().st_size) for path in paths] == before
