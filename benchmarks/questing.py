"""One player who uses every quest and host tool, differently each round."""

from functools import partial
from itertools import cycle
from random import Random
from uuid import uuid4

from benchmarks.harness import READ, WRITE, Connection, Json, Stopwatch
from mcp_npc_tasks.engine.scripting import dialogue, handshake, new_rewards
from mcp_npc_tasks.quests.words.dialogue import PLAYER
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.step import LISTED_ACTIONS

_QUESTS_IN_HAND = 3
_ITEMS_IN_HAND = 12
_SKILLS = ("task-publishing", "task-bargaining", "TASK_TYPES", "REWARD_RULES")
# Dialogue is made of these. A name or a figure in it would misstate the terms.
_TALK = (  # noqa: SIM905
    "again always careful friend gladly listen neighbour patience perhaps "
    "quietly remember road safely slowly stranger thanks trouble trust weather welcome "
    "whisper worry wonder"
).split()


class Quester:
    def __init__(
        self, server: Connection, watch: Stopwatch, world: World, last_event: int = 0, seed: int = 0
    ) -> None:
        self.last_event = last_event
        self._server, self._watch, self._world = server, watch, world
        self._random = Random(seed)
        self._npcs, self._skills = cycle(world.npcs), cycle(_SKILLS)
        self._goods = [item.name for item in world.items.values() if not item.is_currency]
        self._words = [word for name in (*self._goods, *world.stages) for word in name.split()]
        self._active: list[str] = []

    def play_round(self, chapter: int) -> None:
        """Three offers: one is haggled over and paid, one declined, one taken and later dropped."""
        state = {"chapter": chapter, "level": self._world.chapter(chapter).max_level}
        self._write("set_player_state", state, role="host")
        held = self._random.sample(self._goods, _ITEMS_IN_HAND)
        inventory = {"inventory": [{"item_name": name, "count": 2} for name in held]}
        self._write("set_player_state", inventory, label="set_player_state, inventory", role="host")
        npc = {"npc": next(self._npcs)}
        talk = self._write("talk_to_npc", npc, label="talk_to_npc, another NPC")

        self._finish(self._confirm(self._haggle(self._draft(talk))))
        declined = self._draft(self._write("talk_to_npc", npc))
        self._write("cancel_agent_task", {"draft_id": declined["draft_id"]}, "cancelled")
        self._active.append(self._confirm(self._draft(self._write("talk_to_npc", npc)))["task_id"])
        self.abandon(keeping=_QUESTS_IN_HAND)

        self._write("adjust_affinity", {"delta": self._random.choice([-3, 1]), "reason": "Talk."})
        self._write("remember", {"note": " ".join(self._random.sample(self._words, 8))})
        self._read("look_up", {"name": held[0]})
        self._read("get_journal", {})
        self._read("list_tasks", {})
        self._read("read_skill", {"name": next(self._skills)})
        self._read("list_payouts", {}, role="host")
        self.follow_events()

    def save_and_load(self) -> None:
        """These grow with the player's past, so they have no target."""
        timed = partial(self._watch.time, self._server, target=None, role="host")
        timed("load_player", {"save": timed("save_player", {})["save"]})

    def abandon(self, keeping: int) -> None:
        while len(self._active) > keeping:
            self._write("abandon_task", {"task_id": self._active.pop(0)}, "abandoned")

    def follow_events(self) -> None:
        feed = self._read("list_events", {"after": self.last_event}, role="host")
        self.last_event = feed["next_after"]

    def _draft(self, talk: Json) -> Json:
        random = self._random
        optional = random.sample(OPTIONAL_REWARDS, random.choice([0, 1, 2, len(OPTIONAL_REWARDS)]))
        wishes = {
            "task_type": random.choice(talk["suggested_task_types"]),
            "reward_types": {"regular": ["gold", "xp"], "optional": optional},
            "requirement_keywords": self._keywords(),
            "reward_keywords": self._keywords(),
        }
        terms = self._read("prepare_task_context", wishes)["suggested_draft"]
        return self._write("draft_agent_task", terms, "draft_created")

    def _keywords(self) -> list[str]:
        """None to two words of the world's names, one in four with its last letter lost."""
        words = self._random.sample(self._words, self._random.randint(0, 2))
        return [
            word[:-1] if len(word) > 3 and self._random.random() < 0.25 else word for word in words
        ]

    def _haggle(self, draft: Json) -> Json:
        rewards = [*draft["terms"]["rewards"], {"item_name": self._world.gold.name, "count": 10**8}]
        greedy = new_rewards(draft, rewards)
        label = "update_task_draft, refused"
        refusal = self._write("update_task_draft", greedy, "validation_failed", label=label)
        return self._write("update_task_draft", refusal["suggestion"], "draft_updated")

    def _confirm(self, draft: Json) -> Json:
        def talk() -> list[Json]:
            speakers = (giver, PLAYER, giver)
            return dialogue(*((s, " ".join(self._random.sample(_TALK, 8))) for s in speakers))

        giver = draft["terms"]["get_npc"]
        told = f"{draft['terms']['title']}. Report back when it is done, and be paid."
        words = handshake(draft, description=told, get_dialogue=talk(), finish_dialogue=talk())
        return self._write("confirm_agent_task", words, "confirmed")

    def _finish(self, quest: Json) -> None:
        progress = {
            "event_id": uuid4().hex,
            "cleared": quest["finish_requirements"],
            "gained": quest["finish_submit_items"] + quest["finish_contain_items"],
            "did": [s for s in quest.get("steps", ()) if s["action"] not in LISTED_ACTIONS],
        }
        self._write("report_progress", progress, role="host")
        task = {"task_id": quest["task_id"]}
        self._write("turn_in_task", task, "completed", npc=quest["finish_npc"])

    def _read(self, tool: str, arguments: Json, **more: str) -> Json:
        return self._watch.time(self._server, tool, arguments, target=READ, **more)

    def _write(self, tool: str, arguments: Json, status: str = "ok", **more: str) -> Json:
        return self._watch.time(self._server, tool, arguments, status, target=WRITE, **more)
