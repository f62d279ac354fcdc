"""Who may say what when a quest is given and finished."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.debris import without_debris
from mcp_npc_tasks.world.model import PLAYER_SPEAKER, Npc, World
from mcp_npc_tasks.world.names import fold, loose, unknown_name

PLAYER, PLAYER_TITLE = PLAYER_SPEAKER, "$PC_TITLE"


@dataclass(frozen=True, slots=True)
class Utterance:
    """One line of a dialogue."""

    name: str
    title: str
    text: str
    emotion: str = ""


Dialogue = tuple[Utterance, ...]


@dataclass(frozen=True, slots=True)
class Script:
    """The words that are written at confirmation."""

    description: str
    get_dialogue: Dialogue
    finish_dialogue: Dialogue


def speech(dialogue: Dialogue) -> str:
    """The joined text, by which reuse is judged."""
    return fold(" ".join(line.text for line in dialogue))


def is_player(line: Utterance) -> bool:
    return fold(line.name) == fold(PLAYER)


def is_known_speaker(world: World, line: Utterance) -> bool:
    return is_player(line) or world.npcs.find(line.name) is not None


def in_world_names(world: World, dialogue: Dialogue) -> Dialogue:
    """Respells the speakers and emotions of a dialogue that passed its checks."""

    def respelled(line: Utterance) -> Utterance:
        if (npc := world.npcs.find(line.name)) is None:
            return Utterance(PLAYER, PLAYER_TITLE, line.text.strip(), line.emotion.strip())
        title = line.title.strip() or npc.title
        return Utterance(npc.name, title, line.text.strip(), _emotion(npc, line.emotion) or "")

    return tuple(map(respelled, dialogue))


def dialogue_violations(
    world: World, dialogue: Dialogue, field: str, recent_speeches: Sequence[str]
) -> Iterator[Violation]:
    rules, say = world.settings.words, world.say
    if not rules.min_lines <= len(dialogue) <= rules.max_lines:
        yield Violation(
            "too_few_lines" if len(dialogue) < rules.min_lines else "too_many_lines",
            field,
            say(f"Lines in {field}: {len(dialogue)}.", f"{field} 有 {len(dialogue)} 句。"),
            say(
                f"Write {rules.min_lines} to {rules.max_lines}.",
                f"请写 {rules.min_lines} 到 {rules.max_lines} 句。",
            ),
        )
    for index, line in enumerate(dialogue):
        yield from _speaker_violations(world, line, f"{field}.{index}")
        if not line.text.strip() or without_debris(world, line.text) != line.text.strip():
            yield Violation(
                "not_speech" if line.text.strip() else "empty_line",
                f"{field}.{index}.text",
                say("A line is spoken words and nothing else.", "台词只能是说出口的话。"),
                say(
                    "Leave out 【】, [], **, (actions), <think> and <PLACEHOLDERS>; "
                    "a mood goes in emotion.",
                    "请去掉【】、[]、**、（动作）、<think> 和占位符；神态写在 emotion 中。",
                ),
            )
    if _is_reused(world, speech(dialogue), recent_speeches):
        yield Violation(
            "dialogue_reused",
            field,
            say("The player heard this in a recent quest.", "玩家在最近的任务中听过这段对话。"),
            say("Write new lines about this quest.", "请围绕本任务重新写台词。"),
        )


def _emotion(npc: Npc, asked: str) -> str | None:
    if asked in npc.emotions:
        return asked
    return next((own for own in ("", *npc.emotions) if loose(own) == loose(asked)), None)


def _speaker_violations(world: World, line: Utterance, field: str) -> Iterator[Violation]:
    if is_player(line):
        if fold(line.title) != fold(PLAYER_TITLE):
            yield Violation(
                "wrong_player_title",
                f"{field}.title",
                world.say("The game fills in the player's title.", "玩家的称号由游戏填写。"),
                world.say(f"Write {PLAYER_TITLE}.", f"请写 {PLAYER_TITLE}。"),
            )
    elif (npc := world.npcs.find(line.name)) is None:
        unknown = unknown_name(world.language, "npc", world.npcs, f"{field}.name", line.name)
        fix = unknown.fix + world.say(f" The player is {PLAYER}.", f"玩家请写 {PLAYER}。")
        yield Violation("unknown_speaker", unknown.field, unknown.message, fix)
    elif _emotion(npc, line.emotion) is None:
        own = ", ".join([*npc.emotions, '""'])
        yield Violation(
            "unknown_emotion",
            f"{field}.emotion",
            world.say(
                f"{npc.name} has no emotion {line.emotion!r}.",
                f"{npc.name}没有“{line.emotion}”这个表情。",
            ),
            world.say(f"Choose from: {own}.", f"可选：{own}。"),
        )


def _is_reused(world: World, said: str, recent: Sequence[str]) -> bool:
    rules = world.settings.words
    if len(said) < rules.similar_from:
        return bool(said) and said in recent
    cutoff = float(rules.similarity * 100)
    return process.extractOne(said, recent, scorer=fuzz.ratio, score_cutoff=cutoff) is not None
