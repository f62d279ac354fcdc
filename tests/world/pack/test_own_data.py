"""A game's own files and words make a world, with no script between."""

import zipfile

import pytest

from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.load import load_world
from tests.support import play, publish
from tests.world.pack.srd import RECIPES, srd_world

SRD = (RECIPES / "srd.toml").read_text(encoding="utf-8")
COINS = 'price_units = { cp = 1, sp = 10, gp = 100 }\n[currencies]\ngold = "cp"\n'


def test_the_srd_is_a_world(tmp_path):
    world = srd_world(tmp_path)
    assert (len(world.items) - len(world.currencies), len(world.targets)) == (237, 334)
    prices = [world.items.find(name).price for name in ("longsword", "arrow", "torch")]
    assert prices == [1500, 5, 1]
    goblin = world.targets.find("goblin")
    assert (goblin.actions, goblin.level, goblin.worth) == (("defeat",), 1, 500)
    assert ["rounded up" in warning.cause for warning in world.warnings] == [True]


def test_the_srd_recipe_on_data_of_its_shape(pack):
    def item(name, count, unit, category, **more):
        cost, category = {"quantity": count, "unit": unit}, {"name": category}
        return {
            "index": name.lower(),
            "name": name,
            "cost": cost,
            "equipment_category": category,
            **more,
        }

    items = [
        item("Pike", 5, "gp", "Weapon", properties=[{"name": "Long"}, {"name": "Heavy"}]),
        item(
            "Dart", 1, "gp", "Adventuring Gear", gear_category={"name": "Ammunition"}, quantity=20
        ),
        item("Wick", 1, "cp", "Tools", desc=["It burns.", "Not for long."]),
    ]
    imp = {"index": "imp", "name": "Imp", "challenge_rating": 0.25, "xp": 50, "actions": [{}]}
    pony = imp | {"index": "pony", "name": "Pony"}
    angel = imp | {"index": "angel", "name": "Angel", "alignment": "lawful good"}
    files = {"5e-SRD-Equipment_json": items, "5e-SRD-Monsters_json": [imp, pony, angel]}
    world = pack.read(world_toml=SRD, **files)
    pike, dart, wick = (world.items.find(key) for key in ("pike", "dart", "wick"))
    assert (pike.price, pike.kind, pike.tags) == (500, Kind.WEAPON, "Long Heavy")
    assert (dart.price, dart.kind) == (5, Kind.AMMO)
    assert (wick.reward_type, wick.description) == ("tools", "It burns.\nNot for long.")
    assert (world.targets["Imp"].level, world.targets["Imp"].worth, world.warnings) == (1, 500, ())
    assert world.settings.rewards.min_price == 1
    assert [own.name for own in world.targets.values() if not own.is_peaceful] == ["Imp"]


def test_an_rpg_maker_folder_is_a_world(pack):
    def slots(*entries):
        return [None, *({"id": n, "note": "", **entry} for n, entry in enumerate(entries, 1))]

    def ware(name, price, **more):
        return {"name": name, "price": price, "description": "", "iconIndex": 3, **more}

    pack.write(
        world_toml=(RECIPES / "rpg-maker.toml").read_text(encoding="utf-8"),
        items_json=slots(
            ware("-----Keys", 0, itypeId=1), ware("", 0, itypeId=1), ware("Charm", 0, itypeId=2)
        ),
        Weapons_json=slots(ware("Sword", 500, params=[0, 1]), ware("", 0)),
        Armors_json=slots(ware("Charm", 300)),
        Enemies_json=slots({"name": "Bat", "exp": 12, "actions": [{"skillId": 1}]}),
        MapInfos_json=slots({"name": "Inn", "parentId": 0}),
    )
    world = load_world(pack.folder)
    assert [(x.id, x.name, x.kind) for x in world.items.values() if not x.is_currency] == [
        ("item-3", "Charm (item-3)", Kind.INTEL),
        ("weapon-1", "Sword", Kind.WEAPON),
        ("armor-1", "Charm (armor-1)", Kind.ARMOR),
    ]
    assert (world.actions, world.targets.find("enemy-1").worth) == (["defeat", "visit"], 12)
    assert world.warnings == ()


