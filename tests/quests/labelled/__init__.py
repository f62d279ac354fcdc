"""Model-labelled lines of speech, the terms that they are said of, and how the rule does on them.

`python -m tests.quests.labelled` prints the figures, and each line that the rule gets wrong.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.agreement import strays
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.model import Item, ItemLine, Npc, Stage, Target
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.step import Step
from mcp_npc_tasks.world.written import QuestObject
from tests.support import builtin
from tests.village import village


def foes(*names):
    return Index(Target(name, ("defeat",)) for name in names)


def goods(counts):
    return tuple(ItemLine(*line) for line in counts.items())


def terms(rewards, *steps, **more):
    return Terms("story", rewards=goods(rewards), steps=steps, **more)


watch = partial(terms, get_npc="Captain Marrow")
HARBOUR = replace(builtin(), targets=foes("Giant Crab", "Reef Wolf"))
WARES = "M1911 AK47 急救包 抗生素 弹簧 资料 玻璃 匕首 牛肉罐头 醋 强化石"
PLACES = "医院 地铁站 超市废墟 郊区 突围 芦苇荡"
RUINS = replace(
    village(
        Language.ZH,
        [
            Item("金币", Kind.GOLD, 1, 1),
            Item("经验值", Kind.XP, 1, 1),
            *(Item(name, Kind.MATERIAL, 100, 20) for name in WARES.split()),
        ],
        [Stage(name, "废城", 1, {"easy": 1}) for name in PLACES.split()],
        [Npc("老周"), Npc("阿梅"), Npc("铁头")],
    ),
    targets=foes("僵尸", "野狼"),
)
SCENES = {
    "crabs": (
        HARBOUR,
        terms({"gold": 10_500, "xp": 2000, "Kelp Bandage": 3}, Step("defeat", "Giant Crab", 8)),
    ),
    "rope": (
        HARBOUR,
        terms(
            {"gold": 6000, "Watch Cutlass": 1},
            Step("clear", "Stranded Pier", difficulty="easy"),
            Step("hand_in", "Tarred Rope", 5),
        ),
    ),
    "letter": (
        HARBOUR,
        terms(
            {"gold": 2500},
            get_npc="Mother Tansy",
            finish_npc="Odo Finch",
            reward_choices=goods({"Oilskin Coat": 1, "Signal Flares": 6}),
            quest_object=QuestObject("Sealed Letter"),
            deadline_minutes=120,
        ),
    ),
    "watch crabs": (builtin(), watch({"gold": 4000}, Step("defeat", "Giant Crab", 8))),
    "watch flats": (
        builtin(),
        watch(
            {"gold": 5500, "xp": 350, "Kelp Bandage": 3},
            Step("clear", "Crab Flats", difficulty="easy"),
            Step("hand_in", "Crab Meat", 5),
        ),
    ),
    "watch letter": (
        builtin(),
        watch(
            {"gold": 4500},
            Step("clear", "Stranded Pier", difficulty="easy"),
            finish_npc="Odo Finch",
            quest_object=QuestObject("Sealed Letter"),
            deadline_minutes=120,
        ),
    ),
    "no terms": (HARBOUR, None),
    "医院": (RUINS, terms({"金币": 10_500, "M1911": 1}, Step("clear", "医院", difficulty="easy"))),
    "弹簧": (
        RUINS,
        terms(
            {"金币": 3000, "经验值": 1500, "急救包": 2},
            Step("hand_in", "弹簧", 5),
            Step("defeat", "野狼", 8),
        ),
    ),
    "家书": (
        RUINS,
        terms(
            {"金币": 800},
            get_npc="老周",
            finish_npc="阿梅",
            reward_choices=goods({"匕首": 1, "抗生素": 3}),
            quest_object=QuestObject("家书"),
            deadline_minutes=120,
        ),
    ),
    "没有条款": (RUINS, None),
}
FILES = sorted(Path(__file__).parent.glob("*.txt"))


def judged(path):
    """The true lines and the misleading ones, each with whether the rule lets it pass."""
    lines = {"+": {}, "-": {}}
    for row in path.read_text(encoding="utf-8").splitlines():
        if row.startswith("["):
            scene, _, label = row[1:].partition("]")
            world, agreed = SCENES[scene]
        elif row[:1] in lines:
            lines[row[0]][row[2:]] = not strays(world, row[2:], agreed, is_label=bool(label))
    return lines["+"], lines["-"]
