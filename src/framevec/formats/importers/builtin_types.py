"""The vendors' built-in entity types: the type of value of each, and made-up values of it."""

import re
from functools import cache

from framevec.data.template import Entry
from framevec.data.typed_values import SAMPLE_VALUES, VALUE_TYPES
from framevec.formats.importers.made_up_values import MADE_UP_VALUES

# Amazon, Dialogflow, Watson and Snips mark their own types. LUIS, CLU and nlp.js get `builtin.`.
_PREFIX = re.compile(r"AMAZON\.|sys[.-]|snips/|builtin\.")

_NAMES = {
    "number": "number numberinteger cardinal quantitynumber",
    "ordinal": "ordinal ordinalv2 quantityordinal",
    "money": "money currency unitcurrency amountofmoney quantitycurrency",
    "date": "date dateperiod daterange",
    "time": "time timeperiod",
    "datetime": "datetime datetimev2",
    "duration": "duration",
    "first name": "firstname usfirstname gbfirstname defirstname givenname",
    "last name": "lastname",
    "person": "person personname actor artist athlete author director musician professional",
    "city": "city uscity gbcity decity atcity europecity airport",
    "region": "state usstate region gbregion deregion atregion administrativearea",
    "country": "country",
    "address": "streetaddress streetname postaladdress",
    "company": "corporation organization localbusiness foodestablishment airline",
    "color": "color",
    "language": "language",
    "food": "food dessert drink",
    "genre": "genre",
    "room": "room",
    "animal": "animal",
    "sport": "sport",
    "weekday": "dayofweek",
    "month": "month",
    "four digits": "fourdigitnumber",
    "code": "alphanumeric ukpostalcode",
    "phone": "phonenumber",
    "email": "email emailaddress",
    "percentage": "percentage",
    "yes or no": "confirmation boolean",
    "query": "searchquery freeforminput literal",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def kind_of(type_name: str) -> str | None:
    """One of `VALUE_TYPES`, or a key of `MADE_UP_VALUES`. None if the type is not built in.

    `AMAZON.DATE` is a "date", and `AMAZON.US_CITY` a "city". What is not listed is a "title".
    """
    if prefix := _PREFIX.match(type_name):
        return _KINDS.get(re.sub(r"[\W_]", "", type_name[prefix.end() :].lower()), "title")
    return None


@cache
def made_up_entries(kind: str, language: str) -> list[Entry]:
    """Values of a kind: in `language` (two letters) where there are any, and else in English."""
    if kind in VALUE_TYPES:
        texts = SAMPLE_VALUES.get(language, SAMPLE_VALUES["en"])[kind]
    else:
        texts = tuple(map(str.strip, MADE_UP_VALUES[kind].split(";")))
    return [Entry(text, text) for text in texts]
