"""A bundle holds only source. The host's uv fetches Python and the dependencies for its system."""

import json
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mcp_npc_tasks import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def build(folder: Path) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8"))
    manifest |= {key: project[key] for key in ("name", "description", "license", "keywords")}
    manifest["version"] = __version__
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{project['name']}-{__version__}.mcpb"
    partial = target.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, ensure_ascii=False, indent=2))
        archive.writestr("pyproject.toml", _dependencies_only(project))
        archive.write(HERE / "launch.py", "launch.py")
        for path in (ROOT / "LICENSE", *_sources()):
            archive.write(path, path.relative_to(ROOT).as_posix())
    return partial.replace(target)


def _dependencies_only(project: dict) -> str:
    """With no build system, so uv builds nothing and the package runs from where it lies."""
    fields = {key: project[key] for key in ("name", "requires-python", "dependencies")}
    fields["version"] = __version__
    return "[project]\n" + "".join(f"{key} = {json.dumps(v)}\n" for key, v in fields.items())


def _sources() -> Iterator[Path]:
    for folder in ("mcp_npc_tasks", "prompts"):
        for path in sorted((ROOT / folder).rglob("*")):
            parts = path.relative_to(ROOT).parts
            if path.is_file() and not any(p == "__pycache__" or p[0] == "." for p in parts):
                yield path
