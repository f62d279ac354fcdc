"""Every offer has a reason that is true, and NPCs remember what came of it."""

from collections import Counter
from dataclasses import replace
from itertools import cycle, islice

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.offers.available import next_type, pick_objectives, suggested_types
from mcp_npc_tasks.quests.offers.casting import want_behind, wants_of
from mcp_npc_tasks.quests.offers.checks import violations
from mcp_npc_tasks.quests.offers.proposal import propose, with_extras
from mcp_npc_tasks.quests.offers.situation import Past, Situation
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.quests.views import summary
from mcp_npc_tasks.quests.words.agreement import strays
from mcp_npc_tasks.quests.words.speech import pitch, spoken
from mcp_npc_tasks.readers.lines import read_lines
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.step import Step
from mcp_npc_tasks.world.written import Written
from tests.support import ROOT, Clock, builtin, codes, handshake, lines, play
from tests.village import village
from tests.world.pack.srd import srd_world

TABLES = {
    "items.csv": "id,name,price,kind\np1,Potion,40,medicine\np2,Potion,60,medicine\n"
    "ore,Ore,20,material\nbun,Bun,5,food\naxe,Axe,90,weapon\n",
    "npcs.csv": "name,role,area,faction,shop\nAnn,senior,Vale,Guard,Axe\nBob,merchant,Vale,,Bun\n",
    "stages.csv": "name,area,loot,targets\nOld Mine,Vale,Ore x4,Wolf x3\nFen,Marsh,p2 x2,\n",
    "targets.csv": "name,action,level,area,unique,peaceful\nWolf,defeat,1,Vale,,\n"
    "Ann,defeat,1,Vale,,\nLeofric,defeat,1,Vale,yes,yes\nGrim,defeat,2,Marsh,yes,\n",
}
CONVERSE = ["converse"]


