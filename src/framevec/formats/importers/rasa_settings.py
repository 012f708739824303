"""A Rasa project's config.yml and domain: what they say of the data, and what they need."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from framevec.data import DataError, Dataset, Notice, Source
from framevec.data.typed_values import DUCKLING_DIMENSIONS
from framevec.formats.collector import Collector
from framevec.formats.document import YAML_SUFFIXES, Document
from framevec.formats.syntax import yaml as yaml_syntax
from framevec.formats.syntax.record import Record
from framevec.formats.syntax.yaml import texts

_KEY = re.compile(r"^(?:pipeline|intents|entities|slots) *:", re.M)
_DEFAULT_INTENTS = {"back", "nlu_fallback", "out_of_scope", "restart", "session_start"}

Need = tuple[Source, str]
"""Something that the model will not give, and where it is asked for."""


def recognises(document: Document) -> bool:
    """Whether a file of no data format is a config or a part of a domain."""
    return document.suffix in YAML_SUFFIXES and bool(_KEY.search(document.text))


def read(documents: Sequence[Document], into: Collector) -> None:
    """Apply the pipeline to the dictionary, and add an "unmet" notice for what the model will lack.

    Call it after `into.finish`. Of several configs, those named `config` count.
    """
    roots: list[tuple[Document, Record]] = []
    for document in documents:
        try:
            roots += [(document, r) for r in yaml_syntax.documents(document.name, document.text)]
        except DataError as error:
            into.skip_broken(document.at(), error)
        into.close(document)
    has_default = any(each.path.stem == "config" for each, root in roots if "pipeline" in root)
    components = []
    for document, root in roots:
        if "pipeline" in root and has_default and document.path.stem != "config":
            into.ignore(document.at(), "the pipeline is taken from config.yml")
        else:
            components += _objects(root, "pipeline")
    needs = [need for component in components for need in _apply(component, into)]
    if _ignores_case(components):
        for patterns in into.dataset.dictionary.regexes.values():
            patterns[:] = [f"(?i){pattern.removeprefix('(?i)')}" for pattern in patterns]
    if domains := [root for _, root in roots if "pipeline" not in root]:
        needs += _unmet_in_domains(domains, into.dataset)
    into.dataset.notices += (Notice("unmet", source, reason) for source, reason in needs)


def _apply(component: Record, into: Collector) -> Iterator[Need]:
    """Take the dimensions of a Duckling component, and yield what a component gives beyond us."""
    name = _setting(component, "name")
    dimensions = texts(component.fields["dimensions"]) if component.has("dimensions", list) else []
    if "duckling" in name.lower():
        into.add_duckling(d for d in dimensions or DUCKLING_DIMENSIONS if d in DUCKLING_DIMENSIONS)
        lost = ", ".join(each for each in dimensions if each not in DUCKLING_DIMENSIONS)
        if lost or not dimensions:
            lost = lost or "other dimensions, such as distance and temperature,"
            yield component.source, f"Duckling's {lost} will not be found; add labels or a regex"
    elif name == "SpacyEntityExtractor":
        lost = ", ".join(dimensions) or "entities"
        yield component.source, f"spaCy's {lost} will be found only where the data labels them"
    elif "." in name and not name.startswith("rasa."):
        yield component.source, f"the custom component {name} is not run"


def _ignores_case(components: Sequence[Record]) -> bool:
    """The extractor of regexes decides, or else their featurizer. Their defaults differ."""
    for name, default in (("RegexEntityExtractor", "false"), ("RegexFeaturizer", "true")):
        for component in components:
            if _setting(component, "name").endswith(name):
                return (_setting(component, "case_sensitive") or default).lower() == "false"
    return False


def _unmet_in_domains(domains: Sequence[Record], dataset: Dataset) -> Iterator[Need]:
    examples, dictionary = dataset.for_training(), dataset.dictionary
    intents = {example.intent or "" for example in examples}
    intents |= {intent.partition("/")[0] for intent in intents} | _DEFAULT_INTENTS
    labels = {span.label for example in examples for span in example.slots}
    found = {label.name for label in labels}
    found |= {*dictionary.lookups, *dictionary.regexes, *dictionary.duckling}
    labelled = {("role", name, role) for name, role, _ in labels}
    labelled |= {("group", name, group) for name, _, group in labels}
    for domain in domains:
        for source, intent, _ in _entries(domain, "intents"):
            if intent not in intents:
                yield source, f"the intent {intent!r} has no examples"
        for source, entity, options in _entries(domain, "entities"):
            if entity not in found:
                yield source, f"the entity {entity!r} has no labelled span, lookup or regex"
                continue
            for kind in ("role", "group"):
                for name in texts(options.get(f"{kind}s")):
                    if (kind, entity, name) not in labelled:
                        yield source, f"the {kind} {name!r} of {entity!r} has no labelled span"


def _entries(domain: Record, key: str) -> Iterator[tuple[Source, str, dict[str, Any]]]:
    """The place, name and options of each item of a list, which is `name` or `name: options`."""
    for source, item in domain.items(key) if domain.has(key, list) else ():
        name, options = next(iter(item.items()), ("", None)) if type(item) is dict else (item, None)
        if name and isinstance(name, str):
            yield source, name.strip(), options if isinstance(options, dict) else {}


def _objects(root: Record, key: str) -> list[Record]:
    items = root.items(key) if root.has(key, list) else ()
    return [Record(item, source) for source, item in items if isinstance(item, dict)]


def _setting(component: Record, key: str) -> str:
    return "".join(texts(component.fields.get(key)))
