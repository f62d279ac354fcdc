"""The part of the Windows check that Windows' Python runs. It prints a line for each finding."""

import asyncio
import ctypes
import platform
import subprocess
import sys
from pathlib import Path

from client_checks.programs import scratch
from tests import support
from tests.serving import serving
from tests.world.cfn import miniature
from tests.world.cfn.game import Game


def demo() -> str:
    for flags in (["--full"], ["--world", "examples/worlds/qingshi"]):
        done = support.run_cli("demo", *flags, timeout=600)
        assert done.returncode == 0 and "completed" in done.stdout, done.stdout + done.stderr
    assert "青石" in done.stdout
    return "demo plays to the payout, in English and in Chinese"


async def publish(url: str, npc: str) -> str:
    async with support.over_http(url) as game:
        await game.ok("talk_to_npc", npc=npc)
        wish = {"task_type": "greet", "reward_types": {}}
        terms = (await game.ok("prepare_task_context", **wish))["suggested_draft"]
        return (await support.publish(game, **terms))["task_id"]


def press_ctrl_c(process: subprocess.Popen) -> None:
    """Sends it to everything on the process's console, from a helper that joins that console."""
    script = (
        "import ctypes; k = ctypes.windll.kernel32; k.FreeConsole(); "
        f"k.AttachConsole({process.pid}) and k.GenerateConsoleCtrlEvent(0, 0)"
    )
    subprocess.run([sys.executable, "-c", script], creationflags=subprocess.DETACHED_PROCESS)


def http(world: Path, db: Path, workers: int) -> str:
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # or it might inherit deafness
    console = {"creationflags": subprocess.CREATE_NO_WINDOW}
    with serving(str(db), "--world", world, "--workers", workers, **console) as server:
        asyncio.run(publish(server.url, miniature.GIVER))
        press_ctrl_c(server.process)
        assert server.process.wait(timeout=60) == 0, server.log()
        assert server.log()[-1]["message"] == "Stopped", server.log()
        assert "error" not in {line["level"] for line in server.log()}, server.log()
    return f"HTTP with --workers {workers} confirms a quest, and ends with code 0 on Ctrl+C"


def export(world: Path, db: Path) -> str:
    before = len(Game(world).tasks)
    done = support.run_cli("export", "--world", world, "--db", db)
    assert (done.returncode, len(Game(world).tasks)) == (0, before + 2), done.stderr
    return "export adds both quests to a game in a folder with a Chinese name"


if __name__ == "__main__":
    under_wine = hasattr(ctypes.windll.ntdll, "wine_get_version")
    print(f"Python {platform.python_version()}, {'under Wine' if under_wine else 'on Windows'}")
    print(demo(), flush=True)
    with scratch() as folder:
        world, db = miniature.build(folder / "闪客 快打" / "data"), folder / "存档.sqlite"
        for workers in (1, 2):
            print(http(world, db, workers), flush=True)
        print(export(world, db))
