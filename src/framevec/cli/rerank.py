"""The command that orders candidate frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import framevec
from framevec import words
from framevec.cli import rendering
from framevec.cli.options import AsJson, Input, ModelPath
from framevec.cli.output import out, print_json, print_table
from framevec.data import DataError

if TYPE_CHECKING:
    from framevec.runtime.results import Ranked
    from framevec.words.ngrams import NgramModel


def rerank(
    model_path: ModelPath,
    text: Annotated[str | None, typer.Argument(metavar="TEXT")] = None,
    frames: Annotated[list[str] | None, typer.Argument(metavar="FRAME...")] = None,
    input_path: Input = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--or", metavar="TEXT", help="Another transcript of the same speech."),
    ] = None,
    lm_path: Annotated[
        Path | None,
        typer.Option("--lm", metavar="LM", help="A language model to weigh transcripts with."),
    ] = None,
    lm_weight: Annotated[float, typer.Option(help="The power of the --lm's probabilities.")] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Order candidate frames by how well each fits a text, or a recogniser's transcripts.

    A line of --input is {"text": ..., "candidates": [...]}, and may add "priors": [...].
    It may have "transcripts": [...] and their "confidences": [...] in place of "text".
    """
    if (not (frames or others)) == (input_path is None) or (input_path is None) == (text is None):
        raise DataError("Give a text and its candidate frames, or else --input.")
    if lm_path and not (others or input_path):
        raise DataError("--lm weighs transcripts against each other. Give more of them with --or.")
    model, lm = framevec.load(model_path), words.NgramModel.load(lm_path) if lm_path else None
    said = {"transcripts": [text, *others]} if others else {"text": text}
    jobs = _jobs(input_path) if input_path else [("", {"candidates": frames or [], **said})]
    for place, job in jobs:
        try:
            record, ranking = _ranked(model, job, lm, lm_weight)
        except DataError as error:
            raise DataError(f"{place}{error}") from None
        if as_json or (input_path and not out.is_terminal):
            print_json(record)
            continue
        if "transcripts" in record:
            rows = [(each["weight"], each["text"]) for each in record["transcripts"]]
            print_table(["weight", "transcript"], rows)
        rendering.show_ranking(ranking, record["text"])


def _ranked(
    model: "framevec.Model", job: dict[str, Any], lm: "NgramModel | None", lm_weight: float
) -> "tuple[dict[str, Any], list[Ranked]]":
    from framevec.tasks.transcripts import rerank_transcripts

    frames = job.get("candidates", []), job.get("priors")
    if "transcripts" not in job:
        ranking = model.rerank(job["text"], *frames)
        return {"text": job["text"], "ranking": [each.to_json() for each in ranking]}, ranking
    heard = rerank_transcripts(
        model,
        job["transcripts"],
        *frames,
        confidences=job.get("confidences"),
        lm=lm,
        lm_weight=lm_weight,
    )
    return heard.to_json(), heard.ranking


def _jobs(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    from framevec.formats.streams import streamed_records

    for record in streamed_records(path):
        source, job = record.source, record.fields
        if not _is_job(job):
            raise DataError(
                f'{source}: expected {{"text": "...", "candidates": [...]}}, '
                'or {"transcripts": ["...", ...]}.'
            )
        yield f"{source}: ", job


def _is_job(job: Any) -> bool:
    match job:
        case {"transcripts": list(texts)}:
            lists = ["candidates", "priors", "confidences"]
        case {"text": text, "candidates": _}:
            texts, lists = [text], ["candidates", "priors"]
        case _:
            return False
    return all(isinstance(text, str) for text in texts) and all(
        isinstance(job.get(name, []), list) for name in lists
    )