def pack(folder, **more):
    for name, text in (TABLES | {k.replace("_", "."): v for k, v in more.items()}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return load_world(folder)


@pytest.fixture(params=["Lowwater", "Qingshi", "SRD", "bare"])
def world(request, tmp_path):
    if request.param == "SRD":
        return srd_world(tmp_path)
    if request.param == "Qingshi":
        return load_world(ROOT / "examples/worlds/qingshi")
    return builtin() if request.param == "Lowwater" else pack(tmp_path)


def suggestions(world, count):
    """As one player hears them, who goes from NPC to NPC."""
    offered, turns = Counter(), Counter()
    for seed, npc in enumerate(islice(cycle(world.npcs.values()), count)):
        past = Past(dict(offered), turn=turns[npc.name])
        situation = Situation(world, npc, Reach(1, 1), 20, 7919 * seed, clock="host", past=past)
        task_type = next_type(situation, suggested_types(situation))
        terms = propose(situation, pick_objectives(situation, task_type, ()), {"gold": ["gold"]})
        want, source = want_behind(situation, terms)
        offered[source.id] += 1
        turns[npc.name] += 1
        yield situation, with_extras(situation, want, terms), source


def check_claims(world, giver, terms, source):
    """Works each claim out again from the tables."""
    want, reason = wants_of(world, giver)[source.id], source.reason
    asked = [step.target for step in terms.steps]
    item, stage, target = (
        next((table[s.target] for s in terms.steps if s.action in actions), None)
        for table, actions in (
            (world.items, ("hand_in", "show")),
            (world.stages, ("clear",)),
            (world.targets, world.actions),
        )
    )
    npc = world.npcs[next((s.target for s in terms.steps_to("talk")), terms.finish_npc)]
    sellers = [n.name for n in world.npcs.values() if item and item.name in n.shop]
    opinion, players = (
        world.wants.person(giver.name),
        {"stage": stage, "target": target, "npc": npc},
    )
    for key, role in want.roles.items():
        one = (players | {"item": item, "giver": giver})[key]
        assert one.name in role.names or not role.names
        facts = {
            "near": getattr(one, "area", None) == giver.area != "",
            "many": getattr(one, "max_count", 0) > 1,
            "foe": target and "defeat" in target.actions,
            "strong": target and target.level > 1,
            "sold": sellers,
            "rival_sells": sellers and set(sellers) <= set(opinion.dislikes),
            "shown": terms.steps_to("show"),
            "liked": one.name in opinion.likes,
            "disliked": one.name in opinion.dislikes,
            "shop": getattr(one, "shop", ()),
            "giver": one is giver,
            "bold": giver.role == "senior" or giver.spar_stage,
            "own": one.name == giver.spar_stage,
            "held": False,
            "cleared": False,
        }
        assert {
            t: bool(facts[t]) for t in role.traits.keys() - {"next", "sparring"}
        }.items() <= role.traits.items()
    sources = [
        s.name
        for s in world.stages.values()
        if {*s.targets, *(x.item_name for x in s.loot)}.intersection(asked) and s.chapter == 1
    ]
    foes = [
        name for name in (stage.targets if stage else ()) if "defeat" in world.targets[name].actions
    ]
    for slot, true in {"seller": sellers, "source": sources, "foe": foes}.items():
        if all(f"{{{slot}}}" in text for text in want.reasons):
            assert any(spoken(world, name, slot).lower() in reason.lower() for name in true), reason
    assert (
        not stage
        or stage.name != giver.spar_stage
        or "spar" in want.types
        or source.id == "any_bout"
    )
    assert not item or item.name not in giver.shop
    assert not target or not (target.is_peaceful or target.name in world.npcs)


def test_every_offer_has_a_true_reason_and_they_vary(world):
    offers = list(suggestions(world, 200))
    for situation, terms, source in offers:
        assert not list(violations(situation, terms))
        check_claims(world, situation.giver, terms, source)
        speech = source.reason + terms.title + summary(world, terms)
        assert source.reason and not any(mark in speech for mark in ("{", "×", "(p1)", "(p2)"))
        said = pitch(world, terms, source.reason)
        assert "{" not in said and (world.coins or f"{terms.rewards[0].count:,}" in said)
    # The SRD has "Case, crossbow bolt", which when spoken also names the bolt.
    for _, terms, _ in offers[:60] if world.id != "srd" else ():
        assert not strays(world, summary(world, terms), terms), summary(world, terms)
    types = Counter(terms.task_type for _, terms, _ in offers)
    assert len(types) < 3 or max(types.values()) <= 80
    deadlines = {terms.deadline_minutes for _, terms, _ in offers} - {0}
    assert deadlines and not any(n % (60 if n < 1440 else 1440) for n in deadlines)
    if world is builtin():
        assert any(terms.reward_choices for _, terms, _ in offers)
        reasons = [source.reason for _, _, source in offers]
        assert all(len(set(reasons[at : at + 30])) == 30 for at in range(170))


@pytest.mark.parametrize(
    ("reason", "step", "more", "work", "pay"),
    [
        ("I hate wolves.", Step("defeat", "Wolf", 3), {}, "take down three of them", "3 crowns"),
        ("I need ore.", Step("hand_in", "Ore", 4), {}, "bring me four pieces", "3 crowns"),
        (
            "I said so before.",
            Step("hand_in", "Ore", 4),
            {},
            "bring me 4 pieces of ore",
            "3 crowns",
        ),
        ("I like buns.", Step("hand_in", "Bun"), {}, "bring me one", "3 crowns"),
        ("Be quick.", Step("hand_in", "Axe"), {}, "bring me an axe", "3 crowns"),
        ("Try the Old Mine.", Step("clear", "Old Mine"), {}, "clear the place out", "3 crowns"),
        (
            "Try Fen.",
            Step("clear", "Fen", 1, "brutal"),
            {},
            "get through it the hard way",
            "3 crowns",
        ),
        ("Stop Grim.", Step("defeat", "Grim"), {}, "", "3 crowns"),
        ("Stop Grim.", Step("defeat", "Grim"), {"rewards": (ItemLine("gold", 10),)}, "", "1 crown"),
        ("Stop Grim.", Step("defeat", "Grim"), {"rewards": (ItemLine("xp", 7),)}, "", "7 xp"),
        (
            "Stop Grim.",
            Step("defeat", "Grim"),
            {"deadline_minutes": 120, "reward_choices": (ItemLine("Axe", 1), ItemLine("Bun", 9))},
            "get it done within 2 hours",
            "3 crowns and your pick of an axe or buns",
        ),
    ],
)
def test_after_a_reason_only_what_it_left_out_is_said(tmp_path, reason, step, more, work, pay):
    world = pack(
        tmp_path,
        world_toml="price_units = { cr = 10, crowns = 10 }",
        wants_toml='[npcs.Bob]\npays = ["Go, {work}: {pay}.", "Go: {pay}."]',
        items_csv="id,name,price,kind,max_count\np2,Potion,60,medicine,9\n"
        "ore,Ore,20,material,9\nbun,Bun,5,food,9\naxe,Axe,90,weapon,1\n",
    )
    terms = Terms("story", "", (ItemLine("gold", 30), ItemLine("xp", 5)), (step,), "Bob", "Bob")
    said = pitch(world, replace(terms, **more), reason)
    assert said == (f"Go, {work}: {pay}." if work else f"Go: {pay}.")


def lowwater():
    return replace(builtin(), written=Written())


async def test_what_was_declined_is_not_the_next_offer(sqlite_db, tmp_path):
    async with play(sqlite_db, pack(tmp_path), npc="Ann") as game:
        last = None
        for _ in range(6):
            context = await game.ok("prepare_task_context", task_type="hunt")
            draft = await game.ok("draft_agent_task", **context["suggested_draft"])
            assert draft["reason"] == context["reason"]
            now = draft["want"], draft["terms"]["steps"][0]["target"]
            assert last is None or (now[0] != last[0] and now[1] != last[1])
            await game.ok("cancel_agent_task", draft_id=draft["draft_id"])
            last = now


async def test_nobody_orders_their_own_defeat_or_a_peaceful_mans_or_three_of_one(
    sqlite_db, tmp_path
):
    def hunt(target, count=1):
        steps = [{"action": "defeat", "target": target, "count": count}]
        return {"task_type": "hunt", "title": "A hunt", "steps": steps, "rewards": lines(gold=1)}

    async with play(sqlite_db, pack(tmp_path)) as game:
        for npc, terms, code in [
            ("Ann", hunt("Ann"), "not_a_foe"),
            ("Bob", hunt("Ann"), "not_a_foe"),
            ("Bob", hunt("Leofric"), "not_a_foe"),
            ("Bob", hunt("Grim", 3), "count_too_high"),
        ]:
            refusal = await game.acting(npc=npc).call("draft_agent_task", **terms)
            assert code in codes(refusal)
            assert (await game.acting(npc=npc).ok("draft_agent_task", **refusal["suggestion"]))[
                "reason"
            ]


OWN = """
off = "all"
[npcs.Bob]
likes = "Ann"
[wants.iron]
giver = "Ann"
types = "gather"
item = "Ore"
repeat = 60
reasons = "I need {item} from {source}."
thanks = "Good ore."
afterwards = "The {item} was good."
"""


async def test_a_want_that_is_met_rests_and_is_spoken_of(db, tmp_path):
    clock = Clock()
    async with play(
        db, pack(tmp_path, wants_toml=OWN), npc="Ann", toolsets=CONVERSE, clock=clock
    ) as ann:
        offer = await ann.ok("converse", choice="ask_for_work")
        assert offer["speech"].startswith("I need ore from the Old Mine.\n")
        assert "bring me " in offer["speech"].lower()
        await ann.ok("converse", choice="accept")
        await ann.host.ok("report_progress", event_id="dug", gained=lines(Ore=20))
        paid = await ann.ok("converse", choice="turn_in")
        assert paid["speech"].startswith("Good ore.\nHere is your pay: ") and not paid["choices"]
        assert (await ann.ok("converse"))["speech"].endswith("The ore was good.")
        assert "The ore" not in (await ann.ok("converse"))["speech"]
        assert (await ann.acting(npc="Bob").ok("converse"))["news"] == [
            "I hear you did Ann a good turn."
        ]
        clock.advance(days=1)
        assert (await ann.ok("talk_to_npc"))["wants"] == {
            "quest": "iron",
            "task_type": "gather",
            "title": "Short of Ore",
        }


async def test_a_models_own_quest_gets_a_reason_that_follows_its_terms(sqlite_db):
    async with play(sqlite_db, lowwater(), npc="Brannoch") as game:
        goods = lines({"Copper Nails": 2})
        terms = {"task_type": "gather", "title": "Nails", "finish_submit_items": goods}
        draft = await game.ok("draft_agent_task", **terms, rewards=lines(gold=1_100))
        assert draft["reason"] == "Forge is hungry. Wants copper nails. Can't leave her."
        for changes, said in [
            ({"rewards": lines(gold=1_150)}, draft["reason"]),
            (
                {"finish_submit_items": lines({"Tarred Rope": 3})},
                "Got an idea. Good one. Needs tarred rope.",
            ),
        ]:
            changed = await game.ok("update_task_draft", draft_id="draft-1", modify_fields=changes)
            assert changed["reason"] == said


async def test_a_model_may_repeat_the_reason_though_it_counts_things(sqlite_db):
    async with play(sqlite_db, lowwater(), npc="Quill") as game:
        wish = {"task_type": "story", "requirement_keywords": ["wells"]}
        context = await game.ok("prepare_task_context", **wish)
        draft = await game.ok("draft_agent_task", **context["suggested_draft"])
        assert "Three:" in draft["reason"]
        await game.ok("confirm_agent_task", **handshake(draft) | {"description": draft["reason"]})


async def test_the_gossip_hears_of_a_betrayal_and_a_stranger_does_not(sqlite_db):
    async with play(sqlite_db, lowwater()) as game:
        odo = game.acting(npc="Odo Finch")
        parcel = {
            "quest_object": {"name": "Red Box"},
            "finish_npc": "Pip",
            "rewards": lines(gold=100),
        }
        draft = await odo.ok("draft_agent_task", task_type="courier", title="A box", **parcel)
        quest = await odo.ok("confirm_agent_task", **handshake(draft))
        await game.acting(npc="Quill").ok(
            "turn_in_task", task_id=quest["task_id"], ending="betrayed"
        )
        assert (await game.acting(npc="Tansy").ok("talk_to_npc"))["heard"] == [
            "I hear that Odo Finch trusted you with the Red Box, and Doctor Quill got it."
        ]
        assert "heard" not in await game.acting(npc="Erasmus").ok("talk_to_npc")


async def test_an_npc_who_has_paid_all_they_can_says_when_to_come_back(sqlite_db, tmp_path):
    world = pack(
        tmp_path, wants_toml=OWN.replace("60", "0"), world_toml="[effort]\nerrands_a_day = 0.1"
    )
    async with play(sqlite_db, world, npc="Ann", toolsets=CONVERSE) as game:
        await game.host.ok("report_progress", event_id="dug", gained=lines(Ore=900))
        for _ in range(60):
            if "offer" not in (reply := await game.ok("converse", choice="ask_for_work")):
                break
            while "haggle" in (choice["act"] for choice in reply["choices"]):
                before, reply = reply, await game.ok("converse", choice="haggle")
                assert reply["offer"]["reward_value"] > before["offer"]["reward_value"] > 0
            await game.ok("converse", choice="accept")
            await game.ok("converse", choice="turn_in")
    assert reply["speech"].endswith("for today. Try me in 16 hours, by your own clock.")


async def test_the_wells_are_a_topic_and_a_want(sqlite_db):
    async with play(sqlite_db, npc="Quill") as game:
        [early] = (await game.ok("look_up", name="the salt in the wells"))["found"]
        assert "taste of salt" in early["description"] and "Customs" not in early["description"]
        await game.refused("validation_failed", "look_up", name="pumps")
        wish = {"task_type": "story", "requirement_keywords": ["salt in the wells"]}
        context = await game.ok("prepare_task_context", **wish)
        assert "wells" in context["reason"] and "warnings" not in context
    async with play(sqlite_db, player="later", chapter=2) as game:
        assert "Customs" in (await game.ok("look_up", name="Wells"))["found"][0]["description"]


async def test_converse_tells_the_story_and_each_secret_once(sqlite_db):
    async with play(sqlite_db, npc="Halyard", toolsets=CONVERSE, chapter=3) as game:
        first, again = await game.ok("converse"), await game.ok("converse")
    assert first["story_kind"] == "opening" and first["story"] == builtin().story.openings[3]
    [secret] = first["secrets"]
    assert first["speech"] == f"You've the look of deep water about you now, shipmate.\n{secret}"
    assert "story" not in again and secret not in again["speech"] and again["secrets"] == [secret]


async def test_a_line_has_variants_conditions_and_placeholders(sqlite_db, tmp_path):
    text = '[everyone]\nchat = ["{npc} here.", "Level {level}?", {text = "No.", when.level = 9}]'
    async with play(
        sqlite_db, pack(tmp_path, lines_toml=text), npc="Bob", toolsets=CONVERSE
    ) as game:
        said = {(await game.ok("converse", text="Hm."))["speech"] for _ in range(6)}
    assert said == {"Bob here.", "Level 1?"}
    with pytest.raises(WorldError, match=r"\{lvel\} is no placeholder.*level"):
        read_lines(pack(tmp_path, lines_toml=text.replace("{level}", "{lvel}")))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{source}", "{sorce}", r"\{sorce\} is no placeholder.*source"),
        ("{source}", "{foe}", r"\{foe\} is no placeholder"),
        ('item = "Ore"', 'item = "Orr"', "Ore"),
        ('item = "Ore"', "item = { soled = true }", "sold"),
        ('item = "Ore"', 'item = { kind = "metal" }', "kind.*material"),
        ('item = "Ore"', 'item = "Ore"\nstage = {}', "gather quest has no stage"),
        ('"gather"', '"gathr"', "gather"),
        ('"all"', '"pest"', "pests"),
        ('likes = "Ann"', 'likes = "Ann"\ndislikes = "Ann"', "likes too"),
        ("repeat", "repat", "repeat"),
    ],
)
def test_a_fault_in_wants_toml_is_named(tmp_path, old, new, cause):
    with pytest.raises(WorldError, match=cause):
        pack(tmp_path, wants_toml=OWN.replace(old, new))


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_want_that_an_npc_names_can_be_drafted_by_that_name(sqlite_db, language):
    world = load_world(None, Language(language))
    async with play(sqlite_db, world) as game:
        for npc in [entry["name"] for entry in (await game.ok("talk_to_npc"))["npcs"]] * 3:
            wanted = (await game.ok("talk_to_npc", npc=npc))["wants"]
            draft = await game.ok("draft_agent_task", quest=wanted["quest"])
            terms = draft["terms"]
            assert (draft["want"], terms["task_type"], terms["title"]) == (*wanted.values(),)
            assert draft["reason"] and terms["rewards"]


