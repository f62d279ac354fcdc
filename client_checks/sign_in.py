"""Each official client signs in through Chromium, both ways, and finishes a quest.

The server has two workers and stands behind a TLS proxy, which also serves the clients' documents.
"""

import json
import ssl
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx2
import trustme
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from client_checks import inspector, programs
from client_checks.programs import CACHE, HERE, ROOT, environment, scratch
from client_checks.stories import errand, play
from tests.serving import wait_until
from tests.support import run_cli

# The documents are on this machine, where a real server refuses to fetch one. Workers run this too.
_SERVER = """
from mcp_npc_tasks.cli import main
from mcp_npc_tasks.server.sign_in import clients
clients.is_public = lambda address: address == "127.0.0.1"
if __name__ == "__main__":
    main()
"""


@contextmanager
def _running(*command, **options):
    process = subprocess.Popen([*map(str, command)], cwd=ROOT, encoding="utf-8", **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def _script(role, job):
    """A role of sign_in.mjs. Yields a function that sends it a line, and returns its answer."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    variables = environment(NODE_EXTRA_CA_CERTS=job["authority"])
    command = [programs.node(), HERE / "sign_in.mjs", role, json.dumps(job)]
    with _running(*command, env=variables, **pipes) as process:

        def ask(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
        process.stdin.close()
        assert process.wait(120) == 0


@contextmanager
def _python(job):
    trusting = ssl.create_default_context(cafile=job["authority"])
    new_http = partial(httpx2.AsyncClient, verify=trusting, timeout=120)
    with _script("browser", job) as browse, start_blocking_portal() as portal:

        async def open_url(address):
            threading.Thread(target=browse, args=[address]).start()

        auth = BrowserAuth(
            "Python SDK",
            client_metadata_url=job["document"],
            http_client_factory=new_http,
            open_url=open_url,
        )
        transport = streamable_http_client(f"{job['url']}/mcp", http_client=new_http(auth=auth))
        with portal.wrap_async_context_manager(Client(transport)) as client:
            yield lambda *call: portal.call(client.call_tool, *call).structured_content


@contextmanager
def _inspector(job):
    with scratch() as folder, (log := folder / "log").open("wb") as output:
        settings = {"cimd": {"enabled": True, "clientMetadataUrl": job["document"]}}
        (folder / "client.json").write_text(
            json.dumps(settings if job["document"] else {}), "utf-8"
        )
        variables = inspector.page_variables(folder) | {"NODE_EXTRA_CA_CERTS": job["authority"]}
        variables["MCP_CLIENT_CONFIG_PATH"] = str(folder / "client.json")
        command = [*inspector.command(), "--server-url", f"{job['url']}/mcp"]
        with (
            _running(*command, env=variables, stdout=output, stderr=output) as page,
            _script("inspector", job | {"page": inspector.address(page, log)}) as call,
        ):
            yield call


_CLIENTS = {
    "Python SDK": _python,
    "TypeScript SDK": partial(_script, "sdk"),
    "Inspector": _inspector,
}


def check():
    with scratch() as folder, ExitStack() as stack:
        authority, db = trustme.CA(), folder / "game.sqlite"
        authority.cert_pem.write_to_path(folder / "ca.pem")
        authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
            folder / "own.pem"
        )
        (folder / "serve.py").write_text(_SERVER, "utf-8")
        port, url = inspector.free_port(), f"https://localhost:{inspector.free_port()}"
        job = {
            "url": url,
            "port": port,
            "authority": str(folder / "ca.pem"),
            "certificate": str(folder / "own.pem"),
        }
        job |= {"browser": programs.chromium(), "pictures": str(CACHE / "screenshots")}
        job |= {"playwright": str(programs.npm_package("playwright-core"))}
        job |= {"sdk": str(programs.npm_package("@modelcontextprotocol/client"))}
        flags = [
            "--transport",
            "http",
            "--port",
            port,
            "--workers",
            2,
            "--public-url",
            url,
            "--db",
            db,
        ]
        variables = environment(SSL_CERT_FILE=job["authority"], PYTHONPATH=ROOT)
        log = stack.enter_context((folder / "log").open("wb"))
        stack.enter_context(
            _running(
                sys.executable, folder / "serve.py", "serve", *flags, env=variables, stderr=log
            )
        )
        stack.enter_context(_script("proxy", job))()
        wait_until(lambda: b"Serving" in (folder / "log").read_bytes())
        for name, client in _CLIENTS.items():
            for document in (None, f"{url}/client.json"):
                way = "document" if document else "registration"
                invited = run_cli("token", "invite", "--player", f"{name} by {way}", "--db", db)
                with client(job | {"document": document, "invitation": invited.stdout}) as call:
                    play(errand(), call)
                listed = run_cli("token", "list", "--db", db).stdout.splitlines()[-1]
                assert "sign-in: " in listed and ("By document" in listed) == bool(document), listed
                yield f"{name}, by {way}: signed in and finished a quest"
