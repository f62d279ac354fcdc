"""A loader runs once in a transaction, and its result is never stale."""

from mcp_npc_tasks.players import tables
from mcp_npc_tasks.store.connect import open_database
from mcp_npc_tasks.store.database import read_once


async def test_only_a_write_to_its_table_or_a_lock_loads_again(db):
    loads = []

    @read_once(tables.players)
    async def level_of(tx, player):
        loads.append(player)
        row = await tx.first(tables.PLAYER, player=player)
        return row and row["level"]

    async def work(tx):
        seen = [await level_of(tx, "ann"), await level_of(tx, "bo")]
        await tx.run(tables.SET_AFFINITY, player="ann", npc="Nell", affinity=5)
        seen.append(await level_of(tx, "ann"))
        assert loads == ["ann", "bo"]
        await tx.run(tables.SET_LEVEL, player="ann", level=3)
        seen.append(await level_of(tx, "ann"))
        await tx.lock("player:ann")
        return [*seen, await level_of(tx, "ann")]

    async with open_database(db, "village") as database:
        assert await database.write(work) == [None, None, None, 3, 3]
        assert await database.read(lambda tx: level_of(tx, "ann")) == 3
    assert loads == ["ann", "bo", "ann", "ann", "ann"]
