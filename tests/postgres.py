"""A real, throw-away PostgreSQL server on a free loopback port."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_SETTINGS = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "lc_messages": "C"}
# What the operating system was handed survives any kill; only a power cut would need fsync.
_QUICK = {"fsync": "off", "full_page_writes": "off", "autovacuum": "off", "jit": "off"}


@cache
def _programs():
    # Wine sees Debian's programs too, and cannot run them.
    debian = () if os.name == "nt" else Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = max(debian, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return found and Path(found).resolve().parent


def why_unavailable():
    if find_spec("asyncpg") is None:
        return "asyncpg is not installed: add the `postgres` extra"
    if not _programs():
        return "PostgreSQL is not installed: no initdb in /usr/lib/postgresql or on PATH"
    return None


@cache
def _owner():
    """Arguments for subprocess, since PostgreSQL refuses to run as root."""
    if os.name == "nt" or os.geteuid() != 0:
        return {}
    import pwd

    users = {user.pw_name: user for user in pwd.getpwall()}
    user = users.get("postgres") or users["nobody"]
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


class Cluster:
    def __init__(self, folder, settings):
        self.folder, self.password = folder, secrets.token_hex(8)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._settings = settings | {"port": self.port}
        self._process = None
        (folder / "password").write_text(self.password, encoding="utf-8")
        (folder / "password").chmod(0o644)
        options = "-D data -U game --pwfile password -A password -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())

    def url(self, database):
        return f"postgresql://game:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        name = f"game_{secrets.token_hex(4)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def new_schema(self):
        """To the server as empty as a new database, but quicker to make and 7 MB smaller."""
        name = f"game_{secrets.token_hex(4)}"
        self.sql(f"CREATE SCHEMA {name}")
        return self.url(f"postgres?options=-csearch_path%3D{name}")

    def sql(self, *commands, url=None):
        """What psql prints: a row a line, with | between columns."""
        flags = [f"--command={command}" for command in commands]
        return self._run("psql", "-XAtq", "-vON_ERROR_STOP=1", *flags, url or self.url("postgres"))

    def waiting_for_locks(self):
        return int(self.sql("SELECT count(*) FROM pg_locks WHERE NOT granted"))

    def start(self):
        if self._process:
            return
        flags = [f"--{name}={value}" for name, value in self._settings.items()]
        log, status = self.folder / "log", self.folder / "data" / "postmaster.pid"
        # A child and not a daemon, so that a signal to the whole test run reaches it too.
        with log.open("ab") as output:
            command = [_programs() / "postgres", "-D", "data", *flags]
            self._process = subprocess.Popen(
                command, cwd=self.folder, stdout=output, stderr=output, **_owner()
            )
        deadline = time.monotonic() + 60
        while not (status.exists() and b"\nready" in status.read_bytes()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(log.read_text(encoding="utf-8"))
            time.sleep(0.02)

    def stop(self, mode="fast"):
        """`immediate` is a crash: the next start recovers from the write-ahead log."""
        process, self._process = self._process, None
        if process and process.poll() is None:
            self._run("pg_ctl", "stop", "-D", "data", "--no-wait", "--mode", mode)
            process.wait(60)

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def _run(self, program, *arguments):
        command = [_programs() / program, *arguments]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", **_owner()
        )
        if done.returncode:
            raise RuntimeError(f"{program}: {done.stderr}")
        return done.stdout.strip()


def pgbouncer_program():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def pgbouncer(cluster, mode):
    """A PgBouncer in front of the cluster, with its default settings. Yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings, users, log = (cluster.folder / f"{port}.{kind}" for kind in ("ini", "users", "log"))
    users.write_text(f'"game" "{cluster.password}"\n', encoding="utf-8")
    # Taking the server's sessions in turn shows up whatever counts on keeping one.
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={cluster.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {users}\npool_mode = {mode}\n"
        "server_round_robin = 1\n",
        encoding="utf-8",
    )
    for file in (settings, users):
        file.chmod(0o644)
    with log.open("wb") as output:
        process = subprocess.Popen([pgbouncer_program(), settings], stderr=output, **_owner())
    try:
        while b"process up" not in log.read_bytes():
            if process.poll() is not None:
                raise RuntimeError(log.read_text(encoding="utf-8"))
            time.sleep(0.02)
        yield port
    finally:
        process.kill()
        process.wait()


@contextmanager
def temporary_cluster(*, durable=False):
    """A `durable` one has PostgreSQL's own settings, as a benchmark needs."""
    with tempfile.TemporaryDirectory(prefix="npc-tasks-pg-") as folder:
        if _owner():
            os.chown(folder, _owner()["user"], _owner()["group"])
        cluster = Cluster(Path(folder), _SETTINGS | ({} if durable else _QUICK))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop("immediate")
