"""A versioned folder of plain files that is replaced atomically.

Each part is stored under a name that holds a digest of its content, and a manifest lists the
parts. A save adds its files beside the old ones and then renames a new manifest into place, so
whenever it is stopped, the folder holds one whole version.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from framevec._util import outputs
from framevec._util.errors import ModelError
from framevec._util.files import PARTIAL, replacing

MANIFEST = "framevec.json"
_LOCK = ".framevec.lock"
_PART = re.compile(r"[\w-]+\.[0-9a-f]{16}\.\w+")

Opened = TypeVar("Opened")


@dataclass(frozen=True)
class Folder:
    """A folder that holds one saved thing, as named parts."""

    path: Path
    kind: str
    """What it holds, such as "model"."""
    version: int
    """The format that is written, and the newest that is read."""

    def is_saved(self) -> bool:
        """Whether a save has ever finished here."""
        return (self.path / MANIFEST).is_file()

    def check_writable(self) -> None:
        """Refuse a path that holds anything but an earlier save of this kind."""
        if not self.path.exists():
            nearest = next(parent for parent in self.path.resolve().parents if parent.exists())
            if not nearest.is_dir():
                raise ModelError(f"Cannot make the folder {self.path}: {nearest} is a file.")
        elif self.is_saved():
            self._manifest()
        elif not (self.path.is_dir() and self._is_unfinished()):
            raise ModelError(
                f"{self.path} exists and is not a framevec {self.kind} folder, so it is not "
                "replaced. Choose another path, or remove it yourself."
            )

    def check_output(self, kind: outputs.Kind, inputs: outputs.Inputs, force: bool) -> None:
        """Also refuse an input and, unless forced, a save that `stamp` did not mark as `kind`."""
        self.check_writable()
        outputs.check_not_input(self.path, inputs)
        if self.is_saved() and not (force or outputs.is_stamped(self.path / MANIFEST, kind)):
            raise outputs.not_replaced(self.path, kind)

    def stamp(self, kind: outputs.Kind) -> None:
        """Mark the saved version as an output that the same command may replace."""
        outputs.stamp(self.path / MANIFEST, kind)

    def write(self, files: Mapping[str, bytes | memoryview]) -> None:
        """Replace the content. Parts are named like files: `reader.onnx`."""
        self.check_writable()
        self.path.mkdir(parents=True, exist_ok=True)
        with self.locked():
            try:
                like = self.most_private_file()
                listed = {name: self._store(name, data, like) for name, data in files.items()}
                manifest = {"kind": self.kind, "format": self.version, "parts": listed}
                with replacing(self.path / MANIFEST, like) as file:
                    file.write(json.dumps(manifest, indent=2).encode())
            except OSError as error:
                raise ModelError(
                    f"Cannot save {self.path}: {error.strerror}. What it held is unchanged."
                ) from error
            finally:
                self.sweep()

    def read(self) -> dict[str, bytes]:
        """All parts, each checked against its digest."""

        def checked(name: str, file: Path) -> bytes:
            content = file.read_bytes()
            if _file_name(name, content) != file.name:
                raise self.damaged(f"{file.name} has been changed")
            return content

        return self.open(checked)

    def open(self, opener: Callable[[str, Path], Opened]) -> dict[str, Opened]:
        """Open each part by its name and file, all from one version, even during a save."""
        while True:
            before = self._stamp()
            files = self._manifest()["parts"]
            try:
                return {name: opener(name, self._whole(**part)) for name, part in files.items()}
            except FileNotFoundError as error:
                if self._stamp() == before and self._manifest()["parts"] == files:
                    raise self.damaged(f"{Path(error.filename).name} is missing") from None

    def _stamp(self) -> tuple[int, int] | None:
        """Changes with every save, even where two of them bring the same content back."""
        with suppress(OSError):
            state = (self.path / MANIFEST).stat()
            return state.st_ino, state.st_ctime_ns
        return None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out. The same thread may enter again."""
        from filelock import FileLock

        with FileLock(self.path.resolve() / _LOCK, is_singleton=True):
            yield

    def most_private_file(self) -> Path | None:
        """The saved file that the fewest people may read. New files get its permissions."""
        if not self.is_saved():
            return None
        names = [MANIFEST, *(part["file"] for part in self._manifest()["parts"].values())]
        files = filter(Path.exists, (self.path / name for name in names))
        return min(files, key=lambda file: file.stat().st_mode & 0o044)

    def _manifest(self) -> dict[str, Any]:
        if not self.is_saved():
            cause = f"it has no {MANIFEST}" if self.path.exists() else "there is no such folder"
            raise ModelError(f"{self.path} is not a framevec {self.kind} folder: {cause}.")
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["kind"] != self.kind:
                raise ModelError(f"{self.path} holds {manifest['kind']!r}, not {self.kind!r}.")
            if manifest["format"] > self.version:
                raise ModelError(
                    f"{self.path} has format {manifest['format']}, and this framevec reads up to "
                    f"{self.version}. Upgrade framevec."
                )
            for part in manifest["parts"].values():
                if part.keys() != {"file", "bytes"} or not _PART.fullmatch(part["file"]):
                    raise ValueError(part)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise self.damaged(f"{MANIFEST} is not readable") from None
        return manifest

    def _whole(self, file: str, bytes: int) -> Path:
        if (size := (self.path / file).stat().st_size) != bytes:
            raise self.damaged(f"{file} has {size} bytes instead of {bytes}")
        return self.path / file

    def damaged(self, cause: object) -> ModelError:
        """The error for content that is not as it was saved."""
        return ModelError(f"{self.path} is damaged: {cause}. Copy it again, or make a new one.")

    def _store(self, name: str, content: bytes | memoryview, like: Path | None) -> dict[str, Any]:
        path = self.path / _file_name(name, content)
        if not path.exists() or _file_name(name, path.read_bytes()) != path.name:
            with replacing(path, like) as file:
                file.write(content)
        return {"file": path.name, "bytes": path.stat().st_size}

    def _is_unfinished(self) -> bool:
        """Whether the folder is empty, but for what a first save left when it was stopped."""
        names = {file.name for file in self.path.iterdir()}
        return not names or (_LOCK in names and all(map(_is_ours, names - {_LOCK})))

    def sweep(self) -> None:
        """Delete our files that the manifest does not list. The user's own files stay."""
        files = self._manifest()["parts"] if self.is_saved() else {}
        listed = {part["file"] for part in files.values()}
        for file in self.path.iterdir():
            if _is_ours(file.name) and file.name not in listed:
                with suppress(PermissionError):  # On Windows a reader may have it mapped.
                    file.unlink()


def _file_name(name: str, content: bytes | memoryview) -> str:
    stem, extension = name.split(".")
    return f"{stem}.{hashlib.sha256(content).hexdigest()[:16]}.{extension}"


def _is_ours(name: str) -> bool:
    return bool(_PART.fullmatch(name) or PARTIAL.fullmatch(name))
