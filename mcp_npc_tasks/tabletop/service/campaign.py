"""The caller's campaign: its roster, dice and scene, loaded and saved as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.players.display_names import names_of
from mcp_npc_tasks.players.events import record_event
from mcp_npc_tasks.players.rules import player_account, saved_or_starting
from mcp_npc_tasks.players.tables import PLAYER
from mcp_npc_tasks.store.database import Row, Transaction, read_once
from mcp_npc_tasks.store.schema import codec
from mcp_npc_tasks.tabletop import tables
from mcp_npc_tasks.tabletop.rules.dice import Dice
from mcp_npc_tasks.tabletop.rules.roster import Roster, SheetChanges, player_sheet
from mcp_npc_tasks.world.ruleset.model import Ruleset
from mcp_npc_tasks.world.ruleset.scene import Happening, Scene, pass_time, place_of

SHARED = "table:"  # before a table's name; a player's own campaign has their account as its id


@dataclass
class Campaign:
    id: str
    roster: Roster
    dice: Dice
    rolls: int
    scene: Scene
    is_stored: bool

    @property
    def rules(self) -> Ruleset:
        return self.roster.rules

    @property
    def table(self) -> str | None:
        return self.id.removeprefix(SHARED) if self.id.startswith(SHARED) else None

    def place_of(self, player: str) -> str | None:
        return place_of(self.rules, self.scene, self.roster.players[player])


def sheet_changes(stored: str | None) -> SheetChanges | None:
    return codec(SheetChanges).validate_json(stored) if stored else None


async def lock_campaign(call: Call, id: str) -> None:
    await call.tx.lock(f"campaign:{id}")


@read_once(tables.campaigns, tables.seats)
async def _stored(tx: Transaction, player: str) -> Sequence[Row]:
    return await tx.all(tables.CAMPAIGN_OF_PLAYER, player=player, own=player_account(player))


async def open_campaign(call: Call) -> Campaign:
    """Loads the caller's campaign, or begins it. In a write, it stays locked."""
    rules, rows = call.world.ruleset, await _stored(call.tx, call.caller.player)
    assert rules is not None  # or the toolset would not be offered
    id = rows[0]["here"]
    # A player's own campaign is under the player's lock, which a write already holds.
    if call.tx.writable and id.startswith(SHARED):
        await lock_campaign(call, id)
        rows = await _stored(call.tx, call.caller.player)
    seats = {row["player"]: row["sheet"] for row in rows if row["player"]}
    names = await names_of(call.tx, seats) if id.startswith(SHARED) else {}
    players = {
        player: player_sheet(rules, player, names.get(player), sheet_changes(seats.get(player)))
        for player in sorted({*seats, call.caller.player})
    }
    roster, row = Roster(call.world, rules, players), rows[0]
    if row["id"]:
        dice = Dice(bytes.fromhex(row["seed"]), row["draws"])
        scene = codec(Scene).validate_json(row["scene"])
        return Campaign(id, roster, dice, row["rolls"], scene, True)
    return Campaign(id, roster, Dice(call.options.new_seed(id)), 0, Scene(rules.start), False)


async def game_minutes(call: Call) -> tuple[int, str]:
    """The clock of the caller's campaign, as it was last saved, and that campaign's id."""
    assert call.world.ruleset is not None
    row = (await _stored(call.tx, call.caller.player))[0]
    start = call.world.ruleset.start
    return codec(Scene).validate_json(row["scene"]).minutes if row["id"] else start, row["here"]


async def save_campaign(call: Call, campaign: Campaign) -> None:
    await call.tx.run(
        tables.SAVE_CAMPAIGN,
        id=campaign.id,
        seed=campaign.dice.seed.hex(),
        draws=campaign.dice.drawn,
        rolls=campaign.rolls,
        scene=to_json(campaign.scene).decode(),
    )


async def with_levels(call: Call, campaign: Campaign) -> Roster:
    """The roster with each player's level. Most rolls ignore it, so it is read on request."""
    start, roster = call.options.start, campaign.roster
    query = tables.PROGRESS_OF_SEATED if campaign.table else PLAYER
    rows = await call.tx.all(query, campaign=campaign.id, player=call.caller.player)
    stored = {row["player"]: (row["chapter"], row["level"]) for row in rows}
    players = {}
    for id, sheet in roster.players.items():
        _, level = saved_or_starting(call.world, start, *stored.get(id, (None, None)))
        players[id] = replace(sheet, level=level)
    return replace(roster, players=players)


async def spend_time(call: Call, campaign: Campaign, minutes: int) -> Sequence[Happening]:
    seated = campaign.roster.players
    campaign.scene, happenings = pass_time(campaign.rules, campaign.scene, minutes, seated)
    for event in happenings:
        await record_event(
            call.tx,
            call.now,
            "world_event",
            call.caller.player,
            table=campaign.table,
            event=event.id,
            label=event.label,
            result=event.result,
        )
    return happenings
