"""Reading a deadline. A model seldom knows the time, so a span from now is taken too."""

import re
from datetime import UTC, datetime, time

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.players.rules import iso_time
from mcp_npc_tasks.world.guild import DAY, HOUR, MAX_SPAN
from mcp_npc_tasks.world.names import fold

_SPELLINGS = {
    60: "m min mins minute minutes 分钟",
    HOUR: "h hr hrs hour hours 小时",
    DAY: "d day days 天",
    7 * DAY: "w week weeks 周",
}
_UNITS = {word: seconds for seconds, words in _SPELLINGS.items() for word in words.split()}
_SPAN = re.compile(r"(?:in )?([+-]?[0-9]+(?:\.[0-9]+)?) ?(\w+?)后?")
_DATE_LENGTH = len("2027-01-15")


def read_deadline(text: str, now: int, language: Language = Language.EN) -> int | Violation:
    deadline, tell = _moment(fold(text), now), language.tell
    if deadline is None:
        return _fault("bad_deadline", tell("The deadline cannot be read."), now, language)
    if deadline <= now:
        return _fault("deadline_in_past", tell("The deadline has passed."), now, language)
    if deadline > now + MAX_SPAN:
        days = MAX_SPAN // DAY
        message = tell("The deadline is over {days} days away.", days=days)
        return _fault("deadline_too_far", message, now, language)
    return deadline


def _moment(text: str, now: int) -> int | None:
    """Reads a span or a time: in UTC without an offset, and a date alone as that day's end."""
    if (span := _SPAN.fullmatch(text)) and span[2] in _UNITS:
        return now + round(float(span[1]) * _UNITS[span[2]])
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    if len(text) <= _DATE_LENGTH:
        moment = datetime.combine(moment, time(23, 59, 59))
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _fault(code: str, message: str, now: int, language: Language) -> Violation:
    example, tell = iso_time(now + DAY), language.tell
    hint = tell(
        "Send a span such as 90m, 48h or 7d, or a time such as {example}, a day from now.",
        example=example,
    )
    return Violation(code, "deadline", message, hint)
