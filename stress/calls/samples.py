"""Live drafts, quests, board tasks and proposals in any world, and sound calls that reach them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.world.model import World
from stress.wire import Json, meta_of


class Sent(NamedTuple):
    tool: Any
    arguments: Any
    meta: Any


@dataclass
class SampleGame:
    """What a world does not offer is left out."""

    world: World
    send: Callable[[Sent], Awaitable[Json]]
    random: Random
    players: tuple[str, str]
    npc: str = ""
    samples: list[Sent] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)

    async def set_up(self) -> None:
        self.npc = self.random.choice(list(self.world.npcs))
        chapter = self.random.randint(1, len(self.world.chapters))
        purse = [{"item_name": "gold", "count": 10**7}]
        state = {"chapter": chapter, "affinity": self.random.randint(0, 100), "inventory": purse}
        await self._do("set_player_state", state, role="host")
        await self._quests()
        await self._board()
        await self._table()

    async def _quests(self) -> None:
        talk = await self._do("talk_to_npc", {"npc": self.npc})
        for confirmed in (True, False):
            wishes = {
                "task_type": self.random.choice(talk.get("suggested_task_types") or ["greet"]),
                "reward_types": {"regular": ["gold", "xp"], "optional": ["material", "weapon"]},
            }
            context = await self._do("prepare_task_context", wishes)
            if not (draft := await self._do("draft_agent_task", context.get("suggested_draft"))):
                continue
            named, terms = {"draft_id": draft["draft_id"]}, draft["terms"]
            self.ids.append(draft["draft_id"])
            words = handshake(
                draft, description="For {count} {item_name}".format(**terms["rewards"][0])
            )
            if confirmed:
                await self._finishable(await self._do("confirm_agent_task", words))
                continue
            changes = {key: value for key, value in terms.items() if key != "task_type"}
            self._sample("update_task_draft", named | {"modify_fields": changes})
            self._sample("confirm_agent_task", words)
            self._sample("cancel_agent_task", named)

    async def _finishable(self, quest: Json) -> None:
        if not quest:
            return
        self.ids.append(task_id := quest["task_id"])
        gained = quest["finish_submit_items"] + quest["finish_contain_items"]
        progress = {"event_id": task_id, "cleared": quest["finish_requirements"], "gained": gained}
        await self._do("report_progress", progress, role="host")
        done = {"event_id": "done", "completed": [task_id]}
        self._sample(
            "report_progress", progress | {"event_id": "more", "lost": gained}, role="host"
        )
        self._sample("report_progress", done, role="host")
        self._sample("turn_in_task", {"task_id": task_id}, npc=quest["finish_npc"])
        self._sample("abandon_task", {"task_id": task_id})

    async def _board(self) -> None:
        owner, taker = self.players
        steps: list[tuple[str, Json]] = [
            (taker, {"action": "claim"}),
            (taker, {"action": "submit", "text": "La la.", "answers": ["It does."]}),
            (owner, {"action": "reject", "text": "No.", "verdicts": [False]}),
            (taker, {"action": "dispute", "text": "It does."}),
            (owner, {"action": "resolve", "outcome": "settled", "member": taker}),
        ]
        sidesteps: list[tuple[str, Json]] = [
            (owner, {"action": "edit", "add_reward": 5, "deadline": "9d"}),
            (taker, {"action": "offer_transfer", "member": f"npc:{self.npc}"}),
            (owner, {"action": "accept", "verdicts": [True]}),
            (taker, {"action": "release"}),
            (taker, {"action": "release"}),
        ]
        job: Json = {"title": "A song", "brief": "Any.", "checklist": [{"text": "It rhymes"}]}
        job |= {"reward": 500, "deadline": "7d"}
        if contest := await self._do("post_board_task", job | {"template": "contest"}):
            self.ids.append(task_id := contest["task"]["task_id"])
            await self._do(
                "act_on_board_task", {"task_id": task_id, "action": "enter"}, player=taker
            )
            self._sample("act_on_board_task", {"task_id": task_id} | steps[1][1], player=taker)
        for reached in self.random.sample(range(len(steps)), 2):
            if not (posted := await self._do("post_board_task", job)):
                return
            self.ids.append(task_id := posted["task"]["task_id"])
            task = {"task_id": task_id}
            for player, step in steps[:reached]:
                await self._do("act_on_board_task", task | step, player=player)
            for player, step in (steps[reached], sidesteps[reached]):
                self._sample("act_on_board_task", task | step, player=player, role="operator")
            self._sample("get_board_task", task | {"member": taker})

    async def _table(self) -> None:
        if not (state := await self._do("get_table_state", {})):
            return
        player = {"player": self.players[0]}
        offer: Json = player | {
            "type": "purchase",
            "target": self.random.choice(list(self.world.items)),
        }
        offer |= {"amount": "900000", "deposit_amount": "1", "quantity": 2, "evidence": "So much."}
        offer |= {"unit": next(iter(state.get("purse") or ["gold"])), "price_source": "gm_narrated"}
        attribute = next(iter(state["roster"][0].get("attributes") or ["str"]))
        round_ = {
            "checks": [player | {"attribute": attribute, "modifier": 1, "modifier_reason": "Sun."}],
            "world_requirements": [player | {"kind": "move", "location": state.get("place", "")}],
            "world_time_advance": {"minutes": 600},
            "economy_actions": [offer],
        }
        for purchase in (await self._do("dice_checks", round_)).get("purchases", ()):
            self.ids.append(proposal := purchase["proposal_id"])
            self._sample("settle_purchase", {"proposal_id": proposal, "decision": "accept"})
        for stage in list(self.world.stages)[:1]:
            self._sample("attempt_stage", {"stage_name": stage, "difficulty": "easy"})
        sheet = {"name": "Ann", "attributes": [{"name": attribute, "value": 9}], "armour": 1}
        self._sample("set_character_sheet", sheet, role="host")

    def _sample(self, tool: str, arguments: Json, **who: str) -> Sent:
        sent = Sent(tool, arguments, meta_of(**{"player": self.players[0], "npc": self.npc} | who))
        self.samples.append(sent)
        return sent

    async def _do(self, tool: str, arguments: Json | None, **who: str) -> Json:
        if arguments is None:
            return {}
        reply = await self.send(self._sample(tool, arguments, **who))
        return {} if not reply or is_refusal(reply) else reply
