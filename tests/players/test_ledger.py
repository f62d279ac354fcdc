from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.rules import MAX_BALANCE
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item
from tests.support import lines, play
from tests.village import ITEMS, village


async def test_a_move_of_many_lines_is_whole_or_nothing(db):
    gems = {f"Gem {number:02}": number + 1 for number in range(40)}
    world = village(items=[*ITEMS, *(Item(name, Kind.MATERIAL, 5, 5) for name in gems)])
    async with play(db, world) as game:
        await game.host.ok("report_progress", event_id="1", gained=lines(gems))
        short = await game.host.refused(
            "rule_violation", "report_progress", event_id="2", lost=lines(gems | {"Gem 38": 40})
        )
        assert short["message"] == "That takes 40 Gem 38, and the purse has 39."
        await game.host.ok("report_progress", event_id="3", lost=lines(dict.fromkeys(gems, 1)))
        assert (await game.ok("get_journal"))["inventory"] == lines(
            {g: n - 1 for g, n in gems.items() if n > 1}
        )

        async def differences(tx):
            return [line async for line in ledger.audit(tx)]

        assert await game.engine.database.read(differences) == []


async def test_a_purse_has_a_top(db):
    async with play(db, village()) as game:
        fortune = lines(gold=10**12) * 200
        for event_id in "12345":
            await game.host.ok("report_progress", event_id=event_id, gained=fortune)
        await game.host.refused(
            "rule_violation", "report_progress", event_id="6", gained=lines(gold=1)
        )
        assert (await game.ok("get_journal"))["purse"]["gold"] == MAX_BALANCE
