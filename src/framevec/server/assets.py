"""The files of the page."""

from functools import cache
from importlib.resources import files

# The system's own table may be wrong: Windows often calls a script plain text.
_TYPES = {"css": "text/css", "html": "text/html", "js": "text/javascript", "svg": "image/svg+xml"}


@cache
def by_name() -> dict[str, str]:
    """The text of each file, by its name."""
    found = files(__package__).joinpath("page").iterdir()
    return {file.name: file.read_text("utf-8") for file in found if media_type(file.name)}


def media_type(name: str) -> str | None:
    """The media type for a file name, or None if such files are not served."""
    return _TYPES.get(name.rpartition(".")[2])
