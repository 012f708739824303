"""No text breaks a resolver, and values that are written out read back."""

from datetime import date, datetime, timedelta
from itertools import pairwise
from json import dumps

from hypothesis import given, settings
from hypothesis import strategies as st

from framevec.data.typed_values import SAMPLE_VALUES, VALUE_TYPES, Money, from_json, to_json
from framevec.runtime.values import DUCKLING_DIMENSIONS, LANGUAGES, duckling, find, resolve
from framevec.runtime.values.chart import Context
from framevec.runtime.values.readings import GOALS, tag
from framevec.runtime.values.vocabulary import load_language

quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)
NOW = "2027-03-28T01:30 Europe/Berlin"
ODD = ["0", "1/0", "1e308", "9" * 30, "9999", "24:00", "-", ".", "^", "٣", "\u200b", "to", "after"]
SMALL = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
SMALL += ["eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"]
SMALL += ["eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


@st.composite
def messages(draw):
    language = draw(st.sampled_from(LANGUAGES))
    samples = [text for texts in SAMPLE_VALUES[language].values() for text in texts]
    pieces = st.sampled_from(samples) | st.sampled_from(ODD) | st.text(max_size=4)
    return draw(st.sampled_from([" ", ""])).join(draw(st.lists(pieces, max_size=4))), language


@quick
@given(messages())
def test_any_text_gives_values_that_survive_json(message):
    text, language = message
    for type in VALUE_TYPES:
        if (value := resolve(text, type, now=NOW, language=language)) is not None:
            assert from_json(to_json(value, type)) == value
    mentions = find(text, VALUE_TYPES, now=NOW, language=language)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
    assert all(first.end <= second.start for first, second in pairwise(mentions))
    dumps(duckling(text, DUCKLING_DIMENSIONS, now=NOW, language=language), allow_nan=False)


def spelled(number):
    for scale, word in (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"):
        if number >= scale:
            rest = number % scale
            joint = " and " if rest < 100 else " "
            return f"{spelled(number // scale)} {word}" + (joint + spelled(rest) if rest else "")
    if number < 20:
        return SMALL[number]
    return TENS[number // 10 - 2] + (f"-{SMALL[number % 10]}" if number % 10 else "")


@quick
@given(st.integers(0, 10**12 - 1))
def test_numbers_read_back(number):
    for text in spelled(number), str(number), f"{number:,}":
        assert resolve(text, "number") == number
    assert resolve(f"{number:,}".replace(",", "."), "number", language="de") == number
    assert resolve(f"${number / 100:,.2f}", "money") == Money(number / 100, "USD")


@quick
@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)))
def test_dates_and_times_read_back(moment):
    moment = moment.replace(second=0, microsecond=0)
    for form in "%Y-%m-%d", "%m/%d/%Y", "%B %d, %Y", "%a %d %b %Y":
        assert resolve(moment.strftime(form), "date") == moment.date()
        assert resolve(moment.strftime(f"{form} at %I:%M %p"), "datetime") == moment
    assert resolve(moment.strftime("%d.%m.%Y"), "date", language="de") == moment.date()
    assert resolve(moment.strftime("%H:%M"), "time") == moment.time()


@quick
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.integers(1, 400))
def test_offsets_count_from_now(today, days):
    now = today.isoformat()
    assert resolve(f"in {spelled(days)} days", "date", now=now) == today + timedelta(days)
    assert 1 <= (resolve("friday", "date", now=now) - today).days <= 7


def test_the_work_grows_with_the_text_and_no_faster():
    context = Context(datetime(2027, 1, 4), load_language("en"))
    short, long = (len(tag("1-" * count, context).items(GOALS["datetime"])) for count in (40, 160))
    assert long < 5 * short
    assert resolve("one " * 10_000, "number") is None
