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

MATRIX_INTENTS = 40
SHOWN_ERRORS = 1000
_WIDTH, _HEIGHT, _MARGIN = 460, 200, 40
_COLOURS = ("#2563eb", "#d97706", "#059669", "#9333ea", "#dc2626")


class _Html(str):
    """Markup that is already escaped."""


def write_report(
    evaluation: Evaluation,
    path: str | Path,
    losses: Mapping[str, list[float]] | None = None,
    *,
    force: bool = False,
) -> None:
    """Write the page. `losses` are a model's `training["losses"]`."""
    search = ([name, *rates.values()] for name, rates in evaluation.search.items())
    headline = {
        "utterances": len(evaluation.outcomes),
        "intent accuracy": evaluation.intent_accuracy,
        "slot F1": evaluation.slot_f1,
        "exact match": evaluation.exact_match,
        "calibration error": evaluation.calibration_error,
    }
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8")).substitute(
        headline="".join(f"<p><b>{_cell(v)}</b>{name}</p>" for name, v in headline.items()),
        histogram=_histogram(evaluation),
        losses=_curves(losses) if losses else "<p>Cross-validation keeps no single run.</p>",
        matrix=_matrix(evaluation),
        search=_table(["query", *MATCHES], search),
        trade_offs=_table(["threshold", "refused", "wrong"], evaluation.trade_offs),
        intents=_scores("intent", evaluation.intents),
        slots=_scores("slot", evaluation.slots),
        errors=_errors(evaluation),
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


def _matrix(evaluation: Evaluation) -> str:
    counts = Counter((o.example.intent, o.parse.intent) for o in evaluation.outcomes)
    trouble = Counter[str | None]()
    for expected, found, times in evaluation.confusions:
        trouble.update({expected: times, found: times})
    intents = evaluation.intents
    names = sorted(sorted(intents, key=lambda name: -trouble[name])[:MATRIX_INTENTS])
    rows = ["<th></th>" + "".join(f"<th><span>{escape(name)}</span></th>" for name in names)]
    for expected in names:
        cells = ""
        for found in names:
            count = counts[expected, found]
            strength = 0.15 + 0.55 * count / max(intents[expected].support, 1) if count else 0
            colour = "37 99 235" if expected == found else "220 38 38"
            cells += f'<td style="background:rgb({colour}/{strength:.2f})">{count or ""}</td>'
        rows.append(f"<th>{escape(expected)}</th>{cells}")
    note = f"<p>The {len(names)} most confused intents.</p>" if len(names) < len(intents) else ""
    return f'{note}<table class="matrix"><tr>{"</tr><tr>".join(rows)}</tr></table>'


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


def _errors(evaluation: Evaluation) -> str:
    errors = evaluation.errors
    rows = [
        (
            _marked(o.example.text, o.example.intent, o.example.slots),
            _marked(o.parse.text, o.parse.intent, o.parse.slots),
            o.parse.confidence,
            o.example.source,
        )
        for o in errors[:SHOWN_ERRORS]
    ]
    note = f"<p>The {len(rows)} most confident of {len(errors)}.</p>" * (len(rows) < len(errors))
    return note + _table(["expected", "found", "confidence", "source"], rows)


def _marked(text: str, intent: str | None, spans: Sequence[Span]) -> _Html:
    pieces, copied = [f"<b>{escape(intent or '')}</b><br>"], 0
    for span in spans:
        inside = f"{escape(text[span.start : span.end])} <small>{escape(str(span.label))}</small>"
        pieces.append(f"{escape(text[copied : span.start])}<mark>{inside}</mark>")
        copied = span.end
    return _Html("".join(pieces) + escape(text[copied:]))
