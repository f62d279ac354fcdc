"""The shape of each entry of guild.toml, before its names are looked up."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from mcp_npc_tasks.world.guild import model
from mcp_npc_tasks.world.model import MAX_LEVEL, MAX_NAME_LENGTH
from mcp_npc_tasks.world.names import fold

MAX_ENTRIES = 200


def _text(longest: int, shortest: int = 1) -> StringConstraints:
    return StringConstraints(
        strip_whitespace=True, min_length=shortest, max_length=longest, pattern="^[^\0]*$"
    )


def _switch(value: object) -> object:
    if value is True:
        raise ValueError("write a number, or false to switch it off")
    return None if value is False else value


Name = Annotated[str, _text(MAX_NAME_LENGTH)]
Gold = Annotated[int, Field(ge=0, le=model.MAX_REWARD)]
Hours = Annotated[float, Field(ge=0.01, le=model.MAX_SPAN // model.HOUR)]
Days = Annotated[float, Field(ge=0.01, le=model.MAX_SPAN // model.DAY)]
Rest = Annotated[float, Field(ge=0, le=model.MAX_SPAN // model.HOUR)]
Tables = Annotated[list[dict[str, Any]], Field(max_length=MAX_ENTRIES)]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Document(Entry):
    rarities: Tables = []
    guilds: Tables = []
    purses: dict[str, Gold] = {}
    postings: Tables = []


class RarityEntry(Entry):
    name: Name
    aliases: tuple[Name, ...] = ()
    from_reward: Gold = 0
    from_level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] = 1


class GuildEntry(Entry):
    name: Name
    aliases: tuple[Name, ...] = ()
    lead: Name | None = None
    lead_player: Name | None = None
    approval: bool
    checkpoint_hours: Hours
    review_hours: Hours
    contest_review_hours: Hours
    rework_timeout: bool
    dispute_timeout_days: Annotated[Days | None, BeforeValidator(_switch)]


class LineEntry(Entry):
    text: Annotated[str, _text(model.MAX_LINE)] | None = None
    stage: Name | None = None
    difficulty: Name | None = None
    item: Name | None = None
    count: Annotated[Gold, Field(ge=1)] | None = None


def _text_alone(line: object) -> object:
    return {"text": line} if isinstance(line, str) else line


class PostingEntry(Entry):
    npc: Name
    guild: Name | None = None
    template: Annotated[model.Template, BeforeValidator(lambda word: fold(str(word)))]
    title: Annotated[str, _text(model.MAX_TITLE)]
    brief: Annotated[str, _text(model.MAX_BRIEF, shortest=0)] = ""
    checklist: Annotated[
        list[Annotated[LineEntry, BeforeValidator(_text_alone)]],
        Field(min_length=1, max_length=model.MAX_LINES),
    ]
    reward: Annotated[Gold, Field(ge=1)]
    deadline_hours: Hours
    repeat_after_hours: Annotated[Rest | None, BeforeValidator(_switch)]
