"""Renaming an intent or a slot, or merging it into another, in data files and in a model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from framevec._util.errors import unknown_name
from framevec.data import DataError, Dataset, Example
from framevec.data.renaming import Renaming, joined_intents
from framevec.formats import listing, read
from framevec.formats.document import YAML_SUFFIXES
from framevec.formats.editing import DataFile, Revision
from framevec.formats.importers import rasa_yaml
from framevec.runtime.model import Model, load
from framevec.tasks.auditing.decisions import Decisions

AnyPath = str | PathLike[str]


@dataclass
class Renamed:
    """What `rename` changes. After a dry run, `apply()` writes it."""

    diffs: dict[str, str]
    """A unified diff for each data file that changes."""
    examples: int
    """How many examples in the data files change."""
    is_merge: bool
    """Whether the data or the model has the new name already."""
    mentions: list[str]
    """Other YAML files among the data that have the old name, such as stories. They stay."""
    _renaming: Renaming
    _revisions: list[Revision]
    _model: tuple[Model, AnyPath] | None
    _decisions: Decisions | None
    _before: list[Example]

    def __repr__(self) -> str:
        model = ", and a model" if self._model else ""
        return f"<Renamed: {self.examples} examples in {len(self.diffs)} files{model}>"

    @property
    def changes_model(self) -> bool:
        """Whether a model is renamed too."""
        return self._model is not None

    def apply(self) -> None:
        """Write the files and the model. If a file has changed since its diff, write nothing."""
        for revision in self._revisions:
            revision.check()
        if self._model:
            model, path = self._model
            model.save(Path(path))
        for revision in self._revisions:
            revision.save()
        if self._decisions:
            self._decisions.rename(self._renaming, self._before)


def rename(
    old: str,
    new: str,
    data: AnyPath | Iterable[AnyPath] = (),
    *,
    slot: bool = False,
    model: AnyPath | None = None,
    decisions: AnyPath | None = None,
    dry_run: bool = False,
    text_column: str | None = None,
    intent_column: str | None = None,
) -> Renamed:
    """Rename an intent, or with `slot` a slot. If `new` exists already, the two are merged.

    `data` are files or folders of Rasa YAML, JSON Lines, CSV or TSV, which are edited in place.
    `model` is the folder of a model, which changes with no training. The review's `decisions` file
    follows too. If any file that has the name cannot be edited, `DataError` is raised and nothing
    is written.

        print(framevec.rename("book", "book_flight", "data/", model="bot", dry_run=True).diffs)
    """
    renaming = Renaming(old, new, slot)
    paths = [Path(path) for path in ([data] if isinstance(data, str | PathLike) else data)]
    if not paths and model is None:
        raise DataError("Give the data files to rename it in, a model, or both.")
    columns = {"text_column": text_column, "intent_column": intent_column}
    dataset = read(paths, **columns) if paths else Dataset()
    loaded = load(Path(model)) if model else None
    in_data = _names(dataset, slot)
    in_model = _names(Dataset(loaded.examples), slot) if loaded else set()
    if renaming.old not in in_data | in_model:
        raise unknown_name("slot" if slot else "intent", renaming.old, in_data | in_model)

    changed = [example for example in dataset if renaming.example(example) != example]
    files = {example.source.file for example in changed if example.source}
    # A Rasa file may have the name on a lookup table, or on a block with no examples.
    yamls = [path for path in _yaml_files(paths) if _mentions(path, renaming.old)]
    read_files = {Path(name).resolve() for name in dataset.files}
    nlu = [
        p for p in yamls if p.resolve() in read_files and rasa_yaml.recognises(listing.on_disk(p))
    ]
    editable = [*map(Path, sorted(files)), *nlu]
    if packed := [path for path in editable if not path.is_file()]:
        raise DataError(f"{packed[0]} is not a file of its own, so it cannot be edited.")
    if renaming.old in in_data and not editable:
        raise DataError(f"The data has {old!r} only in a format that cannot be edited.")
    revisions = [
        DataFile(path, **columns).renamed(renaming)
        for path in {path.resolve(): path for path in editable}.values()
    ]
    if loaded and renaming.old in in_model:
        loaded.rename(renaming.old, renaming.new, slot=slot)
    decided = Decisions(Path(decisions)) if decisions and paths else None
    renamed = Renamed(
        diffs={str(each.path): diff for each in revisions if (diff := each.diff())},
        examples=len(changed),
        is_merge=renaming.new in in_data | in_model,
        mentions=[str(path) for path in yamls if path not in nlu],
        _renaming=renaming,
        _revisions=revisions,
        _model=(loaded, model) if loaded and model and renaming.old in in_model else None,
        _decisions=decided if decided and decided.all() else None,
        _before=Dataset(changed).flattened(),
    )
    if not dry_run:
        renamed.apply()
    return renamed


def _names(dataset: Dataset, slot: bool) -> set[str]:
    if slot:
        tables = dataset.dictionary.lookups | dataset.dictionary.regexes
        expected = (re.split("[:#]", label)[0] for example in dataset for label in example.expect)
        return {*tables, *expected, *(span.name for example in dataset for span in example.slots)}
    intents = {*dataset.intents, *dataset.declared_intents}
    return intents.union(*map(joined_intents, intents))


def _yaml_files(paths: list[Path]) -> list[Path]:
    found = [
        Path(each.name) for path in filter(Path.is_dir, paths) for each in listing.in_folder(path)
    ]
    return [
        path for path in [*paths, *found] if path.suffix.lower() in YAML_SUFFIXES and path.is_file()
    ]


def _mentions(path: Path, name: str) -> bool:
    content = path.read_text("utf-8", "replace")
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", content))
