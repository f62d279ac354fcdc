"""From the file to a document, with the defaults filled in and the faults of shape noted."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from mcp_npc_tasks.world.pack.manifest import cause_of
from mcp_npc_tasks.world.pack.report import Report
from mcp_npc_tasks.world.pack.toml_file import key_path
from mcp_npc_tasks.world.ruleset.document import Document, Entry
from mcp_npc_tasks.world.ruleset.references import FILE
from mcp_npc_tasks.world.settings import overlay

BELONGS_AT_THE_TOP = "this key belongs above the first [section]; move it there"


def read_document(own: Mapping[str, Any], report: Report) -> tuple[Document, set[str]]:
    """Goes on without the sections at fault, and names them."""
    try:
        return _with_defaults(own), set()
    except ValidationError as error:
        problems = error.errors()
    for problem in problems:
        report.fault(FILE, key_path(problem), _explain(problem, report))
    unread = {str(problem["loc"][0]) for problem in problems}
    return _with_defaults({key: own[key] for key in own.keys() - unread}), unread


def _with_defaults(own: Mapping[str, Any]) -> Document:
    text = files(__package__).joinpath("defaults.toml").read_text(encoding="utf-8")
    defaults = tomllib.loads(text)
    if "attributes" in own:
        del defaults["attributes"]
    return Document.model_validate(overlay(defaults, own))


def _explain(problem: ErrorDetails, report: Report) -> str:
    key = str(problem["loc"][-1])
    if key in ("companions", "npcs", "places", "events") and problem["type"] == "dict_type":
        return f"give each a section under its own name, as in [{key}.NAME]"
    if problem["type"] != "extra_forbidden":
        return cause_of(problem, report)
    if key in Document.model_fields:
        return BELONGS_AT_THE_TOP
    keys = {name for kind in Entry.__subclasses__() for name in kind.model_fields} - {key}
    return f"there is no such setting here{report.nearest(key, sorted(keys))}; correct or remove it"
