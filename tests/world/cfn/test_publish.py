import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.readers.cfn import publish
from mcp_npc_tasks.readers.cfn.reader import read_cfn
from mcp_npc_tasks.readers.cfn.records import (
    Clear,
    GameQuest,
    Placement,
    Speech,
    inert,
    unique_title,
)
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import ItemLine
from mcp_npc_tasks.world.names import fold
from tests.world.cfn.game import Game, snapshot
from tests.world.cfn.miniature import GIVER, build, listing, write

TEXT, TASKS, STATE = "task/text/agent_text.json", "task/agent_tasks.json", "rag/sync_state.json"


@pytest.fixture
def folder(tmp_path):
    return build(tmp_path / "data")


def quest(key="a", title="送缆绳", **terms):
    plain = GameQuest(key, title, "去一趟。", GIVER, "小虾米", rewards=[ItemLine("金币", 9000)])
    return replace(plain, **terms)


def export(folder, *quests, settled=None, to=None):
    with publish.publishing(read_cfn(folder), to or folder) as publication:
        publication.place(quests, settled or {})
        publication.write()
    return publication


def load(folder, file):
    return json.loads((folder / file).read_text(encoding="utf-8"))


def test_a_quest_becomes_a_record_four_texts_and_a_version(folder):
    export(
        folder,
        quest(
            clears=[Clear("鱼市仓库", Difficulty.ADVENTURE)],
            submit=[ItemLine("咸鱼干", 4)],
            get_dialogue=[
                Speech(GIVER, "护航队长", "微笑", "来得正好。"),
                Speech("$PC", "$PC_TITLE", "大笑", "说吧。"),
            ],
            finish_dialogue=[Speech("小虾米", "跑腿的", "", "收到。")],
        ),
    )
    assert load(folder, TASKS)["tasks"] == [
        {
            "id": 250001,
            "title": "$AGENT_TITLE_250001",
            "description": "$AGENT_DESCRIPTION_250001",
            "get_requirements": [2],
            "get_conversation": "$AGENT_GET_250001",
            "get_npc": GIVER,
            "finish_requirements": ["鱼市仓库#冒险"],
            "finish_submit_items": ["咸鱼干#4"],
            "finish_contain_items": [],
            "finish_conversation": "$AGENT_FINISH_250001",
            "finish_npc": "小虾米",
            "rewards": ["金币#9000"],
            "announcement": "",
            "chain": "委托",
            "npc_tasks_quest": "a",
        }
    ]
    assert load(folder, TEXT) == {
        "$AGENT_TITLE_250001": "送缆绳",
        "$AGENT_DESCRIPTION_250001": "去一趟。",
        "$AGENT_GET_250001": [
            {"name": GIVER, "title": "护航队长", "char": "老舵手#微笑", "text": "来得正好。"},
            {"name": "$PC", "title": "$PC_TITLE", "char": "$PC_CHAR#大笑", "text": "说吧。"},
        ],
        "$AGENT_FINISH_250001": [
            {"name": "小虾米", "title": "跑腿的", "char": "小虾米", "text": "收到。"}
        ],
    }
    assert Game(folder).version == 1
    raw = (folder / TEXT).read_bytes()
    assert raw.startswith(b"{") and "送缆绳".encode() in raw


def test_equipment_is_counted_in_pieces_not_enhancement_levels(folder):
    export(
        folder,
        quest(
            submit=[ItemLine("剖鱼刀", 2), ItemLine("缆绳", 2)],
            contain=[ItemLine("鱼叉枪", 1)],
            rewards=[ItemLine("油布雨衣", 2), ItemLine("防锈涂层", 2)],
        ),
    )
    [task] = Game(folder).published
    assert task["finish_submit_items"] == ["剖鱼刀##2", "缆绳#2"]
    assert task["finish_contain_items"] == ["鱼叉枪#1"]
    assert task["rewards"] == ["油布雨衣#1", "油布雨衣#1", "防锈涂层#2"]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ({1: 0, 25: 40}, [0, 40]),
        ({1: 0, 26: 41, 27: 42}, [0, 41]),
        ({1: 0, 2: 1}, [0, 1]),
        ({}, []),
    ],
)
def test_a_quest_waits_for_the_main_tasks_that_open_its_stages(folder, steps, expected):
    tasks = [{"id": task_id, "chain": f"主线#{step}"} for step, task_id in steps.items()]
    write(folder, "task/tasks1.json", {"tasks": tasks})
    stages = ("沉船湾", "旧码头", "甲板比武")
    export(folder, quest(clears=[Clear(name, Difficulty.EASY) for name in stages]))
    assert load(folder, TASKS)["tasks"][0]["get_requirements"] == expected


