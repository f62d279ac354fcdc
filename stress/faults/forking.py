"""`python -m stress.faults.forking sound|sabotaged serve ...` is the product's own command.

Its workers come from a fork server that has the imports loaded, which saves seconds at each kill.
"""

import multiprocessing
import sys
from functools import partial
from types import SimpleNamespace
from typing import Any

from mcp_npc_tasks import cli
from mcp_npc_tasks.cli import launch, workers
from stress.faults.sabotage import sabotaged


def main() -> None:
    forking = multiprocessing.get_context("forkserver")
    forking.set_forkserver_preload(["stress.faults.warming"])
    vars(workers)["multiprocessing"] = SimpleNamespace(get_context=lambda method: forking)
    if sys.argv.pop(1) == "sabotaged":

        def supervise(work: Any, *rest: Any) -> None:
            workers.supervise(partial(sabotaged, work), *rest)

        vars(launch)["supervise"] = supervise
    cli.main()


if __name__ == "__main__":
    main()
