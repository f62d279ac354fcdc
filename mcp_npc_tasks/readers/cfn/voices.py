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
    if folder.has("dialogues/list.xml"):
        for _, root in folder.each_listed("dialogues", "items", folder.xml):
            for scene in root.iterfind("Dialogues/Dialogue"):
                if not whole(child(scene, "TaskRequirement")):
                    lines = scene.iterfind("SubDialogue")
                    yield [(child(line, "Name"), child(line, "Text")) for line in lines]


def _task_scenes(folder: DataFolder) -> Iterator[Exchange]:
    def texts_in(file: str) -> dict[str, object]:
        return {} if file == AGENT_TEXT else folder.json(file, dict)  # that has a model's words

    if folder.has("task/text/list.xml"):
        for _, texts in folder.each_listed("task/text", "text", texts_in):
            for text in texts.values():
                lines = (line for line in entries(text) if isinstance(line, dict))
                yield [(string(line.get("name")), string(line.get("text"))) for line in lines]
