"""What aligned logs teach of each tool's arguments, beside where their spans lie."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from framevec.data import Dictionary
from framevec.data.calls import NO_TOOL, spelled
from framevec.data.typed_values import ValueType
from framevec.learn.routing.alignment import Alignment
from framevec.learn.routing.coverage import coverage_of
from framevec.learn.routing.places import Text, name_words
from framevec.learn.routing.regression import fit_classifiers
from framevec.learn.routing.surfaces import known_values, trust_of
from framevec.learn.routing.usage import Given, Usage
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.stored import (
    ABSENT,
    FIRST_CONSTANT,
    IN_SPAN,
    MAX_DESCRIPTION,
    UNKNOWN,
    ArgumentModel,
    ToolModel,
)
from framevec.runtime.routing.words import NEGATED, Classifiers, features_of, stems_of

MIN_SHARED = 0.25
"""Two arguments have one kind of value if this share of the values of one are the other's too."""
NAME_WEIGHT = 5.0
"""The log odds that an option's own words give it before any logs."""
MIN_CUE_PURITY = 0.5
MAX_OPTIONS = 50


def dictionary_of(alignment: Alignment) -> Dictionary:
    """The arguments' types, and for each the options and the names that its kind has."""
    dictionary, types = Dictionary(), defaultdict[str, set[ValueType | None]](set)
    kin = _kin(alignment)
    for key, usage in alignment.usages.items():
        if not any(given.places for given in usage.given):
            continue
        name, type = usage.argument.name, CONVERSIONS[usage.conversion].type
        types[name].add(type)
        listed = [option for option in usage.argument.options if isinstance(option, str)]
        listed = [" ".join(name_words(option)) for option in listed]
        if type is None and any(other.argument.name != name for other in kin[key]):
            listed += [g.surface for other in kin[key] for g in other.given if g.places]
        dictionary += Dictionary(lookups={name: listed} if listed else {})
    dictionary.types = {n: type for n, (type, *others) in types.items() if type and not others}
    return dictionary


def tool_models(alignment: Alignment) -> dict[str, ToolModel]:
    """A model for each tool that the logs call."""
    kin, by_tool = _kin(alignment), defaultdict[str, list[Usage]](list)
    for usage in alignment.usages.values():
        by_tool[usage.tool].append(usage)
    models = {}
    for name, texts in sorted(alignment.by_tool.items()):
        usages, texts = by_tool[name], [*filter(alignment.is_self_contained, texts)]
        stems = [stems_of(text.words) for text in texts]
        arguments, columns, priors = {}, [], dict[tuple[str, int, int], float]()
        for at, usage in enumerate(usages):
            constants = _constants(usage)
            columns.append(_classes(usage, texts, constants))
            named = [*_named_by(usage, constants)]
            priors |= {(stem, at, label): weight for stem, label, weight in named}
            cues = {*_cues(stems, columns[-1]), *(stem for stem, _, _ in named)}
            others = kin[name, usage.argument.name]
            arguments[usage.argument.name] = ArgumentModel(
                path=usage.argument.path,
                is_list=usage.argument.is_list,
                conversion=usage.conversion,
                trust=trust_of(usage, others, is_vague=False),
                vague_trust=trust_of(usage, others, is_vague=True),
                known=known_values(usage, others),
                constants=constants,
                writes_null=_writes_null(usage, texts),
                cues=sorted(cue for cue in cues if cue[0] != NEGATED),
                takes_spans_of=sorted({other.argument.name for other in others}),
            )
        sizes = [FIRST_CONSTANT + len(each.constants) for each in arguments.values()]
        labels = [*zip(*columns, strict=True)]
        models[name] = ToolModel(
            calls=len(texts),
            composed=[u.argument.name for u in usages if coverage_of(u, alignment).is_composed],
            usual=frozenset(stem for each in stems for stem in each),
            novelty=_novelty(texts, stems),
            arguments=arguments,
            classifiers=fit_classifiers([*map(features_of, stems)], labels, sizes, priors),
        )
    return models


def tool_classifier(alignment: Alignment) -> Classifiers:
    """Tells the called tools, and no tool, by words alone. Their descriptions count as texts."""
    classes = {name: at for at, name in enumerate([NO_TOOL, *sorted(alignment.by_tool)])}
    labelled = [(text.words, alignment.example(text).intent or "") for text in alignment.texts]
    for tool in (alignment.tools[name] for name in sorted(alignment.by_tool)):
        labelled.append(
            (name_words(f"{tool.name} {tool.description[:MAX_DESCRIPTION]}"), tool.name)
        )
    bags = [features_of(stems_of(words)) for words, _ in labelled]
    return fit_classifiers(bags, [[classes[name]] for _, name in labelled], [len(classes)])


