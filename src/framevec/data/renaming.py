"""What a new name for an intent or a slot does to examples and to the dictionary."""

import re
from dataclasses import dataclass, replace
from typing import TypeVar

from framevec._util.errors import DataError
from framevec.data.dataset import Dictionary
from framevec.data.example import Example
from framevec.data.text import canonical

AnyExample = TypeVar("AnyExample", bound=Example)


def joined_intents(name: str | None) -> list[str]:
    """The intents that `a+b` or `a#b` joins. Any other name, even `c++`, is one intent."""
    parts = re.split("[+#]", name or "")
    return parts if all(parts) else [name] if name else []


@dataclass(frozen=True)
class Renaming:
    """Gives an intent, or with `slot` a slot, the name `new`. If that is taken, the two merge.

    A slot keeps its roles and groups. An intent is also renamed inside joined ones such as `a+b`.
    """

    old: str
    new: str
    slot: bool = False

    def __post_init__(self) -> None:
        for field in ("old", "new"):
            name = getattr(self, field)
            if not isinstance(name, str) or not canonical(name):
                raise DataError(f"The {field} name must be text that is not blank, not {name!r}.")
            object.__setattr__(self, field, canonical(name))
        if self.old == self.new:
            raise DataError(f"The new name is the same as the old one, {self.old!r}.")

    def intent(self, name: str | None) -> str | None:
        if self.slot or name is None:
            return name
        if canonical(name) == self.old:
            return self.new
        if self.old not in (parts := joined_intents(name)):
            return name
        renamed = dict.fromkeys(self.new if part == self.old else part for part in parts)
        return name[len(parts[0])].join(renamed)

    def slot_name(self, name: str) -> str:
        return self.new if self.slot and canonical(name) == self.old else name

    def label(self, label: str) -> str:
        """A slot's name, which may be followed by a role and a group, as in `city:to`."""
        if (renamed := self.slot_name(label)) != label:
            return renamed
        return re.sub("^[^:#]+", lambda name: self.slot_name(name[0]), label)

    def example(self, example: AnyExample) -> AnyExample:
        spans = (replace(span, name=self.slot_name(span.name)) for span in example.slots)
        return replace(
            example,
            intent=self.intent(example.intent),
            slots=tuple(dict.fromkeys(spans) if self.slot else spans),
            expect=tuple(dict.fromkeys(map(self.label, example.expect))),
        )

    def dictionary(self, dictionary: Dictionary) -> Dictionary:
        return dictionary.renamed(self.slot_name)
