"""The replies of the quest tools."""

from collections.abc import Sequence
from typing import Literal

from mcp_npc_tasks.calls.arguments import RequirementView
from mcp_npc_tasks.calls.recap import BoardWork
from mcp_npc_tasks.calls.replies import Journey, ObjectiveView, Ok, Reply, View
from mcp_npc_tasks.players.events import Notice
from mcp_npc_tasks.quests.pay.budget import Budget
from mcp_npc_tasks.quests.words.dialogue import Utterance
from mcp_npc_tasks.world.model import ItemLine


class StepView(View):
    action: str
    target: str
    count: int | None = None
    difficulty: str | None = None


class ObjectView(View):
    name: str
    description: str | None = None
    found_at: str | None = None
    held: bool | None = None  # in the journal


class TermsView(View):
    task_type: str
    title: str
    rewards: Sequence[ItemLine]
    finish_requirements: Sequence[RequirementView]
    finish_submit_items: Sequence[ItemLine]
    finish_contain_items: Sequence[ItemLine]
    get_npc: str
    finish_npc: str
    steps: Sequence[StepView] | None = None  # all of them, those of the lists included
    in_order: bool | None = None
    quest_object: ObjectView | None = None
    deadline_minutes: int | None = None
    follows: str | None = None
    reward_choices: Sequence[ItemLine] | None = None


class DraftView(View):
    draft_id: str
    version: int
    seal: str = ""
    draft_summary: str
    terms: TermsView
    reward_value: int
    reward_history: Sequence[int]  # each version's reward_value, oldest first
    reward_budget: Budget
    bargain_ceiling: int
    bargain_remaining: int
    warnings: Sequence[str]
    pay_basis: str | None = None
    quest: str | None = None  # the id of a written quest
    want: str | None = None  # the id of the want that the terms fit
    reason: str | None = None  # why the NPC asks, in their own words


class PromiseView(TermsView):
    """What never changes after confirmation."""

    task_id: str
    description: str
    reward_value: int
    quest: str | None = None


class QuestView(PromiseView):
    status: str
    giver: str
    ending: str | None = None  # of a written quest that was turned in


class StandingView(View):
    chapter: int
    chapter_name: str
    level: int


class NpcEntry(View):
    name: str
    about: str


class EndingView(View):
    """An open ending of a written quest."""

    ending: str
    label: str | None = None
    finish_npc: str
    objectives: Sequence[ObjectiveView] | None = None  # beyond the quest's own, with the cost
    ready: bool
    rewards: Sequence[ItemLine]
    reward_choices: Sequence[Sequence[ItemLine]] | None = None


class WrittenOffer(View):
    quest: str
    title: str
    declined: bool | None = None


class QuestEntry(View):
    task_id: str
    title: str
    status: str
    follows: str | None = None
    reward_choices: Sequence[ItemLine] | None = None  # of one that is ready
    endings: Sequence[EndingView] | None = None  # that are ready, with this NPC


class NextWant(View):
    quest: str  # the name by which it is drafted
    task_type: str
    title: str


class Conversation(StandingView, Ok):
    npcs: Sequence[NpcEntry] | None = None
    npc: str | None = None
    persona: str | None = None
    aim: str | None = None
    likes: Sequence[str] | None = None
    dislikes: Sequence[str] | None = None
    heard: Sequence[str] | None = None  # of the player's deeds, in the NPC's words
    wants: NextWant | None = None
    no_work: str | None = None  # why the NPC has none now, and when they will, in their words
    role: str | None = None
    title: str | None = None
    emotions: Sequence[str] | None = None
    suggested_task_types: Sequence[str] | None = None
    shop_reward_types: Sequence[str] | None = None
    affinity: int | None = None
    affinity_level: str | None = None
    pending_draft: DraftView | None = None
    recently_refused: bool | None = None
    journey: Journey | None = None
    can_offer: Sequence[WrittenOffer] | None = None
    could_take: Sequence[str] | None = None  # quests whose object could be betrayed to this NPC
    ready_to_turn_in: Sequence[QuestEntry] | None = None
    recent_quests: Sequence[QuestEntry] | None = None
    quoted_notes: Sequence[str] | None = None
    secrets: Sequence[str] | None = None
    secrets_withheld: int | None = None


class ItemCandidate(View):
    item_name: str
    price: int
    max_count: int
    stage_name: str | None = None  # whose loot it is
    description: str | None = None


class StageCandidate(View):
    stage_name: str
    area: str
    difficulties: Sequence[str]
    description: str | None = None


