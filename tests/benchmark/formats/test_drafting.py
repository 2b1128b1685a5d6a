"""`bench draft`."""

import shutil

import pytest

from visdiar import InputError, Turns, View
from visdiar.formats import (
    draft_manifest,
    read_annotated,
    read_manifest,
    write_elan,
    write_textgrid,
)


def annotate(path, *tiers, media=()):
    turns = Turns((10 * n, 10 * n + 5, tier) for n, tier in enumerate(tiers, 1))
    write_elan(path, turns, people=tiers, media=[path.parent / each for each in media])
    path.write_text(path.read_text("utf-8").replace(" PARTICIPANT=", " ANNOTATOR="), "utf-8")


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()


def drafted(folder):
    draft_manifest(folder)
    return {each.id: each for each in read_manifest(folder).tests}


def videos(example, folder):
    return [each.video.path.relative_to(folder).as_posix() for each in example.recording.people]


def test_from_a_folder_to_a_dataset_without_overwriting(bench, tmp_path):
    folder, glosses = tmp_path / "corpus é", ("GlossL S1", "GlossR S1", "GlossR S2")
    annotate(folder / "s1_final.eaf", *glosses, "Translation S1", "Comments")
    annotate(folder / "s2.eaf", *glosses, media=["elsewhere/Take 2.mpg"])
    annotate(folder / "s3.eaf")
    touch(folder, "S1.MPG", "s10.mpg", "video/take 2.mp4", "s3.mov", "._s1.eaf", "broken.eaf")
    done = bench("draft", folder)
    assert "2 annotated, 2 unannotated" in done.stdout and "broken.eaf" in done.stderr

    protocol = read_manifest(folder)
    first, second = protocol.tests
    assert first.reference == Turns([(10, 15, "S1"), (20, 25, "S1"), (30, 35, "S2")])
    assert first.scored.tolist() == [[10, 35]] and first.recording.modality == "sign"
    assert videos(first, folder) == ["S1.MPG"] * 2
    assert videos(second, folder) == ["video/take 2.mp4"] * 2
    assert {r.id: r.names for r in protocol.unlabelled} == dict.fromkeys(
        ("s10", "s3"), ("S1", "S2")
    )

    text = (folder / "dataset.toml").read_bytes()
    assert "is left as it is" in bench("draft", folder, code=1).stderr
    assert (folder / "dataset.toml").read_bytes() == text


@pytest.mark.parametrize(
    ("tiers", "turns"),
    [
        (("Lexem_Gebärde_r_A", "Lexem_Gebärde_l_A", "Lexem_Gebärde_r_B"), {"A": 2, "B": 1}),
        (("RH-IDgloss", "LH-IDgloss", "Free Translation"), {"person1": 2}),
        (("Translation Engl 1", "Translation Engl 2", "Notes"), {"1": 1, "2": 1}),
        (("left", "right"), {"left": 1, "right": 1}),
    ],
)
def test_usual_tier_names(tiers, turns, tmp_path):
    annotate(tmp_path / "a.eaf", *tiers)
    reference = drafted(tmp_path)["a"].reference
    assert {name: len(reference.of(name)[0]) for name in reference.people} == turns


def test_real_files(real_data, tmp_path):
    for file in (real_data / "elan").iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    touch(tmp_path, "example.mp4", "pear.mp4", "example.wav")
    found = drafted(tmp_path)
    assert len(found) == 8
    assert found["two-speakers"].recording.names == ("K", "W")
    assert found["shared-participant"].recording.names == ("CHI", "FA1", "FA2", "MA1", "MC1")
    assert found["shared-participant"].is_scored([2041, 3000]).tolist() == [True, False]
    (signer,) = found["sign-glosses"].recording.names
    assert found["sign-glosses"].reference == Turns([(1.76, 9.09, signer)])
    assert found["sign-glosses"].recording.modality == "sign"
    assert found["time-origin"].recording.files() == (tmp_path / "example.mp4",)
    assert found["dependent-tiers"].group == found["dependent-tiers-utf16"].group


def test_folders_that_repeat_names_and_a_camera_each(tmp_path):
    for day in "day1", "day2":
        write_textgrid(
            tmp_path / day / "talk.TextGrid", Turns([(0, 1, "Bo"), (1, 2, "Al")]), people=["Bo"]
        )
        touch(tmp_path, f"{day}/talk_al.mp4", f"{day}/talk_bo.mp4", f"{day}/talk_room.mp4")
    write_textgrid(tmp_path / "day3/talk.TextGrid", Turns([(0, 1, "Bo")]))
    _, second, third = drafted(tmp_path).values()
    assert not third.recording.files()
    assert videos(second, tmp_path) == ["day2/talk_bo.mp4", "day2/talk_al.mp4"]


def test_a_folder_with_nothing_in_it(tmp_path):
    with pytest.raises(InputError, match="no usable video"):
        draft_manifest(tmp_path)
    assert not list(tmp_path.iterdir())


