import re
import subprocess
import sys

import pytest

from benchmarks.harness import BenchmarkError, serve
from mcp_npc_tasks.host.tools import TOOLSET as HOST
from mcp_npc_tasks.quests.tools import TOOLSET as QUESTS
from tests.support import ROOT


def test_a_quick_run_times_every_quest_and_host_tool_in_every_setting():
    command = [sys.executable, "-m", "benchmarks", "--quick", "quests"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")

    assert run.returncode == 0, run.stderr
    for tool in (*QUESTS.tools, *HOST.tools):
        if tool.name in ("save_player", "load_player"):  # they grow with the past: no target
            assert re.search(rf"^  {tool.name} +\d+ .*x", run.stdout, re.MULTILINE)
            continue
        timed = re.findall(rf"^  {tool.name} +\d+ .*x  at most", run.stdout, re.MULTILINE)
        assert len(timed) == 3, tool.name


def test_a_call_with_another_status_than_expected_gives_no_figure(tmp_path):
    with serve(tmp_path / "game.sqlite") as server, pytest.raises(BenchmarkError, match="Nobody"):
        server.call("talk_to_npc", {"npc": "Nobody"})
