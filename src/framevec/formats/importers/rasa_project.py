"""The files of a Rasa project that hold no examples: stories, and what Rasa's commands write."""

import re

from framevec.formats.document import YAML_SUFFIXES, Document

OUTPUT_REASON = "it is a copy that Rasa made of other examples; name the file to read it"

_OUTPUT = re.compile(
    r"(?:^|/)(?:train_test_split/|results/(?:.+/)?\w+_(?:errors|successes|report)\.json$)"
)
_DIALOGUE_NAME = re.compile(r"(?<![a-z])(?:stories|story|rules|domain|responses)(?![a-z])", re.I)
_DIALOGUE_KEY = re.compile(rb"^[ \t-]*+(?:stories|story|rules|rule|steps|responses) *:", re.M)
_EXAMPLES = re.compile(rb"^[ \t-]*+(?:nlu|examples) *:|##\s*+intent", re.I | re.M)


def is_output(document: Document) -> bool:
    """Whether `rasa data split` or `rasa test` wrote it, from examples that are elsewhere."""
    return bool(_OUTPUT.search(document.path.as_posix()))


def is_dialogue(document: Document) -> bool:
    """Whether a file that cannot be decoded or parsed is stories or the like, with no examples."""
    if document.suffix not in (*YAML_SUFFIXES, ".md"):
        return False
    content = document.content.replace(b"\0", b"")
    is_named_so = _DIALOGUE_NAME.search("/".join(document.path.parts[-2:]))
    return bool(is_named_so or _DIALOGUE_KEY.search(content)) and not _EXAMPLES.search(content)
