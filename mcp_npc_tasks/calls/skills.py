"""Prompts and their references: Markdown templates, filled in from the loaded world."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from mcp_npc_tasks.language import Told
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index

_PACKAGE = Path(__file__).parents[1]


def _no_figures(world: World) -> Mapping[str, Any]:
    return {}


@dataclass(frozen=True)
class Skill:
    """Its text is the Jinja template prompts/<language>/<name>.md, given `world` and `figures`."""

    name: str
    description: Told
    is_prompt: bool = True  # a reference is only a resource
    figures: Callable[[World], Mapping[str, Any]] = _no_figures
    aliases: tuple[str, ...] = ()


class _Skills(Index[Skill]):
    def find(self, name: str) -> Skill | None:
        """Also takes a path, such as references/TASK_TYPES.md or task-publishing/SKILL.md."""
        path = PureWindowsPath(name.strip())  # which takes either slash
        last = path.parent.name if path.name.lower() == "skill.md" else path.name
        return super().find(last.lower().removesuffix(".md"))


class Library:
    def __init__(self, world: World, skills: Iterable[Skill]) -> None:
        self.skills = _Skills(skills)
        self._world = world
        self._texts: dict[str, str] = {}

    def text(self, skill: Skill) -> str:
        if skill.name not in self._texts:
            self._texts[skill.name] = self._render(skill)
        return self._texts[skill.name]

    def _render(self, skill: Skill) -> str:
        import jinja2

        # A wheel carries prompts/ inside the package; a checkout has it beside the package.
        language = self._world.either("en", "zh")
        folders = [root / "prompts" / language for root in (_PACKAGE, _PACKAGE.parent)]
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(folders),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
        template = templates.get_template(f"{skill.name}.md")
        return template.render(world=self._world, **skill.figures(self._world))
