"""Accuracy and speed of `resolve` on NLU++ and Recognizers-Text, beside Duckling.

    python benchmarks/values.py DATA [--part tuning|unseen] [--misses] [--duckling PYTHON]

A third of the sentences, chosen by a hash, is the unseen part. `--duckling` names a Python
that has `pyduckling-native-phihos`, and times it on the same spans.
"""

import json
import statistics
import subprocess
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from datetime import time as clock
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

from common import arguments

from framevec.data.typed_values import Interval, Money
from framevec.runtime.values import find, resolve

LANGUAGES = {"english": "en", "spanish": "es", "german": "de", "french": "fr", "chinese": "zh"}
DAY = timedelta(days=1)
NLUPP_NOW = datetime(2022, 3, 15, 9)

DUCKLING = """
import json, sys, time
from duckling import *
now = parse_ref_time(load_time_zones("/usr/share/zoneinfo"), "UTC", 1647334800)
context = Context(now, default_locale_lang(parse_lang("EN")))
names = {"money": "amount-of-money", "date": "time", "datetime": "time"}
cases = [(text, parse_dimensions([names.get(t, t)])) for text, t in json.load(sys.stdin)]
for _ in range(2):
    start = time.process_time()
    for text, dimensions in cases:
        parse(text, context, dimensions, True)
print((time.process_time() - start) / len(cases))
"""
COLD_START = """
import time, framevec.runtime.model
start = time.process_time()
from framevec.runtime.values import resolve
resolve("next friday at 5 pm", "datetime")
print(time.process_time() - start)
"""


class Case(NamedTuple):
    group: str
    sentence: str
    span: str
    type: Any
    now: datetime
    language: str
    answers: list[Any]
    """Any of these is right."""


def nlupp(data: Path) -> Iterator[Case]:
    """Its dates are British. Periods have no values there, and so are left out."""
    for path in sorted((data / "nlupp" / "banking").glob("*.json")):
        for record in json.loads(path.read_text("utf-8")):
            for slot in record.get("slots", {}).values():
                match slot.get("value"):
                    case {"day": int(day), "month": month, "year": year}:
                        group, type, answer = "dates and times", "date", date(year, month, day)
                    case {"hour": int(hour), "minute": minute}:
                        group, type, answer = "dates and times", "time", clock(hour, minute)
                    case {"amount": amount, "currency": code}:
                        group, type = "money", "money"
                        answer = Money(amount, None if code == "ambiguous" else code)
                    case _:
                        continue
                text = record["text"]
                yield Case(f"NLU++ {group}", text, slot["text"], type, NLUPP_NOW, "en-GB", [answer])


def recognizers(data: Path) -> Iterator[Case]:
    """Recurring times and relative ordinals ("last") have no value here, and are left out."""
    for name, language in LANGUAGES.items():
        for path in sorted((data / "recognizers-text" / name).glob("*.jsonl")):
            for record in map(json.loads, path.read_text("utf-8").splitlines()):
                written = record.get("Context", {}).get("ReferenceDateTime", "2016-11-07T00:00")
                now = datetime.fromisoformat(written[:19])
                for result in record["Results"]:
                    group, type, answers = expected(path.stem, result)
                    if answers:
                        span = result["Text"]
                        yield Case(
                            f"{name} {group}", record["Input"], span, type, now, language, answers
                        )


def expected(file: str, result: dict[str, Any]) -> tuple[str, str, list[Any]]:
    """The group of a Recognizers-Text result, its type, and the values that it allows."""
    resolution = result.get("Resolution") or {}
    if file != "datetime":
        try:
            number = float(resolution["value"].replace(",", "."))
        except (KeyError, AttributeError, ValueError):
            return file, file, []
        if file != "currency":
            return f"{file}s", file, [number]
        # Its cents are a unit of their own, and most of its units have no code.
        return "money", "money", [Money(number, resolution.get("isoCurrency", "any"))]
    kind = result.get("TypeName", "").split(".")[-1]
    type = kind.removesuffix("range")
    values = [v for v in resolution.get("values", []) if v.get("value") != "not resolved"]
    if kind == "duration":
        return "single", type, [timedelta(seconds=float(value["value"])) for value in values]
    if type not in ("date", "time", "datetime"):
        return kind, type, []

    def read(text: str | None) -> Any:
        return text and {"date": date, "time": clock, "datetime": datetime}[type].fromisoformat(
            text
        )

    try:
        if kind == type:
            return "single", type, [read(value["value"]) for value in values] or [None]
        return "ranges", type, [Interval(read(v.get("start")), read(v.get("end"))) for v in values]
    except (KeyError, ValueError):
        return kind, type, []


def agrees(value: Any, answer: Any) -> bool:
    match value, answer:
        case Money(), Money():
            return isclose(value.amount, answer.amount) and answer.currency in (
                "any",
                value.currency,
            )
        case int() | float(), float():
            return isclose(value, answer)
    return bool(value == answer)


def per_call(function: Any, calls: list[Any]) -> float:
    """CPU milliseconds, in the best of five rounds."""
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for call in calls:
            function(call)
        rounds.append((time.process_time() - start) / len(calls))
    return min(rounds) * 1000


def resolved(case: Case) -> Any:
    return resolve(case.span, case.type, now=case.now, language=case.language)


def seconds(python: str, program: str, given: str = "") -> float:
    return float(subprocess.check_output([python, "-c", program], input=given, text=True))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--part", choices=["tuning", "unseen"], default="tuning")
    parser.add_argument("--misses", action="store_true", help="list the misses, and time nothing")
    parser.add_argument("--duckling", metavar="PYTHON")
    options = parser.parse_args()
    cases = [
        case
        for case in (*nlupp(options.data), *recognizers(options.data))
        if (zlib.crc32(case.sentence.encode()) % 3 == 0) == (options.part == "unseen")
    ]
    results = defaultdict(list)
    for case in cases:
        value = resolved(case)
        results[case.group].append(right := any(agrees(value, one) for one in case.answers))
        if case.group == "NLU++ dates and times":  # It gives "2019" as its first or last day.
            ends = (
                [value.start, value.end and value.end - DAY]
                if type(value) is Interval and case.type == "date"
                else []
            )
            results["  or a period's edge"].append(right or case.answers[0] in ends)
        if options.misses and not right:
            print(f"{case.group}: {case.span!r} on {case.now}: {value}, not {case.answers[-1]}")
    for group, rights in results.items():
        print(f"{group:24}{sum(rights):4} of {len(rights):4}  {statistics.mean(rights):6.1%}")
    if options.misses:
        return

    english = [case for case in cases if case.language.startswith("en")]
    print(f"resolve: {per_call(resolved, english):.3f} ms a span")
    if options.duckling:
        spans = json.dumps([(case.span, case.type) for case in english])
        print(f"Duckling: {seconds(options.duckling, DUCKLING, spans) * 1000:.3f} ms a span")
    sentences = sorted({case.sentence for case in english if case.group.startswith("NLU++")})
    plain = ["what is the balance of my savings account", "i lost my card", "talk to a human"] * 50
    for name, texts in ("with", sentences), ("without", plain):
        taken = per_call(lambda text: find(text, ["money", "datetime", "number"]), texts)
        print(f"find: {taken:.3f} ms a sentence {name} a mention")
    print(f"cold start: {min(seconds(sys.executable, COLD_START) for _ in range(3)):.3f} s more")


if __name__ == "__main__":
    main()
