"""The one sink for all importers, so that every format gets the same checks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Example, Notice, Source, Span
from framevec.data.logged_calls import with_valid_calls
from framevec.data.names import merge_names
from framevec.data.template import Entry, Template
from framevec.formats.document import Document
from framevec.formats.splits import SPLITS
from framevec.formats.syntax.regexes import MAX_REGEXES, regex_fault

ANY_SLOT = ""


@dataclass
class Collector:
    """Builds a `Dataset` from what importers find, and holds the user's options for reading."""

    text_column: str | None = None
    intent_column: str | None = None
    language: str | None = None
    dataset: Dataset = field(default_factory=Dataset)
    formats: dict[str, None] = field(default_factory=dict)
    settings: list[Document] = field(default_factory=list)
    """A Rasa project's config and domain, which are read after its examples."""
    tool_definitions: dict[str, tuple[dict[str, Any], bool]] = field(default_factory=dict)
    """Each tool as it was written, and whether in a log, where every record repeats it."""
    _told: set[tuple[str, ...]] = field(default_factory=set)
    _other_languages: set[str] = field(default_factory=set)
    _lookups: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    _regex_count: int = 0

    def add(
        self,
        source: Source,
        text: str,
        intent: str | None,
        spans: Sequence[Span] = (),
        language: str | None = None,
        split: str | None = None,
        expect: Sequence[str] = (),
        choices: tuple[Sequence[Entry], ...] = (),
    ) -> None:
        """Keep an utterance, less any span that does not fit it.

        With `choices`, it is a template: each span is a placeholder that these may fill.
        """
        if not text or text.isspace():
            self.skip(source, "the text is empty")
        elif self.wants(language):
            fitting = tuple([span for span in spans if self._fits(span, text, source)])
            language, split = language or self.language, self._split_named(split, source)
            make = partial(Template, choices=choices) if choices else Example
            example = make(
                text, intent or None, fitting, source, language, split, expect=(*expect,)
            )
            self.dataset.examples.append(example)

    def wants(self, language: str | None) -> bool:
        """Whether the user asked for this language: `pt` takes `pt-BR` too."""
        if not language or not self.language:
            return True
        if _language_key(language).startswith(_language_key(self.language)):
            return True
        self._other_languages.add(language)
        return False

    def declare(self, intent: str, contexts: Iterable[str] = ()) -> None:
        """Record an intent that a file names, and the input contexts that it needs."""
        self.dataset.declared_intents[intent] = frozenset(contexts)

    def add_lookup(self, slot: str, surface: str) -> None:
        """Add one value to a slot's lookup table."""
        if surface := surface.strip():
            self._lookups[slot][surface] = None

    def add_synonym(self, source: Source, slot: str, surface: str, value: str) -> None:
        """Map a surface form to a value. Of two values for one form, the first is kept."""
        if surface != value:
            known = self.dataset.dictionary.synonyms.setdefault(slot, {}).setdefault(surface, value)
            if known != value:
                self.skip(source, f"{surface!r} is already a synonym of {known!r}, not {value!r}")

    def add_regex(self, source: Source, slot: str, pattern: str) -> None:
        """Add a regex to a slot, or skip it if it is invalid or past the limits."""
        regexes = self.dataset.dictionary.regexes
        if not pattern or pattern in regexes.get(slot, ()):
            return
        too_many = self._regex_count >= MAX_REGEXES
        if fault := f"there are over {MAX_REGEXES:,}" if too_many else regex_fault(pattern):
            self.skip(source, f"a regex of {slot!r} is not used: {fault}")
        else:
            regexes.setdefault(slot, []).append(pattern)
            self._regex_count += 1

    def add_type(self, source: Source, slot: str, name: str) -> None:
        """Declare a slot's type, by our name for it. Of two that differ, the first is kept."""
        known = self.dataset.dictionary.types.setdefault(slot, name)
        if known != name:
            self.warn(source, f"the slot {slot!r} already has the type {known}, not {name}")

    def add_duckling(self, dimensions: Iterable[str]) -> None:
        """Note the Duckling dimensions that a Rasa pipeline extracts."""
        dictionary = self.dataset.dictionary
        dictionary.duckling = list(dict.fromkeys([*dictionary.duckling, *dimensions]))

    def is_new(self, *topic: str) -> bool:
        """True only the first time, for a notice that need not be repeated."""
        is_new = topic not in self._told
        self._told.add(topic)
        return is_new

    def warn(self, source: Source, reason: str) -> None:
        """Report something that is kept although it looks wrong."""
        self.dataset.notices.append(Notice("warning", source, reason))

    def skip(self, source: Source, reason: str) -> None:
        """Report something that is left out."""
        self.dataset.notices.append(Notice("skipped", source, reason))

    def skip_broken(self, source: Source, error: DataError) -> None:
        """Skip a file that has no examples to lose, and cannot be parsed."""
        self.skip(source, f"it holds no examples, and is broken: {str(error).rstrip('.')}")

    def ignore(self, source: Source, reason: str = "not a file of examples") -> None:
        """Record a file that is not meant to be read. Only `inspect` lists it."""
        self.dataset.notices.append(Notice("ignored", source, reason))

    def close(self, document: Document) -> None:
        """Record that a file has been read, and release its content."""
        self.dataset.files.append(document.name)
        self.dataset.notices += document.close()

    def finish(self) -> Dataset:
        """The dataset, with one spelling for each name. Raises if `language` matched nothing."""
        dataset = self.dataset
        if self.language and self._other_languages and not dataset:
            raise unknown_name("language", self.language, self._other_languages)
        dataset.format = "+".join(self.formats) or None
        dataset.dictionary.lookups = {slot: list(table) for slot, table in self._lookups.items()}
        if dataset.tools:
            dataset = with_valid_calls(dataset, dataset.tools)
        self.dataset = merge_names(dataset)
        return self.dataset

    def _fits(self, span: Span, text: str, source: Source) -> bool:
        if span.name and 0 <= span.start < span.end <= len(text):
            return True
        fault = f"is empty or outside its {len(text)} characters" if span.name else "has no name"
        self.warn(source, f"the span {span.name!r} at {span.start}-{span.end} {fault}; left out")
        return False

    def _split_named(self, name: str | None, source: Source) -> str | None:
        split = SPLITS.get(name.strip().lower()) if name else None
        if name and not split:
            self.warn(source, f"the split {name!r} is not train, dev or test, so it is not used")
        return split


def _language_key(language: str) -> str:
    return language.lower().replace("_", "-") + "-"
