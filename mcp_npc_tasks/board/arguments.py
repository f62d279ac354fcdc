"""The arguments of the board tools. Every description here is paid for in each conversation."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from mcp_npc_tasks.board.rules.task import MemberAction, State
from mcp_npc_tasks.calls.arguments import (
    FREE_TEXT,
    Arguments,
    Name,
    Reference,
    about,
    ask,
    one_of,
    synonyms,
)
from mcp_npc_tasks.players.rules import MAX_PLAYER_ID
from mcp_npc_tasks.world.guild import MAX_BRIEF, MAX_LINE, MAX_LINES, MAX_TITLE, Template

MAX_REMARK, MAX_SUBMISSION = 500, 4000

TaskId = Annotated[Reference, ask("Which task on the board?")]
AsNpc = Annotated[bool, about("Host only."), synonyms("asNpc")]
MemberName = Annotated[str, Field(max_length=100)]
Deadline = Annotated[
    str,
    Field(max_length=40),
    about("From now (48h, 7d), or ISO time."),
    ask("By when must it be done?"),
]
RequestId = Annotated[
    Reference | None, about("Makes a retry safe."), synonyms("requestId", "idempotency_key")
]


class Listing(Arguments):
    state: Annotated[State | None, about("Default: those to take.")] = None
    mine: Annotated[bool, about("Those I posted, took or was offered.")] = False
    template: Template | None = None
    guild: Name | None = None
    rarity: Name | None = None
    cursor: Reference | None = None
    as_npc: AsNpc = False


class Lookup(Arguments):
    task_id: TaskId
    member: Annotated[MemberName | None, about("Whose submission to read.")] = None
    as_npc: AsNpc = False


class ChecklistLine(Arguments):
    text: Annotated[str, Field(max_length=MAX_LINE)] | None = None
    stage_name: Name | None = None
    difficulty: Annotated[str, one_of("difficulties")] | None = None
    item_name: Name | None = None
    count: Annotated[Annotated[int, Field(ge=1)] | None, synonyms("quantity", "amount")] = None
    action: Annotated[Name | None, about("With target: a step, as in quests.")] = None
    target: Name | None = None


class NewTask(Arguments):
    template: Annotated[
        Template, about("Default piecework: one holder."), synonyms("task_template")
    ] = "piecework"
    title: Annotated[str, Field(max_length=MAX_TITLE), ask("What is the task called?")]
    brief: Annotated[
        str, Field(max_length=MAX_BRIEF), ask("What work is wanted?"), synonyms("description")
    ]
    checklist: Annotated[
        Sequence[ChecklistLine],
        Field(max_length=MAX_LINES),
        about("Each: text, a stage to clear or items to hold."),
        ask("How will the work be judged?"),
    ]
    reward: Annotated[int, ask("How much does it pay?"), synonyms("bounty")]
    deadline: Deadline
    guild: Annotated[Name | None, synonyms("guild_name")] = None
    request_id: RequestId = None
    as_npc: AsNpc = False


class Act(Arguments):
    task_id: TaskId
    action: Annotated[MemberAction, ask("What is to be done with it?")]
    text: Annotated[
        str,
        Field(max_length=MAX_SUBMISSION),
        about("The work, or a short reason."),
        FREE_TEXT,
        synonyms("reason", "submission"),
    ] = ""
    answers: Annotated[
        Sequence[Annotated[str, Field(max_length=MAX_REMARK)]],
        Field(max_length=MAX_LINES),
        about("submit: one per checklist line."),
    ] = ()
    verdicts: Annotated[
        Sequence[bool], Field(max_length=MAX_LINES), about("accept, reject: is each line met?")
    ] = ()
    member: Annotated[
        MemberName | None, about("The winner or new holder."), synonyms("winner", "assignee")
    ] = None
    outcome: Annotated[Literal["settled", "refunded"] | None, Field(description="resolve")] = None
    add_reward: Annotated[int | None, Field(description="edit"), synonyms("extra_reward")] = None
    deadline: Annotated[Deadline | None, Field(description="edit"), synonyms("new_deadline")] = None
    request_id: RequestId = None
    as_npc: AsNpc = False


class Ownership(Arguments):
    owner: Annotated[
        str,
        Field(max_length=MAX_PLAYER_ID),
        about("Any id. The player's own undoes it."),
        ask("Who owns this player?"),
    ]
