"""Times as people and their systems write them. One that has two readings is refused."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from kb_agent.files import InputError, excerpt

_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})[./-](\d{1,2})[./-](?:\d{4}|\d{2})(?!\d)")
_ZONE_NAME = re.compile(r"\s([A-Za-z]+(?:/[A-Za-z_-]+)+)$")
_SPELLINGS = (
    (r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4"),  # 2030-01-30-23-59-00
    (r"(?<=\d{4} )(\d{1,2})[_ .]?(\d\d)(?= ?[AP]M$|$)", r"\1:\2"),  # 1159 PM, as in a file's name
    (r"(?:UTC|GMT)(?=[+-]\d)", ""),  # dateutil would read UTC+2 as two hours behind
    (r"^'", ""),  # a spreadsheet's mark of text
)


def parse_time(
    text: str,
    zone: tzinfo,
    *,
    by_default: time | None = None,
    day_first: bool | None = None,
    nearby: tzinfo | None = None,
) -> datetime:
    """A moment, in UTC. `zone` holds if the text names none, and `by_default` if it has no hour.

    An abbreviation such as CST means what it does in the zone `nearby`, or else in `zone`.
    """
    plain = " ".join(text.split())
    for pattern, spelling in _SPELLINGS:
        plain = re.sub(pattern, spelling, plain)
    if named := _ZONE_NAME.search(plain):
        plain, zone = plain[: named.start()], _zone(named[1], text)
    if numeric := _NUMERIC_DATE.search(plain):
        day_first = days_come_first([plain]) if day_first is None else day_first
        if day_first is None and int(numeric[1]) != int(numeric[2]):
            cause = f"{excerpt(text)} may have the day or the month first; write it as 2030-01-31"
            raise InputError(cause)
    moment = _complete(plain, text, zone, nearby or zone, by_default, bool(numeric and day_first))
    if not tz.datetime_exists(moment):
        raise InputError(f"{excerpt(text)} is in the hour that the clocks skip")
    return moment.astimezone(UTC)


def days_come_first(texts: Iterable[str]) -> bool | None:
    """Whether dates such as 01/02/2030 start with the day, if others among them settle it."""
    dates = [found for text in texts if (found := _NUMERIC_DATE.search(text))]
    proofs = {int(d[1]) > 12 for d in dates if int(d[1]) > 12 or int(d[2]) > 12}
    return proofs.pop() if len(proofs) == 1 else None


def written(moment: datetime, zone: tzinfo = UTC) -> str:
    """A moment as text. In UTC, this is the form of nbgrader's timestamp.txt."""
    return moment.astimezone(zone).strftime("%Y-%m-%d %H:%M:%S %Z")


def duration(seconds: float) -> str:
    """Such as "2 days 3 hours", to the minute that has begun."""
    hours, minutes = divmod(-int(-seconds // 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in parts if n)


def _complete(
    plain: str, text: str, zone: tzinfo, nearby: tzinfo, by_default: time | None, day_first: bool
) -> datetime:
    """dateutil fills in what is left out. Reading twice, with other fillings, shows what it was."""

    def zones(name: str | None, offset: int | None) -> tzinfo:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return zone
        offsets = _offsets(nearby).get(name) or _worlds_offsets().get(name, set())
        if len(offsets) != 1:
            raise InputError(f"the zone of {excerpt(text)} is not known; write it as +01:00")
        return timezone(min(offsets))

    try:
        one, other = (
            parser.parse(plain[:100], default=filling, dayfirst=day_first, tzinfos=zones)
            for filling in (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))
        )
    except InputError:
        raise
    except (ValueError, ArithmeticError):
        raise InputError(f"{excerpt(text)} is not a time, as 2030-01-31 23:59 is") from None
    if one.date() != other.date() or not 1970 < one.year < 9000:
        raise InputError(f"{excerpt(text)} needs its year, month and day, as 2030-01-31 has")
    if one.hour == other.hour:
        return one.replace(tzinfo=one.tzinfo or zone)
    if by_default is None:
        raise InputError(f"{excerpt(text)} has no time of day, as 2030-01-31 23:59 has")
    return datetime.combine(one.date(), by_default, one.tzinfo or zone)


def _offsets(*zones: tzinfo) -> dict[str, set[timedelta]]:
    """What each abbreviation, such as EST or EDT, stands for in some zones this year."""
    found: dict[str, set[timedelta]] = {}
    for day in (datetime(datetime.now().year, m, 1, tzinfo=z) for z in zones for m in (1, 7)):
        found.setdefault(day.tzname() or "", set()).add(day.utcoffset() or timedelta())
    return found


@cache
def _worlds_offsets() -> dict[str, set[timedelta]]:
    return _offsets(*map(ZoneInfo, available_timezones()))


def _zone(name: str, text: str) -> tzinfo:
    if (found := tz.gettz(name)) is None:
        raise InputError(f"the zone of {excerpt(text)} is not known; write it as +01:00")
    return found
