"""Sound worlds in every format that we read, as files in memory."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path

import openpyxl

from mcp_npc_tasks.readers.pack import BUILTIN
from tests.support import ROOT
from tests.world.cfn import miniature

Files = dict[str, bytes]
Rows = list[list[str]]

_RARE_KEYS = b"""
encoding = "utf-8"
thousands_separator = ","
price_units = { pence = 1, shilling = 12 }
columns = { Icon = "ignore" }
currencies = { k_points = { name = "tokens", price = 25, aliases = ["token"] } }
"""


def originals(scratch: Path) -> dict[str, Files]:
    builtin, examples = _files(BUILTIN), ROOT / "examples/worlds"
    figures = _RARE_KEYS + (BUILTIN.parent / "defaults.toml").read_bytes()
    chinese, fen = _files(examples / "qingshi"), _files(examples / "hollow-fen")
    tables = {name: content for name, content in fen.items() if name.endswith(".csv")}
    return {
        "CSV, built-in": builtin,
        "CSV, d100": fen,
        "CSV, every figure set": tables | {"world.toml": figures},
        "TSV": _saved_as(chinese, ".tsv", _tsv),
        "XLSX": _saved_as(fen, ".xlsx", _xlsx),
        "JSON": _saved_as(chinese, ".json", _json),
        "Crazy Flash Night": _files(miniature.build(scratch / "data")),
    }


def write(files: Files, folder: Path) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def _files(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _saved_as(pack: Files, suffix: str, save: Callable[[Rows], bytes]) -> Files:
    saved = {}
    for name, content in pack.items():
        if name.endswith(".csv"):
            rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
            name, content = name.removesuffix(".csv") + suffix, save(rows)
        saved[name] = content
    return saved


def _tsv(rows: Rows) -> bytes:
    csv.writer(text := io.StringIO(), "excel-tab").writerows(rows)
    return text.getvalue().encode()


def _typed(row: list[str]) -> list[object]:
    return [int(cell) if cell.isdecimal() else cell or None for cell in row]


def _json(rows: Rows) -> bytes:
    records = [dict(zip(rows[0], _typed(row), strict=False)) for row in rows[1:]]
    return json.dumps(records, ensure_ascii=False, indent=1).encode()


def _xlsx(rows: Rows) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row in rows:
        sheet.append(_typed(row))
    sheet.merge_cells(f"B{len(rows) + 1}:B{len(rows) + 2}")
    book.save(saved := io.BytesIO())
    return saved.getvalue()
