"""The arguments of the quest tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from mcp_npc_tasks.calls.arguments import (
    INDEPENDENT,
    KEYS_BESIDE,
    Arguments,
    ItemLines,
    Name,
    Reference,
    RequirementArgument,
    StepArgument,
    UiHint,
    about,
    ask,
    needed_with,
    one_of,
    refusing,
    shown_if,
    synonyms,
)
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.quests.records import Status
from mcp_npc_tasks.quests.rules.notes import MAX_NOTE
from mcp_npc_tasks.quests.rules.terms import MAX_CHOICES, MAX_LINES, MAX_TITLE
from mcp_npc_tasks.world.settings import MAX_STEPS

TaskTypeArgument = Annotated[
    str,
    about("What the player does.", "玩家要做什么。"),
    one_of("task_types"),
    ask("What kind of quest is it?", "这是什么类型的任务？"),
]
Title = Annotated[
    str, Field(max_length=MAX_TITLE), ask("What is the quest called?", "任务叫什么名字？")
]
DraftId = Annotated[Reference, ask("Which draft?", "是哪一份草案？")]
Keywords = Annotated[Sequence[Name], Field(max_length=12)]
Lines = Annotated[ItemLines, Field(max_length=MAX_LINES)]
Minutes = Annotated[int, Field(ge=0, le=10**7)]
Choices = Annotated[ItemLines, Field(max_length=MAX_CHOICES)]
DraftVersion = Annotated[int, Field(ge=0)]
Seal = Annotated[Reference, about("Of the terms the player saw.", "玩家所见条款的 seal。")]
IN_STORIES = shown_if("has_stories")
WITH_WRITTEN = shown_if("has_written")
# A written quest brings its own terms and words.
_OWN_TERMS = needed_with("task_type", "rewards")
_OWN_WORDS = needed_with("description", "get_dialogue", "finish_dialogue")
# A draft and its changes take the same synonyms.
_AS_STAGES = synonyms("requirements", "stages")
_AS_HANDED_IN = synonyms("submit_items")
_AS_SHOWN = synonyms("contain_items")
_AS_STEPS = synonyms("objectives")


class StageLine(RequirementArgument):
    count: Annotated[int, Field(ge=1), shown_if(None)] = 1  # to be refused, and not dropped


class ObjectArgument(Arguments):
    name: Name = ""
    description: Annotated[str, Field(max_length=300)] = ""
    found_at: Name = ""


Stages = Annotated[Sequence[StageLine], Field(max_length=8)]
StepList = Annotated[Sequence[StepArgument], Field(max_length=MAX_STEPS)]


class Talk(Arguments):
    npc: Name | None = None
    topic: Annotated[
        str, Field(max_length=300), about("Recalls older notes.", "唤起更早的记录。"), INDEPENDENT
    ] = ""


class Note(Arguments):
    note: Annotated[
        str,
        Field(max_length=MAX_NOTE),
        synonyms("text"),
        ask("What is to be remembered?", "要记住什么？"),
    ]


class Subject(Arguments):
    name: Annotated[Name, synonyms("query"), ask("What is it called?", "要查什么？")]


class RewardTypes(Arguments):
    # Models put them in the wrong one of the two lists, which changes nothing of what they mean.
    regular: Annotated[
        Sequence[Annotated[str, one_of("regular_rewards")]], Field(max_length=16)
    ] = ()
    optional: Annotated[
        Sequence[Annotated[str, one_of("optional_rewards")]], Field(max_length=16)
    ] = ()


class Prepare(Arguments):
    task_type: TaskTypeArgument
    reward_types: Annotated[
        RewardTypes, about("What the player gets.", "玩家得到什么。"), KEYS_BESIDE
    ] = RewardTypes()
    requirement_keywords: Keywords = ()
    reward_keywords: Keywords = ()
    ui_hint: UiHint = None


class NewDraft(Arguments):
    quest: Annotated[
        Name, about("From can_offer. Send it alone.", "取自 can_offer。只填这一项。"), WITH_WRITTEN
    ] = ""
    task_type: Annotated[TaskTypeArgument, _OWN_TERMS] = ""
    title: Annotated[Title, _OWN_TERMS] = ""
    rewards: Annotated[
        Lines, ask("What does the quest pay?", "任务的奖励是什么？"), _OWN_TERMS
    ] = ()
    finish_requirements: Annotated[
        Stages, about("Stages to clear.", "要通关的关卡。"), _AS_STAGES
    ] = ()
    finish_submit_items: Annotated[Lines, about("Handed in.", "要上交。"), _AS_HANDED_IN] = ()
    finish_contain_items: Annotated[
        Lines, about("Shown and kept.", "只出示，不上交。"), _AS_SHOWN
    ] = ()
    get_npc: Annotated[Name, about("Default: the giver.", "默认：发布者。")] = ""
    finish_npc: Annotated[
        Name, about("Where it ends. Default: the giver.", "交付对象。默认：发布者。")
    ] = ""
    ui_hint: UiHint = None
    steps: Annotated[
        StepList,
        about("What to do; can replace the finish_ lists.", "要做的事；可代替 finish_ 列表。"),
        IN_STORIES,
        _AS_STEPS,
    ] = ()
    in_order: Annotated[bool, IN_STORIES] = False
    quest_object: Annotated[
        ObjectArgument | None,
        about(
            "Name it freely. Given now, or found_at a step's target.",
            "名称自拟。当场交给玩家，或 found_at 某步的目标。",
        ),
        IN_STORIES,
    ] = None
    deadline_minutes: Annotated[
        Minutes, about("Game time. 0: none.", "游戏时间。0：不限。"), IN_STORIES
    ] = 0
    follows: Annotated[
        Reference, about("A finished task_id.", "已完成的 task_id。"), IN_STORIES
    ] = ""
    reward_choices: Annotated[
        Choices, about("The player picks one.", "玩家任选其一。"), shown_if("has_choices")
    ] = ()


class Changes(Arguments):
    title: Title | None = None
    rewards: Annotated[Lines | None, synonyms("reward")] = None
    finish_requirements: Annotated[Stages | None, _AS_STAGES] = None
    finish_submit_items: Annotated[Lines | None, _AS_HANDED_IN] = None
    finish_contain_items: Annotated[Lines | None, _AS_SHOWN] = None
    get_npc: Name | None = None
    finish_npc: Name | None = None
    steps: Annotated[StepList | None, IN_STORIES, _AS_STEPS] = None
    in_order: Annotated[bool | None, IN_STORIES] = None
    quest_object: Annotated[ObjectArgument | None, IN_STORIES] = None
    deadline_minutes: Annotated[Minutes | None, IN_STORIES] = None
    follows: Annotated[Reference | None, IN_STORIES] = None
    reward_choices: Annotated[Choices | None, shown_if("has_choices")] = None


_DRAFT_ANEW = Text(
    "A draft's task_type cannot change. For another kind of quest, call draft_agent_task anew.",
    "草案的 task_type 不能修改。要换任务类型，请重新调用 draft_agent_task。",
)


class Update(Arguments):
    draft_id: DraftId
    modify_fields: Annotated[
        Changes,
        about("Only what changes. A list replaces the whole list.", "只填要改的。列表整个替换。"),
        refusing({"task_type": _DRAFT_ANEW}),
        synonyms("changes"),
        KEYS_BESIDE,
        ask("What should change?", "要修改哪些内容？"),
    ]
    ui_hint: UiHint = None
    seal: Annotated[Reference, shown_if(None)] = ""  # a button's: a model restates the new terms


class SpokenLine(Arguments):
    name: Annotated[Name, ask("Who speaks?", "这句话是谁说的？")]
    title: Annotated[
        Name,
        about("The speaker's.", "说话者的称号。"),
        ask("What is the speaker's title?", "说话者的称号是什么？"),
    ]
    emotion: Name = ""
    text: Annotated[str, Field(max_length=1000), ask("What is said?", "说了什么？")]


SpokenLines = Annotated[Sequence[SpokenLine], Field(max_length=50)]


class Confirm(Arguments):
    draft_id: DraftId
    title: Annotated[Title, about("The quest's.", "任务名。"), _OWN_WORDS] = ""
    description: Annotated[
        str,
        Field(max_length=1500),
        ask("How is the quest described?", "任务描述是什么？"),
        _OWN_WORDS,
    ] = ""
    get_dialogue: Annotated[
        SpokenLines, ask("What is said as it begins?", "接取任务时说些什么？"), _OWN_WORDS
    ] = ()
    finish_dialogue: Annotated[
        SpokenLines, ask("What is said at its end?", "完成任务时说些什么？"), _OWN_WORDS
    ] = ()
    ui_hint: UiHint = None
    version: DraftVersion = 0
    seal: Seal = ""


class Cancel(Arguments):
    draft_id: DraftId
    ui_hint: UiHint = None
    version: DraftVersion = 0
    seal: Seal = ""


class Listing(Arguments):
    status: Status | None = None
    cursor: Reference | None = None
    draft_id: Annotated[Reference, shown_if(None)] = ""  # the card's: no model needs it


class SkillName(Arguments):
    name: Annotated[Name, ask("Which guide?", "要读哪份指南？")]


class QuestId(Arguments):
    task_id: Annotated[Reference, ask("Which quest?", "是哪个任务？")]


class TurnIn(QuestId):
    choice: Annotated[
        Name,
        about("One of reward_choices.", "reward_choices 之一。"),
        shown_if("has_choices"),
        synonyms("reward_choice"),
    ] = ""
    ending: Annotated[
        Name,
        about("One of endings, as the player chose.", "玩家所选的 endings 之一。"),
        WITH_WRITTEN,
    ] = ""


class JournalPage(Arguments):
    cursor: Annotated[Name, about("For more of the inventory.", "用于背包翻页。")] = ""


class AffinityChange(Arguments):
    delta: Annotated[int, ask("By how much?", "增减多少？")]
    reason: Annotated[str, Field(max_length=300), ask("What did the player do?", "玩家做了什么？")]