def test_what_is_there_is_kept(folder):
    placeholder = {"id": 250001, "title": "$SIDE_TITLE_250001", "odd": [1.5, None]}
    write(folder, TASKS, "\ufeff" + json.dumps({"note": "mine", "tasks": [placeholder]}))
    write(folder, TEXT, '{"$SIDE_TITLE_250001": "占位\\ud83d"}')
    write(folder, STATE, {"task_publish_version": 41, "other": {"a": 1}})
    export(folder, quest())
    assert load(folder, TASKS)["note"] == "mine"
    game = Game(folder)
    assert game.published[0] == placeholder
    assert (game.published[1]["id"], game.version) == (250002, 42)
    assert game.texts["$SIDE_TITLE_250001"] == "占位\ud83d"
    assert load(folder, STATE)["other"] == {"a": 1}


@pytest.mark.parametrize("content", ["", " \n", "\ufeff", "{}", None])
def test_empty_or_absent_agent_files_are_started(folder, content):
    for file in (TEXT, TASKS):
        (folder / file).unlink() if content is None else write(folder, file, content)
    export(folder, quest())
    assert Game(folder).index["送缆绳"]["id"] == 250001


def test_exporting_again_or_exporting_nothing_changes_no_byte(folder):
    untouched = snapshot(folder)
    export(folder)
    assert snapshot(folder) == untouched
    export(folder, quest("a"))
    export(folder, quest("from another database"))
    before = snapshot(folder)
    assert export(folder, quest("a")).added == []
    assert export(folder, quest("from another database")).added == []
    assert snapshot(folder) == before


@pytest.mark.parametrize("was_reset", [False, True])
@pytest.mark.parametrize("stopped_at", [TEXT, TASKS, STATE])
def test_the_next_run_finishes_an_export_cut_short(folder, monkeypatch, stopped_at, was_reset):
    settled = {"a": Placement(250001, "送缆绳")}
    if was_reset:  # as by an update of the game, which leaves the version file alone
        export(folder, quest())
        build(folder)
    replace_file = Path.replace

    def held_by_the_game(source, target):
        last_step = stopped_at != STATE or load(folder, TASKS)["tasks"]
        if target == folder / stopped_at and last_step:
            raise PermissionError(13, "Access is denied")
        return replace_file(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", held_by_the_game)
        with pytest.raises(UserError, match=f"{Path(stopped_at).name}.*while the game"):
            export(folder, quest(), settled=settled)
    Game(folder)  # fails on a task without its text
    assert not list(folder.rglob("*.tmp"))

    export(folder, quest(), settled=settled)
    game = Game(folder)
    assert [(task["id"], game.text(task["title"])) for task in game.published] == [settled["a"]]
    assert game.version == 1 + was_reset


def test_an_id_and_title_that_another_task_has_taken_are_left_to_it(folder):
    theirs = {"id": 250001, "title": "$AGENT_TITLE_250001", "rewards": ["金币#1"]}
    write(folder, TASKS, {"tasks": [theirs]})
    write(folder, TEXT, {"$AGENT_TITLE_250001": "送缆绳"})
    settled = {"a": Placement(250001, "送缆绳"), "b": Placement(250002, "修网")}
    placed = export(folder, quest("a"), quest("b", "修网"), settled=settled).placements
    assert placed == {"a": (250003, "送缆绳 II"), "b": settled["b"]}
    assert Game(folder).index["送缆绳"] == theirs


def test_an_id_left_only_in_a_text_key_is_not_used_again(folder):
    write(folder, TEXT, {"$AGENT_TITLE_250007": "已删除"})
    assert export(folder, quest()).placements["a"].game_id == 250008


def test_an_edit_to_a_published_quest_stays_and_a_lost_text_comes_back(folder):
    export(folder, quest())
    write(folder, TEXT, {"$AGENT_TITLE_250001": "改过的标题"})
    export(folder, quest())
    game = Game(folder)
    assert game.text(game.index["改过的标题"]["description"]) == "去一趟。"
    assert (len(game.published), game.version) == (1, 2)


def test_titles_are_unique_in_the_game_and_never_an_id(folder):
    wanted = ["靠岸", "靠岸", "甲板比武", "40", "靠岸 II", "__proto__"]
    export(folder, *(quest(str(number), title) for number, title in enumerate(wanted)))
    game = Game(folder)
    assert [game.text(task["title"]) for task in game.published] == [
        *("靠岸 II", "靠岸 III", "甲板比武 II", "委托 40", "靠岸 II II", "委托 __proto__")
    ]
    assert len(game.index) == 2 * len(game.tasks)


def test_a_models_text_stays_text(folder):
    text = '$MAIN_TITLE_0 <b>&amp;</b>\n"a\\b" #$#; 1#'
    shown = "＄MAIN_TITLE_0 ＜b＞＆amp;＜/b＞ ＂a＼b＂ #＄#; 1#"
    lines = [Speech(GIVER, "$PC_TITLE#1", "微笑#2", text), Speech("$PC", "<i>", "#", "好")]
    export(folder, quest(title=text, description=text, get_dialogue=lines))
    game = Game(folder)
    [task] = game.published
    assert game.text(task["title"]) == game.text(task["description"]) == shown
    assert game.text(task["get_conversation"]) == [
        {"name": GIVER, "title": "＄PC_TITLE＃1", "char": GIVER, "text": shown},
        {"name": "$PC", "title": "$PC_TITLE", "char": "$PC_CHAR", "text": "好"},
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters() | st.sampled_from('<>&$#;"\\\n0123'), max_size=12))
def test_any_title_can_be_published_many_times(wanted):
    taken = set()
    for _ in range(12):
        title = unique_title(wanted, taken)
        assert title and fold(title) not in taken and not title.isdecimal()
        assert not set(title) & set("<>&$") and inert(title) == title
        assert json.dumps(title, ensure_ascii=False) == f'"{title}"'
        taken.add(fold(title))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (TASKS, '{"tasks": [', "not valid JSON"),
        (TASKS, '{"tasks": {}}', "not an array of objects"),
        (TEXT, "[]", "not a JSON object"),
        (STATE, '{"task_publish_version": "soon"}', "not a whole number"),
        (TASKS, '{"tasks": [{"id": 300000}]}', "end at 300000"),
        ("task/text/text1.json", "{", "not valid JSON"),
        ("task/list.xml", listing("task", "tasks1.json"), "<task>agent_tasks.json</task>"),
        ("task/text/list.xml", listing("text"), "<text>agent_text.json</text>"),
    ],
)
def test_a_damaged_file_stops_the_export_untouched(folder, file, content, cause):
    write(folder, file, content)
    before = snapshot(folder)
    with pytest.raises(UserError, match=cause) as refusal:
        export(folder, quest())
    assert file in str(refusal.value)
    assert snapshot(folder) == before


