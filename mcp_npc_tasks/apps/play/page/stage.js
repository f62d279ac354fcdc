// A stage: the plan for an attempt, and how the roll went.
import { banner, die } from "./art.js";
import { act, button, chips, landing } from "./controls.js";
import { el } from "./dom.js";
import * as game from "./game.js";
import { difficultyName, money, words } from "./words.js";

const { state } = game;
const asLines = (counts = {}) => Object.entries(counts).map(([item_name, count]) => ({ item_name, count }));

export function stagePanel() {
  const { name, description, loot, targets, attempted, locked } = state.stage;
  const awaiting = attempted?.cleared ? game.awaiting().filter((npc) => !game.isAway(npc)) : [];
  const report = (npc) => button(".main", `report:${npc}`, () => game.meet(npc), words.reportTo(npc));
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
    state.table?.odds && planForm(state.table.odds),
    awaiting.length > 0 && el("div.choices", awaiting.map(report)),
  );
}

function planForm({ bonuses, approaches = {}, percent_by_points, failure_gold, failure_minutes }) {
  const { stage, table, tools } = state;
  const consumables = table.consumables ?? {};
  const wanted = game.unmetObjectives().find((each) => each.name === stage.name);
  const [best] = Object.keys(approaches).sort((a, b) => approaches[b] - approaches[a]);
  const plan = stage.plan ?? { difficulty: wanted?.difficulty, approach: best };

  /** A list for one argument of attempt_stage, if this world has it and there is a choice. */
  function select(name, label, options) {
    const option = ([value, text]) => el("option", { value, selected: value === plan[name] }, text);
    const isOffered = name in tools.attempt_stage && options.some(([value]) => value);
    return isOffered && el("label", label, el("select", { name, "data-key": name }, options.map(option)));
  }

  const chosen = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

  function showChance() {
    const { difficulty = Object.keys(percent_by_points)[0], approach, use_item } = (stage.plan = chosen());
    const points = (approaches[approach] ?? 0) + Number(consumables[use_item] ?? 0);
    chance.textContent = words.chance(percent_by_points[difficulty][points]);
  }

  function onsubmit(event) {
    event.preventDefault();
    act(() => game.attempt(chosen()));
  }

  const adding = (table) => [["", words.none], ...Object.entries(table).map(([name, n]) => [name, `${name} ${signed(n)}`])];
  const chance = el("output.chance");
  const form = el(
    "form.plan.landing",
    { onsubmit, onchange: showChance, ...landing("plan") },
    el("p.odds", chance, el("small", bonusWords(bonuses)), el("small", words.risk(money(failure_gold), failure_minutes))),
    select("difficulty", words.difficulty, Object.keys(percent_by_points).map((label) => [label, difficultyName(label)])),
    select("approach", words.approach, adding(approaches)),
    select("use_item", words.use, adding(consumables)),
    el("button.main", { "data-key": "roll" }, stage.attempted ? words.again : words.roll),
  );
  showChance();
  return form;
}

const signed = (points) => `${points < 0 ? "" : "+"}${Number(points)}`;

function bonusWords(bonuses = {}) {
  const named = (source) => source.replace(/^\w+/, (kind) => words.bonus[kind] ?? kind);
  return Object.entries(bonuses).map(([source, points]) => `${named(source)} ${signed(points)}`).join(" · ");
}

/** What a roll came to, against what it had to reach. */
export function score({ kept, total, dc, threshold }) {
  return dc == null ? `${kept} · ${words.under(threshold)}` : `${total} · ${words.needs(dc)}`;
}

function outcome({ cleared, check, loot, lost, debt }) {
  return el(
    `div.outcome.${cleared ? "won" : "lost"}`,
    die(check.kept),
    el(
      "div",
      el("h3", cleared ? words.won : words.lost),
      el("p", score(check), el("small", bonusWords(check.bonuses))),
      chips(words.found, loot),
      chips(words.cost, lost),
      debt && el("p.hint", words.debt(money(debt))),
    ),
  );
}
