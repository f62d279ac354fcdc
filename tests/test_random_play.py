"""Random calls to every toolset, by two players, with the clock jumping."""

import json
from collections import Counter

import sqlalchemy as sa
from anyio.from_thread import start_blocking_portal
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from mcp_npc_tasks.engine.registry import audit
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.quests.tables import draft_versions, drafts, quests
from mcp_npc_tasks.store.statements import Statement
from mcp_npc_tasks.world.step import LISTED_ACTIONS
from tests.support import Clock, builtin, handshake, lines, play, stage

NPCS = ["Captain Marrow", "Brannoch"]
players, npcs = st.sampled_from(["ana", "bo"]), st.sampled_from(NPCS)
# Mostly the newest thing, whose owner is acting; sometimes an old one, or somebody else's.
ages, strangers = st.sampled_from([1, 1, 1, 2, 5]), st.sampled_from([False] * 5 + [True])
TABLES = [Statement(sa.select(table)) for table in (drafts, draft_versions, quests, ledger.ledger)]


class Play(RuleBasedStateMachine):
    def __init__(self, game, run, clock, seen):
        super().__init__()
        self.game, self.run, self.clock, self.seen = game, run, clock, seen
        self.drafts, self.quests, self.events = [], [], 0
        # Hypothesis plays many games on the one server, so each has players of its own.
        seen["games"] += 1
        self.suffix = seen["games"]

    def call(self, who, tool, /, npc=NPCS[0], role="player", **arguments):
        caller = self.game.acting(player=f"{who}{self.suffix}", npc=npc, role=role)
        reply = self.run(lambda: caller.call(tool, **arguments))
        assert reply["status"] != "unavailable"
        self.seen[tool, reply["status"]] += 1
        return reply

    def pick(self, entries, age, stranger):
        owner, reply = entries[-min(age, len(entries))]
        return ("eve" if stranger else owner), reply

    def report(self, who, **progress):
        self.events += 1
        self.call(who, "report_progress", role="host", event_id=str(self.events), **progress)

    @rule(
        who=players,
        npc=npcs,
        task_type=st.sampled_from(builtin().enabled_types),
        gold=st.none() | st.integers(0, 99_000),
    )
    def draft(self, who, npc, task_type, gold):
        context = self.call(who, "prepare_task_context", npc, task_type=task_type, reward_types={})
        if terms := context.get("suggested_draft"):
            reply = self.call(
                who,
                "draft_agent_task",
                npc,
                **terms | ({"rewards": lines(gold=gold)} if gold else {}),
            )
            if "suggestion" in reply:
                reply = self.call(who, "draft_agent_task", npc, **reply["suggestion"])
                assert reply["status"] == "draft_created"
            if "draft_id" in reply:
                self.drafts.append((who, reply))

    @rule(
        age=ages,
        stranger=strangers,
        asks=st.lists(st.integers(1, 150_000), max_size=3),
        yes=st.integers(0, 4),
    )
    def haggle_and_answer(self, age, stranger, asks, yes):
        if not self.drafts:
            return
        who, draft = self.pick(self.drafts, age, stranger)
        for gold in asks:
            change = {"rewards": lines(gold=gold)}
            reply = self.call(
                who, "update_task_draft", draft_id=draft["draft_id"], modify_fields=change
            )
            if "suggestion" in reply:
                assert (
                    self.call(who, "update_task_draft", **reply["suggestion"])["status"]
                    == "draft_updated"
                )
        reply = self.call(
            who, "confirm_agent_task" if yes else "cancel_agent_task", **handshake(draft)
        )
        assert not stranger or reply["status"] == "no_pending_draft"
        if "task_id" in reply:
            self.quests.append((who, reply))

    @rule(
        age=ages,
        stranger=strangers,
        worked=st.integers(0, 3),
        tool=st.sampled_from(["turn_in_task"] * 3 + ["abandon_task"]),
    )
    def finish(self, age, stranger, worked, tool):
        if self.quests:
            who, quest = self.pick(self.quests, age, stranger)
            items = quest["finish_submit_items"] + quest["finish_contain_items"]
            if worked:
                did = [s for s in quest.get("steps", ()) if s["action"] not in LISTED_ACTIONS]
                self.report(who, cleared=quest["finish_requirements"], gained=items, did=did)
            reply = self.call(who, tool, quest["finish_npc"], task_id=quest["task_id"])
            assert not stranger or reply["status"] == "validation_failed"

    @rule(
        who=players,
        gained=st.integers(1, 9_000),
        lost=st.integers(1, 12_000),
        delta=st.integers(-6, 6),
    )
    def live(self, who, gained, lost, delta):
        self.report(who, gained=lines(gold=gained), lost=lines(gold=lost))
        self.call(who, "adjust_affinity", delta=delta, reason="talk")
        for tool in (
            "talk_to_npc",
            "get_journal",
            "list_tasks",
            "list_board",
            "get_table_state",
            "get_roll_log",
        ):
            self.call(who, tool)

    @rule(who=players, count=st.integers(0, 3), chapter=st.integers(1, 3))
    def overrule(self, who, count, chapter):
        stock = lines(gold=count * 5_000, Driftwood=count)
        self.call(who, "set_player_state", role="host", chapter=chapter, inventory=stock)

    @rule(
        who=players,
        quantity=st.integers(1, 8),
        decision=st.sampled_from(["accept", "accept", "decline"]),
    )
    def adventure_and_shop(self, who, quantity, decision):
        self.call(who, "attempt_stage", **stage("Crab Flats")[0])
        purchase = {
            "player": f"{who}{self.suffix}",
            "type": "purchase",
            "target": "Driftwood",
            "quantity": quantity,
        }
        price = {
            "amount": str(builtin().items["Driftwood"].price),
            "amount_scope": "unit",
            "unit": "gold",
        }
        source = {"price_source": "gm_narrated", "evidence": "The chandler names it."}
        [proposal] = self.call(
            who, "dice_checks", checks=[], economy_actions=[purchase | price | source]
        )["purchases"]
        self.call(who, "settle_purchase", proposal_id=proposal["proposal_id"], decision=decision)

    @rule(reward=st.integers(1, 3_000), steps=st.integers(0, 3))
    def use_the_board(self, reward, steps):
        job = {"title": "Job", "brief": "Do it.", "checklist": [{"text": "Done"}], "deadline": "2d"}
        if task := self.call("ana", "post_board_task", **job, reward=reward).get("task"):
            work = {
                "task_id": task["task_id"],
                "text": "Here.",
                "answers": ["Yes"],
                "verdicts": [True],
            }
            for who, action in [("bo", "claim"), ("bo", "submit"), ("ana", "accept")][:steps]:
                self.call(who, "act_on_board_task", **work, action=action)

    @rule(hours=st.integers(1, 100))
    def wait(self, hours):
        self.clock.advance(hours=hours)
        self.run(self.game.engine.tick)

    @invariant()
    def everything_adds_up(self):
        self.run(lambda: self.game.engine.database.read(self.check))

    async def check(self, tx):
        all_drafts, versions, all_quests, moves = [await tx.all(query) for query in TABLES]
        pending = Counter((d["player"], d["npc"]) for d in all_drafts if d["status"] == "pending")
        assert set(pending.values()) <= {1}
        confirmed = sorted(d["id"] for d in all_drafts if d["status"] == "confirmed")
        assert sorted(quest["draft_id"] for quest in all_quests) == confirmed
        first = {v["draft_id"]: v for v in versions if v["version"] == 0}
        affinity = {d["id"]: d["affinity"] for d in all_drafts}
        for version in versions:
            value = sum(
                x["count"] * builtin().items[x["item_name"]].price
                for x in json.loads(version["terms"])["rewards"]
            )
            offer, tenths = (
                first[version["draft_id"]],
                15 if affinity[version["draft_id"]] >= 20 else 13,
            )
            assert version["version"] <= 2 and offer["reward_value"] <= offer["final_max"]
            assert value <= offer["reward_value"] * tenths // 10
        paid = [
            (m["reason"], m["target"], m["asset"], m["amount"])
            for m in moves
            if m["source"] == "world" and m["reason"].startswith("quest-")
        ]
        assert sorted(paid) == sorted(
            (f"quest-{quest['id']}", f"player:{quest['player']}", line["item_name"], line["count"])
            for quest in all_quests
            if quest["status"] == "completed"
            for line in json.loads(quest["terms"])["rewards"]
        )
        assert await audit(tx) == []


def test_no_sequence_of_calls_breaks_a_promise_or_the_books(db):
    clock, seen = Clock(), Counter()
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(play(db, clock=clock)) as game,
    ):
        run_state_machine_as_test(
            lambda: Play(game, portal.call, clock, seen),
            settings=settings(max_examples=10, stateful_step_count=30, phases=["generate"]),
        )
    reached = {
        ("update_task_draft", "draft_updated"),
        ("update_task_draft", "validation_failed"),
        ("confirm_agent_task", "confirmed"),
        ("turn_in_task", "completed"),
        ("settle_purchase", "ok"),
        ("act_on_board_task", "ok"),
    }
    assert reached <= seen.keys(), "the walk must get somewhere"
