"""The words of a confirmation as a whole: what is wrong with them, and the nearest that pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.agreement import corrected, disagreements, renumbered
from mcp_npc_tasks.quests.rules.checks import title_violations
from mcp_npc_tasks.quests.rules.debris import visible, without_debris, without_machinery
from mcp_npc_tasks.quests.rules.description import description_violations
from mcp_npc_tasks.quests.rules.dialogue import (
    Dialogue,
    Script,
    Utterance,
    dialogue_violations,
    in_world_names,
    is_known_speaker,
    is_player,
)
from mcp_npc_tasks.quests.rules.proposal import working_title
from mcp_npc_tasks.quests.rules.terms import MAX_TITLE, Terms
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
        yield from title_violations(world, words.title)
        yield from self._machinery(words.title, "title")
        yield from (d.violation(world, "title") for d in disagreements(world, words.title, terms))
        yield from self._machinery(words.description, "description")
        yield from description_violations(world, words.description, terms, self.earlier)
        dialogues = {"get_dialogue": words.get_dialogue, "finish_dialogue": words.finish_dialogue}
        for field, dialogue in dialogues.items():
            yield from dialogue_violations(world, dialogue, field, self.heard)
            for index, line in enumerate(dialogue[: world.settings.words.max_lines]):
                yield from self._machinery(line.title, f"{field}.{index}.title")
                for found in disagreements(world, without_machinery(line.text), terms):
                    # The player may wish for anything, and only has to get the numbers right.
                    if found.agreed is not None or not is_player(line):
                        yield found.violation(world, f"{field}.{index}.text")

    def _machinery(self, text: str, field: str) -> Iterator[Violation]:
        if without_machinery(text) != text:
            say = self.world.say
            yield Violation(
                "debris",
                field,
                say("It holds a model's thoughts or a placeholder.", "其中有思考过程或占位符。"),
                say("Write only what the player is to read.", "只写给玩家看的文字。"),
            )

    def mended(self, words: Words) -> Words | None:
        """Words that pass, if cutting and renumbering are enough to get there."""
        longest = max(len(words.get_dialogue), len(words.finish_dialogue))
        if longest > self.world.settings.words.max_lines:
            return None
        titles = (words.title, self.terms.title, working_title(self.world, self.terms))
        title = next(filter(None, map(self._prose, titles)), "")
        mended = as_seen(
            replace(words, title=title[:MAX_TITLE], description=self._prose(words.description))
        ).with_lines(lambda lines: tuple(x for x in map(self._line, lines) if x.text))
        return None if self.violations(mended) else mended

    def _prose(self, text: str) -> str:
        return corrected(self.world, without_machinery(text), self.terms)

    def _line(self, line: Utterance) -> Utterance:
        world = self.world
        if not is_known_speaker(world, line):
            return line
        [own] = in_world_names(world, (replace(line, title=without_machinery(line.title)),))
        if is_player(own):
            return replace(own, text=renumbered(world, without_debris(world, own.text), self.terms))
        text = without_debris(world, own.text, {"npc_name": own.name, "npc_title": own.title})
        return replace(own, text=corrected(world, text, self.terms))
