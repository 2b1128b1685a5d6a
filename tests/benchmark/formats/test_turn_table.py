"""CSV and TSV of turns."""

import pytest

from visdiar import InputError, Turns
from visdiar.formats import read_turns


def read(folder, text):
    (folder / "a.csv").write_bytes(text.encode())
    return read_turns(folder / "a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "start,end,person\n0.5,2,007\n3601.25,3602,Zoë B\n",
        "\ufeffStudy\r\n;;\r\nSpeaker;Start;Duration\r\n007;0,5;1,5\r\n\r\nZoë B;3.601,25;0,75\r\n",
        "Start time (s)\tEND_TIME\tspeaker_id\tnotes\n0.5\t2\t007\n3601.25\t3602\tZoë B\thm\n",
        'begin, end, signer,\n0:00:00.5, 0:02, 007,\n1:00:01.250, "1:00:02", "Zoë B",\n',
        "Tier,Begin Time - msec,End Time - msec\n007,500,2000\nZoë B,3601250,3602000\n",
        'id,start,end,name\n1,0.5,2,007\nid,start,end,name\n2,"3,601.25","3,602",Zoë B\n',
        "Start (mm:ss),End (h:mm:ss.sss),Speaker\n0.5,2,007\n60:01.25,1:00:02.000,Zoë B\n",
        "sep=;\nID;onset;offset;label\na;0.5;2;007\na;3601.25;3602;Zoë B\n",
    ],
)
def test_spellings_agree(tmp_path, text):
    assert read(tmp_path, text) == {"a": Turns([(0.5, 2, "007"), (3601.25, 3602, "Zoë B")])}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,A\n", "line 1: found no header"),
        ("start_frame,end_frame,person\n0,25,A\n", "'start_frame' is not in seconds"),
        ("start,end,person\n\n2,1,A\n", "line 3: this turn ends before it starts"),
        ("start,end,person\n0,,A\n", "line 2: '' under 'end' is not a time"),
        ("start,end,person\n0,nan,A\n", "line 2: 'nan' under 'end'"),
        ("start,end,person\n0,1,\n", "line 2: 'person' is empty"),
        ("start,end,person\n0,5,1,5,A\n", "line 2: this row is longer"),
        ("start\tend\tperson\n0\t1,250\tA\n", "line 2: the comma in '1,250' may mark"),
        ("start;end;person\n0.5;1,5;A\n", "line 2: '1,5' under 'end'"),
        ('start,end,person,note\n0,1,A,"hm\n1,2,B,\n', "line 2: .* Close every quote"),
    ],
)
def test_bad_tables_are_refused_with_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "said", [('"Stop', 'now"'), ('"Hi" she said', '"'), ('"two\nlines"', '"a\tb"'), ('"""x"""', "")]
)
def test_quotes_in_a_tab_separated_transcript_swallow_no_turn(tmp_path, said):
    text = 'start\tend\tperson\ttext\n0\t1\t"A"\t{}\n1\t2\tB\t{}\n'.format(*said)
    assert read(tmp_path, text) == {"a": Turns([(0, 1, "A"), (1, 2, "B")])}


def test_recordings_under_an_unknown_heading_are_not_laid_over_each_other(tmp_path):
    with pytest.raises(InputError, match="line 4: times start anew with each 'dyad'"):
        read(tmp_path, "dyad,start,end,person\nd1,0,5,A\nd1,5,9,B\nd2,0,4,B\nd2,4,9,A\n")
    for rows in "x,0,1,A\nx,5,6,A\ny,2,3,B\ny,7,8,B", "x,0,1,A\nx,2,3,B\ny,5,6,A\ny,7,8,B":
        assert len(read(tmp_path, f"topic,start,end,person\n{rows}")["a"]) == 4


TALK = Turns([(1, 4, "Ana"), (5, 7.5, "Ben"), (8, 10, "Ana")])


def table(header, row, more="", separator=","):
    lines = [header, *(row.format(s=start, e=end, p=name) for start, end, name in TALK), more]
    return "\n".join(lines).replace(",", separator)


@pytest.mark.parametrize(
    "text",
    [
        table("turn_start,turn_end,spkr", "{s},{e},{p}"),
        table("start_frame,end_frame,start,end,person", "0,9,{s},{e},{p}"),
        table("name,start,end,label", "a,{s},{e},{p}"),
        table("name,start,end,label", "{p},{s},{e},speech", "Ben,1,4,non-speech"),
        table("name,start,end,label", "{p},{s},{e},what is said at {s}"),
        table("start,end,person,is_speaking", "{s},{e},{p},TRUE", "1,4,Ben,FALSE"),
        table("start,end,person,silent", "{s},{e},{p},no", "1,4,Ben,yes"),
        table("start,end,person,label", "{s},{e},{p},1", "1,4,Ben,0"),
        table("start,end,person,type", "{s},{e},{p},word {s}", "1,4,Ben,(pause)"),
        table("start,end,person,overlap,notes", "{s},{e},{p},0,-", "9,10,Ana,1,pause"),
        table("start,end,person", "{s},{e},{p}", "4,5,silence\n14,21.5,Total\n1,2,ana\n5,6, ben"),
        table("Tier,Participant,Begin Time,End Time", "{p},P,{s},{e}", "Notes,P,0,12", "\t"),
        table("Tier,Participant,Begin Time,End Time", "{p}-Spch,{p},{s},{e}"),
        table("Tier,Speaker,Begin Time,End Time", "{p},P,{s},{e}"),
    ],
)
def test_other_columns_and_rows_make_no_turns_or_people(tmp_path, text):
    assert read(tmp_path, text) == {"a": TALK}


def test_a_name_column_of_clips_gives_the_recordings(tmp_path):
    text = table("name,start,end,label", "x.mp4,{s},{e},{p}", "y.mp4,0,1,Ana")
    assert read(tmp_path, text) == {"x.mp4": TALK, "y.mp4": Turns([(0, 1, "Ana")])}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("name,start,end,label", "chat,{s},{e},{p}"), "either 'name' .* or 'label'"),
        (table("participant,name,start,end", "P,{p},{s},{e}"), "either 'participant'"),
        (table("name,start,end", "clip_1,{s},{e}"), "'name' holds recordings"),
        (table("start,end,label", "{s},{e},what is said at {s}"), "what is said"),
        (table("start,end,person,active", "{s},{e},{p},0.7"), "'0.7' under 'active'"),
        ("start,end,person,p\n0,1,A,.9\n0,1,B,.1\n1,2,A,.2\n1,2,B,.8", "'p' may say who is active"),
        ("start,end,person\n1000,4000,A\n5000,7500,B", "look like milliseconds"),
        ("start,end,person\n0,1,A\n1,2,B\n2,3,a", "'A', 'a', which may be one or several people"),
        ("start (ms);end (ms);person\n500;4.000;A\n5.000;7.500;B", "decimals or thousands"),
        ("file,start,end,person\nx,0,1,A\nX,1,2,B", "one or several recordings"),
    ],
)
def test_ambiguous_tables_are_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
