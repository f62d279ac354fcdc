"""Who is calling: from flags, a token or `_meta`, and never from a model's arguments."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from mcp_npc_tasks.calls.call import Caller
from mcp_npc_tasks.calls.replies import Refusal
from mcp_npc_tasks.engine.admission import printable
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.players.rules import MAX_PLAYER_ID, PLAYER_ID_RULE, is_player_id
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World

PLAYER_KEY, NPC_KEY, ROLE_KEY = "npc-tasks/player", "npc-tasks/npc", "npc-tasks/role"
LANG_KEY = "npc-tasks/lang"


class Role(StrEnum):
    PLAYER = "player"
    HOST = "host"
    OPERATOR = "operator"


class Trust(Enum):
    """What a connection may say in `_meta`."""

    LOCAL = auto()  # any player, NPC and role
    TOKEN = auto()  # with the host's role, any player or NPC and its own roles; else nothing
    ONE_PLAYER = auto()  # only the NPC


@dataclass(frozen=True)
class Credentials:
    """What the connection itself has established."""

    caller: Caller
    trust: Trust = Trust.LOCAL


def named_caller(world: World, player: str, npc: str | None, role: str) -> Caller:
    """The caller that a program or the command line names, who is trusted."""
    if not is_player_id(player):
        raise UserError(
            f"The player (--player) must be {PLAYER_ID_RULE.format(most=MAX_PLAYER_ID)}."
        )
    if role not in list(Role):
        raise UserError(f"The role must be one of: {', '.join(Role)}.")
    found = world.npcs.find(npc) if npc else None
    if npc and found is None:
        near = ", ".join(world.npcs.nearest_or_first(npc))
        raise UserError(f"{world.name} has no NPC {npc!r} (--npc). Try: {near}.")
    return Caller(player, found.name if found else None, frozenset({"player", role}))


def identify(world: World, credentials: Credentials, meta: Mapping[str, Any]) -> Caller:
    """The caller of one request. Refuses a `_meta` key that is wrong or not allowed."""
    own = credentials.caller
    player, npc, role = (meta.get(key) for key in (PLAYER_KEY, NPC_KEY, ROLE_KEY))
    if player is None and npc is None and role is None:
        return own
    is_token = credentials.trust is Trust.TOKEN
    if credentials.trust is Trust.ONE_PLAYER and not (player is None and role is None):
        raise Refusal(
            "forbidden",
            world.tell(
                "This server serves one player, so _meta may name neither a player nor a role."
            ),
            world.tell("Call again without those keys."),
        )
    if is_token and "host" not in own.roles:
        raise Refusal(
            "forbidden",
            world.tell("Only a host token may name a player, an NPC or a role in _meta."),
            world.tell("Call again without those keys."),
        )
    grantable = own.roles if is_token else frozenset(Role)
    if role is not None and not (isinstance(role, str) and role in grantable):
        raise bad_key(world, ROLE_KEY, ", ".join(sorted(grantable)))
    # A game names the player or NPC in the calls that it passes on from its model, and a model
    # must not get the token's powers because the game forgot to give them up.
    is_players = role == "player" or (is_token and not (player is None and npc is None))
    roles = {"player", role or "player", *(() if is_players else own.roles)}
    return Caller(
        own.player if player is None else _player(world, player),
        own.npc if npc is None else _npc(world, npc),
        frozenset(roles),
    )


def _player(world: World, value: Any) -> str:
    player = str(value) if type(value) is int else value
    if not isinstance(player, str) or not is_player_id(player):
        raise bad_key(world, PLAYER_KEY, world.tell(PLAYER_ID_RULE, most=MAX_PLAYER_ID))
    return player


def _npc(world: World, value: Any) -> str:
    name = value[: MAX_NAME_LENGTH + 1] if isinstance(value, str) else ""
    if npc := world.npcs.find(name):
        return npc.name
    examples = ", ".join(world.npcs.nearest_or_first(printable(name)))
    raise bad_key(world, NPC_KEY, world.tell("an NPC, such as {examples}", examples=examples))


def bad_key(world: World, key: str, allowed: str) -> Refusal:
    return Refusal(
        "forbidden",
        world.tell("_meta {key} must be: {allowed}.", key=key, allowed=allowed),
        world.tell("The game must correct it and call again."),
    )
