"""Drafts and quests as they are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, get_args

from pydantic import TypeAdapter

from mcp_npc_tasks.calls.references import reference
from mcp_npc_tasks.quests.formats import load_terms
from mcp_npc_tasks.quests.pay.budget import Budget, FirstOffer
from mcp_npc_tasks.quests.rules.terms import QUEST, Terms
from mcp_npc_tasks.quests.rules.tracking import Tracking
from mcp_npc_tasks.quests.words.dialogue import Script
from mcp_npc_tasks.steps.registry import progress_of, started
from mcp_npc_tasks.store.database import Row
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import Evidence, Progress

DRAFT = "draft"
Status = Literal["active", "completed", "abandoned", "expired", "failed", "betrayed", "void"]
STATUSES: tuple[str, ...] = get_args(Status)
RULE_OF_PAY = "per win"  # stored with each draft, to tell it from those of earlier releases
# Stored as JSON, so their field names are part of the database's format.
SCRIPT = TypeAdapter(Script)
TRACKING = TypeAdapter(Tracking)


@dataclass(frozen=True, slots=True)
class Version:
    terms: Terms
    reward_value: int
    budget: Budget
    ceiling: int


@dataclass(frozen=True, slots=True)
class Draft:
    id: int
    npc: str
    status: str
    chapter: int
    affinity: int
    versions: tuple[Version, ...]
    is_inherited: bool = False  # from a release with other rules of pay, whose price it keeps

    @property
    def reference(self) -> str:
        return reference(DRAFT, self.id)

    @property
    def current(self) -> Version:
        return self.versions[-1]

    @property
    def changes(self) -> int:
        return len(self.versions) - 1

    @property
    def first_offer(self) -> FirstOffer:
        return FirstOffer(self.versions[0].reward_value, self.versions[0].budget.final_max)


def drafts_from(rows: Sequence[Row]) -> list[Draft]:
    """Reads drafts from rows that are joined to their versions, in order."""
    drafts = []
    for _, group in groupby(rows, lambda row: row["id"]):
        own = list(group)
        versions = tuple(
            Version(
                load_terms(row["terms"]),
                row["reward_value"],
                Budget(row["final_min"], row["final_max"]),
                row["ceiling"],
            )
            for row in own
        )
        row = own[0]
        drafts.append(
            Draft(
                row["id"],
                row["npc"],
                row["status"],
                row["chapter"],
                row["affinity"],
                versions,
                row["pricing"] != RULE_OF_PAY,
            )
        )
    return drafts


@dataclass(frozen=True)
class Quest:
    id: int
    player: str
    npc: str
    status: str
    terms: Terms
    reward_value: int
    stored_script: str
    tracking: Tracking
    outcome: str | None = None
    confirmed_at: int = 0

    @property
    def reference(self) -> str:
        return reference(QUEST, self.id)

    @property
    def is_active(self) -> bool:
        return self.status == "active"

    @cached_property
    def script(self) -> Script:
        return SCRIPT.validate_json(self.stored_script)

    def progress(self, world: World, evidence: Evidence) -> list[Progress]:
        steps, starts = self.terms.steps, self.tracking.starts
        return progress_of(
            world, steps, started(world, steps, starts, evidence, self.terms.in_order), evidence
        )


def quest_from(row: Row) -> Quest:
    terms = load_terms(row["terms"])
    return Quest(
        row["id"],
        row["player"],
        row["npc"],
        row["status"],
        terms,
        row["reward_value"],
        row["script"],
        # A quest that is older than the column counts each step from the last clear before it.
        TRACKING.validate_json(row["tracking"])
        if row["tracking"]
        else Tracking((row["clear_mark"],) * len(terms.steps)),
        row["outcome"],
        row["confirmed_at"],
    )
