"""A PostgreSQL URL, taken apart so that its password is never shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, urlencode

from mcp_npc_tasks.errors import UserError

DEFAULT_POOL_SIZE = 10
URL_ADVICE = (
    "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? # in the password as %40 %2F %3F %23."
)
# A stray @ means that a password ran over its bounds, and any part might then be a piece of it.
_URL = re.compile(
    r"[\w+]+://(?:(?P<user>[^:@/?#]*)(?P<password>:[^@/?#]*)?@)?"
    r"(?P<hosts>(?:(?:\[[^]@]*\]|[^:@/?#,]*)(?::[0-9]{1,5})?,?){1,8}+)"
    r"(?P<database>/[^@?#]*)?(?:\?(?P<query>[^@#]*))?"
)


@dataclass(frozen=True)
class Address:
    dsn: str = field(repr=False)
    label: str  # for messages
    pool_size: int


def parse_address(url: str) -> Address:
    parts = _URL.fullmatch(url.strip())
    if parts is None:
        raise UserError(f"The PostgreSQL URL cannot be read. {URL_ADVICE}")
    user, password, hosts, database, query = parts.groups("")
    settings = dict(parse_qsl(query))
    pool_size = settings.pop("pool_size", str(DEFAULT_POOL_SIZE))
    if not re.fullmatch("[1-9][0-9]{0,2}", pool_size):
        raise UserError("pool_size in the PostgreSQL URL must be a number from 1 to 999.")
    login = f"{user}{quote(password, safe=':%')}@" if user or password else ""
    return Address(
        dsn=f"postgresql://{login}{hosts}{database}?{urlencode(settings)}",
        label=f"postgresql://{user and f'{user}@'}{hosts}{database}",
        pool_size=int(pool_size),
    )
