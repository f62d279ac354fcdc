"""A table reads the same however it was saved."""

import datetime
import zipfile

import pytest

PRICES = {"Rope": 100, "Café Lamp": 1200}
ROWS = [["name", "price"], ["Rope", 100], ["Café Lamp", 1200]]


@pytest.mark.parametrize(
    "text",
    [
        "name,price\nRope,100\nCafé Lamp,1200",
        "\ufeffname,price\r\nRope,100\r\nCafé Lamp,1200\r\n",
        "name,price\rRope,100\rCafé Lamp,1200\r",
        "sep=;\nname;price\nRope;100,00\nCafé Lamp;1200,00\n",
        "name\tprice\nRope\t100\nCafé Lamp\t1200\n",
        "name|price\nRope|100\nCafé Lamp|1200\n",
        'NAME , Price \n Rope , 100.0\n"Café\xa0Lamp", "1200"\n',
        "Item,\nprices of 3 May,\n,\nname,price\n\nRope,100\n,\nCafé Lamp,1200\n,\n",
        ",name,price,,\n,Rope,100,,\n,Café Lamp,1200,,\n",
        "价格,物品名称\n１００,Rope\n1.20E+03,Café Lamp\n",
        "name,price\n名称,价格\nstring,int\nRope,100\nname,price\nCafé Lamp,1200\n",
        "name,price\n# tools, mostly\nRope,100\nCafé Lamp,1200\nTotal,1300\n",
        "```csv\nname,price\nRope,100\nCafé Lamp,1200\n```\n",
    ],
)
def test_delimited_text(pack, text):
    assert pack.prices(items_csv=text) == PRICES


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "Rope", "price": 100}, {"Name": "Café Lamp", "COST": "1200", "level": None}],
        {"version": 2, "items": [{"name": n, "price": float(p)} for n, p in PRICES.items()]},
        {"data": [{"name": n, "price": p} for n, p in PRICES.items()]},
        {"Rope": {"price": 100}, "lamp_01": {"name": "Café Lamp", "price": 1200}},
        PRICES,
    ],
)
def test_json(pack, document):
    assert pack.prices(items_json=document) == PRICES


@pytest.mark.parametrize(
    "sheets",
    [
        ROWS,
        [["Price list"], [], *[[None, *row] for row in ROWS]],
        [ROWS[0], ["Rope", "100"], ["Café Lamp", 1200.0000000001]],
        {"Cover": [["name"], ["Draft 3"]], "Empty": [], "Data": ROWS},
        {"Old": [ROWS[0], ["Rope", 1]], "Items": ROWS},
        {"Tools": ROWS[:2], "Lights": [ROWS[0], ROWS[2]]},
    ],
)
def test_workbook(pack, sheets):
    assert pack.prices(items_xlsx=sheets) == PRICES


def test_file_names_in_any_case_or_in_chinese(pack):
    (pack.folder / "Items.TSV").write_bytes(b"name\tprice\nRope, long\t100\n")
    (pack.folder / "关卡.csv").write_bytes("名称\n芦苇荡\n".encode())
    world = pack.read(items_md="notes")
    assert (world.items["Rope, long"].price, list(world.stages)) == (100, ["芦苇荡"])


def test_a_merged_cell_belongs_to_each_of_its_rows(pack):
    book = pack.book([["kind", "name", "price"], ["weapon", "Axe", 5], [None, "Bow", 7]])
    book.active.merge_cells("A2:A3")
    assert pack.read(items_xlsx=book).items["Bow"].kind == "weapon"


def test_a_workbook_fault_has_the_row_that_excel_shows(pack):
    rows = [[], [], ["name", "price", "level"], ["Axe", 5, "#REF!"], [datetime.date(2024, 1, 2), 7]]
    error, date = pack.faults(items_xlsx=rows)
    assert error.startswith("items.xlsx: row 4: level: #REF! is a formula's error")
    assert date.startswith("items.xlsx: row 5: name: 2024-01-02 is a date")


def test_what_is_passed_over_is_named(pack):
    world = pack.read(
        items_xlsx={"Items": [["name", "price", "level"], ["Axe", 5, "=1+1"]], "Old": ROWS},
        npcs_csv="name,role,icon\nAda,senior,a.png\nSource: the wiki,,\n",
        stagse_csv="name\nMill\n",
    )
    assert [str(warning).split(";")[0] for warning in world.warnings] == [
        "items.xlsx: a formula with no saved value counts as empty",
        "items.xlsx: sheet 'Old': this sheet is not read",
        "stagse.csv: this file is not read",
        "npcs.csv: row 1: the column 'icon' is not read",
        "npcs.csv: row 3: only the name is filled in",
    ]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_setting_that_reads_it(pack, encoding):
    fault = pack.fault(items_csv="名称,价格\n金创药,120\n".encode(encoding))
    assert 'encoding = "gbk"' in fault and '"utf-16"' in fault and "CSV UTF-8" in fault
    assert pack.prices(world_toml=f'encoding = "{encoding}"') == {"金创药": 120}


