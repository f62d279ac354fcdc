"""Numbers, names and lists."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.readers.pack.cells import Numbers
from mcp_npc_tasks.world.faults import Unreadable
from mcp_npc_tasks.world.model import MAX_PRICE

COMMA = 'thousands_separator = ","'
POINT = 'thousands_separator = "."'
UNITS = 'price_units = { GP = 1, pp = 10, "$" = 1, "万" = 10000 }'


@pytest.mark.parametrize(
    ("world", "price", "value"),
    [
        (COMMA, "1,200", 1200),
        (POINT, "1.200", 1200),
        (COMMA, "100.000", 100),
        ("", "1,200,000", 1_200_000),
        ("", "1.200,00", 1200),
        ("", "1\u202f200", 1200),
        ("", "15 Gold", 15),
        (UNITS, "15 gp", 15),
        (UNITS, "1.5pp", 15),
        (UNITS, "$15.00", 15),
        (UNITS, "1.2万", 12_000),
    ],
)
def test_a_price_that_can_mean_one_thing(pack, world, price, value):
    assert pack.prices(world_toml=world, items_csv=f'name,price\nA,"{price}"') == {"A": value}


@pytest.mark.parametrize(
    ("world", "price", "cause"),
    [
        ("", "1,200", 'thousands_separator = ","'),
        ("", "1.000", 'thousands_separator = "."'),
        (POINT, "1,200", "not a whole number"),
        ("", "15 gp", 'price_units = { "gp" = 1 }'),
        (UNITS, "1 pp 5 gp", "not a number"),
        ("", "10-20", "not a number"),
        ("", "12.5", "not a whole number"),
        ("", "-5", "out of range"),
        ("", "1000000001", "out of range"),
        ("", "9" * 5000, "not a number"),
        ("", "", "has none"),
    ],
    ids=lambda value: value[:20],
)
def test_any_other_price_is_a_fault(pack, world, price, cause):
    fault = pack.fault(world_toml=world, items_csv=f'name,price\nA,"{price}"')
    assert fault.startswith("items.csv: row 2: price:") and cause in fault


@given(
    st.integers(0, MAX_PRICE),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["", "0", "00", "000"]),
    st.booleans(),
)
def test_a_formatted_price_is_read_right_or_not_at_all(value, marks, zeros, declared):
    separator, point = marks
    written = f"{value:,}".replace(",", separator) + (point + zeros if zeros else "")
    numbers = Numbers({".": ",", ",": "."}[point] if declared else None, {})
    with contextlib.nullcontext() if declared else contextlib.suppress(Unreadable):
        assert numbers.price(written) == value


@pytest.mark.parametrize(
    "loot",
    [
        "Rope x3; Lamp",
        "rope*3|LAMP",
        "Rope×3、Lamp",
        "3 x Rope, Lamp",
        "3 Rope，Lamp (1)",
        "Rope: 2\nLamp; Rope;",
        ["Rope x3", "Lamp"],
        {"Rope": 3, "Lamp": 1},
        [{"item_name": "Rope", "count": 3}, {"name": "Lamp"}],
    ],
)
def test_ways_to_write_loot(pack, loot):
    stage = pack.read(stages_json=[{"name": "Mill", "loot": loot}]).stages["Mill"]
    assert [(line.item_name, line.count) for line in stage.loot] == [("Rope", 3), ("Lamp", 1)]


def test_a_known_name_is_never_split(pack):
    world = pack.read(
        items_json={"Potion, Large": 5, "Potion": 2, "Box 3": 1, "Scope x4": 9, "9 Iron": 9},
        stages_json=[{"name": "Mill", "loot": "Potion, Large x2; Box 3; Scope x4, 9 Iron x2"}],
    )
    assert {line.item_name: line.count for line in world.stages["Mill"].loot} == {
        "Potion, Large": 2,
        "Box 3": 1,
        "Scope x4": 1,
        "9 Iron": 2,
    }


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x" * 81, "keep to 80"), ("a\x1b[2Jb", "U+001B"), ("a\nb", "line break")],
)
def test_a_name_that_cannot_be_used(pack, name, cause):
    fault = pack.fault(items_json=[{"name": name, "price": 1}])
    assert cause in fault and fault.isprintable()


def test_a_reference_matches_with_either_apostrophe(pack):
    world = pack.read(
        items_json={"Ada's Key": 5, "Bo’s Hat": 5},
        npcs_json=[{"name": "Ada", "shop": "Ada’s Key; Bo's Hat"}],
    )
    assert world.npcs["Ada"].shop == ("Ada's Key", "Bo’s Hat")
