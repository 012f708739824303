"""What spans resolve to. The rules that are tested here are those of docs/values.md."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from framevec.data import DataError
from framevec.data.typed_values import SAMPLE_VALUES, Interval, Money, from_json, to_json
from framevec.runtime.values import checked_now, resolve

NOW = datetime(2027, 1, 6, 9)  # A Wednesday.
BERLIN = ZoneInfo("Europe/Berlin")


def shown(value):
    match value:
        case Interval(start, end):
            return f"{shown(start)} .. {shown(end)}"
        case Money(amount, currency):
            return f"{amount} {currency}"
        case datetime():
            return value.isoformat(" ", "minutes")
        case time():
            return value.isoformat("minutes")
    return str(value)


def cases(table):
    """Rows of `text = value`, under headings of a type and a language."""
    for line in filter(None, map(str.strip, table.splitlines())):
        if line.startswith("["):
            type, language = line.strip("[]").split()
        else:
            yield pytest.param(*line.split(" = "), type, language, id=line)


TABLE = """
[number en]
for two people = 2
twelev = 12
a hundred and one = 101
twenty-five hundred = 2500
half a dozen = 6
1,250.50 = 1250.5
1 000 000 = 1000000
1.5k = 1500
minus three point one four = -3.14
twenty and three fifths = 20.6
1½ = 1.5
１２ = 12
a million and a half = 1500000
1.3x10^6 = 1300000
4pax = 4
2 or 3 = None
mp3 = None
1e999 = None
1/0 = None
the fifties = None
[number de]
1.200 = 1200
2,357 = 2.357
zweihundertfünfundzwanzig = 225
zweieinhalb = 2.5
[number es]
treinta y dos mil quinientos = 32500
cien con tres cuartos = 100.75
[number es-MX]
1,200 = 1200
[number fr]
mille neuf cent quatre-vingt-dix-sept = 1997
1 200,50 = 1200.5
[number zh]
二百五 = 250
一万零五十 = 10050
三分之一 = 0.333333333333333
[ordinal en]
the second one = 2
hundred and twenty-first = 121
3 = 3
1.5 = None

[money en]
$5.5k = 5500 USD
a buck fifty = 1.5 USD
ten dollars and five cents = 10.05 USD
20p = 0.2 GBP
€1.000,50 = 1000.5 EUR
$20 CAD = 20 CAD
-$5 = -5 USD
300 = 300 None
$5 or $6 = None
[money en_AU]
$20 = 20 AUD
[money zh]
十块五 = 10.5 CNY

[duration en]
1h30 = 1:30:00
an hour and a half = 1:30:00
three quarters of an hour = 0:45:00
for two weeks and 3 days = 17 days, 0:00:00
a month = 30 days, 0:00:00
2-3 days = None
-5 minutes = None

[date en]
on friday = 2027-01-08
fridya = 2027-01-08
wednesday = 2027-01-13
this wednesday = 2027-01-06
next friday = 2027-01-15
last monday = 2027-01-04
last wednesday = 2026-12-30
monday last week = 2026-12-28
last 13th = 2026-12-13
the week starting on feb 4 = 2027-02-01 .. 2027-02-08
the day after tmrw = 2027-01-08
3/4 = 2027-03-04
13/4 = 2027-04-13
5/5/55 = 1955-05-05
May 3,2020 = 2020-05-03
jan 2 = 2027-01-02
the 2nd = 2027-02-02
Feb 29 = 2028-02-29
friday the 13th = 2027-08-13
monday, march 3 = 2027-03-03
13 sept nineteen seventy two = 1972-09-13
in 3 business days = 2027-01-11
a year ago today = 2026-01-06
a month after january 31 = 2027-02-28
the last working day of the month = 2027-01-29
third thursday in november = 2027-11-18
by the end of the month = 2027-01-31
easter = 2027-03-28
thanksgiving 2026 = 2026-11-26
tonight = 2027-01-06
next week = 2027-01-11 .. 2027-01-18
the weekend = 2027-01-09 .. 2027-01-11
last december = 2026-12-01 .. 2027-01-01
Q3 = 2027-07-01 .. 2027-10-01
week 10 = 2027-03-08 .. 2027-03-15
the last 7 days = 2026-12-30 .. 2027-01-06
march 3-5 = 2027-03-03 .. 2027-03-05
dec 28 to jan 3 = 2027-12-28 .. 2028-01-03
mon-fri = 2027-01-11 .. 2027-01-15
from august to october = 2027-08-01 .. 2027-10-01
august through the end of october = 2027-08-01 .. 2027-11-01
since monday = 2027-01-04 .. None
until may = None .. 2027-06-01
February 30th = None
feb 30 = None
2027-02-29 = None
May 5 2020 to May 3 2020 = None
today or tomorrow = None
every monday = None
not friday = None
eid in 2027 = None
5 pm = None
[date en-GB]
3/4 = 2027-04-03
[date de]
am 3.4. = 2027-04-03
vom 3. bis 5. Mai = 2027-05-03 .. 2027-05-05
[date zh]
下周三 = 2027-01-13
2019年9月9日之后 = 2019-09-09 .. None

