"""The command that orders candidate frames."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import framevec
from framevec.cli import rendering, screen
from framevec.cli.lines import input_lines
from framevec.cli.options import Input, ModelPath
from framevec.cli.screen import AsJson
from framevec.data import DataError


def rerank(
    model_path: ModelPath,
    text: Annotated[str | None, typer.Argument(metavar="TEXT")] = None,
    frames: Annotated[list[str] | None, typer.Argument(metavar="FRAME...")] = None,
    input_path: Input = None,
    as_json: AsJson = False,
) -> None:
    """Order candidate frames by how well each fits a text.

    A line of --input is {"text": ..., "candidates": [...]}, and may add "priors": [...].
    """
    if (not frames) == (input_path is None) or (input_path and text):
        raise DataError("Give a text and its candidate frames, or else --input.")
    model = framevec.load(model_path)
    given: dict[str, Any] = {"text": text, "candidates": frames}
    jobs = _jobs(input_path) if input_path else [("", given)]
    for place, job in jobs:
        try:
            ranking = model.rerank(job["text"], job["candidates"], job.get("priors"))
        except DataError as error:
            raise DataError(f"{place}{error}") from None
        if as_json or (input_path and not screen.out.is_terminal):
            screen.print_json({"text": job["text"], "ranking": [r.to_json() for r in ranking]})
        else:
            rendering.show_ranking(ranking, job["text"])


def _jobs(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for source, line in input_lines(path):
        if not line.strip():
            continue
        try:
            job = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise DataError(f"{source}: the line is not JSON: {error}.") from None
        match job:
            case {"text": str(), "candidates": list()} if isinstance(job.get("priors", []), list):
                yield f"{source}: ", job
            case _:
                raise DataError(f'{source}: expected {{"text": "...", "candidates": [...]}}.')
