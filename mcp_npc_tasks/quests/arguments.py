"""The arguments of the quest tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.calls.arguments import (
    Arguments,
    ItemLines,
    Name,
    Reference,
    Requirements,
    UiHint,
    ask,
    one_of,
    refusing,
)
from mcp_npc_tasks.language import Text
from mcp_npc_tasks.quests.rules.terms import MAX_LINES, MAX_TITLE
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS, Kind

TaskTypeArgument = Annotated[
    str,
    Field(description="What the player does."),
    one_of("task_types"),
    ask("What kind of quest is it?", "这是什么类型的任务？"),
]
Title = Annotated[
    str, Field(max_length=MAX_TITLE), ask("What is the quest called?", "任务叫什么名字？")
]
DraftId = Annotated[Reference, ask("Which draft?", "是哪一份草案？")]
Keywords = Annotated[Sequence[Name], Field(max_length=12)]
Lines = Annotated[ItemLines, Field(max_length=MAX_LINES)]
Stages = Annotated[Requirements, Field(max_length=8)]


class Talk(Arguments):
    npc: Name | None = None


# Models put them in the wrong one of the two lists, which changes nothing of what they mean.
_REWARDS = [kind for kind in Kind if kind.reward_type]


class RewardTypes(Arguments):
    regular: Annotated[
        Sequence[Annotated[Kind, one_of("kinds", REGULAR_REWARDS, _REWARDS)]], Field(max_length=16)
    ] = ()
    optional: Annotated[
        Sequence[Annotated[Kind, one_of("kinds", OPTIONAL_REWARDS, _REWARDS)]], Field(max_length=16)
    ] = ()


class Prepare(Arguments):
    task_type: TaskTypeArgument
    reward_types: Annotated[
        RewardTypes,
        Field(description="What the player gets."),
        ask("What kinds of reward does it pay?", "任务给哪些类型的奖励？"),
    ]
    requirement_keywords: Keywords = ()
    reward_keywords: Keywords = ()
    ui_hint: UiHint = None


class NewDraft(Arguments):
    task_type: TaskTypeArgument
    title: Title
    rewards: Annotated[Lines, ask("What does the quest pay?", "任务的奖励是什么？")]
    finish_requirements: Annotated[Stages, Field(description="Stages to clear.")] = ()
    finish_submit_items: Annotated[Lines, Field(description="Handed in.")] = ()
    finish_contain_items: Annotated[Lines, Field(description="Shown and kept.")] = ()
    get_npc: Annotated[Name, Field(description="Default: the giver.")] = ""
    finish_npc: Annotated[Name, Field(description="Where it ends. Default: the giver.")] = ""
    ui_hint: UiHint = None


class Changes(Arguments):
    title: Title | None = None
    rewards: Lines | None = None
    finish_requirements: Stages | None = None
    finish_submit_items: Lines | None = None
    finish_contain_items: Lines | None = None
    get_npc: Name | None = None
    finish_npc: Name | None = None


_DRAFT_ANEW = Text(
    "A draft's task_type cannot change. For another kind of quest, call draft_agent_task anew.",
    "草案的 task_type 不能修改。要换任务类型，请重新调用 draft_agent_task。",
)


class Update(Arguments):
    draft_id: DraftId
    modify_fields: Annotated[
        Changes,
        Field(description="Only what changes. A list replaces the whole list."),
        refusing({"task_type": _DRAFT_ANEW}),
        ask("What should change?", "要修改哪些内容？"),
    ]
    ui_hint: UiHint = None


class SpokenLine(Arguments):
    name: Annotated[Name, ask("Who speaks?", "这句话是谁说的？")]
    title: Annotated[Name, ask("What is the speaker's title?", "说话者的称号是什么？")]
    emotion: Name = ""
    text: Annotated[str, Field(max_length=1000), ask("What is said?", "说了什么？")]


SpokenLines = Annotated[list[SpokenLine], Field(max_length=50)]


class Confirm(Arguments):
    draft_id: DraftId
    title: Title
    description: Annotated[
        str, Field(max_length=1500), ask("How is the quest described?", "任务描述是什么？")
    ]
    get_dialogue: Annotated[SpokenLines, ask("What is said as it begins?", "接取任务时说些什么？")]
    finish_dialogue: Annotated[SpokenLines, ask("What is said at its end?", "完成任务时说些什么？")]
    ui_hint: UiHint = None


class Cancel(Arguments):
    draft_id: DraftId
    ui_hint: UiHint = None


class Listing(Arguments):
    status: Literal["active", "completed", "abandoned"] | None = None
    cursor: Reference | None = None


class SkillName(Arguments):
    name: Annotated[Name, ask("Which guide?", "要读哪份指南？")]


class Nothing(Arguments):
    pass


class QuestId(Arguments):
    task_id: Annotated[Reference, ask("Which quest?", "是哪个任务？")]


class AffinityChange(Arguments):
    delta: Annotated[int, ask("By how much?", "增减多少？")]
    reason: Annotated[str, Field(max_length=300), ask("What did the player do?", "玩家做了什么？")]
