"""Who may say what when a quest is given and finished."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.words.debris import without_debris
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
    rules, tell = world.settings.words, world.tell
    if not rules.min_lines <= len(dialogue) <= rules.max_lines:
        yield Violation(
            "too_few_lines" if len(dialogue) < rules.min_lines else "too_many_lines",
            field,
            tell("Lines in {field}: {count}.", field=field, count=len(dialogue)),
            tell(
                "Write {min_lines} to {max_lines}.",
                min_lines=rules.min_lines,
                max_lines=rules.max_lines,
            ),
        )
    for index, line in enumerate(dialogue):
        yield from _speaker_violations(world, line, f"{field}.{index}")
        if not line.text.strip() or without_debris(world, line.text) != line.text.strip():
            yield Violation(
                "not_speech" if line.text.strip() else "empty_line",
                f"{field}.{index}.text",
                tell("A line is spoken words and nothing else."),
                tell(
                    "Leave out 【】, [], **, (actions), <think> and <PLACEHOLDERS>; a mood goes in "
                    "emotion."
                ),
            )
    if _is_reused(world, speech(dialogue), recent_speeches):
        yield Violation(
            "dialogue_reused",
            field,
            tell("The player heard this in a recent quest."),
            tell("Write new lines about this quest."),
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
                world.tell("The game fills in the player's title."),
                world.tell("Write {player_title}.", player_title=PLAYER_TITLE),
            )
    elif (npc := world.npcs.find(line.name)) is None:
        unknown = unknown_name(world.language, "npc", world.npcs, f"{field}.name", line.name)
        fix = unknown.fix + world.tell(" The player is {player}.", player=PLAYER)
        yield Violation("unknown_speaker", unknown.field, unknown.message, fix)
    elif _emotion(npc, line.emotion) is None:
        own = ", ".join([*npc.emotions, '""'])
        yield Violation(
            "unknown_emotion",
            f"{field}.emotion",
            world.tell("{npc} has no emotion {emotion!r}.", npc=npc.name, emotion=line.emotion),
            world.tell("Choose from: {own}.", own=own),
        )


def _is_reused(world: World, said: str, recent: Sequence[str]) -> bool:
    rules = world.settings.words
    if len(said) < rules.similar_from:
        return bool(said) and said in recent
    cutoff = float(rules.similarity * 100)
    return process.extractOne(said, recent, scorer=fuzz.ratio, score_cutoff=cutoff) is not None
