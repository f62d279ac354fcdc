"""Reading a deadline. A model seldom knows the time, so a span from now is taken too."""

import re
from datetime import UTC, datetime, time

from mcp_npc_tasks.board.rules.step import Denial, Words
from mcp_npc_tasks.players.events import iso_time
from mcp_npc_tasks.world.guild.model import DAY, HOUR, MAX_SPAN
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


def read_deadline(text: str, now: int) -> int | Denial:
    deadline = _moment(fold(text), now)
    if deadline is None:
        return _denial("bad_deadline", ("The deadline cannot be read.", "无法识别截止时间。"), now)
    if deadline <= now:
        return _denial("deadline_in_past", ("The deadline has passed.", "截止时间已过。"), now)
    if deadline > now + MAX_SPAN:
        days = MAX_SPAN // DAY
        message = (f"The deadline is over {days} days away.", f"截止时间超过 {days} 天。")
        return _denial("deadline_too_far", message, now)
    return deadline


def _moment(text: str, now: int) -> int | None:
    """A time with no offset is in UTC, and a date alone means the end of that day."""
    if (span := _SPAN.fullmatch(text)) and span[2] in _UNITS:
        return now + round(float(span[1]) * _UNITS[span[2]])
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    if len(text) <= _DATE_LENGTH:
        moment = datetime.combine(moment, time(23, 59, 59))
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _denial(code: str, message: Words, now: int) -> Denial:
    example = iso_time(now + DAY)
    hint = (
        f"Send a span such as 90m, 48h or 7d, or a time such as {example}, a day from now.",
        f"请填写 90m、48h、7d 这样的时长，或 {example}（一天之后）这样的时间。",
    )
    return Denial("validation_failed", code, message, hint, "deadline")
