"""The words of a confirmation as a whole: what is wrong with them, and the nearest that pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.words.agreement import agrees, named_in, names_in, strays
from mcp_npc_tasks.quests.words.debris import visible, without_debris, without_machinery
from mcp_npc_tasks.quests.words.dialogue import (
    PLAYER_TITLE,
    Dialogue,
    Script,
    Utterance,
    dialogue_violations,
    in_world_names,
    is_known_speaker,
)
from mcp_npc_tasks.quests.words.labels import text_violations, title_violations, true_title
from mcp_npc_tasks.world.model import World


@dataclass(frozen=True, slots=True)
class Words:
    """All that a model writes at confirmation."""

    title: str
    description: str
    get_dialogue: Dialogue
    finish_dialogue: Dialogue

    def with_lines(self, change: Callable[[Dialogue], Dialogue]) -> "Words":
        return replace(
            self,
            get_dialogue=change(self.get_dialogue),
            finish_dialogue=change(self.finish_dialogue),
        )

    def script(self, world: World) -> Script:
        """As it is stored."""
        own = self.with_lines(lambda dialogue: in_world_names(world, dialogue))
        return Script(own.description, own.get_dialogue, own.finish_dialogue)


def as_seen(words: Words) -> Words:
    """Without invisible characters. Nobody can see those to mend them, so they earn no refusal."""
    title, description = " ".join(visible(words.title).split()), visible(words.description)
    return replace(words, title=title, description=description).with_lines(
        lambda lines: tuple(replace(x, title=visible(x.title), text=visible(x.text)) for x in lines)
    )


@dataclass(frozen=True, slots=True)
class Proofreader:
    """Judges words for one draft."""

    world: World
    terms: Terms
    earlier: Sequence[Terms] = ()  # the versions that were bargained away
    heard: Sequence[str] = ()  # the player's recent dialogues

    def violations(self, words: Words) -> list[Violation]:
        return list(dict.fromkeys(self._violations(words)))

    def _violations(self, words: Words) -> Iterator[Violation]:
        world, terms = self.world, self.terms
        yield from title_violations(world, words.title, terms)
        yield from self._description_violations(words.description)
        dialogues = {"get_dialogue": words.get_dialogue, "finish_dialogue": words.finish_dialogue}
        for field, dialogue in dialogues.items():
            # The server's own line is the same every time, and is no fault of the model's.
            is_mended = self._as_agreed in (line.text for line in dialogue)
            yield from dialogue_violations(world, dialogue, field, () if is_mended else self.heard)
            for index, line in enumerate(dialogue[: world.settings.words.max_lines]):
                npc = world.npcs.get(line.name)
                if line.title not in (PLAYER_TITLE, *(npc.titles if npc else ())):
                    yield from text_violations(world, line.title, None, f"{field}.{index}.title")
                for stray in strays(world, without_machinery(line.text), terms):
                    yield stray.violation(world, f"{field}.{index}.text")

    def _description_violations(self, description: str) -> Iterator[Violation]:
        world, field = self.world, "description"
        longest = world.longest_description
        if not 0 < (length := len(description.strip())) <= longest:
            yield Violation(
                "description_too_long" if length else "empty_description",
                field,
                world.tell("The description has {length} characters.", length=length),
                world.tell("Write 1 to {longest}.", longest=longest),
            )
        once = {
            name for terms in self.earlier for name in named_in(terms) if name not in world.npcs
        }
        removed = once - named_in(self.terms)
        named = sorted(removed & names_in(world, description)) if removed else []
        for name in named:
            yield Violation(
                "describes_removed_term",
                field,
                world.tell("{name} is no longer part of the quest.", name=name),
                world.tell("Do not mention {name}.", name=name),
            )
        if not named:
            yield from text_violations(world, description, self.terms, field)

    @property
    def _as_agreed(self) -> str:
        return self.world.tell("The terms are as we agreed.")

    def mended(self, words: Words, summary: Callable[[Terms], str] = lambda _: "") -> Words | None:
        """Words that pass, unless that takes new writing.

        A text that strays is replaced whole: what was left of it could mean something else.
        `summary` states terms in the server's words, for a description.
        """
        longest = max(len(words.get_dialogue), len(words.finish_dialogue))
        if longest > self.world.settings.words.max_lines:
            return None
        title = true_title(self.world, self.terms, words.title)
        stated = summary(replace(self.terms, title=title))
        descriptions = (without_machinery(words.description), stated)
        fit = (text for text in descriptions if not any(self._description_violations(text)))
        mended = replace(words, title=title, description=next(fit, self._as_agreed))
        mended = mended.with_lines(lambda lines: tuple(x for x in map(self._line, lines) if x.text))
        return None if self.violations(mended) else mended

    def _line(self, line: Utterance) -> Utterance:
        world = self.world
        if not is_known_speaker(world, line):
            return line
        title = without_machinery(line.title)
        [own] = in_world_names(world, (replace(line, title=title if agrees(world, title) else ""),))
        text = without_debris(world, own.text, {"npc_name": own.name, "npc_title": own.title})
        return replace(own, text=text if agrees(world, text, self.terms) else self._as_agreed)
