"""An evaluation as one HTML page that needs no script and fetches nothing."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from framevec._util.outputs import open_output
from framevec.data import Span
from framevec.tasks.evaluation.evaluate import MATCHES, Evaluation
from framevec.tasks.evaluation.metrics import Scores
from framevec.tasks.evaluation.outcome import Outcome, remark_on

MATRIX_INTENTS = 40
SHOWN_ERRORS = 1000
SHOWN_PAIRS, SHOWN_OF_A_PAIR = 30, 50
_WIDTH, _HEIGHT, _MARGIN = 460, 200, 40
_COLOURS = ("#2563eb", "#d97706", "#059669", "#9333ea", "#dc2626")

_Pair = tuple[str, str | None]
"""An expected intent, and the one that was found in its place."""


class _Html(str):
    """Markup that is already escaped."""


def write_report(
    evaluation: Evaluation,
    path: str | Path,
    losses: Mapping[str, list[float]] | None = None,
    *,
    name: str = "",
    force: bool = False,
) -> None:
    """Write the page. `losses` are the model's `training["losses"]`, and `name` is its name."""
    search = ([query, *rates.values()] for query, rates in evaluation.search.items())
    headline = {"utterances": len(evaluation.outcomes), **evaluation.summary}
    headline["threshold"] = evaluation.threshold
    trade_offs = (
        [*row, _Html("<b>← this model</b>" * (row.threshold == evaluation.threshold))]
        for row in evaluation.trade_offs
    )
    pairs = _confused_pairs(evaluation)
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        title=escape(f"Evaluation of {name}" if name else "Evaluation"),
        headline="".join(f"<p><b>{_cell(v)}</b>{what}</p>" for what, v in headline.items()),
        pairs=_pairs(pairs),
        histogram=_histogram(evaluation),
        losses=_curves(losses) if losses else "<p>Cross-validation keeps no single run.</p>",
        matrix=_matrix(evaluation, list(pairs)),
        search=_table(["query", *MATCHES], search),
        trade_offs=_table(["threshold", "refused", "wrong", ""], trade_offs),
        intents=_scores("intent", evaluation.intents),
        slots=_scores("slot", evaluation.slots),
        errors=_utterances(evaluation.errors, SHOWN_ERRORS),
    )
    with open_output(Path(path), "report", force=force) as file:
        file.write(page.encode(errors="replace"))