@pytest.mark.parametrize(
    ("columns", "file"),
    [
        ('"{cost.n} {cost.unit}"', {"items_json": [{"name": "A", "cost": {"n": 2, "unit": "sp"}}]}),
        ('"shop.1.buy"', {"items_json": [{"name": "A", "shop": [{}, {"buy": 20}]}]}),
        ('"{Cost} {Coin}"', {"items_csv": "name,Cost,Coin\nA,2,sp\n"}),
        ('"{Cost} {Coin}"', {"items_xlsx": [["name", "Cost", "Coin"], ["A", 2, "sp"]]}),
        ('"Pr. (cp)"', {"items_csv": "name,pr. (cp)\nA,2 sp\n"}),
    ],
)
def test_columns_reach_in_and_combine(pack, columns, file):
    world = pack.read(world_toml=f'{COINS}[columns]\n{columns} = "price"', **file)
    assert (world.items["A"].price, world.warnings) == (20, ())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('path = "gone.csv"', "gone.csv: there is no such file"),
        ('path = "items.csv"\ncolumns = { lvel = "level" }', "no entry has 'lvel'"),
        ('path = "items.csv"\ndefaults = { action = "dig" }', "items have no action"),
    ],
)
def test_a_fault_in_a_listed_file(pack, source, cause):
    assert cause in pack.fault(world_toml=f'[[files]]\ntable = "items"\n{source}')


async def test_a_quest_pays_in_coins(pack, db):
    world = pack.read(
        world_toml=f"{COINS}[budget]\nlow = 50_000", items_csv="name,price\nTorch,1 cp\nAxe,9 gp\n"
    )
    lines = [("22 gp", 1), ("SP", 9), ("cp", 5), ("Torch", 2)]
    rewards = [{"item_name": name, "count": count} for name, count in lines]
    async with play(db, world, npc="Quartermaster") as game:
        offer = await game.ok("draft_agent_task", task_type="greet", title="Hello", rewards=rewards)
    assert "22 gp 9 sp 5 cp and 2 " in offer["draft_summary"]


def test_money_is_written_and_read_in_coins(pack):
    world = pack.read(world_toml=COINS)
    assert [world.money(n) for n in (2295, 500, 0)] == ["22 gp 9 sp 5 cp", "5 gp", "0 cp"]
    lines = [("GP", 25), ("25 gp", 1), ("25gp", 25), ("25 gp", 3), ("Rope", 1)]
    assert [world.in_gold(*line) for line in lines] == [2500, 2500, 2500, None, None]


@pytest.mark.parametrize(
    ("toml", "row", "cause"),
    [
        ("", "5 gp,", "unknown unit 'gp'"),
        ("price_units = { gp = 1, cp = 0.01 }", "5 gp,", "price_units.cp"),
        ("", '"1,200",', "thousands_separator"),
        ("", "5,gadget", "there is no kind 'gadget'"),
    ],
)
def test_what_one_line_would_explain_is_one_fault(pack, toml, row, cause):
    rows = "".join(f"Item {number},{row}\n" for number in range(239))
    assert cause in pack.fault(world_toml=toml, items_csv=f"name,price,kind\n{rows}")


@pytest.mark.parametrize(
    "text",
    [
        "name,price\nstring,int32\n东西叫什么,卖多少\nRope,5\n",
        "name,price\nBezeichnung,Preis\nFString,long\nclient,server\nRope,5\n",
        '---,name,price\nA1,"NSLOCTEXT(""DT"", ""A1"", ""Rope"")",5\n',
        'name,price\n"INVTEXT(""Rope"")",5\n',
    ],
)
def test_export_habits_are_not_content(pack, text):
    assert pack.prices(items_csv=text) == {"Rope": 5}


def test_a_key_of_endless_parts_is_stopped(pack):
    fault = pack.fault(world_toml="a" + ".a" * 30_000 + " = 1")
    # The newest Pythons refuse such a key themselves.
    assert "takes more than" in fault or "more than the allowed 1000 parts" in fault


