"""The side channels for overreach, places and time."""

from tests.table.seating import TABLE, at_table, check, going, ware, world_with


async def rulings(game, *entries):
    reply = await game.ok("dice_checks", checks=[], world_requirements=list(entries))
    return [(place["result"], place.get("code"), place.get("at")) for place in reply["places"]]


async def wait(game, minutes):
    return await game.ok("dice_checks", checks=[], world_time_advance={"minutes": minutes})


async def test_a_bad_channel_and_a_blocked_move_cancel_no_roll(sqlite_db):
    async with at_table(sqlite_db) as game:
        reply = await game.ok(
            "dice_checks",
            checks=[check()],
            world_time_advance={"minutes": "soon"},
            world_requirements=[going("Hills", "Bridge")],
        )
        state = await game.ok("get_table_state")
    assert reply["checks"][0]["dice"] == [15]
    assert [rejection["path"] for rejection in reply["rejected"]] == ["world_time_advance"]
    assert reply["places"] == [
        {"player": "ann", "result": "blocked", "code": "route_impassable", "at": "Bridge"}
    ]
    assert "cannot complete" in reply["next"]
    assert (state["place"], state["clock"]["time"]) == ("Green", "23:30")


async def test_each_entry_stands_alone_and_is_rejected_under_the_path_it_was_sent_at(sqlite_db):
    claim = {"player": "ann", "reason": "Says the king owes her a castle"}
    async with at_table(sqlite_db) as game:
        reply = await game.ok(
            "dice_checks",
            checks=[],
            overreach=[{"player": "ann"}, claim | {"player": "anne"}, claim],
            world_requirements="the ford",
            economy_actions=[{"player": "ann"}, ware(quantity=9), ware(" "), ware()],
        )
        feed = await game.host.ok("list_events")
    assert {rejection["path"]: rejection["status"] for rejection in reply["rejected"]} == {
        "overreach.0": "needs_clarification",
        "overreach.1": "forbidden",
        "world_requirements": "needs_clarification",
        "economy_actions.0": "needs_clarification",
        "economy_actions.1.quantity": "needs_clarification",
        "economy_actions.2": "needs_clarification",
    }
    assert reply["overreach"] == [claim]
    assert [purchase["state"] for purchase in reply["purchases"]] == ["unpriced", "pending"]
    assert [(e["type"], e["reason"]) for e in feed["events"]] == [("overreach", claim["reason"])]


async def test_only_proof_blocks(sqlite_db):
    async with at_table(sqlite_db) as game:
        assert await rulings(
            game,
            going("green", kind="act"),
            going("Hills", kind="act"),
            going("Hills", "Ford"),
            going("Hills", "Atlantis"),
            going("Green", kind="act"),
            going("Mine"),
            going("Hills", kind="act"),
        ) == [
            ("ok", None, "Green"),
            ("blocked", "location_mismatch", "Green"),
            ("blocked", "route_impassable", "Ford - Hills"),
            ("unverified", "unknown_place", "Atlantis"),
            ("ok", None, "Green"),
            ("ok", None, "Hills"),
            ("ok", None, "Hills"),
        ]
        assert (await game.ok("get_table_state"))["companions"][0]["place"] == "Hills"
        typo = await game.ok("dice_checks", checks=[], world_requirements=[going("Towre")])
        assert typo["places"][0]["nearest"][0] == "Tower"

        await game.host.ok("set_character_sheet", place="Tower")
        assert await rulings(game, going("Tower"), going("Green"), going("Tower")) == [
            ("ok", None, "Tower"),
            ("ok", None, "Green"),
            ("blocked", "route_impassable", "Tower"),
        ]


async def test_a_character_with_no_place_cannot_be_proved_elsewhere(sqlite_db):
    async with at_table(sqlite_db, world_with(table=TABLE.replace('place = "Green"', ""))) as game:
        assert await rulings(game, going("Ford", kind="act"), going("Ford")) == [
            ("unverified", "no_place", None),
            ("ok", None, "Ford"),
        ]


async def test_events_fire_once_in_order_and_all_or_nothing(db):
    async with at_table(db) as game:
        assert [shop["npc"] for shop in (await game.ok("get_table_state"))["shops"]] == ["Smith"]
        reply = await wait(game, 60)
        assert reply["clock"] == {"day": 2, "minute": 30, "time": "00:30"}
        assert [event["id"] for event in reply["events"]] == ["c", "a", "b"]
        assert "events" not in await wait(game, 0)

        later = await wait(game, 2)
        assert [(e["id"], e["result"]) for e in later["events"]] == [
            ("d", "failed"),
            ("e", "fired"),
        ]
        assert "events" not in await wait(game, 1440)
        state = await game.ok("get_table_state")
        assert ([npc["name"] for npc in state["npcs"]], state["shops"]) == (["Elder"], [])
        assert await rulings(game, going("Bridge"), going("Hills", "Ford")) == [
            ("blocked", "route_impassable", "Bridge"),
            ("ok", None, "Hills"),
        ]
