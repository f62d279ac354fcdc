"""The official conformance suite. A scenario passes, or is listed here with the reason why not."""

import json
import re

from client_checks.programs import NPM_VERSIONS, execute, npm_program, scratch
from tests.support import http_server

_SUITE = "@modelcontextprotocol/conformance"
NOT_APPLICABLE = {
    "They call a tool that only the suite's reference server has": (
        "tools-call-simple-text",  # succeeds, but only on the text of our refusal
        "tools-call-image",
        "tools-call-audio",
        "tools-call-embedded-resource",
        "tools-call-mixed-content",
        "tools-call-with-progress",
        "tools-call-sampling",
        "tools-call-elicitation",
        "elicitation-sep1034-defaults",
        "elicitation-sep1330-enums",
        "json-schema-2020-12",
    ),
    "They get a prompt that only the reference server has": (
        "prompts-get-simple",
        "prompts-get-with-args",
        "prompts-get-embedded-resource",
        "prompts-get-with-image",
    ),
    "They read a resource that only the reference server has": (
        "resources-read-text",
        "resources-read-binary",
        "resources-templates-read",
    ),
    "They need logging or subscriptions, which are optional and which we do not declare": (
        "logging-set-level",
        "tools-call-with-logging",
        "resources-subscribe",
        "resources-unsubscribe",
    ),
    "They need a session, and our HTTP transport keeps none": (
        "server-sse-polling",
        "server-sse-multiple-streams",
    ),
}


def check():
    suite = npm_program(_SUITE, "conformance")
    scenarios = re.findall(r"^ +- (\S+)", execute(*suite, "list", "--server").stdout, re.M)
    listed = {name for names in NOT_APPLICABLE.values() for name in names}
    assert listed < set(scenarios), f"The suite no longer has {listed - set(scenarios)}."
    applicable = [name for name in scenarios if name not in listed]
    with scratch() as folder, http_server(str(folder / "game.sqlite")) as url:
        flags = ["--url", f"{url}/mcp", "--suite", "all", "--output-dir", folder]
        execute(*suite, "server", *flags, check=False)
        for name in applicable:
            [report] = folder.glob(f"server-{name}-[0-9]*/checks.json")
            results = json.loads(report.read_text(encoding="utf-8"))
            statuses = {result["status"] for result in results} - {"INFO"}
            assert statuses == {"SUCCESS"}, f"{name} neither passes nor is listed: {results}"
    yield f"conformance {NPM_VERSIONS[_SUITE]}: {len(scenarios)} scenarios"
    yield f"{len(applicable)} pass: {', '.join(applicable)}"
    for reason, names in NOT_APPLICABLE.items():
        yield f"{len(names)} do not apply. {reason}: {', '.join(names)}"
