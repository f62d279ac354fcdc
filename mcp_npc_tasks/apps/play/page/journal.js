// The player's standing, goal, quests, pack and rolls: get_journal, drawn.
import { die } from "./art.js";
import { button, chips, stepWords } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { score } from "./stage.js";
import { chapterTitle, goods, money, number, words, world } from "./words.js";

const { state } = game;
const ROLLS_SHOWN = 4;

export function header() {
  const { level, purse, next_level_xp } = state.journal;
  const clock = state.table?.clock;
  const start = world.level_ends[level - 1];
  const [value, max] = [Math.max(purse[world.xp] - start, 0), next_level_xp - start];
  return el(
    "header.standing",
    el("div", el("h1", world.name), el("p", chapterTitle(state.journal))),
    clock && el("p.stat", `${words.day(clock.day)} · ${clock.time}`),
    el(
      "p.stat",
      words.level(level),
      next_level_xp && el("progress", { value, max, title: `${number(value)} / ${number(max)} ${world.xp}` }),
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
    section(".pack", words.pack, chips("", [...savings, ...inventory], game.examine) ?? el("p.hint", words.emptyPack)),
    state.rolls.length > 0 && section("", words.rolls, el("ul.rolls", state.rolls.slice(0, ROLLS_SHOWN).map(roll))),
    state.table && section("", words.you, sheet(game.ownSheet())),
  );
}

function quest(entry) {
  const { task_id, title, objectives, ready, status, quest_object: thing, ...more } = entry;
  const endings = game.endingsOf(entry);

  function objective(each) {
    const text = [stepWords(each.kind, each.name, each.difficulty), each.need > 1 && el("small", ` ${each.have}/${each.need}`)];
    if (each.met) return el("li.met", text);
    return el("li", button(".link", `${task_id}:${each.kind}:${each.name}`, () => game.pursue(each), text));
  }

  function ending(way) {
    const { label, finish_npc: npc, rewards, reward_choices = [] } = way;
    const report = game.isAway(npc)
      ? words.anyoneTakes(npc)
      : button(".link", `${task_id}:${way.ending ?? ""}:report`, () => game.meet(npc), words.reportTo(npc));
    // An ending's choice is between bundles, and any other quest's between single lines.
    const options = reward_choices.map((option) => [option].flat().map(goods).join(" + "));
    return el(
      endings.length > 1 ? "div.way.ending" : "div.way",
      endings.length > 1 && label && el("h4", label),
      el("ol", game.furtherObjectives(entry, way).map(objective), el("li", report)),
      chips("", rewards),
      options.length > 0 && el("p.chips", el("span.label", words.oneOf), options.map((text) => el("span.chip", text))),
    );
  }

  const titleOf = (id) => state.journal.active_quests.find((other) => other.task_id === id)?.title ?? id;
  const giveUp = () => game.askFirst(words.reallyGiveUp(title), words.giveUp, () => game.abandon(entry));
  return el(
    `article.quest${ready ? ".ready" : ""}`,
    el("h3", title, ready && el("span.badge", words.ready), status === "void" && el("span.badge", words.cannotBeDone)),
    el("p.about", more.reminder),
    thing && el("p.hint", words.carry(thing.name), thing.held && el("small", thing.description)),
    more.minutes_left != null && el("p.hint", words.timeLeft(more.minutes_left)),
    el("p.hint", more.note?.replace(/quest-\d+/g, titleOf)),
    more.in_order && el("p.hint", words.inOrder),
    el("ol", objectives.map(objective)),
    endings.length !== 1 && el("p.hint", endings.length ? words.endings : words.notYet),
    endings.map(ending),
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
