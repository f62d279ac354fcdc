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
    required_unless,
    shown_if,
    synonyms,
)
from mcp_npc_tasks.language import Told
from mcp_npc_tasks.quests.records import Status
from mcp_npc_tasks.quests.rules.notes import MAX_NOTE
from mcp_npc_tasks.quests.rules.terms import MAX_CHOICES, MAX_LINES, MAX_TITLE
from mcp_npc_tasks.world.settings import MAX_STEPS

TaskTypeArgument = Annotated[
    str, about("What the player does."), one_of("task_types"), ask("What kind of quest is it?")
]
Title = Annotated[str, Field(max_length=MAX_TITLE), ask("What is the quest called?")]
DraftId = Annotated[Reference, ask("Which draft?")]
Keywords = Annotated[Sequence[Name], Field(max_length=12)]
Lines = Annotated[ItemLines, Field(max_length=MAX_LINES)]
Minutes = Annotated[int, Field(ge=0, le=10**7)]
Choices = Annotated[ItemLines, Field(max_length=MAX_CHOICES)]
DraftVersion = Annotated[int, Field(ge=0)]
Seal = Annotated[Reference, about("Of the terms the player saw.")]
WITH_STEPS = shown_if("takes_steps")
WITH_WRITTEN = shown_if("has_written")
# A want brings its own terms, and a written quest its words too.
_OWN_TERMS = needed_with("task_type", "rewards")
_OWN_WORDS = needed_with("description", "get_dialogue", "finish_dialogue")
_UNLESS_WRITTEN = required_unless("has_written")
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
    topic: Annotated[str, Field(max_length=300), about("Recalls older notes."), INDEPENDENT] = ""


class Note(Arguments):
    note: Annotated[
        str, Field(max_length=MAX_NOTE), synonyms("text"), ask("What is to be remembered?")
    ]


class Subject(Arguments):
    name: Annotated[Name, synonyms("query"), ask("What is it called?")]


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
    reward_types: Annotated[RewardTypes, about("What the player gets."), KEYS_BESIDE] = (
        RewardTypes()
    )
    requirement_keywords: Keywords = ()
    reward_keywords: Keywords = ()
    ui_hint: UiHint = None


class NewDraft(Arguments):
    quest: Annotated[Name, about("From wants or can_offer. Send it alone.")] = ""
    task_type: Annotated[TaskTypeArgument, _OWN_TERMS] = ""
    title: Annotated[Title, _OWN_TERMS] = ""
    rewards: Annotated[Lines, ask("What does the quest pay?"), _OWN_TERMS] = ()
    finish_requirements: Annotated[Stages, about("Stages to clear."), _AS_STAGES] = ()
    finish_submit_items: Annotated[Lines, about("Handed in."), _AS_HANDED_IN] = ()
    finish_contain_items: Annotated[Lines, about("Shown and kept."), _AS_SHOWN] = ()
    get_npc: Annotated[Name, about("Default: the giver.")] = ""
    finish_npc: Annotated[Name, about("Where it ends. Default: the giver.")] = ""
    ui_hint: UiHint = None
    steps: Annotated[
        StepList, about("What to do; can replace the finish_ lists."), WITH_STEPS, _AS_STEPS
    ] = ()
    in_order: Annotated[bool, WITH_STEPS] = False
    quest_object: Annotated[
        ObjectArgument | None,
        about("Name it freely. Given now, or found_at a step's target."),
        WITH_STEPS,
    ] = None
    deadline_minutes: Annotated[Minutes, about("Game time. 0: none."), WITH_STEPS] = 0
    follows: Annotated[Reference, about("A finished task_id."), WITH_STEPS] = ""
    reward_choices: Annotated[Choices, about("The player picks one."), shown_if("has_choices")] = ()


class Changes(Arguments):
    title: Title | None = None
    rewards: Annotated[Lines | None, synonyms("reward")] = None
    finish_requirements: Annotated[Stages | None, _AS_STAGES] = None
    finish_submit_items: Annotated[Lines | None, _AS_HANDED_IN] = None
    finish_contain_items: Annotated[Lines | None, _AS_SHOWN] = None
    get_npc: Name | None = None
    finish_npc: Name | None = None
    steps: Annotated[StepList | None, WITH_STEPS, _AS_STEPS] = None
    in_order: Annotated[bool | None, WITH_STEPS] = None
    quest_object: Annotated[ObjectArgument | None, WITH_STEPS] = None
    deadline_minutes: Annotated[Minutes | None, WITH_STEPS] = None
    follows: Annotated[Reference | None, WITH_STEPS] = None
    reward_choices: Annotated[Choices | None, shown_if("has_choices")] = None


_DRAFT_ANEW = Told(
    "A draft's task_type cannot change. For another kind of quest, call draft_agent_task anew."
)


class Update(Arguments):
    draft_id: DraftId
    modify_fields: Annotated[
        Changes,
        about("Only what changes. A list replaces the whole list."),
        refusing({"task_type": _DRAFT_ANEW}),
        synonyms("changes"),
        KEYS_BESIDE,
        ask("What should change?"),
    ]
    ui_hint: UiHint = None
    seal: Annotated[Reference, shown_if(None)] = ""  # a button's: a model restates the new terms


class SpokenLine(Arguments):
    name: Annotated[Name, ask("Who speaks?")]
    title: Annotated[Name, about("The speaker's."), ask("What is the speaker's title?")]
    emotion: Name = ""
    text: Annotated[str, Field(max_length=1000), ask("What is said?")]


SpokenLines = Annotated[Sequence[SpokenLine], Field(max_length=50)]


class Confirm(Arguments):
    draft_id: DraftId
    title: Annotated[Title, about("The quest's."), _UNLESS_WRITTEN] = ""
    description: Annotated[
        str, Field(max_length=1500), ask("How is the quest described?"), _OWN_WORDS, _UNLESS_WRITTEN
    ] = ""
    get_dialogue: Annotated[
        SpokenLines, ask("What is said as it begins?"), _OWN_WORDS, _UNLESS_WRITTEN
    ] = ()
    finish_dialogue: Annotated[
        SpokenLines, ask("What is said at its end?"), _OWN_WORDS, _UNLESS_WRITTEN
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
    name: Annotated[Name, ask("Which guide?")]


class QuestId(Arguments):
    task_id: Annotated[Reference, ask("Which quest?")]


class TurnIn(QuestId):
    choice: Annotated[
        Name, about("One of reward_choices."), shown_if("has_choices"), synonyms("reward_choice")
    ] = ""
    ending: Annotated[Name, about("One of endings, as the player chose."), WITH_WRITTEN] = ""


class JournalPage(Arguments):
    cursor: Annotated[Name, about("For more of the inventory.")] = ""


class AffinityChange(Arguments):
    delta: Annotated[int, ask("By how much?")]
    reason: Annotated[str, Field(max_length=300), ask("What did the player do?")]