async def test_a_want_is_drafted_on_the_servers_terms_and_only_while_it_is_the_next(db):
    async with play(db, village()) as game:
        first = (await game.ok("talk_to_npc", npc="Smith"))["wants"]["quest"]
        greedy = {"task_type": "gather", "title": "Riches", "rewards": lines({"gold": 10**6})}
        draft = await game.ok("draft_agent_task", quest=first, **greedy)
        assert draft["reward_value"] <= draft["reward_budget"]["final_max"]
        assert [each["path"] for each in draft["rejected"]] == [*greedy]
        assert (await game.ok("confirm_agent_task", **handshake(draft)))["task_id"] == "quest-1"

        second = (await game.ok("talk_to_npc", npc="Smith"))["wants"]["quest"]
        stale = await game.refused("validation_failed", "draft_agent_task", quest=first)
        assert stale["next"] == f"Use one of: {second}."


async def test_asking_again_for_the_want_on_offer_gives_that_offer(db):
    async with play(db, village()) as game:
        wanted = (await game.ok("talk_to_npc", npc="Smith"))["wants"]
        draft = await game.ok("draft_agent_task", quest=wanted["quest"])
        assert (await game.ok("talk_to_npc", npc="Smith"))["wants"]["quest"] != wanted["quest"]
        before = await game.stored()
        again = await game.ok("draft_agent_task", quest=wanted["quest"])
        assert again == draft and await game.stored() == before
        await game.ok("cancel_agent_task", draft_id=draft["draft_id"])
        await game.refused("validation_failed", "draft_agent_task", quest=wanted["quest"])


async def test_a_want_and_a_written_quest_with_one_id_can_both_be_drafted(sqlite_db, tmp_path):
    async with play(sqlite_db, pack(tmp_path), npc="Ann") as game:
        id = (await game.ok("talk_to_npc"))["wants"]["quest"]
    written = f'[quests.{id}]\ngiver = "Ann"\ntitle = "By hand"\noffer = "Go."\nreceiver = "Bob"'
    async with play(sqlite_db, pack(tmp_path, quests_toml=written), npc="Ann") as game:
        talk = await game.ok("talk_to_npc")
        for offer in talk["wants"], talk["can_offer"][0]:
            draft = await game.ok("draft_agent_task", quest=offer["quest"])
            assert draft["terms"]["title"] == offer["title"]