def test_a_quest_that_names_what_the_game_has_lost_is_left_out(folder):
    publication = export(folder, quest("a", rewards=[ItemLine("旧船票", 1)]), quest("b"))
    assert (publication.left_out, publication.added) == (
        {"a": "the game no longer has 旧船票"},
        ["b"],
    )


def test_a_change_by_another_publisher_meanwhile_is_not_overwritten(folder):
    with publish.publishing(read_cfn(folder), folder) as publication:
        publication.place([quest()], {})
        write(folder, TASKS, {"tasks": [{"id": 250001, "title": "别人的"}]})
        before = snapshot(folder)
        with pytest.raises(UserError, match="Another program changed"):
            publication.write()
    assert snapshot(folder) == before


def test_exports_at_the_same_time_lose_nothing(folder):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda key: export(folder, quest(key)), "abcdef"))
    game = Game(folder)
    assert [task["id"] for task in game.published] == list(range(250001, 250007))
    assert game.version == 6


def test_a_lock_that_stays_held_is_reported(folder, monkeypatch):
    monkeypatch.setattr(publish, "LOCK_SECONDS", 0)
    with FileLock(folder / publish.LOCK_FILE), pytest.raises(UserError, match="Another export"):
        export(folder, quest())


def test_another_folder_gets_files_that_could_replace_the_games(folder, tmp_path):
    write(folder, TASKS, {"tasks": [{"id": 250001, "title": "别人的"}]})
    before = snapshot(folder)
    export(folder, quest(title="靠岸"), to=tmp_path / "out")
    assert snapshot(folder) == before
    assert set(snapshot(tmp_path / "out")) == {TEXT, TASKS, STATE}
    assert [task["id"] for task in load(tmp_path / "out", TASKS)["tasks"]] == [250001, 250002]
    assert load(tmp_path / "out", TEXT)["$AGENT_TITLE_250002"] == "靠岸 II"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_replaced_file_keeps_its_mode(folder):
    (folder / TASKS).chmod(0o664)
    export(folder, quest())
    assert (folder / TASKS).stat().st_mode & 0o777 == 0o664
