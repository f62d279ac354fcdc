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
from mcp_npc_tasks.world.guild.model import MAX_BRIEF, MAX_LINE, MAX_LINES, MAX_TITLE, Template

MAX_REMARK, MAX_SUBMISSION = 500, 4000

TaskId = Annotated[Reference, ask("Which task on the board?", "是公告板上的哪个任务？")]
AsNpc = Annotated[bool, about("Host only.", "仅限 host。"), synonyms("asNpc")]
MemberName = Annotated[str, Field(max_length=100)]
Deadline = Annotated[
    str,
    Field(max_length=40),
    about("From now (48h, 7d), or ISO time.", "时长（48h、7d）或 ISO 时间。"),
    ask("By when must it be done?", "截止时间是什么时候？"),
]
RequestId = Annotated[
    Reference | None,
    about("Makes a retry safe.", "让重试不会重复执行。"),
    synonyms("requestId", "idempotency_key"),
]


class Listing(Arguments):
    state: Annotated[State | None, about("Default: those to take.", "默认：可接的任务。")] = None
    mine: Annotated[
        bool, about("Those I posted, took or was offered.", "我发布、承接或受让的。")
    ] = False
    template: Template | None = None
    guild: Name | None = None
    rarity: Name | None = None
    cursor: Reference | None = None
    as_npc: AsNpc = False


class Lookup(Arguments):
    task_id: TaskId
    member: Annotated[MemberName | None, about("Whose submission to read.", "读谁的作品。")] = None
    as_npc: AsNpc = False


class ChecklistLine(Arguments):
    text: Annotated[str, Field(max_length=MAX_LINE)] | None = None
    stage_name: Name | None = None
    difficulty: Annotated[str, one_of("difficulties")] | None = None
    item_name: Name | None = None
    count: Annotated[Annotated[int, Field(ge=1)] | None, synonyms("quantity", "amount")] = None
    action: Annotated[
        Name | None,
        about("With target: a step, as in quests.", "配合 target：同任务的步骤。"),
    ] = None
    target: Name | None = None


class NewTask(Arguments):
    template: Annotated[
        Template,
        about("Default piecework: one holder.", "默认 piecework：一人承接。"),
        synonyms("task_template"),
    ] = "piecework"
    title: Annotated[
        str, Field(max_length=MAX_TITLE), ask("What is the task called?", "任务叫什么名字？")
    ]
    brief: Annotated[
        str,
        Field(max_length=MAX_BRIEF),
        ask("What is to be done?", "需要做些什么？"),
        synonyms("description"),
    ]
    checklist: Annotated[
        Sequence[ChecklistLine],
        Field(max_length=MAX_LINES),
        about("Each: text, a stage to clear or items to hold.", "每项：文字、关卡或物品。"),
        ask("How will the work be judged?", "按什么标准验收？"),
    ]
    reward: Annotated[int, ask("How much does it pay?", "赏金是多少？"), synonyms("bounty")]
    deadline: Deadline
    guild: Annotated[Name | None, synonyms("guild_name")] = None
    request_id: RequestId = None
    as_npc: AsNpc = False


class Act(Arguments):
    task_id: TaskId
    action: Annotated[MemberAction, ask("What is to be done with it?", "要对它做什么？")]
    text: Annotated[
        str,
        Field(max_length=MAX_SUBMISSION),
        about("The work, or a short reason.", "作品，或简短的理由。"),
        FREE_TEXT,
        synonyms("reason", "submission"),
    ] = ""
    answers: Annotated[
        Sequence[Annotated[str, Field(max_length=MAX_REMARK)]],
        Field(max_length=MAX_LINES),
        about("submit: one per checklist line.", "submit：清单每项一条。"),
    ] = ()
    verdicts: Annotated[
        Sequence[bool],
        Field(max_length=MAX_LINES),
        about("accept, reject: is each line met?", "accept、reject：各项是否达成？"),
    ] = ()
    member: Annotated[
        MemberName | None,
        about("The winner or new holder.", "获胜者或新的承接人。"),
        synonyms("winner", "assignee"),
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
        about("Any id. The player's own undoes it.", "任意 id。填玩家自己的即撤销。"),
        ask("Who owns this player?", "该玩家属于谁？"),
    ]
