"""The bundle's entry point: from its settings to `serve`."""

import os
import sys
from collections.abc import MutableMapping

from mcp_npc_tasks.cli import main

_LANGUAGE = "NPC_TASKS_LANG"
_LANGUAGE_NAMES = {"english": "en", "英文": "en", "chinese": "zh", "中文": "zh", "简体中文": "zh"}


def tidy_settings(variables: MutableMapping[str, str]) -> None:
    for setting in ("WORLD", "PLAYER", "LANG", "CHAPTER", "LEVEL", "SYNC_GAME"):
        name = f"NPC_TASKS_{setting}"
        # Windows quotes a copied path. A setting that was never filled in keeps its placeholder.
        value = variables.pop(name, "").strip().strip('"').strip()
        if value and not value.startswith("${user_config."):
            variables[name] = value
    # A manifest cannot offer a list to choose from, so the language is typed.
    if typed := variables.get(_LANGUAGE, "").lower():
        variables[_LANGUAGE] = _LANGUAGE_NAMES.get(typed, typed)


if __name__ == "__main__":
    tidy_settings(os.environ)
    sys.argv[1:] = ["serve"]
    main()
