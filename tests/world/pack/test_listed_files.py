"""A game's data in many files, and tables with the clutter that people leave in them."""

import io
import zipfile

import pytest

from mcp_npc_tasks.world.model import ItemLine
from tests.world.pack.srd import RECIPES

LISTS = (RECIPES / "lists.toml").read_text(encoding="utf-8")
LISTED = """[[files]]
table = "items"
path = "wares.csv"
columns = { cost = "price" }
"""


def drop(item, chance="100", least=1):
    return {"itemID": item, "chance": chance, "quantity": {"min": least, "max": 5}}


def game(**more):
    def item(id, name, category, **rest):
        return {"id": id, "name": name, "category": category, **rest}

    return {
        "world_toml": LISTS,
        "itemlist_money_json": [item("gold", "Coins", "money")],
        "itemlist_a_json": [
            item("blade", "Tin blade", "sword", baseMarketCost=120),
            item("tonic", "Tonic", "potion", baseMarketCost=30, description="x" * 9000),
            item("cursed", "Cursed ring", "sword", baseMarketCost=-5),
        ],
        "itemlist_b_json": [item("pelt", "Pelt", "animal", baseMarketCost=9)],
        "monsterlist_town_json": [
            {"id": "ida", "name": "Ida", "phraseID": "hello", "droplistID": "stall"},
            {"id": "guard1", "name": "Guard", "phraseID": "halt"},
            {"id": "guard2", "name": "Guard", "phraseID": "halt"},
            {"id": "rat1", "name": "Rat", "maxHP": 4, "droplistID": "rat"},
        ],
        "monsterlist_wood_json": [
            {"id": "rat2", "name": "Rat", "maxHP": 9, "droplistID": "rat"},
            {"id": "moth", "name": "Moth"},
        ],
        "droplists_a_json": [
            {"id": "stall", "items": [drop("blade"), drop("tonic"), drop("gold")]},
            {"id": "rat", "items": [drop("gold"), drop("pelt", least=2), drop("blade", "1/100")]},
        ],
    } | more


def causes(world):
    return "\n".join(map(str, world.warnings))


def test_lists_that_refer_to_each_other_give_shops_and_loot(pack):
    world = pack.read(**game(**{f"monsterlist_{n}_json": [] for n in range(110)}))
    assert len(LISTS.splitlines()) <= 60
    assert world.npcs["Ida"].shop == ("Tin blade", "Tonic")
    assert [npc.id for npc in world.npcs.values()] == ["ida", "guard1", "guard2"]
    assert [target.id for target in world.targets.values()] == ["rat1", "rat2", "moth"]
    hunt = world.stages.find("rat2")
    assert hunt.loot == (ItemLine("Pelt", 2),)
    assert [*hunt.targets] == [world.targets.find("rat2").name]


def test_a_bad_cell_costs_only_itself(pack):
    world = pack.read(**game())
    assert [world.items.find(id).price for id in ("blade", "cursed", "tonic")] == [120, 0, 30]
    assert "price is not read" in causes(world) and "description is not read" in causes(world)


def test_an_id_that_no_file_explains_is_named(pack):
    stray = [{"id": "bo", "name": "Bo", "phraseID": "hi", "droplistID": "gone"}]
    world = pack.read(**game(monsterlist_x_json=stray))
    assert world.npcs["Bo"].shop == () and "has no 'gone'" in causes(world)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("itemlist_*", "itemlst_*", "no such file"),
        ('each = "items"', 'each = "itms"', "no entry has 'itms'"),
        ("maxHP", "health", "no entry has 'health'"),
    ],
)
def test_a_slip_in_world_toml_is_named(pack, right, wrong, cause):
    assert cause in "".join(pack.faults(**game(world_toml=LISTS.replace(right, wrong))))


def test_a_column_is_looked_up_in_a_csv(pack):
    toml = '[[files]]\ntable = "npcs"\npath = "folk.csv"\nlookups = { stall = "stalls.csv" }\n'
    world = pack.read(
        world_toml=toml + 'columns = { "stall.ware" = "shop" }',
        folk_csv="name,stall\nIda,1\nBo,\n",
        stalls_csv="id,ware\n1,Rope\n1,Lamp\n2,Rope\n",
    )
    assert [npc.shop for npc in world.npcs.values()] == [("Rope", "Lamp"), ()]


def test_a_games_own_file_is_no_misspelt_table(pack):
    toml = '[[files]]\ntable = "items"\npath = "Items.json"'
    rope = [{"name": "Rope", "price": 1}]
    pack.folder.joinpath("States.json").write_text("[]")
    assert "States" not in causes(pack.read(world_toml=toml, items_json=rope))


@pytest.mark.parametrize("header", ["name,*name,price", "name,Name,price", "name,name:,price"])
def test_the_advice_for_two_like_headings_works(pack, header):
    fault = pack.fault(items_csv=f"{header}\nRope,rope_01,5\n")
    advice = fault.partition("put ")[2].partition(" under")[0]
    assert pack.prices(world_toml=f"[columns]\n{advice}") == {"Rope": 5}


@pytest.mark.parametrize(
    "rows",
    ["Rope,5,ask Ann\n", "Expansion,,\nRope,5,\n", "Rope,5,\n--- old ---\n", ",7,\nRope,5,\n"],
)
def test_clutter_does_not_block_a_listed_file(pack, rows):
    assert pack.prices(world_toml=LISTED, wares_csv="name,cost,\n" + rows) == {"Rope": 5}


def test_a_listed_item_with_no_price_is_no_reward(pack):
    wares = "name,cost,id\nRope,5,1\nKey,,2\n"
    assert pack.prices(world_toml=LISTED, wares_csv=wares) == {"Rope": 5, "Key": 0}
    assert "'Key' has none" in causes(pack.read())


def test_an_entry_with_no_name_is_passed_over_with_a_warning(pack):
    entries = [{"name": " ", "price": 3}, {"price": 0}, {"name": "Rope", "price": 5}]
    assert pack.prices(items_json=entries) == {"Rope": 5}
    assert "entry 1: an entry with no name" in causes(pack.read())


def with_saved_values(book, *values, calculated):
    plain, saved = io.BytesIO(), io.BytesIO()
    book.calculation.fullCalcOnLoad = not calculated
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved, "w") as copy:
        for name in source.namelist():
            xml = source.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            for value in values:
                xml = xml.replace(b"<v />", b"<v>%d</v>" % value, 1)
            copy.writestr(name, xml)
    return saved.getvalue()


@pytest.mark.parametrize("calculated", [False, True])
def test_prices_that_were_never_worked_out_are_refused(pack, calculated):
    book = pack.book([["name", "price"], ["Rope", "=2*3"], ["Lamp", "=B2*2"]])
    saved = with_saved_values(book, 0, 0, calculated=calculated)
    assert "recalculate" in pack.fault(items_xlsx=saved)


def test_a_formula_may_truly_give_zero(pack):
    book = pack.book([["name", "price"], ["Rope", "=2*3"], ["Lamp", "=B2-6"]])
    saved = with_saved_values(book, 6, 0, calculated=True)
    assert pack.prices(items_xlsx=saved) == {"Rope": 6, "Lamp": 0}