def _kin(alignment: Alignment) -> dict[tuple[str, str], list[Usage]]:
    """For each argument, the others with the same kind of value: dates, say, or cities."""
    used = [usage for usage in alignment.usages.values() if any(g.places for g in usage.given)]
    values = {id(u): {spelled(given.value) for given in u.given if given.places} for u in used}

    def are_kin(one: Usage, other: Usage) -> bool:
        type = CONVERSIONS[other.conversion].type
        if one is other or (one.given and CONVERSIONS[one.conversion].type != type):
            return False
        if one.argument.options or other.argument.options:
            return one.argument.options == other.argument.options
        if one.argument.name == other.argument.name or (one.given and type):
            return True
        ours, theirs = values.get(id(one), set()), values[id(other)]
        return len(ours & theirs) >= max(MIN_SHARED * min(len(ours), len(theirs)), 2)

    return {
        key: [other for other in used if are_kin(usage, other)]
        for key, usage in alignment.usages.items()
        if usage.tool in alignment.by_tool
    }


def _novelty(texts: Sequence[Text], stems: Sequence[Sequence[str]]) -> float:
    """The share of texts that have, outside their spans, a stem that no other text has."""
    distinct = {text.turn.text: (text, own) for text, own in zip(texts, stems, strict=True)}
    uses = Counter(stem for _, own in distinct.values() for stem in {*own})
    novel = sum(
        any(uses[stem] == 1 for at, stem in enumerate(own) if at not in text.taken)
        for text, own in distinct.values()
    )
    return (novel + 1) / (len(texts) + 2)


def _constants(usage: Usage) -> list[Any]:
    seen = [usage.constant(given) for given in usage.given if given.how == "predicted"]
    options = usage.argument.options if len(usage.argument.options) <= MAX_OPTIONS else ()
    seen += [[option] if usage.argument.is_list else option for option in options]
    return [*{spelled(constant): constant for constant in seen}.values()]


def _classes(usage: Usage, texts: Sequence[Text], constants: list[Any]) -> list[int]:
    """The class of the argument in each text."""
    ids = {spelled(constant): at for at, constant in enumerate(constants, FIRST_CONSTANT)}
    by_text: dict[Text, list[Given]] = defaultdict(list)
    for given in usage.given:
        by_text[given.text].append(given)

    def class_of(values: list[Given]) -> int:
        if not values:
            return ABSENT
        # An option that is said is one more example of that option.
        is_constant = values[0].how == "predicted" or (usage.argument.options and values[0].places)
        if len(values) == 1 and is_constant:
            return ids.get(spelled(usage.constant(values[0])), UNKNOWN)
        return IN_SPAN if all(given.places for given in values) else UNKNOWN

    return [class_of(by_text.get(text, [])) for text in texts]


def _named_by(usage: Usage, constants: list[Any]) -> Iterator[tuple[str, int, float]]:
    """The stems that speak for a class before any logs: a boolean's name, an option's words."""
    tool = {*stems_of(name_words(usage.tool))}
    for label, constant in enumerate(constants, FIRST_CONSTANT):
        option = constant[0] if isinstance(constant, list) and constant else constant
        if option in usage.argument.options:
            words = name_words(str(usage.argument.path[-1] if isinstance(option, bool) else option))
            stems = [stem for stem in stems_of(words) if len(stem) > 2 and stem not in tool]
            mark = NEGATED if option is False else ""
            yield from ((mark + stem, label, NAME_WEIGHT / len(stems) ** 0.5) for stem in stems)


def _cues(stems: Sequence[Sequence[str]], classes: Sequence[int]) -> Iterator[str]:
    """The stems that come with a constant far more often than other stems do."""
    uses = Counter(stem for each in stems for stem in {*each})
    for label, size in Counter(classes).items():
        if label >= FIRST_CONSTANT:
            own = (each for each, other in zip(stems, classes, strict=True) if other == label)
            least = max(MIN_CUE_PURITY, (1 + size / len(classes)) / 2)
            together = Counter(stem for each in own for stem in {*each})
            yield from (
                stem for stem, n in together.items() if n > 1 and n / (uses[stem] + 1) > least
            )


def _writes_null(usage: Usage, texts: Sequence[Text]) -> bool:
    if usage.argument.is_required or not usage.argument.is_nullable:
        return usage.argument.is_nullable

    def is_null(value: Any) -> bool:
        try:
            for key in usage.argument.path:
                value = value[key]
        except (LookupError, TypeError):
            return False
        return value is None

    nulls = sum(is_null(text.turn.calls[0].arguments) for text in texts)
    return 2 * nulls > len(texts) - len({given.text for given in usage.given})
