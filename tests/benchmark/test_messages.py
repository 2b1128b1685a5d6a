"""What every command's messages have in common."""

import pytest

from visdiar import InputError
from visdiar.display.rendering import write_page


def test_control_codes_in_a_file_do_not_reach_the_terminal(bench, tmp_path):
    line = "SPEAKER {} 1 0 1 <NA> <NA> A <NA> <NA>\n"
    (tmp_path / "ref.rttm").write_text(line.format("a"))
    (tmp_path / "hyp.rttm").write_text(line.format("a") + line.format("\x1b[2Jb"))
    stderr = bench("score", "ref.rttm", "hyp.rttm").stderr
    assert "[2Jb" in stderr and "\x1b" not in stderr


def test_a_folder_is_no_file_to_write(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        write_page(tmp_path, "title", [])
