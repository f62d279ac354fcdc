"""The built-in world, from a new player to its last stage, with pay by band."""

from itertools import count

from tests.support import Clock, builtin, lines, play, publish, stage


async def test_quests_alone_open_every_chapter(db):
    world, clock, done = builtin(), Clock(), []
    async with play(db, clock=clock, npc="Captain Marrow", pricing="band") as game:
        for number in count():
            player = await game.ok("talk_to_npc")
            name = next_stage(world, player["chapter"], player["level"], done)
            gold, xp = 30_000 * player["chapter"], 8_000 * player["chapter"]
            terms = {"finish_requirements": stage(name), "rewards": lines(gold=gold, xp=xp)}
            task = await publish(game, task_type="clear_stage", title=name, **terms)
            await game.host.ok("report_progress", event_id=f"run-{number}", cleared=stage(name))
            await game.ok("turn_in_task", task_id=task["task_id"])
            clock.advance(days=1)
            done.append(name)
            if name == "Race of the First Wave":
                break
            assert number < 30
    assert len(done) >= 20


def next_stage(world, chapter, level, done):
    """The newest open stage, and one not yet cleared if there is any."""
    return max(
        (entry.name not in done, entry.chapter, entry.levels["easy"], entry.name)
        for entry in world.stages.values()
        if entry.chapter <= chapter
        and entry.levels["easy"] <= level
        and set(entry.after) <= set(done)
    )[-1]
