"""The wire itself, with no SDK on this side."""

import json
import os
import subprocess

import psutil
import pytest

from tests.support import COMMAND, ROOT, run_cli


def test_an_old_client_on_a_code_page_gets_utf8_json_and_the_server_leaves_with_it(tmp_path):
    environment = os.environ | {"NPC_TASKS_LANG": "zh", "PYTHONIOENCODING": "gbk"}
    command = [*COMMAND, "serve", "--db", tmp_path / "game.sqlite"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, cwd=ROOT, env=environment, encoding="utf-8") as server:

        def send(method, **message):
            print(
                json.dumps({"jsonrpc": "2.0", "method": method, **message}),
                file=server.stdin,
                flush=True,
            )
            return "id" in message and json.loads(server.stdout.readline())["result"]

        hello = {
            "protocolVersion": "2024-11-05",
            "capabilities": {},
            "clientInfo": {"name": "t", "version": "1"},
        }
        assert "先调用 talk_to_npc" in send("initialize", id=1, params=hello)["instructions"]
        send("notifications/initialized")
        result = send(
            "tools/call", id=2, params={"name": "talk_to_npc", "arguments": {"npc": "Pip"}}
        )
        assert json.loads(result["content"][0]["text"])["affinity_level"] == "熟悉"
        server.stdin.close()
        assert (server.wait(30), server.stdout.read()) == (0, "")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--world", "nowhere"], "nowhere"),
        (["--npc", "Pipp"], "Try: Pip"),
        (["--chapter", "9"], "from 1 to 5"),
        (["--toolsets", "quest"], "quests, board"),
    ],
)
def test_a_bad_start_names_the_cause_and_makes_no_database(tmp_path, flags, cause):
    done = run_cli("serve", "--db", tmp_path / "game.sqlite", *flags)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_client_may_give_up_on_discover_and_an_endless_line_is_refused_unread(tmp_path):
    envelope = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    client = {"name": "t", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    command = [*COMMAND, "serve", "--db", tmp_path / "game.sqlite"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    ) as server:

        def send(*pieces):
            server.stdin.writelines([*pieces, b"\n"])
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        def ask(method, params):
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            return send(json.dumps(message).encode())["result"]

        assert "2026-07-28" in ask("server/discover", {"_meta": envelope})["supportedVersions"]
        assert ask("initialize", hello)["protocolVersion"] == "2025-11-25"
        server.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

        memory = psutil.Process(server.pid).memory_info
        before, megabyte = memory().rss, b"x" * 10**6
        call = b'"method":"tools/call","params":{"id":0,"name":"'
        id_first = send(b'{"jsonrpc":"2.0","id":7,' + call, *[megabyte] * 200, b'"}}')
        id_last = send(b"{" + call, *[megabyte] * 12, b'"},"jsonrpc":"2.0","id":"z"}')
        assert (id_first["id"], id_last["id"]) == (7, "z")
        assert "larger than" in id_first["error"]["message"]
        assert memory().rss - before < 100 * 10**6
        assert ask("tools/call", {"name": "get_journal"})["structuredContent"]["status"] == "ok"
        server.stdin.close()
