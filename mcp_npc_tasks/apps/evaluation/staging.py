"""Playing a script's `before` with converse's buttons, as the history that a model is given."""

from functools import partial

from mcp_npc_tasks.apps.evaluation.scenarios import Script
from mcp_npc_tasks.converse.acting import Wish, act
from mcp_npc_tasks.converse.chat import Chat
from mcp_npc_tasks.converse.dealings import Dealings
from mcp_npc_tasks.converse.driving import recount
from mcp_npc_tasks.converse.rules.buttons import Act, Press, label
from mcp_npc_tasks.converse.rules.meeting import Exchange
from mcp_npc_tasks.engine.dispatch import Session
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.world.model import World

_BUTTONS = {"offer": Act.ASK_FOR_WORK, "raise": Act.HAGGLE, "decline": Act.DECLINE}


class StagingError(Exception):
    """This world cannot host the script."""


def cast(world: World, script: Script) -> str:
    for npc in world.npcs.values():
        if npc.role == script.role:
            return npc.name
    raise StagingError(f"{world.name} has no NPC whose role is {script.role}.")


async def set_scene(host: Session, npc: str, chat: Chat, script: Script) -> None:
    world, history = host.engine.world, []
    if is_refusal(reply := await host.call("set_player_state", affinity=script.affinity)):
        raise StagingError(f"This world refuses the scene's affinity: {reply['message']}")

    def dealings() -> Dealings:
        return Dealings(world, partial(Session, host.engine), host.caller, world.npcs[npc])

    for beat in script.before:
        turn, wish = dealings(), Wish([world.task_types.label(script.offered)])
        outcome = await act(turn, await turn.meet(), Press(_BUTTONS[beat]), wish)
        if outcome.refused:
            raise StagingError(f"This world refuses the scene's {beat}: {outcome.statement}")
        history.append(Exchange(label(world, _BUTTONS[beat]), outcome.statement))
    if history:
        recount(world, chat, (await dealings().meet()).talk, history)
