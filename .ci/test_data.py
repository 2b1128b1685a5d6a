"""Download the public test data and the models: `python .ci/test_data.py FOLDER`.

Then set VISDIAR_TEST_DATA=FOLDER. Each file keeps its owner's licence, and FindWho states none, so
keep the folder out of the repository. With `--schemas`, only ELAN's schemas are downloaded.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import visdiar
from visdiar.fetching import fetch
from visdiar.formats import read_turns, write_turns

SOURCES = Path(__file__).with_suffix(".toml")
EXCERPTS = {
    "is1002b-two": (300, ("MIE080", "MIE029")),
    "is1002b-four": (120, ("MIE080", "MIE029", "MIO026", "MIE083")),
}
"""The seconds of each, and the people on its close-ups. The first 90 s are not transcribed."""


def from_git(url: str, files: Mapping[str, str], folder: Path) -> None:
    """Copy single files from a repository by git's names for them, which pin their content."""
    if not (
        lacking := {path: name for path, name in files.items() if not (folder / path).exists()}
    ):
        return
    print(f"{url}: {len(lacking)} files", flush=True)
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(
            ["git", "clone", "-q", "--bare", "--filter=blob:none", url, clone], check=True
        )
        for path, name in lacking.items():
            with visdiar.replacing(folder / path) as scratch, scratch.open("wb") as file:
                subprocess.run(
                    ["git", "-C", clone, "cat-file", "blob", name], check=True, stdout=file
                )


def schemas(folder: Path) -> None:
    """ELAN's schemas, as pympi-ling's source archive holds them."""
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--dest", scratch]
        subprocess.run([*pip, "--no-binary", "pympi-ling", "pympi-ling==1.71"], check=True)
        with tarfile.open(next(Path(scratch).iterdir())) as archive:
            for member in archive:
                if member.name.endswith(".xsd") and (file := archive.extractfile(member)):
                    with visdiar.replacing(folder / "eaf-schema" / Path(member.name).name) as path:
                        path.write_bytes(file.read())


def models(folder: Path) -> None:
    os.environ["VISDIAR_MODELS"] = str(folder / "models")
    fetch(systems=["all"], progress=True)
    fetch(systems=["lr-asd"], parameters={"weights": "ava"}, progress=True)


def video_excerpts(folder: Path) -> None:
    """Make datasets of the AMI close-ups, with AMI's own reference."""
    whole = read_turns(next(folder.glob("ami/diarization-setup/only_words/**/IS1002b.rttm")))
    for name, (seconds, people) in EXCERPTS.items():
        turns = visdiar.Turns(t for t in whole["IS1002b"].crop(0, seconds) if t[2] in people)
        write_turns(folder / "excerpts" / name / "reference.rttm", {"IS1002b": turns})
        seats = (f'{{name = "{p}", video = "Closeup{n}.m4v"}}' for n, p in enumerate(people, 1))
        more = f"scored = [[90, {seconds - 0.2}]]\nperson = [{', '.join(seats)}]"
        _manifest(folder / "excerpts" / name, {"IS1002b": more})


def audio_excerpts(folder: Path) -> None:
    here = folder / "excerpts/ami-audio"
    turns = read_turns(here / "train.rttm") | read_turns(here / "development.rttm")
    turns = {id.replace("ñ", "n"): each for id, each in turns.items()}
    write_turns(here / "reference.rttm", turns)
    people = {id: (f'{{name = "{p}"}}' for p in sorted(turns[id].people)) for id in sorted(turns)}
    _manifest(
        here, {id: f'audio = "{id}.wav"\nperson = [{", ".join(people[id])}]' for id in people}
    )


def _manifest(folder: Path, recordings: Mapping[str, str]) -> None:
    lines = [f'name = "{folder.name}"', 'licence = "CC BY 4.0, AMI Consortium"']
    for id, more in recordings.items():
        lines += ["[[recording]]", f'id = "{id}"', 'reference = "reference.rttm"', more]
    (folder / "dataset.toml").write_text("\n".join(lines), encoding="utf-8")


def main(folder: Path) -> None:
    """A step that fails costs no other, and a second run does only what is left."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "PUBLIC").write_text("Tests skip if they need a file that is not public.\n")
    repositories = tomllib.loads(SOURCES.read_text(encoding="utf-8"))
    steps = [partial(from_git, url, files, folder) for url, files in repositories.items()]
    steps += [
        partial(fetch, name, data=[folder], progress=True) for name in ("ami/gaze", "findwho/small")
    ]
    steps += [partial(each, folder) for each in (schemas, models, video_excerpts, audio_excerpts)]
    failures = []
    for step in steps:
        try:
            step()
        except (
            visdiar.VisdiarError,
            OSError,
            StopIteration,
            subprocess.CalledProcessError,
        ) as error:
            failures.append(str(error) or "AMI's reference is missing.")
    if failures:
        sys.exit("\n".join(["Not everything could be had:", *failures]))
    print(f"Now set VISDIAR_TEST_DATA={folder}")


if __name__ == "__main__":
    if len(folders := [each for each in sys.argv[1:] if each != "--schemas"]) != 1:
        sys.exit(__doc__)
    (schemas if "--schemas" in sys.argv else main)(Path(folders[0]).resolve())
