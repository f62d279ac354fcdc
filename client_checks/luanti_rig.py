"""A Luanti server, its client on a virtual screen and our server, all on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

from client_checks.programs import HERE, ROOT, MissingError, environment, execute
from tests.support import COMMAND

PLAYER = "alice"
_WIDTH, _HEIGHT = 1024, 576
_PIXELS_PER_UNIT = int(0.9 * _HEIGHT / 15)  # as the client scales a form
_PATIENCE = 90

# The engine saves a player on leaving and otherwise never, so a kill always loses something.
_SERVER_SETTINGS = """
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
secure.http_mods = npc_tasks
npc_tasks.url = {url}
mg_name = singlenode
static_spawnpoint = 0, 0.5, 0
enable_damage = false
time_speed = 0
server_map_save_interval = 3600
"""
_CLIENT_SETTINGS = f"""
update_last_checked = disabled
update_information_url =
serverlist_url =
contentdb_url =
enable_remote_media_server = false
enable_sound = false
enable_shaders = false
enable_clouds = false
viewing_range = 20
fps_max = 10
screen_w = {_WIDTH}
screen_h = {_HEIGHT}
"""


def program(*names: str) -> str:
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    raise MissingError(
        f"Needs {names[0]}. On Debian: "
        "`apt install minetest minetest-server xvfb xdotool libgl1-mesa-dri imagemagick`."
    )


def until(condition, what):
    deadline = time.monotonic() + _PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return value


def _free_port(kind: int) -> int:
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Process:
    """A program whose output is awaited line by line."""

    def __init__(self, log: Path, *command: object, **variables: object) -> None:
        self.log, self._read = log, 0
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=ROOT,
                env=environment(**variables),
            )

    def output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def expect(self, pattern: str) -> re.Match[str]:
        """The next match in its output."""

        def search():
            assert self._process.poll() is None, self.output()[-3000:]
            return re.compile(pattern).search(self.output(), self._read)

        found = until(search, f"{pattern!r} in {self.log.name}")
        self._read = found.end()
        return found

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self.kill()


class Rig:
    def __init__(self, folder: Path) -> None:
        self.folder, self.world, self._started = folder, folder / "world", []
        self._port, self._game_port = _free_port(socket.SOCK_STREAM), _free_port(socket.SOCK_DGRAM)
        self.url = f"http://127.0.0.1:{self._port}"
        self.database = folder / "database/quests.sqlite"
        self.database.parent.mkdir()
        mods = self.world / "worldmods"
        shutil.copytree(ROOT / "examples/luanti/npc_tasks", mods / "npc_tasks")
        (mods / "probe").mkdir()
        shutil.copy(HERE / "luanti_probe.lua", mods / "probe/init.lua")
        (mods / "probe/mod.conf").write_text("name = probe\n", encoding="utf-8")
        settings = _SERVER_SETTINGS.format(url=f"{self.url}/mcp")
        (folder / "server.conf").write_text(settings, encoding="utf-8")
        (folder / "client.conf").write_text(_CLIENT_SETTINGS, encoding="utf-8")

    def close(self) -> None:
        for process in reversed(self._started):
            process.stop()

    def _start(self, name: str, *command: object, **variables: object) -> Process:
        self._started.append(Process(self.folder / f"{name}.log", *command, **variables))
        return self._started[-1]

    def start_screen(self) -> None:
        size = f"{_WIDTH}x{_HEIGHT}x24"
        flags = ["-displayfd", 1, "-screen", 0, size, "-dpi", 96, "-nolisten", "tcp", "-noreset"]
        self._display = (
            ":" + self._start("screen", program("Xvfb"), *flags).expect(r"(?m)^(\d+)\n")[1]
        )

    def start_quests(self) -> None:
        self.quests = self._start(
            "quests",
            *(*COMMAND, "serve", "--transport", "http", "--port", self._port),
            *("--world", self.world / "npc_tasks", "--db", self.database),
            *("--toolsets", "converse"),
        )
        self.quests.expect(r"http://\S+/mcp")

    def start_game(self) -> None:
        self.game = self._start(
            "game",
            *(program("minetestserver", "luantiserver"), "--gameid", "minetest", "--logfile", ""),
            *("--world", self.world, "--config", self.folder / "server.conf"),
            *("--port", self._game_port),
            HOME=self.folder,
        )
        self.wrote = self.game.expect(r"wrote (\d+ items and \d+ targets)")[1]

    def join(self) -> None:
        self.client = self._start(
            "client",
            *(program("minetest", "luanti"), "--config", self.folder / "client.conf", "--go"),
            *("--address", "127.0.0.1", "--port", self._game_port, "--name", PLAYER),
            HOME=self.folder,
            DISPLAY=self._display,
            LIBGL_ALWAYS_SOFTWARE=1,
        )
        self.game.expect("joins game")
        self.input("search", "--sync", "--name", "Minetest|Luanti", "windowfocus", "sleep", 2)

    def leave(self) -> None:
        self.client.stop()
        self.game.expect("leaves game")
        self.lua("nil")  # by the next step the player is saved

    def told(self, kind: str):
        return json.loads(self.game.expect(rf"PROBE {kind} (.*)\n")[1] or "null")

    def lua(self, expression: str):
        """Has the probe evaluate this in the game."""
        draft = self.world / "order.new"
        draft.write_text(f"return {expression}", encoding="utf-8")
        draft.rename(self.world / "order.lua")
        return (self.told("result") or {}).get("value")

    def input(self, *words: object) -> None:
        execute(program("xdotool"), *words, env=environment(DISPLAY=self._display), timeout=60)

    def form(self) -> str:
        """The next formspec, once the client has had time to draw it."""
        self._form = self.told("form")["value"]
        time.sleep(1)
        return self._form

    def click(self, element: str) -> None:
        """Clicks the element of the open form whose text, after its place and size, matches."""
        width, height = map(float, re.search(r"size\[([\d.]+),([\d.]+)", self._form).groups())
        found = re.search(rf"\[([\d.]+),([\d.]+);([\d.]+),([\d.]+);{element}", self._form)
        assert found, (element, self._form)
        left, top, across, down = map(float, found.groups())
        if element.startswith("choice:"):
            top += float(re.search(r"scroll_container\[0,([\d.]+)", self._form)[1])
        x = _WIDTH * 0.99 + (left + across / 2 - width) * _PIXELS_PER_UNIT
        y = _HEIGHT / 2 + (top + down / 2 - height / 2) * _PIXELS_PER_UNIT
        self.input("mousemove", round(x), round(y), "sleep", 0.3, "click", 1)

    def screenshot(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        execute(program("import"), "-display", self._display, "-window", "root", path)
