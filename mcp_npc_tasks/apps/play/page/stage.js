// A stage: the plan for an attempt, and how the roll went.
import { banner, die } from "./art.js";
import { act, button, chips } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { difficultyName, words } from "./words.js";

const { state } = game;
const asLines = (counts = {}) => Object.entries(counts).map(([item_name, count]) => ({ item_name, count }));

export function stagePanel() {
  const { name, description, loot, targets, attempted, locked } = state.stage;
  const ready = attempted?.cleared && state.journal.active_quests.find((quest) => quest.ready);
  return el(
    "section.panel",
    { "aria-label": name },
    el(
      "header",
      el("div.face", banner(name)),
      el("div.who", el("h2", name), el("p", locked ?? description)),
      button(".quiet", "leave", game.leave, words.leave),
    ),
    attempted ? outcome(attempted) : [chips(words.met, asLines(targets)), chips(words.loot, asLines(loot))],
    ready
      ? el("div.choices", button(".main.first", "report", () => game.meet(ready.finish_npc), words.reportTo(ready.finish_npc)))
      : !locked && state.tools.attempt_stage && planForm(),
  );
}

function planForm() {
  const { stage, table, journal, tools } = state;
  const needs = table.ruleset.attempts.needs;
  const open = Object.keys(stage.min_levels ?? needs).filter((d) => !(stage.min_levels?.[d] > journal.level));
  const wanted = journal.active_quests.flatMap((quest) => quest.objectives).find((o) => o.name === stage.name && !o.met);
  const plan = stage.plan ?? { difficulty: wanted?.difficulty };
  const skills = game.ownSheet().skills ?? {};

  /** A list for one argument of attempt_stage, if this world has it and there is a choice. */
  function select(name, label, options) {
    const option = ([value, text]) => el("option", { value, selected: value === plan[name] }, text);
    const isOffered = name in tools.attempt_stage && options.some(([value]) => value);
    return isOffered && el("label", label, el("select", { name, "data-key": name }, options.map(option)));
  }

  function onsubmit(event) {
    event.preventDefault();
    const chosen = [...new FormData(event.target)].filter(([, value]) => value);
    act(() => game.attempt(Object.fromEntries(chosen)));
  }

  const none = ["", words.none];
  const usable = Object.entries(table.consumables ?? {}).map(([item, points]) => [item, `${item} ${points}`]);
  return el(
    "form.plan",
    { onsubmit },
    select("difficulty", words.difficulty, open.map((label) => [label, difficultyName(label)])),
    select("approach", words.approach, [none, ...Object.keys(skills).map((skill) => [skill, skill])]),
    select("use_item", words.use, [none, ...usable]),
    el("button.main.first", { "data-key": "roll" }, stage.attempted ? words.again : words.roll),
  );
}

/** What a roll came to, against what it had to reach. */
export function score({ kept, total, dc, threshold }) {
  return dc == null ? `${kept} · ${words.under(threshold)}` : `${total} · ${words.needs(dc)}`;
}

function outcome({ cleared, check, loot, lost, fitting_approaches }) {
  const named = (source) => source.replace(/^\w+/, (kind) => words.bonus[kind] ?? kind);
  const bonuses = Object.entries(check.bonuses ?? {}).map(
    ([source, points]) => `${named(source)} ${points < 0 ? "" : "+"}${points}`,
  );
  return el(
    `div.outcome.${cleared ? "won" : "lost"}`,
    die(check.kept),
    el(
      "div",
      el("h3", cleared ? words.won : words.lost),
      el("p", score(check), el("small", bonuses.join(" · "))),
      chips(words.found, loot),
      chips(words.cost, lost),
      fitting_approaches && el("p.hint", words.betterTry(fitting_approaches)),
    ),
  );
}
