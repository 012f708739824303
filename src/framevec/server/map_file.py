"""The map as one HTML file, which needs no server and fetches nothing."""

import json
import re
import secrets
from base64 import b64encode
from html import escape
from pathlib import Path
from string import Template

from framevec._util.outputs import open_output
from framevec.server import assets
from framevec.tasks.discovery.map import Map

_IMPORT = re.compile(r'(?<=from ")\./([\w-]+\.js)')


def write_map(drawn: Map, title: str, path: Path, *, force: bool = False) -> None:
    """Write the page with its styles, scripts and points inlined."""
    sources = assets.by_name()
    page = Template(sources["saved-map.html"]).substitute(
        title=escape(title),
        nonce=secrets.token_hex(16),
        style=sources["base.css"] + sources["map.css"],
        modules=json.dumps({"imports": _inlined("saved-map.js")}),
        # With no "<" left, no text can close the element that holds it.
        points=json.dumps(drawn.to_json(), ensure_ascii=False).replace("<", r"\u003c"),
    )
    with open_output(path, "map", force=force) as file:
        file.write(page.encode(errors="backslashreplace"))


def _inlined(name: str) -> dict[str, str]:
    """A module and all that it imports as data URLs, by the names that an import map gives them."""
    source = assets.by_name()[name]
    encoded = b64encode(_IMPORT.sub(r"\1", source).encode()).decode()
    modules = {name: f"data:text/javascript;base64,{encoded}"}
    for imported in _IMPORT.findall(source):
        modules |= _inlined(imported)
    return modules
