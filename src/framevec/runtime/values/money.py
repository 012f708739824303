"""Rules for amounts of money."""

from framevec.data.typed_values import Money
from framevec.runtime.values.chart import Context, rule, same
from framevec.runtime.values.numbers import ONE, Numeral, tidy


@rule("sum", "currency:code|sign number", "a currency")
@rule("sum", "currency number", cost=4)
@rule("sum", "number dash|of|counter? currency:currency|code|sign")
@rule("sum", "currency:code sign number", "sign number currency:code|currency")
@rule("sum", "number of? sign currency:code")
def in_currency(currency: str, number: float = 1) -> Money:
    """As in "$5", "five dollars", "CAD$ 5", "$5 CAD"."""
    return Money(tidy(number), currency)


@rule("sum", "fraction of? a currency")
def part_of_one(currency: str, fraction: float) -> Money:
    """As in "half a dollar"."""
    return Money(tidy(fraction), currency)


@rule("sum", "sum factor:scale|multiplier", cost=3)
def scaled(sum: Money, factor: int) -> Money | None:
    """As in "75 USD million"."""
    return Money(tidy(sum.amount * factor), sum.currency) if abs(sum.amount) < 1000 else None


@rule("sum", "minus currency:sign size")
def negative(currency: str, size: float) -> Money:
    return Money(tidy(-size), currency)


@rule("money", "number thousands")
def slang(number: float) -> Money:
    """As in "five grand"."""
    return Money(tidy(number * 1000))


@rule("change", "number dash? cent", "a cent")
def cents(cent: str, context: Context, number: float = 1) -> Money:
    """As in "50 cents", "20p"."""
    return Money(tidy(number / 100), context.language.cent_currency if cent == "any" else cent)


@rule("change", "tenths:whole dime", "tenths:whole dime hundredths:whole cent?")
def dimes(dime: str, tenths: Numeral, hundredths: Numeral | None = None) -> Money:
    """As in 五毛五."""
    return Money(tidy(tenths.value / 10 + (hundredths.value if hundredths else 0) / 100), dime)


@rule("money", "sum and|with? change")
def with_change(sum: Money, change: Money) -> Money | None:
    """As in "ten dollars and fifty cents"."""
    if isinstance(sum.amount, int) and sum.amount >= 0 and 0 < change.amount < 1:
        return Money(tidy(sum.amount + change.amount), sum.currency)
    return None


@rule("money", "whole currency:currency|code|sign with? rest:whole", cost=2)
@rule("money", "a currency rest:whole", cost=2)
def with_bare_change(
    currency: str, rest: Numeral, context: Context, whole: Numeral = ONE
) -> Money | None:
    """As in "ten dollars fifty", "12€50", and 十块五, where it is five tenths."""
    parts = 10 if context.language.implied_scale and rest.value < 10 else 100
    return Money(tidy(whole.value + rest.value / parts), currency) if rest.value < 100 else None


same("money", "it:sum|change")


@rule("money_range", "at_least low:money", "at_most high:money")
@rule("money_range", "between low:money|number and|to|dash high:money")
@rule("money_range", "from? low:money|number to|dash high:money")
def bounded(
    low: Money | float | None = None, high: Money | None = None
) -> tuple[Money | None, Money | None] | None:
    """As in "under $20", "10 to 20 euros"."""
    if isinstance(low, int | float):
        low = high and Money(tidy(low), high.currency)
    return None if low and high and low.amount >= high.amount else (low, high)
