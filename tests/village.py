"""A small world with one example of everything that a rule can turn on."""

from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Difficulty, Kind, Role
from mcp_npc_tasks.world.model import Chapter, Item, ItemLine, Npc, Stage, World
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.settings import Settings
from tests.support import lines

ANY = dict.fromkeys(Difficulty, 1)
ITEMS = [
    Item("gold", Kind.GOLD, 1, 1, aliases=("金币", "coins")),
    Item("xp", Kind.XP, 1, 1, aliases=("经验值",)),
    Item("k_points", Kind.K_POINTS, 100, 1),
    Item("Potion", Kind.MEDICINE, 500, 20, tags="healing", aliases=("药水",)),
    Item("Greater Potion", Kind.MEDICINE, 2_000, 10, tags="healing", aliases=("大药水",)),
    Item("Iron Ore", Kind.MATERIAL, 1_000, 100),
    Item("9mm Rounds", Kind.AMMO, 100, 50),
    Item("Meteor Shard", Kind.MATERIAL, 1, 5),
    Item("Bread", Kind.FOOD, 100, 30, crafted=True),
    Item("Old Map", Kind.INTEL, 5_000, 3),
    Item("Royal Decree", Kind.INTEL, 100_000, 1),
    Item("Dagger", Kind.WEAPON, 5_000, 2, level=1),
    Item("Bow", Kind.WEAPON, 6_000, 2, level=1),
    Item("Runeblade", Kind.WEAPON, 20_000, 2, level=30),
    Item("Gilded Plate", Kind.ARMOR, 95_000, 2, level=5),
]
STAGES = [
    Stage("Mine", "Hills", 1, ANY, (ItemLine("Iron Ore", 4), ItemLine("Old Map", 1))),
    Stage("Meadow", "Hills", 1, {Difficulty.EASY: 1}),
    Stage("Deep Mine", "Hills", 1, ANY, after=("Mine",)),
    Stage(
        "Crypt", "Marsh", 1, {Difficulty.EASY: 1, Difficulty.ADVENTURE: 8}, (ItemLine("Potion", 2),)
    ),
    Stage("Yard", "Village", 1, {Difficulty.EASY: 1}),
    Stage("Castle", "Marsh", 2, ANY),
    Stage("Moon", "Sky", None, ANY),
]
NPCS = [
    Npc(
        "Smith",
        Role.MERCHANT,
        "Gruff. Fair.",
        ("Blacksmith",),
        ("calm", "angry"),
        shop=("Dagger", "Runeblade", "Potion"),
        spar_stage="Yard",
        aliases=("铁匠",),
    ),
    Npc("Elder", Role.SENIOR, "Slow to speak.", ("Village Elder",), ("calm",), affinity=30),
    Npc("Ghost", faction="secret"),
    Npc("Wraith", faction="secret"),
]
CHAPTERS = (
    Chapter(1, "Spring", 1, 10),
    Chapter(2, "Summer", 5, 20, after=("Deep Mine",)),
    Chapter(3, "Autumn", 15, 30),
    Chapter(4, "Winter", 25, 40),
)
NO_LIMITS = dict.fromkeys(
    ["active_quests", "daily_value", "daily_talk_quests", "daily_affinity"], False
)
# Round figures: a stage pays 20,000 to 60,000, and an errand up to 30,000, as often as asked.
FIGURES = {
    "npcs": {"hidden_factions": ["secret"]},
    "budget": {"pricing": "band"},
    "effort": {"errand": 0.75, "errands_a_day": 100, "repeat": 1},
}


def village(language=Language.EN, items=ITEMS, stages=STAGES, npcs=NPCS, **settings):
    return World(
        id="village",
        name="Village",
        format="pack",
        folder=Path("village"),
        content_language=language,
        language=language,
        settings=Settings.with_defaults(FIGURES | settings),
        items=Index(items),
        stages=Index(stages),
        npcs=Index(npcs),
        chapters=CHAPTERS,
    )


VILLAGE = village()


def errand(task_type="greet", gold=20_000, **terms):
    """Arguments for draft_agent_task."""
    return {"task_type": task_type, "title": "An errand", "rewards": lines(gold=gold)} | terms


def haggle(draft, gold=None, **changes):
    """Arguments for update_task_draft."""
    rewards = {"rewards": lines(gold=gold)} if gold else {}
    return {"draft_id": draft["draft_id"], "modify_fields": rewards | changes}
