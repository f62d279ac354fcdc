"""The JSON report."""

import json
import re
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from mcp_npc_tasks import __version__
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.evaluation.records import Json, Run
from mcp_npc_tasks.evaluation.runner import Plan
from mcp_npc_tasks.evaluation.scores import score, score_by


class ReportFile:
    """Never replaces an earlier report, which may have cost money."""

    def __init__(self, path: Path | None, plan: Plan) -> None:
        self._plan, self._started = plan, datetime.now().astimezone()
        model = re.sub(r"[^\w.-]+", "-", plan.target.model)[-60:]
        default = Path(f"eval-{model}-{self._started:%Y%m%d-%H%M%S}.json")
        self.path = (path or default).expanduser()
        if self.path.exists():
            raise UserError(f"{self.path} already exists. Give --report the name of a new file.")

    def save(self, run: Run) -> None:
        text = json.dumps(self._contents(run), ensure_ascii=False, indent=1, default=vars)
        partial = self.path.with_name(f"{self.path.name}.tmp")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text(text, encoding="utf-8")
            partial.replace(self.path)
        except OSError as error:
            raise UserError(
                f"{self.path} cannot be written: {error.strerror}. Give --report another place."
            ) from error

    def _contents(self, run: Run) -> Json:
        plan, target, scores = self._plan, self._plan.target, score(run.results)
        return {
            "version": __version__,
            "started": self._started.isoformat(timespec="seconds"),
            "endpoint": target.shown_url,
            "model": target.model,
            "world": next(iter(plan.worlds.values())).id,
            "toolsets": plan.toolsets,
            "prompts": plan.prompts,
            "max_tokens": target.max_tokens,
            "temperature": target.temperature,
            "labels": "model-labelled",
            "complete": not scores.not_run,
            "stopped": run.stopped,
            "scores": asdict(scores),
            "by_group": score_by(run.results, lambda result: result.group),
            "by_language": score_by(run.results, lambda result: result.language),
            "conversations": run.results,
            "briefings": run.briefings,
        }
