"""What a parse needs to know of the examples, counted once so that a model opens quickly."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from framevec.data import Example, Label
from framevec.runtime.config import ModelConfig
from framevec.runtime.search.examples import ExampleStore, added_examples
from framevec.runtime.slots.priors import SlotCounts
from framevec.runtime.storage import ModelFiles


@dataclass(frozen=True)
class Counts:
    slots: SlotCounts

    @classmethod
    def of(
        cls, examples: Sequence[Example], labels: Sequence[Label], added: Collection[Example] = ()
    ) -> Counts:
        # Added examples often come without their slots marked, so a lack of slots tells nothing.
        unmarked = {example.text for example in added if not example.slots}
        marked = [example for example in examples if example.text not in unmarked]
        return cls(SlotCounts.of(marked, list(dict.fromkeys(labels))))

    @classmethod
    def open(cls, files: ModelFiles) -> Counts:
        """Formats 1 and 2 have no such part, so their examples are counted on opening."""
        if "counts.json" not in files:
            labels = ModelConfig.open(files).labels
            return cls.of([*ExampleStore(files)], labels, added_examples(files))
        record = files.record("counts")
        return cls(**record | {"slots": SlotCounts(**record["slots"])})

    def store(self, files: ModelFiles) -> None:
        files.put_record("counts", vars(self) | {"slots": vars(self.slots)})
        files.pop("values.json", None)  # Format 2's, which would keep removed values.
