"""An invented game in Crazy Flash Night's file format: a harbour town, small enough to read.

GIVER can give a quest of every type to a new player.
"""

import json

GIVER = "老舵手"


def build(folder):
    """Write the game's data files into `folder`, and return it."""
    for file, content in (_items() | _stages() | _trade() | _tasks() | _npcs()).items():
        write(folder, file, content)
    return folder


def write(folder, file, content):
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    path.write_text(text, encoding="utf-8")


def tags(**children):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in children.items())


def xml(root, *children):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>{"".join(children)}</{root}>'


def listing(tag, *names):
    return xml("root", *(tags(**{tag: name}) for name in names))


def item(name, type_, use, price, **more):
    fields = {"name": name, "displayname": name, "type": type_, "use": use, "price": price}
    return tags(item=tags(**fields | more))


def stage(name, unlock, type_="无限过图", **more):
    return tags(StageInfo=tags(Type=type_, Name=name, UnlockCondition=unlock, **more))


def drop(name, **more):
    return tags(掉落物=tags(名字=name, **more))


def crate(*parameters, identifier="纸箱"):
    return tags(Instance=tags(Identifier=identifier, Parameters="".join(parameters)))


def stage_file(*instances, rewards=""):
    return xml("GameStage", tags(Rewards=rewards, SubStage=tags(Instances="".join(instances))))


def _items():
    files = {
        "消耗品_货币.xml": [
            item("金币", "消耗品", "货币", 1, displayname="金钱"),
            item("经验值", "消耗品", "货币", 1),
            item("技能点", "消耗品", "货币", 7),
            item("K点", "消耗品", "货币", 100),
        ],
        "消耗品_药剂.xml": [
            item("晕船药", "消耗品", "药剂", 200, description="含着&amp;lt;BR&amp;gt;别嚼"),
            item("海藻绷带", "消耗品", "药剂", 900),
        ],
        "消耗品_药剂_食品.xml": [
            item("咸鱼干", "消耗品", "药剂", 120),
            item("海鲜浓汤", "消耗品", "药剂", 2400),
        ],
        "消耗品_弹夹.xml": [item("鱼叉弹", "消耗品", "弹夹", 80)],
        "消耗品_材料_食材.xml": [item("干贝", "消耗品", "材料", 600)],
        "收集品_材料.xml": [
            item("缆绳", "收集品", "材料", 700),
            item("黄铜齿轮", "收集品", "材料", 2500),
            item("防锈涂层", "收集品", "材料", 1800),
            item("人鱼之泪", "收集品", "材料", 1),
            item("强化石", "收集品", "材料", 250),
            item("战宠灵石", "收集品", "材料", 1),
        ],
        "收集品_情报.xml": [
            item("潮汐表", "收集品", "情报", 1500, maxvalue=3),
            item("走私账本", "收集品", "情报", 4000, maxvalue=1),
        ],
        "武器.xml": [
            item("鱼叉枪", "武器", "长枪", 8000, data=tags(level=2, clipname="鱼叉弹")),
            item("剖鱼刀", "武器", "刀", 3000, data=tags(level=1), data_2=tags(level=30)),
            item("捕鲸炮", "武器", "长枪", 90000, data=tags(level=28)),
        ],
        "防具.xml": [
            item("油布雨衣", "防具", "上装装备", 5000, displayname="黄雨衣", data=tags(level=1)),
        ],
    }
    return {
        "items/list.xml": listing("items", *files),
        **{f"items/{file}": xml("root", *items) for file, items in files.items()},
        "items/equipment_mods/list.xml": listing("items", "低级材料_通用.xml"),
        "items/equipment_mods/低级材料_通用.xml": xml("root", tags(mod=tags(name="防锈涂层"))),
    }


