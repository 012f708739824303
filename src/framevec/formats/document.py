"""One input file, as bytes, text, lines or JSON records."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import PurePath

from framevec.data import DataError, Notice, Source
from framevec.formats.syntax.json import JsonFile
from framevec.formats.syntax.record import TOP_LIST, Record

MAX_UNPACKED_BYTES = 512 * 2**20
HEAD_CHARACTERS = 2**18
HEAD_RECORDS = 200
YAML_SUFFIXES = (".yml", ".yaml")

_JSON_START = re.compile(r"""\s*+(?:\{\s*+["'}]|\[\s*+[{\["])""")


class Document:
    """A file on disk or in a zip. It is read and parsed on first use, and cached until `close`."""

    def __init__(self, name: str, load: Callable[[], bytes], share: float = 1) -> None:
        """`share` is its fraction of `MAX_UNPACKED_BYTES`, for a member of a zip."""
        self.name = name
        self.path = PurePath(name.removesuffix(".gz"))
        self.suffix = self.path.suffix.lower()
        self._load, self._room = load, int(MAX_UNPACKED_BYTES * share)

    def at(self, line: int = 0) -> Source:
        return Source(self.name, line)

    @cached_property
    def content(self) -> bytes:
        """The bytes, gunzipped if need be."""
        content = self._load()
        if not content.startswith(b"\x1f\x8b"):
            return content
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(self._room + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"{self.name}: the gzip file is damaged: {error}.") from None
        self.check_unpacked_size(len(content))
        return content

    @property
    def is_zip(self) -> bool:
        return self.content.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    @cached_property
    def text(self) -> str:
        """The content as UTF-8, with every line ending as a line feed."""
        try:
            text = self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise self._not_utf8(error.start + len(self.content) - len(error.object)) from None
        if "\0" in text:
            raise self._not_utf8(self.content.index(0))
        # Files that were joined by `cat` have a byte order mark at the start of each.
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")

    def lines(self) -> Iterator[tuple[Source, str]]:
        """Every line with its place. Only a line feed ends one, as in an editor."""
        for number, line in enumerate(self.text.split("\n"), 1):
            yield Source(self.name, number), line

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, to recognise a format by."""
        lines = self.text.lstrip()[:HEAD_CHARACTERS].split("\n")
        return list(islice(filter(str.strip, lines), HEAD_RECORDS))

    @property
    def is_json(self) -> bool:
        """Whether it is meant as JSON, even if it is broken."""
        return bool(_JSON_START.match(self.text))

    @property
    def is_named_markup(self) -> bool:
        return self.suffix in (*YAML_SUFFIXES, ".md")

    @cached_property
    def json(self) -> JsonFile:
        return JsonFile(self.name, self.text)

    @cached_property
    def first_records(self) -> list[Record]:
        """The first objects of a JSON file, to recognise a format by."""
        items = self.json.root.fields.get(TOP_LIST, [{}])
        if not (isinstance(items, list) and items and isinstance(items[0], dict)):
            return []
        return list(islice(self.json.records(), HEAD_RECORDS))

    def mentions(self, *keys: str) -> bool:
        """Whether one of the first objects has one of these keys."""
        return any(key in record for record in self.first_records for key in keys)

    def lists(self, key: str, inner: str) -> bool:
        """Whether one of the first objects has, under `key`, a list of objects with `inner`."""
        return any(record.lists(key, inner) for record in self.first_records)

    def check_unpacked_size(self, size: int) -> None:
        if size > self._room:
            raise DataError(
                f"{self.name}: it unpacks to more than {self._room / 2**20:.0f} MiB. "
                "Unpack it yourself, or split it."
            )

    def close(self) -> list[Notice]:
        """Free the cached content, and return the warnings of the JSON parser."""
        notices = list(self.json.notices) if "json" in vars(self) else []
        for view in ("content", "text", "head", "json", "first_records"):
            vars(self).pop(view, None)
        return notices

    def _not_utf8(self, offset: int) -> DataError:
        cause = "The file may be in a Windows code page, in UTF-16, or not text at all"
        if self.content[offset] == 0:
            cause = "It is a null: the file may be in UTF-16, padded, or not text at all"
        if self.content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            cause = "The file is in UTF-16"
        place = self.at(self.content.count(b"\n", 0, offset) + 1)
        return DataError(
            f"{place}: byte 0x{self.content[offset]:02X} at offset {offset} is not UTF-8 text. "
            f"{cause}. Save it as UTF-8."
        )
