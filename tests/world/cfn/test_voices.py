"""An NPC's own lines, as a model gets them."""

import json

from mcp_npc_tasks.readers.cfn.reader import read_cfn
from tests.support import play
from tests.world.cfn.miniature import GIVER, build, listing, tags, write, xml


def scene(*texts, **more):
    lines = "".join(tags(SubDialogue=tags(Name=GIVER, Text=text)) for text in texts)
    return tags(Dialogue=tags(**more) + lines)


def said(*texts, name=GIVER):
    return [{"name": name, "text": text} for text in texts]


async def test_a_persona_quotes_the_first_fitting_line_of_a_few_scenes(db, tmp_path):
    build(tmp_path)
    small_talk = (
        scene("到了结局才会说的一句话。", TaskRequirement=70),
        scene("嗯。", "海上的事，&lt;b&gt;急不得&lt;/b&gt;。", "同一场里的第二句话，不会用到。"),
    )
    write(tmp_path, "dialogues/list.xml", listing("items", "港区.xml"))
    write(tmp_path, "dialogues/港区.xml", xml("root", tags(Dialogues="".join(small_talk))))
    story = {
        "$A": said("这是别人说的话，不算数。", name="$PC")
        + said("长" * 61, "$PC，你来得正是时候啊。"),
        "$B": said("缆绳要盘好，人要站稳。"),
        "$C": said("缆绳要盘好，人要站稳。"),
        "$D": said("起风之前，都给我回港。"),
        "$E": said("第四句已经多出来了，不会用到。"),
    }
    write(tmp_path, "task/text/text1.json", story)
    write(
        tmp_path, "task/text/agent_text.json", {"$F": said("模型写过的话不是口吻。", name="小虾米")}
    )
    world = read_cfn(tmp_path)
    async with play(db, world) as game:
        persona = (await game.ok("talk_to_npc", npc=GIVER))["persona"]
    assert persona.splitlines() == [
        "男性。阵营：港务会。人称护航队长。",
        "说话的口吻：「海上的事， 急不得 。」「缆绳要盘好，人要站稳。」「起风之前，都给我回港。」",
    ]
    assert (world.npcs["小虾米"].persona, world.warnings) == ("男性。人称跑腿的。", ())


def test_damaged_dialogue_costs_only_the_lines(tmp_path):
    write(build(tmp_path), "dialogues/list.xml", listing("items", "丢了.xml"))
    [warning] = read_cfn(tmp_path).warnings
    assert warning.file == "dialogues/丢了.xml"


async def test_andy_is_andy_law_and_speaks_as_in_the_real_game(db, cfn_sample):
    async with play(db, read_cfn(cfn_sample)) as game:
        talk = await game.ok("talk_to_npc", npc="Andy")
    assert (talk["npc"], talk["persona"].count("「")) == ("Andy Law", 3)
    assert len(json.dumps(talk, ensure_ascii=False).encode()) < 2000