def _stages():
    return {
        "stages/list.xml": listing("stages", "港区", "外海", "副本任务", "港区"),
        "stages/港区/__list__.xml": xml(
            "Stages",
            stage("旧码头", 1, Description="退潮时才走得过去。"),
            stage("鱼市仓库", 3),
            stage("渔人街", 1, type_="外交地图"),
        ),
        "stages/外海/__list__.xml": xml("Stages", stage("沉船湾", 25), stage("世界尽头", 200)),
        "stages/副本任务/__list__.xml": xml("Stages", stage("甲板比武", 1), stage("灯塔夜战", 1)),
        "stages/港区/旧码头.xml": stage_file(
            crate(drop("缆绳", 最小数量=2, 最大数量=5), drop("干贝", 概率=40)),
            crate(drop("缆绳"), drop("潮汐表"), identifier="资源箱"),
            rewards=tags(Reward=tags(Name="晕船药", AcquisitionProbability=1, QuantityMax=3)),
        ),
        "stages/港区/鱼市仓库.xml": stage_file(
            crate(drop("咸鱼干", 最小数量=4, 最大数量=6)),
            crate(drop("剖鱼刀"), identifier="装备箱"),
        ),
        "stages/外海/沉船湾.xml": stage_file(crate(drop("黄铜齿轮"), drop("走私账本"))),
    }


def _trade():
    def shop(owner, *wares):
        catalog = {str(slot * 3): entry for slot, entry in enumerate(wares)}
        return {"schema": "npc-shop.v2", "shopId": owner, "title": owner, "catalog": catalog}

    return {
        "shops/list.xml": listing("shops", "npcs/老舵手.json", "npcs/Mara Quay.json"),
        "shops/npcs/老舵手.json": shop(GIVER, "鱼叉枪", "油布雨衣", "防锈涂层", "捕鲸炮"),
        "shops/npcs/Mara Quay.json": shop(
            "Mara Quay", "晕船药", {"name": "剖鱼刀", "purchaseLimit": 1}
        ),
        "kshop/list.xml": listing("kshop", "kshop.json"),
        "kshop/kshop.json": [{"id": "1", "item": "人鱼之泪", "type": "深海珍品", "price": "90"}],
        "crafting/list.xml": listing("list", "灶台"),
        "crafting/灶台.json": [
            {"title": "浓汤", "name": "海鲜浓汤", "price": 10, "kprice": 0, "materials": ["干贝#2"]}
        ],
    }


def _tasks():
    def main(task_id, step, *rewards):
        title = f"$MAIN_TITLE_{task_id}"
        return {"id": task_id, "title": title, "rewards": rewards, "chain": f"主线#{step}"}

    def commission(task_id, name, level, **more):
        return {
            "id": task_id,
            "title": name,
            "get_requirements": [-1],
            "finish_requirements": [f"{name}#简单"],
            "recommended_level": level,
            "chain": "委托",
            **more,
        }

    harder = {"difficulty": "地狱", "recommended_level": "30-35"}
    return {
        "task/list.xml": listing("task", "tasks1.json", "mercenary_tasks.json", "agent_tasks.json"),
        "task/tasks1.json": {
            "tasks": [
                main(0, 1, "金币#300", "晕船药#15"),
                main(1, 2, "剖鱼刀#7"),
                main(2, 3, "缆绳#8"),
                main(40, 25, "鱼叉弹#30"),
                main(77, 780),
            ]
        },
        "task/mercenary_tasks.json": {
            "tasks": [
                commission(900, "甲板比武", "1"),
                commission(901, "灯塔夜战", "14-18", challenge=harder),
            ]
        },
        "task/agent_tasks.json": {"tasks": []},
        "task/text/list.xml": listing("text", "text1.json", "agent_text.json"),
        "task/text/text1.json": {
            "$MAIN_TITLE_0": "靠岸",
            "$MAIN_TITLE_1": "第一网",
            "$MAIN_TITLE_2": "仓库的钥匙",
            "$MAIN_TITLE_40": "出海",
            "$MAIN_TITLE_77": "归航",
        },
        "task/text/agent_text.json": {},
    }


def _npcs():
    def npc(favorability, sex, faction, *titles, emotions=("普通",), **more):
        state = {"favorability": favorability, "sex": sex, "faction": faction}
        return state | {"titles": titles, "emotions": emotions} | more

    return {
        "rag/npc_state_db.json": {
            GIVER: npc(
                25, "男", "港务会", "护航队长", emotions=("普通", "微笑"), challenge="甲板比武"
            ),
            "Mara Quay": npc(10, "女", "港务会", "杂货摊主"),
            "观潮人": npc(55, "女", "灯塔", "海洋学者", "守夜人"),
            "小虾米": npc(0, "男", "", "跑腿的"),
            "会说话的海鸥": npc(10, "", "彩蛋", "？？？"),
            "$PC_CHAR": npc(10, "", "港务会", "$PC_TITLE", emotions=("普通", "大笑")),
        }
    }
