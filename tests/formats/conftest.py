import json

import pytest

from framevec.data import DataError
from framevec.formats import read
from framevec.formats.syntax.inline import mark


class Files:
    """A scratch folder. Content is bytes, text, or a value to save as indented JSON."""

    def __init__(self, folder):
        self.folder = folder

    def put(self, name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2, ensure_ascii=False)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name, content, **options):
        return read(self.put(name, content), **options)

    def read_lines(self, *records, **options):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        return self.read("data.jsonl", lines, **options)

    def read_folder(self, contents, **options):
        for name, content in contents.items():
            self.put(name, content)
        return read(self.folder, **options)

    def error(self, name, content, **options):
        """The message that a file is refused with, less its folder."""
        with pytest.raises(DataError) as refusal:
            self.read(name, content, **options)
        return str(refusal.value).replace(f"{self.folder}/", "")


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(scope="session")
def shown():
    """Examples in short: `flight: to [LA](city)`."""
    return lambda examples: [f"{example.intent}: {mark(example)}" for example in examples]


@pytest.fixture(scope="session")
def noticed():
    """The kind and line of each notice."""
    return lambda dataset: [(notice.kind, notice.source.line) for notice in dataset.notices]