def _cell(value: object) -> str:
    if isinstance(value, _Html):
        return value
    return (
        f"{value:.3f}" if isinstance(value, float) else escape("–" if value is None else str(value))
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{_cell(v)}</td>' for v in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>" if body else "<p>None.</p>"


def _scores(kind: str, scores: Mapping[str, Scores]) -> str:
    worst_first = sorted(scores.items(), key=lambda item: item[1].f1)
    return _table([kind, *Scores._fields], ([name, *row] for name, row in worst_first))


def _confused_pairs(evaluation: Evaluation) -> dict[_Pair, list[Outcome]]:
    """The utterances of each pair, the commonest pair and the most confident utterance first."""
    pairs: dict[_Pair, list[Outcome]] = {
        (one, other): [] for one, other, _ in evaluation.confusions
    }
    for outcome in sorted(evaluation.outcomes, key=lambda outcome: -outcome.parse.confidence):
        pairs.get((outcome.example.intent or "", outcome.found_intent), []).append(outcome)
    return pairs


def _pairs(pairs: Mapping[_Pair, list[Outcome]]) -> str:
    shown = [
        f"<details><summary><b>{len(outcomes):,}</b> {_cell(expected)} → {_cell(found)}</summary>"
        f'<div id="pair-{rank}">{_utterances(outcomes, SHOWN_OF_A_PAIR)}</div></details>'
        for rank, ((expected, found), outcomes) in enumerate([*pairs.items()][:SHOWN_PAIRS])
    ]
    return ("".join(shown) or "<p>None.</p>") + _left_out(len(shown), len(pairs), "pairs")


def _matrix(evaluation: Evaluation, pairs: list[_Pair]) -> str:
    counts = Counter((o.example.intent, o.found_intent) for o in evaluation.outcomes)
    intents = evaluation.intents
    by_need = dict.fromkeys([*(name for pair in pairs for name in pair if name), *intents])
    names = sorted([*by_need][:MATRIX_INTENTS])
    ranks = {pair: rank for rank, pair in enumerate(pairs[:SHOWN_PAIRS])}
    # Right answers outnumber errors, so each has its own scale.
    most_right = max((counts[name, name] for name in names), default=0)
    most_wrong = counts[pairs[0]] if pairs else 0

    def cell(expected: str, found: str) -> str:
        if not (count := counts[expected, found]):
            return "<td></td>"
        colour, most = ("37 99 235", most_right) if expected == found else ("220 38 38", most_wrong)
        rank = ranks.get((expected, found))
        text = count if rank is None else f'<a href="#pair-{rank}">{count}</a>'
        return f'<td style="background:rgb({colour}/{0.1 + 0.6 * count / most:.2f})">{text}</td>'

    rows = ["<th></th>" + "".join(f"<th><span>{escape(name)}</span></th>" for name in names)]
    rows += (f"<th>{escape(row)}</th>{''.join(cell(row, n) for n in names)}" for row in names)
    note = _left_out(len(names), len(intents), "intents")
    return f'<table class="matrix"><tr>{"</tr><tr>".join(rows)}</tr></table>{note}'


def _left_out(shown: int, total: int, things: str) -> str:
    if shown == total:
        return ""
    return (
        f'<p class="note">These are {shown:,} of {total:,} {things}; {total - shown:,} are left '
        "out. <code>framevec eval --json</code> has them all.</p>"
    )


def _chart(marks: str, legend: Mapping[str, str], x_end: object, y_range: Sequence[str]) -> str:
    keys = "".join(f'<i style="color:{c}">■</i> {escape(name)} ' for name, c in legend.items())
    return (
        f'<svg viewBox="{-_MARGIN} -14 {_WIDTH + 2 * _MARGIN} {_HEIGHT + _MARGIN}" role="img">'
        f'<path d="M0 0V{_HEIGHT}H{_WIDTH}" fill="none" stroke="#888"/>{marks}'
        f'<text y="{_HEIGHT + 16}">0</text><text x="{_WIDTH}" y="{_HEIGHT + 16}">{x_end}</text>'
        f'<text class="y" x="-5" y="{_HEIGHT}">{y_range[0]}</text>'
        f'<text class="y" x="-5" y="8">{y_range[1]}</text></svg><p>{keys}</p>'
    )


def _histogram(evaluation: Evaluation, bins: int = 10) -> str:
    counts = Counter(
        (min(int(outcome.parse.confidence * bins), bins - 1), outcome.intent_right)
        for outcome in evaluation.outcomes
    )
    legend, width, bars = {"right": _COLOURS[0], "wrong": _COLOURS[4]}, _WIDTH / bins, ""
    for (place, right), count in counts.items():
        height = _HEIGHT * math.log1p(count) / math.log1p(max(counts.values()))
        x, y = width * (place + (0.08 if right else 0.5)), _HEIGHT - height
        bars += (
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width * 0.42:.1f}" height="{height:.1f}" '
            f'fill="{legend["right" if right else "wrong"]}"/>'
            f'<text x="{x + width * 0.21:.1f}" y="{y - 3:.1f}">{count}</text>'
        )
    return _chart(bars, legend, 1, ("", ""))


def _curves(losses: Mapping[str, list[float]]) -> str:
    steps = losses["step"]
    logs = {
        name: [math.log10(max(value, 1e-4)) for value in values]
        for name, values in losses.items()
        if name != "step"
    }
    low = math.floor(min(map(min, logs.values())))
    high = math.floor(max(map(max, logs.values()))) + 1
    legend, lines = dict(zip(logs, _COLOURS, strict=False)), ""
    for name, colour in legend.items():
        points = " ".join(
            f"{_WIDTH * step / steps[-1]:.1f},{_HEIGHT * (high - value) / (high - low):.1f}"
            for step, value in zip(steps, logs[name], strict=False)
        )
        lines += f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
    return _chart(lines, legend, f"step {steps[-1]}", (f"{10.0**low:g}", f"{10.0**high:g}"))


def _utterances(outcomes: Sequence[Outcome], limit: int) -> str:
    rows = [
        (
            _marked(o.example.text, o.example.intent, o.example.slots),
            _found(o),
            o.parse.confidence,
            o.example.source,
        )
        for o in outcomes[:limit]
    ]
    table = _table(["expected", "found", "confidence", "source"], rows)
    return _left_out(len(rows), len(outcomes), "errors") + table


def _found(outcome: Outcome) -> _Html:
    intents = "; ".join(f"{each.intent or ''}{remark_on(each)}" for each in outcome.requests)
    spans = [span for each in outcome.requests for span in each.slots]
    return _marked(outcome.parse.text, intents, spans)


def _marked(text: str, intent: str | None, spans: Sequence[Span]) -> _Html:
    pieces, copied = [f"<b>{escape(intent or '')}</b><br>"], 0
    for span in spans:
        inside = f"{escape(text[span.start : span.end])} <small>{escape(str(span.label))}</small>"
        pieces.append(f"{escape(text[copied : span.start])}<mark>{inside}</mark>")
        copied = span.end
    return _Html("".join(pieces) + escape(text[copied:]))
