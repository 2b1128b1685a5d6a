"""ELAN files, against a reading of their XML that shares nothing with the reader."""

from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np
import pympi
import pytest

from eaf_schema import assert_valid_eaf
from visdiar import InputError, Turns
from visdiar.formats import draft_manifest, read_elan, read_manifest, read_tiers, write_elan
from visdiar.formats.tiered.elan_writing import media_url

FILES = [
    "dependent-tiers",
    "dependent-tiers-utf16",
    "no-annotations",
    "reference-chains",
    "shared-participant",
    "sign-glosses",
    "time-origin",
    "two-speakers",
    "unaligned-slots",
]
TURNS = Turns([(6.0, 7.25, 'Zoë <&> "B"'), (7.25, 9.001, 'Zoë <&> "B"'), (6.5, 8.0, "marker")])


def from_xml(path):
    root = ElementTree.parse(path).getroot()
    value = {
        s.get("TIME_SLOT_ID"): float(s.get("TIME_VALUE", "nan")) for s in root.iter("TIME_SLOT")
    }
    spans = {}
    for tier in root.iter("TIER"):
        if own := list(tier.iter("ALIGNABLE_ANNOTATION")):
            times = np.array([value[a.get(f"TIME_SLOT_REF{n}")] for a in own for n in (1, 2)])
            steps, known = (np.arange(len(times)) + 1) // 2, ~np.isnan(times)
            times[~known] = np.interp(steps[~known], steps[known], times[known])
            spans |= zip((a.get("ANNOTATION_ID") for a in own), times.reshape(-1, 2), strict=True)
    parents = {a.get("ANNOTATION_ID"): a.get("ANNOTATION_REF") for a in root.iter("REF_ANNOTATION")}
    origin = int(root.find("HEADER/MEDIA_DESCRIPTOR").get("TIME_ORIGIN", 0))

    def span(id):
        return span(parents[id]) if id in parents else (spans[id] + origin) / 1000

    return {
        tier.get("TIER_ID"): [span(each[0].get("ANNOTATION_ID")) for each in tier]
        for tier in root.iter("TIER")
    }


def elements(path):
    root = ElementTree.parse(path).getroot()
    counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    return [
        (e.tag, e.attrib, e.text if not len(e) and (e.text or "").strip() else "")
        for e in root.iter()
        if e is not counter
    ]


@pytest.mark.parametrize("name", FILES)
def test_real_files_have_the_times_of_their_xml(name, real_data):
    path = real_data / f"elan/{name}.eaf"
    expected, tiers = from_xml(path), read_tiers(path)
    assert [tier.name for tier in tiers] == list(expected)
    for tier in tiers:
        np.testing.assert_allclose(tier.spans, expected[tier.name], rtol=0, atol=1e-9)


@pytest.mark.parametrize("name", FILES)
def test_adding_tiers_loses_nothing(name, real_data, tmp_path):
    base, copy = real_data / f"elan/{name}.eaf", tmp_path / "copy.eaf"
    write_elan(copy, TURNS, base=base)
    remaining = iter(elements(copy))
    assert all(each in remaining for each in elements(base))
    *old, first, second = read_tiers(copy)
    assert old == read_tiers(base)
    assert read_elan(copy, {each.participant: [each.name] for each in (first, second)}) == TURNS


def test_a_written_file_round_trips_and_links_its_video(tmp_path):
    path, video = tmp_path / "out/a.eaf", tmp_path / "vidéo 1.mpg"
    write_elan(path, TURNS, people=["silent"], media=[video])
    assert read_elan(path) == TURNS
    eaf = pympi.Eaf(path)
    assert eaf.adocument["VERSION"] == "3.0" and next(iter(eaf.get_tier_names())) == "silent"
    assert eaf.get_annotation_data_for_tier("marker") == [(6500, 8000, "marker")]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "../vidéo 1.mpg"
    assert list(eaf.timeslots.values()) == sorted(eaf.timeslots.values())
    with pytest.raises(InputError, match="another name"):
        write_elan(path, TURNS, base=path)