[time en]
at 6 = 06:00
around 7ish = 07:00
12am = 00:00
730pm = 19:30
quarter to 12 in the morning = 11:45
12:15 at night = 00:15
3 at night = 03:00
10 to 12 = 11:50
six oh five = 06:05
2030 = 20:30
in 5 mins = 09:05
10-11am = 10:00 .. 11:00
5 to 6 p.m. = 17:00 .. 18:00
9 to 5 = 09:00 .. 17:00
10pm to 2am = 22:00 .. 02:00
evening = 16:00 .. 20:00
25:00 = None
5pm PST = None
friday = None
[time de]
fünf vor halb acht = 07:25
ein Uhr mittags = 13:00
[time fr]
quatre heures moins le quart de l'après-midi = 15:45

[datetime en]
at 8 = 2027-01-06 20:00
at 10 = 2027-01-06 10:00
tomorrow at 3 = 2027-01-07 15:00
tomorrow at 8 = 2027-01-07 08:00
tonight at 12 = 2027-01-07 00:00
5pm in two days = 2027-01-08 17:00
early in the day monday = 2027-01-11 00:00 .. 2027-01-11 12:00
the 17th from 2 to 4 = 2027-01-17 14:00 .. 2027-01-17 16:00
same time tomorrow = 2027-01-07 09:00
tomorrow = 2027-01-07 00:00
2027-03-01T10:00 = 2027-03-01 10:00
friday 10pm to 2am = 2027-01-08 22:00 .. 2027-01-09 02:00
tomorrow morning = 2027-01-07 08:00 .. 2027-01-07 12:00
for 2 hours from 2pm = 2027-01-06 14:00 .. 2027-01-06 16:00
[datetime es]
mañana por la mañana a las 8 = 2027-01-07 08:00
el 5 de mayo de 2027 a las 10 = 2027-05-05 10:00
[datetime de]
morgen abend um halb 8 = 2027-01-07 19:30
um 3 am Montag = 2027-01-11 15:00
[datetime fr]
le 5 mai à 9h05 = 2027-05-05 09:05
[datetime zh]
明天下午三点半 = 2027-01-07 15:30
"""


@pytest.mark.parametrize(("text", "expected", "type", "language"), list(cases(TABLE)))
def test_a_span_resolves(text, expected, type, language):
    assert shown(resolve(text, type, now=NOW, language=language)) == expected


@pytest.mark.parametrize("now", [NOW, NOW.replace(tzinfo=BERLIN)])
@pytest.mark.parametrize("language", SAMPLE_VALUES)
def test_every_sample_resolves_and_survives_json(language, now):
    for type, texts in SAMPLE_VALUES[language].items():
        for text in texts:
            value = resolve(text, type, now=now, language=language)
            assert value is not None, text
            assert from_json(to_json(value, type)) == value


def test_json_has_the_documented_shapes():
    assert to_json(timedelta(minutes=2), "duration") == {"type": "duration", "value": 120}
    assert to_json(Money(5, "USD"), "money") == {"type": "money", "value": 5, "currency": "USD"}
    since = to_json(Interval(date(2027, 1, 4), None), "date")
    assert since == {"type": "date", "start": "2027-01-04", "end": None}
    with pytest.raises(DataError, match="Not a typed value"):
        from_json({"type": "date", "value": "soon"})


def test_hours_pass_and_days_keep_the_clock_when_the_clocks_change():
    now = "2027-03-28T01:30 Europe/Berlin"
    assert resolve("in 2 hours", "datetime", now=now).isoformat() == "2027-03-28T04:30:00+02:00"
    assert resolve("tomorrow 9am", "datetime", now=now).isoformat() == "2027-03-29T09:00:00+02:00"
    assert resolve("2:30 am", "datetime", now=now).isoformat() == "2027-03-28T03:30:00+02:00"
    assert resolve("2027-03-28T23:00Z", "date", now=now) == date(2027, 3, 29)


def test_now_takes_an_offset_or_a_zone():
    assert checked_now("2027-01-06") == datetime(2027, 1, 6)
    assert checked_now("2027-01-06T09:00Z") == NOW.replace(tzinfo=UTC)
    assert (
        checked_now("2027-01-06T08:00Z[Europe/Berlin]").isoformat() == "2027-01-06T09:00:00+01:00"
    )
    assert checked_now("Europe/Berlin").tzinfo == BERLIN
    assert abs(checked_now(None) - datetime.now()) < timedelta(minutes=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"type": "dates"}, "Unknown type 'dates'. Did you mean 'date'"),
        ({"language": "it"}, "Unknown language 'it'"),
        ({"now": "tomorrow"}, "Cannot use 'tomorrow' as `now`"),
        ({"now": "2027-02-30"}, "Cannot use"),
        ({"now": 5}, "Cannot use 5"),
        ({"now": datetime.max}, "in the years 1000 to 8999"),
        ({"now": "2027-01-06T09:00 Europe/Berln"}, "Unknown time zone .* 'Europe/Berlin'"),
        ({"text": None}, "Only a string"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(DataError, match=message):
        resolve(**{"text": "today", "type": "date"} | arguments)
