import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from framevec._util.files import replacing
from framevec._util.folder import Folder

KILLED = """
import os, pathlib, sys
from framevec._util.files import replacing
with replacing(pathlib.Path(sys.argv[1])):
    os._exit(9)
"""


def modes(folder):
    return {stat.S_IMODE(file.stat().st_mode) for file in folder.glob("[!.f]*")}


def test_the_next_write_removes_what_a_kill_left(tmp_path):
    for name in ("out.csv", "other.csv"):
        subprocess.run([sys.executable, "-c", KILLED, tmp_path / name])
    os.utime(next(tmp_path.glob(".other.csv.*.partial")), (0, 0))
    assert len(list(tmp_path.iterdir())) == 2
    with replacing(tmp_path / "out.csv"):
        pass
    assert [file.name for file in tmp_path.iterdir()] == ["out.csv"]


def test_a_live_writer_keeps_its_file(tmp_path):
    with replacing(path := tmp_path / "out.csv") as slow:
        slow.write(b"slow")
        with replacing(path) as quick:
            quick.write(b"quick")
    assert path.read_bytes() == b"slow"


@pytest.mark.parametrize("pattern", ["[!.]*", "texts.*"])
def test_a_private_folder_stays_private(tmp_path, pattern):
    folder = Folder(tmp_path, "model", 1)
    folder.write({"texts.json": b"old"})
    for file in tmp_path.glob(pattern):
        file.chmod(0o600)
    folder.write({"texts.json": b"new", "added.json": b"more"})
    assert modes(tmp_path) == {0o600}


def test_a_file_keeps_its_mode_while_it_is_written(tmp_path):
    (path := tmp_path / "out.csv").touch()
    path.chmod(0o640)
    with replacing(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o640
    assert modes(tmp_path) == {0o640}


def test_a_part_that_cannot_be_deleted_yet_does_not_fail_the_save(tmp_path, monkeypatch):
    """On Windows, a reader's memory map keeps a file from being deleted."""
    folder, unlink = Folder(tmp_path, "word vectors", 1), Path.unlink
    folder.write({"vectors.npy": b"old"})

    def unless_mapped(path, **options):
        if path.suffix == ".npy":
            raise PermissionError
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unless_mapped)
        folder.write({"vectors.npy": b"new"})
    assert folder.read() == {"vectors.npy": b"new"}
    folder.write({"vectors.npy": b"newer"})
    assert len(list(tmp_path.glob("*.npy"))) == 1
