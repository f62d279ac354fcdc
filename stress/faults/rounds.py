"""What the clients play. Each round has new players, and works out what they must end up with."""

import asyncio
from dataclasses import dataclass
from random import Random

from mcp_npc_tasks.engine.scripting import handshake, new_rewards
from mcp_npc_tasks.errors import is_refusal
from stress.faults.caller import Caller, RoundError
from stress.wire import Json

_GIVER, _WARE = "Captain Marrow", "Lamp Oil"


@dataclass
class Round:
    caller: Caller
    random: Random
    player: str

    async def quest(self) -> None:
        await self._finish(await self._publish())

    async def reload(self) -> None:
        """A quest is finished, undone by a load, and finished again. It must be paid once."""
        quest = await self._publish()
        save = (await self._ok("save_player", {}, keyed=False))["save"]
        # With no keys, since the load forgets them.
        work = {"gained": quest["finish_submit_items"], "cleared": quest["finish_requirements"]}
        await self._ok("report_progress", work | {"event_id": self.player}, keyed=False)
        self._happened("progress_reported", self.player)
        task = {"task_id": quest["task_id"]}
        await self._ok("turn_in_task", task, quest["finish_npc"], keyed=False)
        self._happened("task_completed", quest["task_id"])
        if (await self._ok("load_player", {"save": save}))["task_ids"]:
            raise RoundError(f"A load renumbered {quest['task_id']}")
        self._happened("player_loaded", "")
        await self._finish(quest)

    async def _publish(self) -> Json:
        wishes = {
            "task_type": self.random.choice(["clear_stage", "gather", "clear_and_gather"]),
            "reward_types": {"regular": ["gold", "xp"]},
        }
        context = await self._ok("prepare_task_context", wishes, keyed=False)
        draft = await self._ok("draft_agent_task", context["suggested_draft"])
        self._happened("draft_created", draft["draft_id"])
        first, *others = draft["terms"]["rewards"]
        more = [first | {"count": first["count"] + self.random.randint(1, 99)}, *others]
        draft = await self._ok("update_task_draft", new_rewards(draft, more))
        self._happened("draft_updated", draft["draft_id"])
        quest = await self._repeatable("confirm_agent_task", handshake(draft))
        self._happened("task_confirmed", quest["task_id"])
        return quest | {"rewards": more}

    async def _finish(self, quest: Json) -> None:
        await self._report(quest["finish_submit_items"], cleared=quest["finish_requirements"])
        await self._repeatable("turn_in_task", {"task_id": quest["task_id"]}, quest["finish_npc"])
        self._happened("task_completed", quest["task_id"], "completed")
        self._gains(self.player, quest["rewards"])
        self._gains(self.player, quest["finish_submit_items"], -1)

    async def board(self) -> None:
        """Two players race for the claim, and the winner is paid."""
        reward = self.random.randint(100, 900)
        await self._report(_gold(5000))
        job = {"title": "A song", "brief": "Any.", "checklist": [{"text": "It rhymes"}]}
        posted = await self._ok("post_board_task", job | {"reward": reward, "deadline": "7d"})
        task = {"task_id": (task_id := posted["task"]["task_id"])}
        self._happened("board_task_posted", task_id)
        self._gains(self.player, _gold(reward), -1)
        rivals, claim = [f"{self.player}-{side}" for side in "ab"], task | {"action": "claim"}
        claims = [
            self.caller.call("act_on_board_task", claim, keyed=True, player=p) for p in rivals
        ]
        replies = dict(zip(rivals, await asyncio.gather(*claims), strict=True))
        winners = [rival for rival, reply in replies.items() if not is_refusal(reply)]
        if len(winners) != 1:
            raise RoundError(f"{len(winners)} players claimed {task_id}: {replies}")
        self._happened("claim", task_id)
        work = task | {"action": "submit", "text": "La la.", "answers": ["It does."]}
        await self.caller.ok("act_on_board_task", work, player=winners[0])
        self._happened("submit", task_id)
        await self._ok("act_on_board_task", task | {"action": "accept", "verdicts": [True]})
        self._happened("accept", task_id, "settled")
        self._gains(winners[0], _gold(reward))

    async def purchase(self) -> None:
        await self._report(_gold(50_000))
        offer = {"player": self.player, "type": "purchase", "target": _WARE, "unit": "gold"}
        offer |= {"amount": "600", "deposit_amount": "100", "price_source": "gm_narrated"}
        check = {"player": self.player, "attribute": "cha"}
        scene = await self._ok("dice_checks", {"checks": [check], "economy_actions": [offer]})
        proposal, price = (scene["purchases"][0][key] for key in ("proposal_id", "total"))
        for decision, state in (("accept", "deposit_paid"), ("pay_balance", "paid")):
            decided = {"proposal_id": proposal, "decision": decision}
            await self._repeatable("settle_purchase", decided)
            self._happened("purchase_settled", proposal, state)
        self._gains(self.player, [*_gold(-price), {"item_name": _WARE, "count": 1}])

    async def _report(self, gained: list[Json], **more: object) -> None:
        await self._repeatable(
            "report_progress", {"event_id": self.player, "gained": gained, **more}
        )
        self._happened("progress_reported", self.player)
        self._gains(self.player, gained)

    async def _repeatable(self, tool: str, arguments: Json, npc: str = _GIVER) -> Json:
        """For a tool that promises to count once: often with no key, and now and then twice."""
        for _ in range(self.random.choice([1, 1, 1, 2])):
            reply = await self._ok(tool, arguments, npc, keyed=self.random.random() < 0.5)
        return reply

    async def _ok(self, tool: str, arguments: Json, npc: str = _GIVER, keyed: bool = True) -> Json:
        return await self.caller.ok(tool, arguments, keyed=keyed, player=self.player, npc=npc)

    def _happened(self, event: str, subject: str, state: str | None = None) -> None:
        self.caller.record.events[event, subject] += 1
        if state:
            self.caller.record.states[subject] = state

    def _gains(self, player: str, lines: list[Json], sign: int = 1) -> None:
        for line in lines:
            self.caller.record.balances[player, line["item_name"]] += sign * line["count"]


def _gold(count: int) -> list[Json]:
    return [{"item_name": "gold", "count": count}]
