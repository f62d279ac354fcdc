"""The log on stderr: JSON lines for a collector, or plain ones for a person."""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from enum import StrEnum

from mcp_npc_tasks.engine.dispatch import Request
from mcp_npc_tasks.engine.replies import Json

logger = logging.getLogger(__name__)

# We log no token ourselves, but a library may quote a header that a client put one in.
_TOKEN = re.compile(r"npct_[A-Za-z0-9_-]+")


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class _Formatter(logging.Formatter):
    def __init__(self, log_format: LogFormat) -> None:
        super().__init__("%(levelname)s %(message)s")
        self._line = _json_line if log_format is LogFormat.JSON else super().format

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub("[token]", self._line(record))


def _json_line(record: logging.LogRecord) -> str:
    """A record's `fields`, given through `extra`, become keys of the line."""
    line = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "pid": record.process,
        "message": record.getMessage(),
        **getattr(record, "fields", {}),
    }
    if record.exc_info:
        line["traceback"] = logging.Formatter().formatException(record.exc_info)
    return json.dumps(line, ensure_ascii=False)


def start_logging(log_format: LogFormat) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(log_format))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("mcp_npc_tasks").setLevel(logging.INFO)


async def log_call(request: Request, reply: Json) -> None:
    """Logs a call without its arguments, which hold what players said."""
    fields = {"player": request.caller.player, "tool": request.tool, "status": reply["status"]}
    logger.info("%(player)s called %(tool)s: %(status)s", fields, extra={"fields": fields})
