"""JSON response bodies."""

import json
from collections.abc import Iterable
from typing import Any

from fastapi.responses import JSONResponse


def dumps(content: Any) -> bytes:
    """Encode as compact UTF-8 JSON. A lone surrogate (half an emoji) becomes its JSON escape."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


def with_list(record: dict[str, Any], key: str, encoded: Iterable[bytes]) -> bytes:
    """Encode `record` with a last field `key`, a list whose items are already JSON.

    Worker threads encode the items, so that a large response does not stall the event loop.
    """
    return dumps(record | {key: []}).removesuffix(b"]}") + b",".join(encoded) + b"]}"


class Json(JSONResponse):
    """A response from a record, or from bytes that are already JSON."""

    def render(self, content: Any) -> bytes:
        return content if isinstance(content, bytes) else dumps(content)
