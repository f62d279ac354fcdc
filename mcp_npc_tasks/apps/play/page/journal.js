// The player's standing, goal, quests, pack and rolls: get_journal, drawn.
import { die } from "./art.js";
import { button, chips, stepWords } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { score } from "./stage.js";
import { chapterTitle, money, number, words, world } from "./words.js";

const { state } = game;
const ROLLS_SHOWN = 4;

export function header() {
  const { level, purse, next_level_xp } = state.journal;
  const clock = state.table?.clock;
  const progress = `${number(purse[world.xp])} / ${number(next_level_xp ?? 0)} ${world.xp}`;
  return el(
    "header.standing",
    el("div", el("h1", world.name), el("p", chapterTitle(state.journal))),
    clock && el("p.stat", `${words.day(clock.day)} · ${clock.time}`),
    el(
      "p.stat",
      words.level(level),
      next_level_xp && el("progress", { value: purse[world.xp], max: next_level_xp, title: progress }),
    ),
    el("p.stat.gold.purse", money(purse[world.gold])),
  );
}

export function sidebar() {
  const { goal, story_so_far, active_quests, inventory, purse, notices = [], pending_offers = [] } = state.journal;
  const savings = Object.entries(purse)
    .filter(([name, count]) => count && name !== world.gold && name !== world.xp)
    .map(([item_name, count]) => ({ item_name, count }));
  const section = (classes, title, ...body) => el(`section${classes}`, el("h2.eyebrow", title), body);
  const story = story_so_far && el("details", { id: "story" }, el("summary", words.story), el("p.tale", story_so_far));
  return el(
    "aside",
    goal && section(".goal", words.goal, el("p", goal), story),
    section(
      ".journal",
      words.journal,
      active_quests.length ? active_quests.map(quest) : el("p.hint", words.noQuests),
      pending_offers.map(({ npc }) => button(".link", `offer:${npc}`, () => game.meet(npc), words.offerFrom(npc))),
      notices.map(({ text }) => el("p.hint", text)),
    ),
    section(".pack", words.pack, chips("", [...savings, ...inventory]) ?? el("p.hint", words.emptyPack)),
    state.rolls.length > 0 && section("", words.rolls, el("ul.rolls", state.rolls.slice(0, ROLLS_SHOWN).map(roll))),
    state.table && section("", words.you, sheet(game.ownSheet())),
  );
}

function quest({ task_id, title, finish_npc, objectives, ready, status, rewards, ...more }) {
  function objective(each, index) {
    const text = [stepWords(each.kind, each.name, each.difficulty), each.need > 1 && el("small", ` ${each.have}/${each.need}`)];
    if (each.met) return el("li.met", text);
    return el("li", button(".link", `${task_id}:${index}`, () => game.pursue(each), text));
  }
  const giveUp = () => confirm(words.reallyGiveUp(title)) && game.abandon(quest);
  return el(
    `article.quest${ready ? ".ready" : ""}`,
    el("h3", title, ready && el("span.badge", words.ready), status === "void" && el("span.badge", words.cannotBeDone)),
    more.in_order && el("p.hint", words.inOrder),
    el(
      "ol",
      objectives.map(objective),
      el("li", button(".link", `${task_id}:report`, () => game.meet(finish_npc), words.reportTo(finish_npc))),
    ),
    more.quest_object && el("p.hint", words.carry(more.quest_object.name)),
    more.minutes_left != null && el("p.hint", words.timeLeft(more.minutes_left)),
    chips("", rewards),
    chips(words.oneOf, more.reward_choices),
    button(".link.hint", `${task_id}:abandon`, giveUp, words.giveUp),
  );
}

function sheet({ description, attributes = {} }) {
  const label = (name) => (Object.hasOwn(words.traits, name) ? words.traits[name] : name);
  const figures = Object.entries(attributes).map(([name, value]) => el("li", el("b", value), el("small", label(name))));
  return [el("p.hint", description), el("ul.traits", figures)];
}

function roll(each) {
  const { stage, reason } = each.inputs;
  return el(
    `li.${each.success ? "won" : "lost"}`,
    die(each.kept),
    el("span", stage ?? (reason === "haggle_in_shop" ? words.shop : reason), el("small", each.success ? "✓ " : "✗ ", score(each))),
  );
}
