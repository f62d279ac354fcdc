"""server.json, against the MCP registry's schema."""

import json
import os
from pathlib import Path
from urllib.request import urlopen

import jsonschema

from client_checks.programs import ROOT, MissingError

_VARIABLE = "CLIENT_CHECKS_REGISTRY_SCHEMA"


def check():
    entry = json.loads((ROOT / "server.json").read_bytes())
    copy = os.environ.get(_VARIABLE)
    source = Path(copy).resolve().as_uri() if copy else entry["$schema"]
    try:
        with urlopen(source, timeout=30) as response:
            schema = json.load(response)
    except OSError as error:
        raise MissingError(f"Cannot read {source}: {error}. Name a copy in {_VARIABLE}.") from None
    jsonschema.validate(entry, schema)
    yield f"server.json fits {source}"
