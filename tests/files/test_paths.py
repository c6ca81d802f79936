import errno
import os

import pytest

import ascendviz as av
from ascendviz.commands.lab import copy_notebooks
from ascendviz.files.paths import as_path, write_file, write_files

VIEW = av.show("Add", x=(64,))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def fill_disk(monkeypatch):
    """Make the disk run full after some files."""

    def after(files):
        room = iter(range(files))

        def fsync(_):
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)

    return after


def test_a_failed_write_changes_nothing(tmp_path, fill_disk):
    old = {"a": b"1", "b": b"2", "c": b"3"}
    write_files({tmp_path / name: content for name, content in old.items()})
    fill_disk(1)
    with pytest.raises(av.CaseError, match=r"Cannot write .*b: No space left"):
        write_files({tmp_path / "a": b"new", tmp_path / "b": b"new"}, outdated=[tmp_path / "c"])
    assert contents(tmp_path) == old


def test_a_failed_save_keeps_the_old_picture(tmp_path, fill_disk):
    (tmp_path / "a.svg").write_bytes(b"old")
    fill_disk(0)
    with pytest.raises(av.CaseError, match="No space left"):
        VIEW.save(tmp_path / "a.svg")
    assert contents(tmp_path) == {"a.svg": b"old"}


def test_a_failed_copy_leaves_no_half_notebook(tmp_path, fill_disk):
    fill_disk(2)
    with pytest.raises(av.CaseError, match="No space left"):
        copy_notebooks(tmp_path)
    assert contents(tmp_path) == {}


def test_links_and_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o640)
    link.symlink_to(target)
    write_file(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_paths_as_people_give_them(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert VIEW.save("~/a.svg") == tmp_path / "a.svg"
    assert as_path("~$cases.xlsx").name == "~$cases.xlsx"
    (tmp_path / "folder.svg").mkdir()
    for path in ("~/absent/a.svg", "~/folder.svg", "~/" + "a" * 300 + ".svg", "a\0.svg", None):
        with pytest.raises(av.CaseError):
            VIEW.save(path)


def test_a_figures_width_may_be_typed():
    assert VIEW.figure(width="800").layout.width == VIEW.figure(width=800.0).layout.width
    with pytest.raises(av.CaseError, match="width is 'wide'"):
        VIEW.figure(width="wide")
