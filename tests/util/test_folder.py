import errno
import json
import os
import subprocess
import sys
import threading

import pytest

from framevec import ModelError
from framevec._util.folder import MANIFEST, Folder

OLD = {"one.bin": b"old one", "two.bin": b"old two"}
NEW = {"one.bin": b"new one", "three.bin": b"new three"}


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path / "bot", "model", 1)
    folder.write(OLD)
    return folder


def test_a_save_replaces_our_files_and_keeps_the_users(folder):
    (folder.path / "README.md").write_text("mine")
    folder.write(NEW)
    assert folder.read() == NEW
    assert len(list(folder.path.glob("*.bin"))) == 2
    assert (folder.path / "README.md").read_text() == "mine"


@pytest.mark.parametrize("write", [0, 1, 2])
@pytest.mark.parametrize("stop", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_stopped_save_leaves_the_old_version(folder, monkeypatch, write, stop):
    before, calls = sorted(folder.path.iterdir()), iter(range(9))

    def fsync(descriptor):
        if next(calls) == write:
            raise stop

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises((ModelError, KeyboardInterrupt)):
        folder.write(NEW)
    assert folder.read() == OLD
    assert sorted(folder.path.iterdir()) == before


@pytest.mark.parametrize("name", ["bot", "new"])
def test_a_killed_save_does_no_harm(folder, name):
    script = (
        "import os, sys, pathlib; from framevec._util.folder import Folder;"
        "calls = iter([None, 9]); os.fsync = lambda _: next(calls) and os._exit(9);"
        f"Folder(pathlib.Path(sys.argv[1]), 'model', 1).write({NEW})"
    )
    target = Folder(folder.path.with_name(name), "model", 1)
    assert subprocess.run([sys.executable, "-c", script, target.path]).returncode == 9
    assert folder.read() == OLD
    target.write(NEW)
    assert target.read() == NEW
    assert not list(target.path.glob("*.partial"))


def test_a_reader_sees_whole_versions_during_saves(folder):
    writer = threading.Thread(target=lambda: [folder.write(parts) for parts in [NEW, OLD] * 25])
    writer.start()
    seen = [folder.read()]
    while writer.is_alive():
        seen.append(folder.read())
    assert all(parts in (OLD, NEW) for parts in seen)


def test_other_things_are_never_replaced(folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path, tmp_path / "notes.txt", tmp_path / "notes.txt" / "inside"):
        with pytest.raises(ModelError, match=r"not replaced|is a file"):
            Folder(path, "model", 1).write(NEW)
    with pytest.raises(ModelError, match="holds 'model'"):
        Folder(folder.path, "vectors", 1).write(NEW)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert folder.read() == OLD


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda file: file.unlink(), "is missing"),
        (lambda file: file.write_bytes(b"old"), "has 3 bytes instead of 7"),
        (lambda file: file.write_bytes(b"odd one"), "has been changed"),
    ],
)
def test_damage_is_named_and_a_new_save_mends_it(folder, damage, message):
    damage(next(folder.path.glob("one.*")))
    with pytest.raises(ModelError, match=rf"one\..* {message}"):
        folder.read()
    folder.write(OLD)
    assert folder.read() == OLD


def test_a_newer_format_asks_for_an_upgrade(folder):
    Folder(folder.path, "model", 2).write(NEW)
    with pytest.raises(ModelError, match=r"format 2.*Upgrade"):
        folder.read()


def test_a_manifest_cannot_point_outside(folder):
    manifest = {"kind": "model", "format": 1, "parts": {"a.b": {"file": "../x", "bytes": 1}}}
    (folder.path / MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="not readable"):
        folder.read()
