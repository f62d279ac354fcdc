import json

import openpyxl
import pytest

from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world


class Pack:
    """A folder to write a pack into. `items_csv=...` is the file items.csv."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def write(self, **files):
        if not any(name.startswith("items") for name in [*files, *map(str, self.names())]):
            files["items_csv"] = "name,price\nRope,100\nLamp,300\n"
        for key, content in files.items():
            path = self.folder / ".".join(key.rsplit("_", 1))
            if isinstance(content, bytes):
                path.write_bytes(content)
            elif isinstance(content, str):
                path.write_bytes(content.encode())
            elif path.suffix == ".json":
                path.write_text(json.dumps(content), encoding="utf-8")
            else:
                (content if isinstance(content, openpyxl.Workbook) else self.book(content)).save(
                    path
                )

    def names(self):
        return [path.name for path in self.folder.iterdir()]

    @staticmethod
    def book(sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        return book

    def read(self, **files):
        self.write(**files)
        return load_world(self.folder)

    def prices(self, **files):
        items = self.read(**files).items.values()
        return {item.name: item.price for item in items if not item.is_currency}

    def faults(self, **files):
        with pytest.raises(WorldError) as refusal:
            self.read(**files)
        return [str(fault) for fault in refusal.value.faults]

    def fault(self, **files):
        [only] = self.faults(**files)
        return only


@pytest.fixture
def pack(tmp_path):
    return Pack(tmp_path / "My Pack")
