import os
import sys

import pytest

from websample.errors import UserError
from websample.files.code import load_object
from websample.files.output import atomic_text, csv_cell, terminal_text


def test_a_file_is_replaced_through_its_link_and_keeps_its_privacy(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_text(link) as file:
        file.write("é\n")
        file.flush()
        assert real.read_bytes() == b""
    assert real.read_bytes() == "é\n".encode() and real.stat().st_mode & 0o777 == 0o600
    assert link.is_symlink() and len(list(tmp_path.iterdir())) == 2


def test_a_pipe_is_written_in_place(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_text(pipe) as file:
        file.write("through")
    assert os.read(reader, 99) == b"through"
    os.close(reader)


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/file", "Check its folder")])
def test_places_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause), atomic_text(tmp_path / name):
        pass


def test_formulas_and_controls_are_disarmed():
    for formula in ("=1+1", " @SUM(A1)", "-1+1", "+cmd", "\t1"):
        assert csv_cell(formula) == f"'{formula}"
    assert list(map(csv_cell, ["-1.5", -2, "a=b", None, ["é"]])) == [
        "-1.5",
        -2,
        "a=b",
        None,
        '["é"]',
    ]
    assert terminal_text("a\x1b]0;b\x07\n\x9b\u202eé") == "a ]0;b    é"


def test_a_users_code_loads_from_a_file_or_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_own_module.py").write_text("answer = 42")
    assert load_object("my_own_module:answer") == load_object("my_own_module.py:answer") == 42
    for spec, cause in [("my_own_module:other", "defines no other"), ("absent:x", "No module")]:
        with pytest.raises(UserError, match=cause):
            load_object(spec)
