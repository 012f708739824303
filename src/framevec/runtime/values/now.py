"""The reference time, from which words such as "tomorrow" count."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from framevec._util.errors import DataError, unknown_name

_YEARS = range(1000, 9000)
_ZONE_AT_END = re.compile(r"(?:^|[ \[])([A-Za-z][\w/+-]+)\]?$")


def checked_now(now: datetime | str | None) -> datetime:
    """`now` as a datetime, by default the local time. Raises `DataError` if it is unusable.

    A string is an ISO 8601 time, with or without an offset, which an IANA zone may follow.
    A zone alone stands for the present time there.

    >>> checked_now("2027-01-04T09:00 Europe/Berlin").isoformat()
    '2027-01-04T09:00:00+01:00'
    """
    if now is None:
        return datetime.now()
    try:
        moment = _from_text(now.strip()) if isinstance(now, str) and len(now) < 100 else now
        if isinstance(moment, datetime) and moment.year in _YEARS:
            return moment
    except DataError:
        raise
    except (ValueError, OverflowError):
        pass
    raise DataError(
        f"Cannot use {now!r:.100} as `now`. Give a date and time in the years {_YEARS[0]} to "
        f"{_YEARS[-1]}, such as 2027-01-04T09:00, 2027-01-04T09:00+01:00 or "
        "'2027-01-04T09:00 Europe/Berlin'."
    )


def _from_text(text: str) -> datetime:
    named = _ZONE_AT_END.search(text)
    if named is None:
        return datetime.fromisoformat(text)
    written = text[: named.start()].strip()
    if not written and "/" not in text and text != "UTC":
        raise ValueError(text)
    moment = datetime.fromisoformat(written) if written else datetime.now().astimezone()
    try:
        zone = ZoneInfo(named[1])
    except (KeyError, ValueError, OSError):
        raise unknown_name("time zone", named[1], available_timezones()) from None
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
