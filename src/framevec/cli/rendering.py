"""Parses, hits and rankings as people see them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from framevec.cli.output import out, plain, print_table
from framevec.data import Frame, Source, Span
from framevec.data.dataset import outermost
from framevec.data.typed_values import Interval, Money, Value

if TYPE_CHECKING:
    from framevec.runtime.explanation import Explained
    from framevec.runtime.results import Hit, Parse, Ranked, Request


def marked(text: str, spans: Sequence[Span]) -> Text:
    """A text with its spans in colour."""
    line, copied = Text(), 0
    for span in outermost(tuple(spans)):
        line.append(plain(text[copied : span.start]))
        line.append(plain(text[span.start : span.end]), "bold cyan")
        copied = span.end
    return line.append(plain(text[copied:]))


def show_parse(parse: Parse) -> None:
    """Show the text, and under it a line for each request."""
    requests: Sequence[Parse | Request] = parse.requests or [parse]
    text = marked(parse.text, [span for request in requests for span in request.slots])
    out.print(Text("\n  ").join([text, *map(_request_line, requests)]), soft_wrap=True)


def _request_line(request: Parse | Request) -> Text:
    parts = [
        Text(plain(request.frame), "green" if request.in_scope else "dim"),
        Text(f"{request.frame_confidence:.3f}"),
    ]
    if not request.in_scope:
        parts.append(Text("negated" if request.negated else "out of scope", "yellow"))
    for span in request.slots:
        if span.type and (value := _spelled(span.resolved)) != span.value:
            parts.append(Text(plain(f"{span.value} → {value}"), "dim"))
    return Text("  ").join(parts)


def _spelled(value: Value | None) -> str:
    match value:
        case Money(amount, currency):
            return f"{amount} {currency or ''}".rstrip()
        case Interval(start, end):
            return f"{start or ''}..{end or ''}"
    return "?" if value is None else str(value)


def show_all(explained: Explained) -> None:
    show_parse(explained.parse)
    if explained.nbest:
        show_ranking(explained.nbest)
    if explained.neighbours:
        show_hits(explained.neighbours)


def show_fault(fault: str) -> None:
    out.print(plain(fault), style="red", soft_wrap=True)


def show_hits(hits: Sequence[Hit], title: str | None = None) -> None:
    from framevec.runtime.results import LogHit

    def row(hit: Hit) -> list[object]:
        cells = [hit.score, marked(hit.text, hit.slots), hit.frame, hit.source]
        if isinstance(hit, LogHit):
            cells[2] = hit.frame if hit.in_scope else Text("out of scope", "yellow")
            cells.append(hit.count)
        return cells

    counts = ["count"] if any(isinstance(hit, LogHit) for hit in hits) else []
    print_table(["score", "text", "frame", "source", *counts], map(row, hits), title)


def show_ranking(ranking: Sequence[Ranked], title: str | None = None) -> None:
    explained = any(ranked.reasons for ranked in ranking)
    rows = ([ranked.score, ranked.frame, "; ".join(ranked.reasons)] for ranked in ranking)
    print_table(["score", "frame", "why" if explained else ""], rows, title)


def show_finding(record: Mapping[str, Any]) -> None:
    """Show a finding from its JSON form, which is also how a saved one is read."""
    source = Source(**record["source"]) if record["source"] else ""
    heading = f"{record['score']:.2f} {record['kind']} "
    lines = [
        Text.assemble((heading, "bold"), (plain(f"{source}  id {record['id']}"), "dim")),
        marked(record["text"], [Span.from_json(span) for span in record["slots"]]),
        Text(plain(record["reason"]), "yellow"),
    ]
    if proposal := record["suggestion"]:
        lines.append(Text(plain(f"fix: {proposal.get('frame', 'delete it')}"), "green"))
    for hit in record["neighbours"][:2]:
        frame = Frame(hit["intent"], [Span.from_json(span) for span in hit["slots"]])
        lines.append(Text(plain(f"near: {hit['text']}  {frame}"), "dim"))
    out.print(Text("\n  ").join(lines), end="\n\n", soft_wrap=True)
