import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import AsyncExitStack, contextmanager

import httpx2
import pytest

from mcp_npc_tasks.cli.commands import serve
from mcp_npc_tasks.errors import UserError
from tests.board.hall import act, cast, differences, feed, post, purse
from tests.serving import holding, serving, wait_until
from tests.support import Clock, handshake, over_http, play
from tests.village import errand

needs_signals = pytest.mark.skipif(os.name == "nt", reason="pauses and kills workers by signal")


@contextmanager
def paused(pid):
    """So that a new connection has to go to the other worker."""
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def refuses_connections(url):
    try:
        httpx2.get(f"{url}/healthz")
    except httpx2.TransportError as error:
        return isinstance(error, httpx2.ConnectError)
    return False


@needs_signals
async def test_any_worker_answers_and_a_killed_one_is_replaced(postgres_db):
    flags = ("--npc", "Odo Finch", "--log-calls")
    with serving(postgres_db, "--workers", 2, *flags) as server:
        first, second = server.workers()
        async with AsyncExitStack() as stack:
            games = []
            for other in (second, first):
                with paused(other):
                    games.append(await stack.enter_async_context(over_http(server.url)))
                    await games[-1].ok("get_journal")
            draft = await games[0].ok("draft_agent_task", **errand(gold=200))
            task = (await games[1].ok("confirm_agent_task", **handshake(draft)))["task_id"]
            await asyncio.gather(*(game.ok("turn_in_task", task_id=task) for game in games * 5))
        assert server.pids_that_said("called get_journal") == [first, second]

        os.kill(first, signal.SIGKILL)
        [third] = wait_until(lambda: server.workers()[2:])
        with paused(second):
            async with over_http(server.url) as game:
                assert (await game.ok("get_journal"))["purse"]["gold"] == 200
        assert server.pids_that_said("called get_journal")[-1] == third


@needs_signals
async def test_a_timer_that_two_workers_find_due_fires_once(postgres_db, cluster):
    three_days_ago = Clock(int(time.time()) - 3 * 86_400)
    with serving(postgres_db, "--workers", 2) as server:
        async with play(postgres_db, clock=three_days_ago) as game:
            async with holding(postgres_db, "board:clock"):
                ann, bo = await cast(game, "ann", "bo")
                song = await post(ann, reward=10)
                await act(bo, song, "claim")
                await act(bo, song, "submit", text="La")
                await asyncio.to_thread(wait_until, lambda: cluster.waiting_for_locks() == 2)
            server.process.terminate()  # each finishes the tick that it is in
            await asyncio.to_thread(server.process.wait)
            assert [e["task_id"] for e in await feed(game) if e.get("state") == "settled"] == [song]
            assert (await purse(bo), await differences(game)) == (10, [])
        assert "error" not in {line["level"] for line in server.log()}


@needs_signals
def test_workers_refuse_legacy_sse_and_do_not_outlive_their_supervisor(sqlite_db):
    with serving(sqlite_db, "--workers", 2) as server:
        refused = httpx2.get(f"{server.url}/sse")
        assert refused.status_code == 501 and "--workers 1" in refused.text
        server.process.kill()
        wait_until(lambda: refuses_connections(server.url))
        assert set(server.pids_that_said("Stopping")) == set(server.workers())


@pytest.mark.parametrize(
    ("transport", "advice"), [("stdio", "--transport http"), ("sse", "connect to /mcp")]
)
def test_only_streamable_http_takes_workers(sqlite_db, transport, advice):
    with pytest.raises(UserError, match=advice):
        serve.command(serve.Transport(transport), db=sqlite_db, workers=2)


@needs_signals
def test_the_workers_of_uvicorn_would_outlive_their_supervisor(tmp_path):
    """Why `serve` has a supervisor of its own. If this fails, uvicorn's may do instead."""
    (tmp_path / "app.py").write_text(
        "from starlette.responses import Response\napp = Response()", encoding="utf-8"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        flags = ["--workers", "2", "--lifespan", "off", "--fd", str(fd)]
        supervisor = subprocess.Popen(
            [sys.executable, "-m", "uvicorn", "app:app", *flags],
            cwd=tmp_path,
            pass_fds=[fd],
            start_new_session=True,
        )
    try:
        assert httpx2.get(url, timeout=60).status_code == 200
        supervisor.kill()
        supervisor.wait()
        time.sleep(1)
        assert not refuses_connections(url)
    finally:
        os.killpg(supervisor.pid, signal.SIGKILL)
