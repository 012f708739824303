"""Rules for numbers in figures and in words: whole, ordinal, decimal and fractional."""

import math
import re
from typing import Literal, NamedTuple

from framevec.runtime.values.chart import Context, rule, same

_MAX_FIGURE_LENGTH = 40
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,'])(?:\d{2,3}\1)*\d{3})")


class Numeral(NamedTuple):
    """A whole number, with what is needed to tell which words may follow it."""

    value: int
    room: int = 0
    """A number below this may be added: 10 after "twenty", and 100 after "two hundred"."""
    figures: str = ""
    """Its digits as they were typed, or nothing if it was spelled out."""
    form: Literal["cardinal", "ordinal", "parts"] = "cardinal"
    """As in "five", "fifth" and "fifths"."""


ONE = Numeral(1)


def tidy(number: float) -> int | float:
    """A number without the noise of floating point, and as an `int` if it is whole."""
    if not math.isfinite(number):
        raise OverflowError("the number is too large")
    if isinstance(number, int):
        return number
    rounded = float(f"{number:.15g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 1e15 else rounded


def _room(value: int) -> int:
    return 10 ** (len(str(value)) - 1) if value >= 10 and value % 10 == 0 else 0


# Whole numbers


@rule("whole", "figure")
def in_figures(figure: str, context: Context) -> Numeral | None:
    """As in "42", and "1,200" where the comma is not the decimal mark."""
    if len(figure) > _MAX_FIGURE_LENGTH:
        return None
    if figure.isdecimal():
        return Numeral(int(figure), figures=figure)
    grouped = _GROUPED.fullmatch(figure)
    if grouped and (grouped[1] != context.language.decimal_mark or figure.count(grouped[1]) > 1):
        return Numeral(int(figure.replace(grouped[1], "")), figures=figure)
    return None


@rule("whole", "whole figure", cost=1)
def grouped_by_spaces(whole: Numeral, figure: str) -> Numeral | None:
    """As in "40 000"."""
    lead = whole.figures.partition(" ")[0]
    if 0 < len(lead) <= 3 and 0 < whole.value < 1e12 and len(figure) == 3 and figure.isdecimal():
        return Numeral(whole.value * 1000 + int(figure), figures=f"{whole.figures} {figure}")
    return None


@rule("whole", "cardinal")
def cardinal_word(cardinal: int) -> Numeral:
    return Numeral(cardinal, _room(cardinal) if cardinal > 10 else 0)


@rule("whole", "score")
def score_word(score: int) -> Numeral:
    """As in "soixante", to which up to 19 is added."""
    return Numeral(score, 20)


@rule("whole", "a? scale")
def scale_word(scale: int) -> Numeral:
    return Numeral(scale, scale)


@rule("whole", "whole dash? scale")
def multiplied(whole: Numeral, scale: int) -> Numeral | None:
    """As in "two hundred"."""
    return Numeral(whole.value * scale, scale) if 0 < whole.value < max(scale, 10) else None


@rule("whole", "left:whole dash? right:whole")
def juxtaposed(left: Numeral, right: Numeral, context: Context) -> Numeral | None:
    """As in "twenty-five"."""
    if context.language.implied_scale and left.room > 10 and right.value < 10:
        return Numeral(left.value + right.value * left.room // 10)
    return None if right.figures and left.room < 100 else added(left, right, context)


@rule("whole", "left:whole and right:whole")
@rule("ordinal", "left:whole|ordinal and|dash? right:ordinal")
@rule("denominator", "left:whole and|dash? right:denominator", cost=1)
def added(left: Numeral, right: Numeral, context: Context) -> Numeral | None:
    """As in "a hundred and five", "twenty-first", "vigésimo quinto", "fünfundzwanzig"."""
    if 0 < right.value < left.room:
        return Numeral(left.value + right.value, right.room, form=right.form)
    if context.language.units_first and left.value < 10 < right.value < 100 and right.room:
        return Numeral(left.value + right.value, form=right.form)
    return None


# Ordinals


@rule("ordinal", "nth")
def ordinal_word(nth: int) -> Numeral:
    return Numeral(nth, _room(nth), form="ordinal")


@rule("ordinal", "whole nth_suffix", "nth_prefix whole")
def marked_ordinal(whole: Numeral) -> Numeral:
    """As in "21st", 第三."""
    return whole._replace(form="ordinal")


@rule("ordinal", "a? nth_scale", "whole dash? nth_scale")
def ordinal_scale(nth_scale: int, whole: Numeral = ONE) -> Numeral | None:
    """As in "two hundredth"."""
    product = multiplied(whole, nth_scale)
    return product and product._replace(form="ordinal")


# Fractions


@rule("denominator", "nths:nths|share")
def parts_word(nths: int) -> Numeral:
    return Numeral(nths, form="parts")


@rule("denominator", "whole nths_suffix")
def marked_parts(whole: Numeral) -> Numeral:
    """As in "veinteavos"."""
    return Numeral(whole.value, form="parts")


same("denominator", "it:ordinal")


@rule("fraction", "whole dash? denominator", cost=4)
def spelled_fraction(denominator: Numeral, whole: Numeral) -> float | None:
    """As in "seven fifths". "Twenty fifth" is an ordinal, and "one second" a duration."""
    if denominator.form == "ordinal" and (whole.value != 1 or denominator.value < 3):
        return None
    return None if denominator.figures else whole.value / denominator.value


@rule("fraction", "whole dash? denominator", "a denominator")
def proper_fraction(denominator: Numeral, whole: Numeral = ONE) -> float | None:
    """As in "two thirds". Where words can be divided in several ways, this is the likelier."""
    return spelled_fraction(denominator, whole) if whole.value < denominator.value else None


@rule("fraction", "a? share")
def share_word(share: int) -> float:
    """As in "half"."""
    return 1 / share


@rule("fraction", "halves")
def halves_word(halves: int) -> float:
    """As in "anderthalb"."""
    return halves / 2


@rule("fraction", "figure")
def fraction_in_figures(figure: str) -> float | None:
    numerator, slash, denominator = figure.partition("/")
    return int(numerator) / int(denominator) if slash else None


@rule("fraction", "numerator:whole over denominator:whole")
@rule("fraction", "denominator:whole under numerator:whole")
def ratio(numerator: Numeral, denominator: Numeral) -> float:
    """As in "one over three", 三分之一."""
    return numerator.value / denominator.value


@rule("amount", "whole and|with fraction")
@rule("amount", "whole fraction", cost=5)
def mixed(whole: Numeral, fraction: float) -> float | None:
    """As in "one and a half", and "a million and a half", where it is half of the million."""
    if fraction >= 1:
        return None
    return whole.value + fraction * (whole.room if whole.room >= 10**6 and fraction >= 0.5 else 1)


# Decimals


@rule("decimal", "figure")
def decimal_in_figures(figure: str, context: Context) -> float | None:
    """As in "1,250.50", "2,5", "1e10". Of two kinds of separator, the last is the decimal mark."""
    if figure.isdecimal() or len(figure) > _MAX_FIGURE_LENGTH or in_figures(figure, context):
        return None
    at = max(figure.rfind("."), figure.rfind(","))
    if _GROUPED.fullmatch(figure[:at]) and figure[at] not in figure[:at]:
        figure = re.sub(r"\D", "", figure[:at]) + figure[at:]
    return tidy(float(figure.replace(",", ".")))


@rule("decimal", "whole figure", cost=1)
def decimal_grouped_by_spaces(whole: Numeral, figure: str) -> float | None:
    """As in "1 200,50"."""
    parts = re.fullmatch(r"(\d{3})[.,](\d+)", figure)
    before = parts and grouped_by_spaces(whole, parts[1])
    return float(f"{before.value}.{parts[2]}") if parts and before else None


@rule("digits", "digits? digit:cardinal|oh")
def spelled_digits(digit: int, digits: str = "") -> str | None:
    """As in "one oh five", read one by one."""
    return f"{digits}{digit}" if digit < 10 and len(digits) < 8 else None


@rule("decimal", "whole? decimal_point digits")
def spelled_decimal(digits: str, whole: Numeral | None = None) -> float:
    """As in "three point one four"."""
    return float(f"{whole.value if whole else 0}.{digits}")


@rule("decimal", "whole decimal_point after:whole", cost=1)
def decimal_as_whole(whole: Numeral, after: Numeral) -> float:
    """As in "three point fourteen"."""
    return float(f"{whole.value}.{after.figures or after.value}")


# Any number


@rule("amount", "whole")
def whole_amount(whole: Numeral) -> int:
    return whole.value


same("amount", "it:decimal|fraction|couple")


@rule("size", "amount of? a? factor:scale|multiplier", "a factor:multiplier", cost=2)
def scaled(factor: int, amount: float = 1) -> float:
    """As in "2.5 million", "half a dozen", "10k"."""
    return amount * factor


@rule("number", "whole and size")
def with_remainder(whole: Numeral, size: float) -> float | None:
    """As in "a billion and a half million"."""
    return whole.value + size if 100 <= size < whole.room else None


same("size", "it:amount")
same("number", "plus? it:size")


@rule("number", "minus size")
def negative(size: float) -> float:
    return -size


@rule("power", "base:amount caret sign:minus|plus? exponent:whole")
def raised(base: float, exponent: Numeral, sign: int = 1) -> float:
    """As in "10^-4"."""
    return math.pow(base, sign * exponent.value)


@rule("size", "power", "amount times power")
def scientific(power: float, amount: float = 1) -> float:
    """As in "1.3x10^6"."""
    return amount * power
