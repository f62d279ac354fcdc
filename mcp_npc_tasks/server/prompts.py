"""The MCP face of the prompts, and completion of their `npc` argument."""

from dataclasses import dataclass

from mcp import MCPError, types

from mcp_npc_tasks.calls.skills import Library
from mcp_npc_tasks.server.admission import printable
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold

_MOST_COMPLETIONS = 100  # the protocol's limit
_NPC = types.PromptArgument(name="npc", description="The NPC to play.", required=False)


@dataclass(frozen=True)
class PromptHandlers:
    world: World
    library: Library

    async def list_prompts(self, ctx: object, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(name=skill.name, description=skill.description, arguments=[_NPC])
                for skill in self.library.skills.values()
                if skill.is_prompt
            ]
        )

    async def get_prompt(
        self, ctx: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        skill = self.library.skills.find(params.name)
        if skill is None or not skill.is_prompt:
            names = ", ".join(s.name for s in self.library.skills.values() if s.is_prompt)
            message = f"There is no prompt {printable(params.name)!r}. Choose from: {names}."
            raise MCPError(types.INVALID_PARAMS, message)
        text = self.library.text(skill)
        if name := (params.arguments or {}).get("npc", "").strip():
            text += f"\n\n{self._casting(name)}"
        content = types.TextContent(type="text", text=text)
        return types.GetPromptResult(
            description=skill.description,
            messages=[types.PromptMessage(role="user", content=content)],
        )

    async def complete(
        self, ctx: object, params: types.CompleteRequestParams
    ) -> types.CompleteResult:
        names: list[str] = []
        if params.argument.name == _NPC.name:
            typed = fold(params.argument.value)
            found = (npc.name for key, npc in self.world.npcs.spellings.items() if typed in key)
            names = sorted(set(found), key=lambda name: (not fold(name).startswith(typed), name))
        return types.CompleteResult(
            completion=types.Completion(
                values=names[:_MOST_COMPLETIONS],
                total=len(names),
                has_more=len(names) > _MOST_COMPLETIONS,
            )
        )

    def _casting(self, name: str) -> str:
        npc = self.world.npcs.find(name)
        if npc is None:
            name = printable(name)
            near = ", ".join(self.world.npcs.nearest_or_first(name))
            raise MCPError(types.INVALID_PARAMS, f"There is no NPC {name!r}. Try: {near}.")
        return self.world.say(
            f"You play {npc.name}. Call talk_to_npc with that name before you speak.",
            f"你扮演{npc.name}。开口之前，先用这个名字调用 talk_to_npc。",
        )
