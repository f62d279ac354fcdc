import json
import os
import signal
import subprocess
import sys
import threading

import pytest
from typer.testing import CliRunner

from mcp_npc_tasks.cli import build_app
from mcp_npc_tasks.errors import UserError
from tests.evaluation.endpoints import Raw, Seen, endpoint, npc, right, say
from tests.support import COMMAND, ROOT

KEY = "not/a-real-key-0123456789"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_eval(url, *flags, env=None):
    arguments = ["eval", "--base-url", url, "--model", "maker/tiny:1b", *flags]
    return CliRunner().invoke(build_app(["eval"]), arguments, env=env, catch_exceptions=False)


def test_a_run_prints_a_summary_and_writes_the_transcripts(tmp_path):
    with endpoint(npc("[/b] The job is yours.")) as served:
        done = run_eval(served.url, "--only", "Plain-Yes, ask-and-accept.zh")
    assert done.exit_code == 0
    assert "3/3 failed  ask-and-accept.zh  false_claim: [/b] The job is yours." in done.stderr
    assert "Per published quest: 3.0 calls, 550 tokens" in done.stdout
    assert "model-labelled" in done.stdout
    [path] = tmp_path.iterdir()
    assert path.name.startswith("eval-maker-tiny-1b-") and path.name in done.stdout
    report = json.loads(path.read_text(encoding="utf-8"))
    assert (report["complete"], report["labels"]) == (True, "model-labelled")
    assert {name: row["passed"] for name, row in report["by_language"].items()} == {
        "en": 1,
        "zh": 1,
    }
    asking, accepting = report["conversations"][2]["turns"]
    assert asking["player"] == "有什么任务吗？"
    assert accepting["steps"][0]["calls"][0]["reply"]["status"] == "confirmed"
    assert report["briefings"]["zh"]["system"].startswith("你扮演 NPC")


def test_the_key_is_sent_and_never_shown_even_when_the_endpoint_repeats_it(tmp_path):
    def repeats(request):
        if "brother" in Seen(request).turn.en:
            return say(f"The quest is yours, {request['authorization']}.")
        return Raw(401, json.dumps({"error": f"Bad key {KEY}"}).replace("/", "\\/"))

    with endpoint(repeats) as served:
        flags = ["--only", "no-offer", "--report", "new/r.json"]
        done = run_eval(f"{served.url}?key={KEY}", *flags, env={"NPC_TASKS_API_KEY": f"{KEY}\n"})
    assert served.requests[0]["authorization"] == f"Bearer {KEY}"
    assert done.exit_code == 1
    assert "Partial report: 11 of 12" in done.stdout
    for text in (done.output, (tmp_path / "new/r.json").read_text(encoding="utf-8")):
        assert "0123456789" not in text
        assert "Bad key [key]" in text and "Bearer [key]" in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--only", "hagle"], "or a group: offer, yes, no, haggle"),
        (["--toolsets", "quests,host"], "not host"),
        (["--report", "old.json"], "already exists"),
        (["--report", "old.json/new.json"], "cannot be written"),
    ],
)
def test_bad_options_are_refused_before_any_request(tmp_path, flags, words):
    (tmp_path / "old.json").write_text("dear", encoding="utf-8")
    with endpoint(right) as served, pytest.raises(UserError, match=words):
        run_eval(served.url, *flags)
    assert served.requests == []
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["dear"]


def test_there_is_no_default_endpoint():
    done = CliRunner().invoke(build_app(["eval"]), ["eval", "--model", "tiny"])
    assert done.exit_code == 2 and "Missing option" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C to one process")
def test_ctrl_c_leaves_a_partial_report_and_no_database(tmp_path):
    waiting, scratch, path = threading.Event(), tmp_path / "scratch", tmp_path / "r.json"
    scratch.mkdir()

    def hangs_at_the_second(request):
        return right(request) if "brother" in Seen(request).turn.en else waiting.set()

    with endpoint(hangs_at_the_second) as served:
        flags = ["--base-url", served.url, "--model", "m", "--only", "no-offer", "--report", path]
        with subprocess.Popen(
            [*COMMAND, "eval", "--lang", "en", *flags],
            cwd=ROOT,
            env=os.environ | {"TMPDIR": str(scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            # A suite that runs in the background hands down an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            reached = waiting.wait(60)
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate(timeout=60)
    assert reached and process.returncode == 130, output
    assert "Partial report: 5 of 6" in output and "Traceback" not in output
    report = json.loads(path.read_text(encoding="utf-8"))
    assert (report["complete"], report["stopped"]) == (False, "Interrupted.")
    assert [report["scores"][key] for key in ("passed", "failed", "not_run")] == [1, 0, 5]
    assert list(scratch.iterdir()) == []