def test_several_tiers_make_one_person_and_a_wrong_name_lists_them(tmp_path):
    path = tmp_path / "a.eaf"
    write_elan(path, Turns([(0, 2, "GlossL S1"), (1, 3, "GlossR S1"), (5, 6, "GlossR S2")]))
    assert read_elan(path, {"A": ["GlossL S1", "GlossR S1"]}) == Turns([(0, 3, "A")])
    with pytest.raises(InputError, match=r"Did you mean 'GlossR S2'\? Known: GlossL S1, GlossR S1"):
        read_elan(path, {"A": ["GlosR S2"]})
    with pytest.raises(InputError, match="both 'A' and 'B'"):
        read_elan(path, {"A": ["GlossL S1"], "B": ["GlossL S1"]})


def test_each_media_file_has_its_own_time_origin(real_data):
    def start(*media):
        path = real_data / "elan/time-origin.eaf"
        return read_elan(path, {"A": ["Event"]}, [Path(each) for each in media]).starts[0]

    assert start() == start("EXAMPLE.mp4") == pytest.approx(start("pear.mov") + 5)
    for media in ["example.mp4", "pear.mp4"], ["renamed.mp4"]:
        with pytest.raises(InputError, match="different offsets"):
            start(*media)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], r"line \d+, column"),
        (lambda text: "<html/>", "neither a header nor tiers"),
        (lambda text: text.replace('TIME_SLOT_ID="ts1"', 'TIME_SLOT_ID="ts99"'), "'ts1'"),
        (lambda text: text.replace("milliseconds", "PAL-frames"), "PAL-frames"),
        (lambda text: text.replace('"8000"', '"10"'), "cannot end before it starts"),
    ],
)
def test_a_damaged_file_is_named(damage, cause, tmp_path):
    write_elan(path := tmp_path / "a.eaf", TURNS)
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=f"a.eaf.*{cause}"):
        read_elan(path)


@pytest.mark.parametrize(
    ("before", "element"),
    [
        ("<HEADER", "<LICENSE>Ask us.</LICENSE>"),
        ("</HEADER>", "<PROPERTY>nameless</PROPERTY>"),
        ("</ANNOTATION_DOCUMENT>", '<CONSTRAINT STEREOTYPE="Included_In" />'),
    ],
)
def test_optional_attributes_may_be_absent(tmp_path, before, element):
    write_elan(file := tmp_path / "a.eaf", TURNS, media=[tmp_path / "a.mpg"])
    file.write_text(file.read_text("utf-8").replace(before, element + before), "utf-8")
    assert read_elan(file) == TURNS
    write_elan(tmp_path / "b.eaf", TURNS, base=file)
    assert element in (tmp_path / "b.eaf").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name in FILES if name != "two-speakers"])  # It is 2.7.
def test_a_copy_with_tiers_added_is_valid(name, real_data, tmp_path):
    write_elan(tmp_path / "copy.eaf", TURNS, base=real_data / f"elan/{name}.eaf")
    assert_valid_eaf(tmp_path / "copy.eaf")


@pytest.mark.parametrize("name", ["100% é.mp4", "a%20b.mp4", "take [1] #2 #3?.mp4"])
def test_links_to_any_name_are_valid_and_read_back(name, tmp_path):
    write_elan(path := tmp_path / "a.eaf", TURNS, people=["<&>"], media=[tmp_path / name])
    (tmp_path / name).touch()
    draft_manifest(tmp_path)
    assert read_manifest(tmp_path).tests[0].recording.files() == (tmp_path / name,)
    assert_valid_eaf(path)


def test_links_on_windows():
    assert media_url(PureWindowsPath(r"\\lab\share\a b.mpg")) == "file://lab/share/a b.mpg"
    assert media_url(PureWindowsPath(r"C:\films\5%.mpg")) == "file:///C:/films/5%25.mpg"
