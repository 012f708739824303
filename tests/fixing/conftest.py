from dataclasses import replace
from pathlib import Path

import pytest

import framevec
from framevec import Span
from framevec.runtime.results import Hit
from framevec.tasks.auditing.decisions import Decisions, acceptance, dismissal
from framevec.tasks.auditing.findings import Finding
from framevec.tasks.auditing.fix import fix


class Deciding(Decisions):
    """Takes findings, or items as the review has them."""

    def accept(self, *items):
        self._decide(items, acceptance)

    def dismiss(self, *items):
        self._decide(items, lambda copies: dismissal(copies[0]))

    def _decide(self, items, record_of):
        copies = {}
        for item in (each.to_json() if isinstance(each, Finding) else each for each in items):
            copies.setdefault(item["id"], []).append(item)
        self.update({key: record_of(same) for key, same in copies.items()})


class Project:
    """A folder with a data file, whose findings are made up and accepted as a test asks."""

    def __init__(self):
        self.decisions = Deciding("framevec-decisions.jsonl")

    def write(self, name, text, **columns):
        """Write the data file, and read it as an audit would."""
        self.path = Path(name)
        self.path.write_bytes(text.encode())
        self.examples = framevec.read(name, **columns).flattened()

    @property
    def text(self):
        return self.path.read_bytes().decode()

    def finding(self, index, kind="intent", **labels):
        example = self.examples[index]
        return Finding(kind, example, 0.9, "It looks wrong.", replace(example, **labels))

    def relabel(self, index, intent):
        self.decisions.accept(self.finding(index, intent=intent))

    def respan(self, index, **words_by_name):
        text = self.examples[index].text
        spans = tuple(
            Span(name, start=text.index(words), end=text.index(words) + len(words))
            for name, words in words_by_name.items()
        )
        self.decisions.accept(self.finding(index, "slot", slots=spans))

    def delete(self, *indexes, kind="leak", original=None):
        near = (Hit.of(original, 1.0),) if original else ()
        findings = (Finding(kind, self.examples[at], 0.2, "", "delete", near) for at in indexes)
        self.decisions.accept(*findings)

    def label(self, text, intent, *slots):
        labels = {"intent": intent, "slots": [span.to_json() for span in slots]}
        record = {"id": text, "kind": "label", "text": text, "intent": "guess", "slots": []}
        self.decisions.accept(record | {"suggestion": {"action": "add", **labels}})

    def fix(self, **options):
        return fix(self.decisions.path, **options)

    def fixed(self, **options):
        """The file's text after a fix that refuses nothing."""
        assert self.fix(**options).refusals == []
        assert self.decisions.accepted() == []
        return self.text

    def refusal(self, **options):
        """The reason for the one refusal of a fix that changes nothing."""
        before = self.path.read_bytes()
        (refusal,) = self.fix(**options).refusals
        assert self.path.read_bytes() == before
        assert refusal.id in self.decisions.all()
        return refusal.reason


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project()
