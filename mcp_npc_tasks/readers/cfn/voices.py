"""What each NPC says in the game, so that a model can speak as they do."""

from collections import defaultdict
from collections.abc import Iterator

from mcp_npc_tasks.readers.cfn.figures import Voice
from mcp_npc_tasks.readers.cfn.folder import DataFolder, child, entries, prose, string, whole
from mcp_npc_tasks.readers.cfn.tasks import AGENT_TEXT
from mcp_npc_tasks.world.names import fold

Exchange = list[tuple[str, str]]  # the speaker and text of each line


def read_voices(folder: DataFolder, voice: Voice) -> dict[str, list[str]]:
    """Each speaker's first lines, by their folded name. One from a scene, so that they vary."""
    voices: defaultdict[str, list[str]] = defaultdict(list)
    for scene in (*_small_talk(folder), *_task_scenes(folder)):
        heard = set()
        for speaker, text in scene:
            lines = voices[fold(speaker)]
            if speaker in heard or len(lines) >= voice.lines:
                continue
            line = prose(text)
            # $ starts a placeholder, such as the player's name.
            if voice.shortest <= len(line) <= voice.longest and "$" not in line:
                heard.add(speaker)
                lines += [line] if line not in lines else []
    return dict(voices)


def _small_talk(folder: DataFolder) -> Iterator[Exchange]:
    """What NPCs say when spoken to, without what they keep for later in the story."""
    for file in _files(folder, "dialogues", "items"):
        with folder.dispensable():
            for scene in folder.xml(file).iterfind("Dialogues/Dialogue"):
                if not whole(child(scene, "TaskRequirement")):
                    lines = scene.iterfind("SubDialogue")
                    yield [(child(line, "Name"), child(line, "Text")) for line in lines]


def _task_scenes(folder: DataFolder) -> Iterator[Exchange]:
    for file in _files(folder, "task/text", "text"):
        if file == AGENT_TEXT:  # a model's words, not the game's
            continue
        with folder.dispensable():
            for text in folder.json(file, dict).values():
                lines = (line for line in entries(text) if isinstance(line, dict))
                yield [(string(line.get("name")), string(line.get("text"))) for line in lines]


def _files(folder: DataFolder, directory: str, tag: str) -> list[str]:
    if folder.has(f"{directory}/list.xml"):
        with folder.dispensable():
            return folder.listed(directory, tag)
    return []
