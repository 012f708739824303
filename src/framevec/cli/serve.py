"""The commands `serve` and `map`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

import framevec
from framevec._util.errors import require_extra
from framevec._util.outputs import check_output
from framevec.cli.options import (
    DECISIONS,
    DecisionsPath,
    Device,
    Force,
    Language,
    ModelPath,
    TextColumn,
    Threads,
    read_data,
)
from framevec.cli.output import progress_bars, tell
from framevec.data import DataError, Example

Logs = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Unlabelled lines to show on the map. May be repeated."),
]
IndexPath = Annotated[
    Path | None,
    typer.Option("--index", metavar="INDEX", help="Logs that `framevec index` has read."),
]


def serve(
    model_path: ModelPath,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 5005,
    token: Annotated[
        str | None, typer.Option(envvar="FRAMEVEC_TOKEN", help="What clients must give.")
    ] = None,
    logs: Logs = None,
    index: IndexPath = None,
    findings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `audit -o` wrote, to review.")
    ] = None,
    suggestions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `suggest` wrote, to review.")
    ] = None,
    decisions: DecisionsPath = DECISIONS,
    text_column: TextColumn = None,
    language: Language = None,
    device: Device = "cpu",
    threads: Threads = None,
) -> None:
    """Answer Rasa's NLU API and framevec's own, with a page to try, search, map and review."""
    require_extra("serve", "fastapi", "prometheus_client", "uvicorn")
    from framevec.server import review, running
    from framevec.server.service import Service
    from framevec.tasks.auditing.decisions import Decisions
    from framevec.tasks.auditing.items import findings_to_decide, suggestions_in

    # A full collection would walk all that is imported, and stall every request meanwhile. This
    # comes before the model, which must be freed when it is replaced.
    gc.freeze()
    with running.listen(host, port, token) as listener:
        lists = {"findings": findings_to_decide(findings)} if findings else {}
        if suggestions:
            lists[review.SUGGESTIONS] = suggestions_in(read_data([suggestions]), suggestions)
        lines = _lines(logs, text_column, language)
        reviewed = review.Review(Decisions(decisions), lists)
        service = Service(model_path, reviewed, lines, index, device)
        url = running.url_of(listener)
        tell(f"Serving {model_path} at {url}, with its page at {url}/ui")
        running.serve(service, listener, token)


def map_(
    model_path: ModelPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html")],
    logs: Logs = None,
    index: IndexPath = None,
    text_column: TextColumn = None,
    language: Language = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Save the map of a model's examples as one HTML file."""
    from framevec.server.map_file import write_map
    from framevec.tasks.discovery.map import draw_map

    if output.suffix.lower() not in (".html", ".htm"):
        raise DataError(f"The map is a web page, so its name must end in .html, unlike {output}.")
    if logs and index:
        raise DataError("Give --logs or --index, not both.")
    check_output(output, "map", [path for path in logs or () if path.is_file()], force)
    model = framevec.load(model_path)
    lines = framevec.open_index(index, model) if index else _lines(logs, text_column, language)
    with progress_bars() as progress:
        drawn = draw_map(model, lines, progress)
    write_map(drawn, model_path.absolute().name, output, force=force)
    tell(f"Wrote {len(drawn.points):,} points to {output}. It holds all their texts.")


def _lines(logs: list[Path] | None, text_column: str | None, language: str | None) -> list[Example]:
    from framevec.formats.logs.opening import read_logs

    return list(read_logs(logs, text_column, language)) if logs else []
