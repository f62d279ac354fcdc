from tests.support import lines, play
from tests.village import VILLAGE


async def test_a_call_that_sets_nothing_says_so_and_the_inventory_can_be_cleared(sqlite_db):
    async with play(sqlite_db, VILLAGE) as game:
        item = next(i.name for i in VILLAGE.items.values() if i not in VILLAGE.currencies.values())
        await game.host.ok("set_player_state", inventory=lines({item: 2}, gold=5))
        before = await game.stored()
        for sent in ({}, {"inventory": ""}, {"npc": "Smith", "clear_inventory": False}):
            assert "Nothing was set" in (await game.host.ok("set_player_state", **sent))["next"]
        assert await game.stored() == before
        assert (await game.host.ok("set_player_state", affinity=0, npc="Smith"))["next"] == "Saved."
        assert item in str(await game.ok("get_journal"))
        await game.host.ok("set_player_state", clear_inventory=True)
        journal = await game.ok("get_journal")
        assert item not in str(journal)
        assert "gold" in str(journal)