@pytest.mark.parametrize("heading", ["prise", "Price (gp)", "sell price", "出售价格"])
def test_a_near_miss_of_a_column_is_a_fault_until_the_world_explains_it(pack, heading):
    assert "looks like price" in pack.fault(items_csv=f"name,{heading}\nRope,100\n")
    assert pack.prices(world_toml=f'[columns]\n"{heading}" = "price"') == {"Rope": 100}


def test_a_near_miss_of_an_optional_column_can_be_ignored_on_purpose(pack):
    assert "looks like max_count" in pack.fault(
        items_json=[{"name": "A", "price": 5, "maxcont": 2}]
    )
    assert pack.read(world_toml='[columns]\nmaxcont = "ignore"').warnings == ()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"items_csv": "Rope,100\n"}, "add a header with name and price"),
        ({"items_csv": "name,level\nRope,1\n"}, "row 1: there is no price column"),
        ({"items_csv": "name,price,cost\nRope,1,2\n"}, "'price' and 'cost' both mean price"),
        ({"items_csv": "name,price\nRope,1,200\n"}, "row 2: '200' stands past the last column"),
        ({"items_csv": "name,price,level\nRope,1,200,\n"}, "row 2: price: an unquoted comma"),
        ({"items_csv": 'name,price\n"Rope,1\nLamp,2\n'}, "row 2: a cell in quotes does not end"),
        ({"items_csv": "name,price\n", "items_json": []}, "keep only one"),
        ({"items_xls": b"old"}, "save the table as .xlsx or .csv"),
        ({"items_xlsx": b"not a zip"}, "not a readable workbook"),
        ({"items_json": '[{"name": "A",}]'}, "line 1, column"),
        ({"items_json": '{"Rope": 1, "Rope": 2}'}, "'Rope' is a duplicate"),
        ({"items_json": "[" * 100_000}, "nested too deeply"),
        ({"items_json": '[{"name": "\\ud800", "price": 1}]'}, "U+D800"),
        ({"items_md": ""}, "there is no items table"),
    ],
)
def test_an_unreadable_table_is_one_fault(pack, files, cause):
    stages = "name,loot\nMill,\n"
    assert cause in pack.fault(**files, stages_csv=stages)


def test_references_into_an_unreadable_table_add_no_faults(pack):
    assert "items.csv" in pack.fault(items_csv=b"\xff", npcs_csv="name,shop\nAda,Rope; Lamp\n")


@pytest.mark.parametrize(("row", "count"), [("a,1\n", 200_001), ("a,1\n", 10**6), ("\n", 10**7)])
def test_too_many_rows(pack, row, count):
    assert "200,000 rows" in pack.fault(items_csv="name,price\n" + row * count)


def test_too_many_columns(pack):
    assert "1,000 columns" in pack.fault(items_csv="name,price" + ",x" * 999)


def test_too_many_json_entries(pack):
    assert "200,000 rows" in pack.fault(items_json=[0] * 200_001)


def test_too_large_a_file(pack):
    with (pack.folder / "items.csv").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    assert "limit of 50 MB" in pack.fault()


def test_too_large_a_workbook_once_unpacked(pack):
    with zipfile.ZipFile(pack.folder / "items.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51 * 2**20))
    assert "unpacked, the workbook is 51.0 MB" in pack.fault()


@pytest.mark.parametrize(("cell", "limit"), [("A900000", "200,000 rows"), ("XFD9000", "cells")])
def test_a_far_off_cell(pack, cell, limit):
    book = pack.book(ROWS)
    book.active[cell] = "x"
    assert limit in pack.fault(items_xlsx=book)


@pytest.mark.parametrize("row", ["--- Expansion ---,", "=== DLC ===,===", "---,---", "——,", "  ,0"])
def test_a_divider_is_passed_over(pack, row):
    items = f"name*,price*,\nRope,40,ask Bob\n{row}\nLamp,150\n"
    assert pack.prices(items_csv=items) == {"Rope": 40, "Lamp": 150}


@pytest.mark.parametrize(
    "row", ["Note: prices are in gold,", "【基础道具】,", "Lamp,=20*2", "#N/A,150"]
)
def test_a_row_that_may_be_an_entry_is_never_dropped_in_silence(pack, row):
    assert "row 3" in pack.fault(items_csv=f"name,price\nRope,40\n{row}\n")