def test_a_long_world_toml_reads_as_a_short_one(pack):
    assert pack.read(world_toml=f'# {"." * 3000}\nname = "青石"').name == "青石"
    assert "line 2" in pack.fault(world_toml=f"# {'.' * 3000}\nname = x\n")


def test_a_tiny_workbook_of_huge_extent_is_stopped(pack, tmp_path):
    pack.book([["name", "price"]]).save(tmp_path / "sound.xlsx")
    far = b'<row r="1000000">' + b"<c><v>1</v></c>" * 100 + b"</row></sheetData>"
    with (
        zipfile.ZipFile(tmp_path / "sound.xlsx") as sound,
        zipfile.ZipFile(pack.folder / "items.xlsx", "w", zipfile.ZIP_DEFLATED) as huge,
    ):
        for part in sound.namelist():
            huge.writestr(part, sound.read(part).replace(b"</sheetData>", far))
    assert "delete the cells far from the table" in pack.fault()


@pytest.mark.parametrize(
    ("names", "usual", "hard"),
    [
        (["Normal"], ["normal"], []),
        (["Story", "Veteran"], ["story"], ["veteran"]),
        (["a", "easy", "c", "d", "e"], ["a", "easy", "c"], ["d", "e"]),
    ],
)
def test_task_types_take_own_difficulties_by_rank(pack, names, usual, hard):
    world = pack.read(world_toml=f"difficulties = {names}", stages_csv="name\nMill\n")
    types = world.settings.task_types
    assert list(world.difficulties.labels.values()) == names
    assert [list(types[key].difficulties) for key in ("clear_stage", "challenge")] == [usual, hard]


async def test_a_quest_on_a_worlds_own_difficulty(pack, db):
    world = pack.read(
        world_toml='difficulties = ["Story", "Veteran"]',
        stages_csv="name,difficulties\nMill,story; veteran\n",
    )
    async with play(db, world, npc="Quartermaster") as game:
        context = await game.ok("prepare_task_context", task_type="challenge", reward_types={})
        assert "Veteran" in str(context["suggested_draft"])
        assert (await publish(game, **context["suggested_draft"]))["status"] == "confirmed"


def test_an_unused_difficulty_is_known_but_not_listed(pack):
    world = pack.read(stages_csv="name,difficulties\nMill,brutal; easy\n")
    assert list(world.difficulties.labels) == ["easy", "brutal"]
    assert world.difficulties.find("地狱") == "hell"
    assert world.settings.task_types["challenge"].difficulties == ("brutal",)


def test_own_kinds_and_currencies(pack):
    world = pack.read(
        world_toml="""
            kinds = { Runes = { like = "mod" }, glyph = "runes" }
            [currencies]
            reputation = { name = "Renown", price = 10, spendable = false }
        """,
        items_csv="name,price,kind\nFire Rune,50,glyph\n",
    )
    rune, renown = world.items["Fire Rune"], world.items.find("reputation")
    assert (rune.kind, rune.reward_type) == (Kind.MOD, "Runes")
    assert (renown.name, renown.price, renown.spendable) == ("Renown", 10, False)
    assert world.currencies["reputation"] is renown
    assert world.kinds.label_all(world.optional_rewards) == ["Renown", "Runes"]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('difficulties = ["Hard", "hard"]', "different names"),
        ('[task_types.spar]\ndifficulties = ["esay"]', "there is no difficulty 'esay'"),
        ('[currencies]\nglod = "caps"', "needs a price"),
        ("[currencies]\ngold = { spendable = false }", "prices are paid in gold"),
        ('kinds = { herb = "plant" }', "there is no kind 'plant'"),
        ('kinds = { herb = { like = "plant" } }', "kinds.herb.like"),
        ('kinds = { weapon = { like = "food" } }', "is a kind or a currency already"),
    ],
)
def test_a_fault_in_a_worlds_own_words(pack, toml, cause):
    assert cause in pack.fault(world_toml=toml)
