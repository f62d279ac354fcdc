"""The table's tools, at a table of eight in the built-in world."""

from benchmarks.harness import READ, WRITE, Json, Stopwatch, rounds, scratch, serve

PLAYERS = [f"player{number}" for number in range(8)]


def check(player: str) -> Json:
    return {"player": player, "attribute": "dex", "skill": "athletics", "target": 15}


def weighed(player: str) -> Json:
    """With every fact that has to be weighed, and help."""
    return check(player) | {
        "reason": "Climbs the mast",
        "dc_reason": "The mast is bare",
        "modifier": -2,
        "modifier_reason": "A gust of wind",
        "advantage": "disadvantage",
        "advantage_reason": "One arm is in a sling",
        "assist": ["Limpet"],
    }


def main() -> None:
    ware = {"player": PLAYERS[0], "type": "purchase", "target": "Driftwood", "amount": "200"}
    channels = {
        "checks": [check(PLAYERS[0])],
        "world_requirements": [{"player": PLAYERS[0], "kind": "move", "location": "Harbour"}],
        "world_time_advance": {"minutes": 10},
        "economy_actions": [ware | {"unit": "gold", "price_source": "gm_narrated"}],
    }
    with (
        scratch() as folder,
        serve(folder / "table.sqlite", "--player", PLAYERS[0]) as server,
        Stopwatch() as watch,
    ):
        for player in PLAYERS:
            server.call("seat_player", {"table": "eight"}, player=player, role="host")
        purse = {"inventory": [{"item_name": "gold", "count": 10**9}]}
        server.call("set_player_state", purse, role="host")
        for _ in range(rounds(200)):
            for label, make in (("8 checks", check), ("8 checks, every field", weighed)):
                checks = {"checks": [make(player) for player in PLAYERS]}
                watch.time(
                    server, "dice_checks", checks, target=WRITE, label=f"dice_checks, {label}"
                )
            label = "dice_checks, 1 check and 3 channels"
            reply = watch.time(server, "dice_checks", channels, target=WRITE, label=label)
            decision = {"proposal_id": reply["purchases"][0]["proposal_id"], "decision": "accept"}
            watch.time(server, "settle_purchase", decision, target=WRITE)
            stage = {"stage_name": "Crab Flats", "difficulty": "easy"}
            watch.time(server, "attempt_stage", stage, target=WRITE)
            watch.time(server, "get_table_state", {}, target=READ)
            watch.time(server, "get_roll_log", {}, target=READ)
        watch.report("The table")


if __name__ == "__main__":
    main()