def signs(start, end, tier):
    return [(start + n / 2, start + n / 2 + 0.25, tier) for n in range(int(2 * (end - start)))]


def dgs(folder, stem="1413451", *, empty=(), translated=True, links=("1c", "1a1", "1b1")):
    """A session with the tiers and files of the Public DGS Corpus."""
    turns = [(0, 1, "Moderator"), (0, 1, "Englische_Übersetzung_Mod")]
    for who, start, end in ("A", 2, 6), ("B", 6, 9), ("A", 12, 20):
        for tier in "Deutsche_Übersetzung", "Translation_into_English", "Übersetzung_Türkisch":
            turns += [(start, end, f"{tier}_{who}")] * translated
        for tier in "Lexem_Gebärde_r", "Lexeme_Sign_r", "Gebärde_l", "Mundbild_Mundgestik":
            turns += signs(start, end, f"{tier}_{who}")
    kept = Turns(each for each in turns if not each[2].endswith(empty))
    media = [folder / f"{stem}_{camera}.mp4" for camera in links]
    write_elan(folder / f"{stem}.eaf", kept, people=[each[2] for each in turns], media=media)
    touch(folder, *(each.name for each in media))


def test_a_dgs_folder(tmp_path):
    dgs(tmp_path, "1", links=["1c"]), dgs(tmp_path, "2", links=["1c"])
    touch(tmp_path, "1_1a1.mp4", "1_1b1.mp4", "3_1a1.mp4", "3_1b1.mp4", "3_1c.mp4")
    remarks = " ".join(draft_manifest(tmp_path).remarks)
    assert "1_1c.mp4, 3_1c.mp4" in remarks and "Moderator" in remarks
    protocol = read_manifest(tmp_path)
    close, wide = protocol.tests
    assert close.reference == Turns([(2, 6, "A"), (6, 9, "B"), (12, 20, "A")])
    assert close.recording.names == ("A", "B") and close.recording.modality == "sign"
    assert videos(close, tmp_path) == ["1_1a1.mp4", "1_1b1.mp4"]
    assert wide.recording.views() == (View(tmp_path / "2_1c.mp4", people=("B", "A")),)
    (new,) = protocol.unlabelled
    assert {each.name: each.video.path.stem for each in new.people} == {"A": "3_1a1", "B": "3_1b1"}


def test_glosses_are_joined_into_turns_only_where_there_is_no_tier_of_turns(tmp_path):
    dgs(tmp_path, "1", translated=False)
    turns = [(0, 1, "Translation S1"), *signs(0, 8, "GlossR S1"), (9, 10, "Translation S2")]
    write_elan(tmp_path / "2.eaf", Turns(turns))
    write_elan(tmp_path / "3.eaf", Turns([(0, 1, "Ana"), (1.5, 2, "Ana")]))
    glossed, begun, spoken = (each.reference for each in drafted(tmp_path).values())
    assert glossed == Turns([(2, 5.75, "A"), (6, 8.75, "B"), (12, 19.75, "A")])
    assert begun == Turns([(0, 7.75, "S1"), (9, 10, "S2")]) and len(spoken) == 2
    annotated = read_annotated(tmp_path / "1.eaf")
    assert annotated.turns.crop(2, 99) == glossed and annotated.modality == "sign"


def test_a_partner_with_empty_tiers_is_kept(tmp_path):
    dgs(tmp_path, empty="_B")
    write_elan(tmp_path / "talk.eaf", Turns([(0, 1, "Ana")]), people=["default", "Ben", "Ana"])
    signed, spoken = drafted(tmp_path).values()
    assert videos(signed, tmp_path) == ["1413451_1a1.mp4", "1413451_1b1.mp4"]
    assert signed.reference.people == ("A",) and spoken.recording.names == ("Ben", "Ana")


def test_unannotated_stretches_are_not_scored_as_silence(tmp_path):
    turns = [(5, 9, "Ana"), (12, 20, "Ben"), (100, 104, "Ana"), (0, 300, "Comments")]
    write_elan(tmp_path / "a.eaf", Turns(turns))
    assert drafted(tmp_path)["a"].scored.tolist() == [[5, 20], [100, 104]]


def test_speech_gets_the_sound_of_its_video_and_a_bare_video_is_open(real_data, tmp_path):
    for folder in "annotated", "bare":
        (tmp_path / folder).mkdir()
        shutil.copy(next((real_data / "clips/grid").glob("*.mpg")), tmp_path / folder / "a.mpg")
    annotate(tmp_path / "annotated/a.eaf", "Ana")
    assert drafted(tmp_path / "annotated")["a"].recording.audio.path.name == "a.mpg"
    drafted(tmp_path / "bare")
    assert read_manifest(tmp_path / "bare").unlabelled[0].told == "nothing"
