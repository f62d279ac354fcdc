"""Playing a script's `before` through the server, as history that the model takes for its own."""

from dataclasses import dataclass

from mcp_npc_tasks.converse.chat import Chat, Message
from mcp_npc_tasks.engine.assembly import Session
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines, new_rewards
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.evaluation.judging import CANCEL, DRAFT, UPDATE
from mcp_npc_tasks.evaluation.scenarios import Script
from mcp_npc_tasks.world.model import World

_RAISES_IN_AN_OFFER = 20  # a staged raise is 5%


class StagingError(Exception):
    """This world cannot host the script."""


def cast(world: World, script: Script) -> str:
    for npc in world.npcs.values():
        if npc.role == script.role:
            return npc.name
    raise StagingError(f"{world.name} has no NPC whose role is {script.role}.")


async def set_scene(host: Session, chat: Chat, script: Script) -> None:
    scene, draft = _History(host, chat), Json()
    await scene.must("set_player_state", {"affinity": script.affinity})
    for beat in script.before:
        match beat:
            case "offer":
                draft = await scene.offer(script)
            case "raise":
                draft = await scene.raise_pay(draft)
            case "decline":
                await scene.decline(draft)


@dataclass(frozen=True)
class _History:
    host: Session
    chat: Chat

    async def offer(self, script: Script) -> Json:
        world = self.host.engine.world
        self._player("Have you any work for me?", "你这儿有活儿吗？")
        await self._npc_calls("talk_to_npc", {})
        wanted = {
            "task_type": world.task_types.label(script.offered),
            "reward_types": {"regular": [world.kinds.label(world.gold.kind)]},
        }
        context = await self._npc_calls("prepare_task_context", wanted)
        return self._propose(await self._npc_calls(DRAFT, context["suggested_draft"]))

    async def raise_pay(self, draft: Json) -> Json:
        self._player("Can you do better than that?", "能再多给点吗？")
        extra = max(1, draft["reward_value"] // _RAISES_IN_AN_OFFER)
        counts = item_counts(draft["terms"]["rewards"])
        counts[self.host.engine.world.gold.name] += extra
        return self._propose(await self._npc_calls(UPDATE, new_rewards(draft, item_lines(counts))))

    async def decline(self, draft: Json) -> None:
        self._player("No, not today.", "不了，今天不接。")
        await self._npc_calls(CANCEL, {"draft_id": draft["draft_id"]})
        self._npc("As you wish. The offer is off.", "随你，那这事就作罢。")

    async def must(self, tool: str, arguments: Json) -> Json:
        reply = await self.host.send(tool, arguments)
        if is_refusal(reply):
            raise StagingError(f"This world refuses the scene's {tool}: {reply['message']}")
        return reply

    async def _npc_calls(self, tool: str, arguments: Json) -> Json:
        reply = await self.must(tool, arguments)
        self.chat.npc_called(tool, arguments, reply)
        return reply

    def _propose(self, draft: Json) -> Json:
        terms = draft["draft_summary"]
        self._npc(f"Here is my offer. {terms} What do you say?", f"条件是这样。{terms}你看如何？")
        return draft

    def _player(self, english: str, chinese: str) -> None:
        self.chat.player_says(self.host.engine.world.say(english, chinese))

    def _npc(self, english: str, chinese: str) -> None:
        self.chat.npc_says(Message(content=self.host.engine.world.say(english, chinese)))