class StepCandidate(View):
    action: str
    target: str
    max_count: int | None = None
    area: str | None = None
    description: str | None = None


class NpcCandidate(View):
    name: str
    titles: Sequence[str]
    emotions: Sequence[str]


class Hinted(Reply):
    ui_hint: str | None = None  # filled in by the server


class TaskContext(Hinted):
    status: Literal["ok"] = "ok"
    reward_budget: Budget
    reward_item_candidates: list[ItemCandidate]
    stage_list: list[str] | None = None
    stage_requirement_candidates: list[StageCandidate] | None = None
    submit_item_candidates: list[ItemCandidate] | None = None
    contain_item_candidates: list[ItemCandidate] | None = None
    step_candidates: list[StepCandidate] | None = None
    npc_list: list[NpcCandidate] | None = None
    pay_basis: str | None = None
    rule_hint: str
    suggested_draft: dict[str, object]
    reason: str | None = None  # why the NPC would ask for that
    warnings: Sequence[str] | None = None


class DraftCreated(DraftView, Hinted):
    status: Literal["draft_created"] = "draft_created"


class DraftUpdated(DraftView, Hinted):
    status: Literal["draft_updated"] = "draft_updated"


class Confirmed(PromiseView, Hinted):
    status: Literal["confirmed"] = "confirmed"


class NextQuest(View):
    """A quest that an ending has begun."""

    task_id: str
    giver: str
    reason: str
    summary: str


class Consequences(View):
    """What reaching an ending has changed."""

    ending: str | None = None
    level_reached: int | None = None
    chapter_reached: int | None = None
    story: str | None = None
    next_quest: NextQuest | None = None


class Loss(Consequences):
    """What the designer wrote for a quest that is declined or given up."""

    says: str | None = None
    rewards: Sequence[ItemLine] | None = None


class Cancelled(Loss, Hinted):
    status: Literal["cancelled"] = "cancelled"
    draft_id: str


class DraftState(View):
    draft_id: str
    status: str
    version: int
    seal: str = ""


class TaskList(Ok):
    tasks: Sequence[QuestView]
    draft: DraftState | None = None
    next_cursor: str | None = None


class SkillText(Ok):
    name: str
    text: str


class ActiveQuest(View):
    task_id: str
    title: str
    giver: str
    finish_npc: str
    objectives: Sequence[ObjectiveView]
    ready: bool
    rewards: Sequence[ItemLine]
    status: Literal["void"] | None = None
    reward_choices: Sequence[ItemLine] | None = None
    in_order: bool | None = None
    quest_object: ObjectView | None = None
    minutes_left: int | None = None
    follows: str | None = None
    chain: Sequence[QuestEntry] | None = None  # the quests that led to it, oldest first
    note: str | None = None
    quest: str | None = None
    reminder: str | None = None
    endings: Sequence[EndingView] | None = None


class OfferEntry(View):
    draft_id: str
    npc: str
    draft_summary: str


class FinishedQuest(View):
    task_id: str
    title: str
    giver: str


class Journal(StandingView, Ok):
    next_level_xp: int | None = None
    purse: dict[str, int]
    inventory: Sequence[ItemLine]
    active_quests: Sequence[ActiveQuest]
    next_cursor: str | None = None
    goal: str | None = None
    story_so_far: str | None = None
    ending: str | None = None  # of the story, once it is reached
    pending_offers: Sequence[OfferEntry] | None = None
    board_work: Sequence[BoardWork] | None = None
    finished_quests: Sequence[FinishedQuest] | None = None
    notices: Sequence[Notice] | None = None


class AffinityView(View):
    affinity: int
    affinity_level: str
    new_affinity_level: bool


class Settlement(View):
    task_id: str
    title: str
    giver: str
    rewards: Sequence[ItemLine]
    handed_in: Sequence[ItemLine]
    quest_object: str | None = None  # handed in too
    finish_dialogue: Sequence[Utterance]
    quest: str | None = None
    ending: str | None = None
    signal: str | None = None  # the designer's word to the game


class Completed(Settlement, Consequences, AffinityView, Reply):
    status: Literal["completed"] = "completed"  # also of one that is stored as betrayed
    journey: Journey | None = None
    says: str | None = None  # the thanks for a want that is met
    debt_repaid: int | None = None  # gold taken from the pay, for lost attempts


class Abandoned(Loss, Reply):
    status: Literal["abandoned"] = "abandoned"
    task_id: str


class AffinityAdjusted(AffinityView, Ok):
    npc: str
